package app

import (
	"errors"
	"html"
	goruntime "runtime"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"gander/backend/chat"
)

// Notify implements api.Native.
func (w *window) Notify(chatID, title, text string) error {
	if err := w.notifications(); err != nil {
		return err
	}
	if goruntime.GOOS == "linux" {
		// Linux's notification servers read markup.
		text = html.EscapeString(text)
	}
	return runtime.SendNotification(w.handle(), runtime.NotificationOptions{ID: chatID, Title: title, Body: text})
}

// notifyOfRun tells the user that a scheduled run has ended.
// That is not left to the page, which at a login may load after the run has ended.
func (w *window) notifyOfRun(event chat.Event) {
	if event.Ran == nil {
		return
	}
	// A notification that fails loses nothing, since the list of chats shows the run too.
	go func() { _ = w.Notify(event.ChatID, say(event.Ran.Heading.Key), event.Ran.Title) }()
}

// startNotifications sets notifications up. It runs only when the first is needed,
// since macOS asks the user about them.
func (w *window) startNotifications() error {
	if err := runtime.InitializeNotifications(w.handle()); err != nil {
		return err
	}
	runtime.OnNotificationResponse(w.handle(), func(result runtime.NotificationResult) {
		if result.Error == nil {
			w.host.Events.Publish(chat.Event{Signal: chat.SignalShowChat, ChatID: result.Response.ID})
			w.raise()
		}
	})
	if allowed, err := runtime.RequestNotificationAuthorization(w.handle()); !allowed {
		return errors.Join(err, errors.New("notifications are not allowed"))
	}
	return nil
}
