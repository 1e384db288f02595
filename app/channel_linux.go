//go:build desktop || dev

package app

/*
#cgo pkg-config: gtk+-3.0 webkit2gtk-4.1
#include <stdlib.h>
#include <webkit2/webkit2.h>

static void forward(WebKitUserContentManager *manager, WebKitJavascriptResult *message, gpointer unused) {
	g_signal_emit_by_name(manager, "script-message-received::external", message);
}

// rename_in looks for the web view among a widget and its children.
static void rename_in(GtkWidget *widget, gpointer name) {
	if (!WEBKIT_IS_WEB_VIEW(widget)) {
		if (GTK_IS_CONTAINER(widget)) gtk_container_foreach(GTK_CONTAINER(widget), rename_in, name);
		return;
	}
	WebKitUserContentManager *manager = webkit_web_view_get_user_content_manager(WEBKIT_WEB_VIEW(widget));
	g_autofree char *signal = g_strconcat("script-message-received::", name, NULL);
	g_signal_connect(manager, signal, G_CALLBACK(forward), NULL);
	webkit_user_content_manager_register_script_message_handler(manager, name);
	webkit_user_content_manager_unregister_script_message_handler(manager, "external");

	g_autofree char *source = g_strdup_printf(
		"window.WailsInvoke = (message) => window.webkit.messageHandlers.%s.postMessage(message);", (char *)name);
	WebKitUserScript *script = webkit_user_script_new(
		source, WEBKIT_USER_CONTENT_INJECT_TOP_FRAME, WEBKIT_USER_SCRIPT_INJECT_AT_DOCUMENT_START, NULL, NULL);
	webkit_user_content_manager_add_script(manager, script);
	webkit_user_script_unref(script);
}

typedef struct {
	char *name;
	GAsyncQueue *done;
} Renaming;

static gboolean rename_now(gpointer data) {
	Renaming *renaming = data;
	g_autoptr(GList) windows = gtk_window_list_toplevels();
	g_list_foreach(windows, (GFunc)rename_in, renaming->name);
	g_async_queue_push(renaming->done, renaming);
	return G_SOURCE_REMOVE;
}

// rename_channel waits for GTK's thread to do it.
static void rename_channel(char *name) {
	Renaming renaming = {name, g_async_queue_new()};
	g_idle_add(rename_now, &renaming);
	g_async_queue_pop(renaming.done);
	free(name);
}
*/
import "C"

import (
	"crypto/rand"
	"net/http"
	"sync"
)

// hideChannel gives the page's way to Go a name that only the top frame is told. On Linux, Wails takes a
// message from any frame that finds the channel, so this stands behind the sandbox of an app's frame.
// It is done before the page is served, since a message on its way under the old name would be lost.
func hideChannel(assets http.Handler) http.Handler {
	rename := sync.OnceFunc(func() { C.rename_channel(C.CString("c" + rand.Text())) })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		rename()
		assets.ServeHTTP(w, r)
	})
}
