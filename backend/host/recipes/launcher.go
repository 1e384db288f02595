package recipes

import (
	"strings"

	"gander/backend/chat"
	"gander/backend/history/store"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
)

// A Launcher makes chats from recipes.
type Launcher struct {
	Library  *Library
	Chats    *session.Chats
	Defaults session.Defaults
	Tasks    *tasks.Runner
}

// Launch makes a chat from the recipe of a ref or a command.
// If the recipe has no first message, the chat waits for the user's.
func (l Launcher) Launch(name string, values map[string]string, options session.ChatOptions) (chat.Summary, error) {
	source, err := l.Library.Trusted(name, options.Folder)
	if err != nil {
		return chat.Summary{}, err
	}
	message, err := l.Library.ApplyAsShown(source, values, &options)
	if err != nil {
		return chat.Summary{}, err
	}
	if strings.TrimSpace(message) != "" {
		return l.Tasks.Start(options, tasks.UserMessage{Prompt: message, Literal: true})
	}
	summary, err := l.Defaults.NewSummary(options, options.Name)
	if err != nil {
		return chat.Summary{}, err
	}
	return l.Chats.CreateIdle(summary, func(store.Attachments) ([]chat.Entry, error) { return nil, nil })
}
