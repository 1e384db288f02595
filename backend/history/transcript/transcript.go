// Package transcript reads the chats of other agents: goose, Claude Code, Codex and Pi.
package transcript

import (
	"time"

	"gander/backend/chat"
)

// An App is an agent whose chats can be read, by the name that people know.
type App string

const (
	AppGoose  App = "goose"
	AppClaude App = "Claude Code"
	AppCodex  App = "Codex"
	AppPi     App = "Pi"
)

// A Header is what is known of a chat besides its history.
type Header struct {
	App              App
	ID, Title        string
	Created, Updated time.Time
	// Folder and Model are the file's word, which counts only if that is the user's own.
	Folder   string
	Model    chat.Model
	Archived bool
}

// Origin is the same each time that a chat is read. goose's ids repeat from one computer to the next.
func (h Header) Origin() string {
	return string(h.App) + "/" + h.ID + "/" + h.Created.UTC().Format(time.RFC3339)
}

// A Chat is safe to go on with. One that has no messages has no entries.
type Chat struct {
	Header
	Entries []chat.Entry
	// Unknown counts the records that were left out because they could not be understood.
	Unknown int
}

// Files takes a chat's images and long results as they are read, and returns the path that the history is to name.
type Files func(name string, data []byte) (path string, _ error)

// Discard is for a reading that keeps nothing.
func Discard(name string, _ []byte) (string, error) { return name, nil }
