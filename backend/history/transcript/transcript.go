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
	// Folder and Model are as the file states them, and are to be trusted only if the file is the user's own.
	Folder   string
	Model    chat.Model
	Archived bool
}

// Origin identifies a chat each time that it is read. It includes the time, since goose's ids repeat from one computer
// to the next.
func (h Header) Origin() string {
	return string(h.App) + "/" + h.ID + "/" + h.Created.UTC().Format(time.RFC3339)
}

// A Chat is another agent's chat in Gander's form, safe to go on with. One that has no messages has no entries.
type Chat struct {
	Header
	Entries []chat.Entry
	// Unknown counts the records that were left out because they could not be understood.
	Unknown int
}

// Files takes a chat's images and long results as they are read, and returns the path that the history is to name.
type Files func(name string, data []byte) (path string, _ error)

// Discard is the [Files] of a reading that keeps nothing.
func Discard(name string, _ []byte) (string, error) { return name, nil }
