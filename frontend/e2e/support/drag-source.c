// A small window from which one address can be dragged, as from a file manager or a browser.
#include <gtk/gtk.h>

static void give(GtkWidget *source, GdkDragContext *drag, GtkSelectionData *data, guint info, guint time, gpointer uris) {
	gtk_selection_data_set_uris(data, uris);
}

int main(int argc, char **argv) {
	gtk_init(&argc, &argv);
	GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL), *source = gtk_event_box_new();
	gtk_window_set_title(GTK_WINDOW(window), "Drag source");
	gtk_window_set_default_size(GTK_WINDOW(window), 80, 80);
	gtk_container_add(GTK_CONTAINER(window), source);
	gtk_drag_source_set(source, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
	gtk_drag_source_add_uri_targets(source);
	g_signal_connect(source, "drag-data-get", G_CALLBACK(give), argv + 1);
	g_signal_connect(source, "drag-end", gtk_main_quit, NULL);
	gtk_widget_show_all(window);
	gtk_main();
}
