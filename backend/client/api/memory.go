package api

import (
	"gander/backend/host"
	"gander/backend/library/memorystore"
)

// Memory shows and edits what Gander remembers.
type Memory struct{ host *host.Host }

// List returns every note, the latest first.
func (m Memory) List() ([]memorystore.Note, error) { return m.host.Memory.All() }

// Save adds a note if id is empty, and else changes it. An empty folder stands for all chats.
func (m Memory) Save(id, text, folder string) error {
	_, err := m.host.Memory.Save(memorystore.Note{ID: id, Text: text, Folder: folder})
	return err
}

// LeftOut returns the ids of the notes that a new chat does not begin with, and has to look up.
func (m Memory) LeftOut() ([]string, error) { return m.host.Usage.NotesLeftOut() }

// Pin says whether a note goes before the others when not all fit.
func (m Memory) Pin(id string, pinned bool) error { return m.host.Memory.Pin(id, pinned) }

// Forget deletes a note.
func (m Memory) Forget(id string) error { return m.host.Memory.Forget(id) }

// PutBack returns a deleted note to its place.
func (m Memory) PutBack(note memorystore.Note) error {
	_, err := m.host.Memory.Import(note)
	return err
}
