package api

import (
	"context"
	"encoding/base64"
	"net/http"

	"gander/backend/chat"
	"gander/backend/history/store"
	"gander/backend/host"
	"gander/backend/host/search"
	"gander/backend/host/session"
	"gander/backend/host/subtasks"
	"gander/backend/host/tasks"
)

// Chats takes the commands for chats; see the packages session and tasks for what each does.
type Chats struct{ host *host.Host }

// Start makes a chat from its first message.
func (c Chats) Start(setup session.ChatOptions, text string, files []string) (chat.Summary, error) {
	return c.host.Tasks.Start(setup, tasks.UserMessage{Prompt: text, Files: files})
}

// Send adds a message to a chat.
func (c Chats) Send(id, text string, files []string) error {
	return c.host.Tasks.Send(id, tasks.UserMessage{Prompt: text, Files: files})
}

// View returns a snapshot of a chat.
func (c Chats) View(id string) (chat.View, error) { return c.host.Chats.View(id) }

// Recent returns a snapshot of a chat with only its latest turns.
func (c Chats) Recent(id string, turns int) (chat.View, error) { return c.host.Chats.Recent(id, turns) }

// Stop ends a chat's task.
func (c Chats) Stop(id string) { c.host.Chats.Stop(id) }

// Resume takes up a task that ended early.
func (c Chats) Resume(id string) error { return c.host.Tasks.Resume(id) }

// Retry asks for the last reply again.
func (c Chats) Retry(id string) error { return c.host.Tasks.Retry(id) }

// DropPlan ends the planning, and carries nothing out.
func (c Chats) DropPlan(id string) error { return c.host.Tasks.DropPlan(id) }

// Branch makes a new chat of everything before a message, or of the whole chat if seq is 0.
func (c Chats) Branch(id string, seq int) (chat.Summary, error) { return c.host.Copier.Branch(id, seq) }

// Compact has the model summarise a chat, and go on from that.
func (c Chats) Compact(id string) error { return c.host.Tasks.Compact(id) }

// Clear has the model forget a chat.
func (c Chats) Clear(id string) error { return c.host.Tasks.Clear(id) }

// ContextUsage says how much of the model's window a chat takes.
func (c Chats) ContextUsage(id string) (tasks.ContextUsage, error) {
	return c.host.Usage.Context(id)
}

// Change switches a chat's model, mode or folder.
func (c Chats) Change(id string, change chat.SettingsChange) error {
	return c.host.ChatEditor.Change(id, change)
}

// SwitchExtension switches an extension on or off for one chat.
func (c Chats) SwitchExtension(id, key string, on bool) error {
	return c.host.ChatExtensions.Switch(id, key, on)
}

// Page returns a further page of the list of chats.
func (c Chats) Page(from string) (store.Page, error) { return c.host.ChatList.Page(from) }

// Archived returns the first page of the archived chats.
func (c Chats) Archived() (store.Page, error) { return c.host.ChatList.Page(store.ArchivedStart) }

// Search finds words in all chats.
func (c Chats) Search(ctx context.Context, query string) ([]search.Match, error) {
	return c.host.Search.Search(ctx, query)
}

// Shelve pins or archives a chat, or puts it back.
func (c Chats) Shelve(id string, shelf chat.Shelf) error { return c.host.ChatEditor.Shelve(id, shelf) }

// Recover restores a damaged chat from its backup.
func (c Chats) Recover(id string) error { return c.host.ChatList.Recover(id) }

// StartTour begins the guided first task.
func (c Chats) StartTour() (chat.Summary, error) { return c.host.Tasks.StartTour() }

// EndTour takes the guide away from the tour's chat.
func (c Chats) EndTour(id string) error { return c.host.ChatEditor.EndTour(id) }

// Rename sets a chat's title.
func (c Chats) Rename(id, title string) error { return c.host.ChatEditor.Rename(id, title) }

// Delete takes a chat off the list.
func (c Chats) Delete(id string) error { return c.host.Trash.Delete(id) }

// Undelete undoes Delete.
func (c Chats) Undelete(id string) error { return c.host.Trash.Undelete(id) }

// Image returns an image from a tool's result, as a data URL.
func (c Chats) Image(id, file string) (string, error) {
	data, err := c.host.Chats.Attachment(id, file)
	return dataURL(data), err
}

func dataURL(data []byte) string {
	return "data:" + http.DetectContentType(data) + ";base64," + base64.StdEncoding.EncodeToString(data)
}

// SubTaskStatus says how far a sub-task has come.
func (c Chats) SubTaskStatus(id string) (subtasks.SubTaskStatus, error) {
	return c.host.SubTasks.Status(id)
}
