package api

import (
	"context"
	"encoding/base64"
	"net/http"

	"gander/backend/chat"
	"gander/backend/history/store"
	"gander/backend/host"
)

// Chats takes the commands for chats; see [host.Chats] for what each does.
type Chats struct{ host *host.Host }

// Start makes a chat from its first message.
func (c Chats) Start(setup host.ChatOptions, text string, files []string) (chat.Summary, error) {
	return c.host.Chats.Start(setup, host.UserMessage{Prompt: text, Files: files})
}

// Send adds a message to a chat.
func (c Chats) Send(id, text string, files []string) error {
	return c.host.Chats.Send(id, host.UserMessage{Prompt: text, Files: files})
}

// View returns a snapshot of a chat.
func (c Chats) View(id string) (chat.View, error) { return c.host.Chats.View(id) }

// Recent returns a snapshot of a chat with only its latest turns.
func (c Chats) Recent(id string, turns int) (chat.View, error) { return c.host.Chats.Recent(id, turns) }

// Stop ends a chat's task.
func (c Chats) Stop(id string) { c.host.Chats.Stop(id) }

// Resume takes up a task that ended early.
func (c Chats) Resume(id string) error { return c.host.Chats.Resume(id) }

// Retry asks for the last reply again.
func (c Chats) Retry(id string) error { return c.host.Chats.Retry(id) }

// DropPlan ends the planning, and carries nothing out.
func (c Chats) DropPlan(ctx context.Context, id string) error { return c.host.Chats.DropPlan(ctx, id) }

// Branch makes a new chat of everything before a message, or of the whole chat if seq is 0.
func (c Chats) Branch(id string, seq int) (chat.Summary, error) { return c.host.Chats.Branch(id, seq) }

// Compact has the model summarise a chat, and go on from that.
func (c Chats) Compact(id string) error { return c.host.Chats.Compact(id) }

// Clear has the model forget a chat.
func (c Chats) Clear(ctx context.Context, id string) error { return c.host.Chats.Clear(ctx, id) }

// ContextUsage says how much of the model's window a chat takes.
func (c Chats) ContextUsage(id string) (host.ContextUsage, error) {
	return c.host.Chats.ContextUsage(id)
}

// Change switches a chat's model, mode or folder.
func (c Chats) Change(id string, change chat.SettingsChange) error {
	return c.host.Chats.Change(id, change)
}

// SwitchExtension switches an extension on or off for one chat.
func (c Chats) SwitchExtension(id, key string, on bool) error {
	return c.host.Chats.SwitchExtension(id, key, on)
}

// Page returns a further page of the list of chats.
func (c Chats) Page(from string) (store.Page, error) { return c.host.Chats.Page(from) }

// Archived returns the first page of the archived chats.
func (c Chats) Archived() (store.Page, error) { return c.host.Chats.Page(store.ArchivedStart) }

// Search finds words in all chats.
func (c Chats) Search(ctx context.Context, query string) ([]host.Match, error) {
	return c.host.Chats.Search(ctx, query)
}

// Shelve pins or archives a chat, or puts it back.
func (c Chats) Shelve(id string, shelf chat.Shelf) error { return c.host.Chats.Shelve(id, shelf) }

// Recover restores a damaged chat from its backup.
func (c Chats) Recover(id string) error { return c.host.Chats.Recover(id) }

// StartTour begins the guided first task.
func (c Chats) StartTour() (chat.Summary, error) { return c.host.Chats.StartTour() }

// EndTour takes the guide away from the tour's chat.
func (c Chats) EndTour(id string) error { return c.host.Chats.EndTour(id) }

// Rename sets a chat's title.
func (c Chats) Rename(id, title string) error { return c.host.Chats.Rename(id, title) }

// Delete takes a chat off the list.
func (c Chats) Delete(id string) error { return c.host.Chats.Delete(id) }

// Undelete undoes Delete.
func (c Chats) Undelete(id string) error { return c.host.Chats.Undelete(id) }

// Image returns an image from a tool's result, as a data URL.
func (c Chats) Image(id, file string) (string, error) {
	data, err := c.host.Chats.Attachment(id, file)
	return dataURL(data), err
}

func dataURL(data []byte) string {
	return "data:" + http.DetectContentType(data) + ";base64," + base64.StdEncoding.EncodeToString(data)
}

// SubTaskStatus says how far a sub-task has come.
func (c Chats) SubTaskStatus(id string) (host.SubTaskStatus, error) {
	return c.host.Chats.SubTaskStatus(id)
}
