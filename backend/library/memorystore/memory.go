// Package memorystore keeps what Gander has been asked to remember.
package memorystore

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/platform/invisible"
	"gander/backend/platform/sharedfile"
)

const (
	maxNoteBytes = 2000
	maxNotes     = 1500
)

// A Note is one thing to remember.
type Note struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Folder is set if it is only for the chats in that folder, or below it.
	Folder string    `json:"folder"`
	Saved  time.Time `json:"saved"`
	// Pinned is set if it goes before the others when a chat cannot be told all.
	Pinned bool `json:"pinned,omitzero"`
}

// A Store is the file of notes, which every process shares.
type Store sharedfile.JSON[[]Note]

// All returns every note, the latest first.
func (b Store) All() ([]Note, error) { return sharedfile.JSON[[]Note](b).Read() }

// For returns the notes that hold in a folder.
func (b Store) For(folder string) ([]Note, error) {
	notes, err := b.All()
	return slices.DeleteFunc(notes, func(note Note) bool {
		return note.Folder != "" && !disk.Within(disk.Real(folder), disk.Real(note.Folder))
	}), err
}

// Save adds a note, or changes the one with its id. The same note is never kept twice.
func (b Store) Save(note Note) (saved Note, _ error) {
	note.Text = strings.TrimSpace(invisible.Reveal(note.Text))
	if note.Text == "" || len(note.Text) > maxNoteBytes {
		return Note{}, chat.NewProblem("problem.noteLength", "most", strconv.Itoa(maxNoteBytes))
	}
	err := b.update(func(notes []Note) ([]Note, error) {
		if i := slices.IndexFunc(notes, func(other Note) bool {
			return other.ID == note.ID || note.ID == "" && other.Text == note.Text && other.Folder == note.Folder
		}); i >= 0 {
			notes[i].Text, notes[i].Folder = note.Text, note.Folder
			saved = notes[i]
			return notes, nil
		} else if len(notes) >= maxNotes {
			return nil, chat.NewProblem("problem.memoryFull", "most", strconv.Itoa(maxNotes))
		}
		saved = Note{ID: chat.NewID()[:6], Text: note.Text, Folder: note.Folder, Saved: time.Now(), Pinned: note.Pinned}
		return slices.Insert(notes, 0, saved), nil
	})
	return saved, err
}

// Decode reads the notes in another book's file.
func (b Store) Decode(data []byte) ([]Note, error) { return sharedfile.JSON[[]Note](b).Decode(data) }

// Import adds those of some notes that are not here, each with its date and its pin. It returns how many those were.
func (b Store) Import(other ...Note) (added int, _ error) {
	err := b.update(func(notes []Note) ([]Note, error) {
		for _, note := range other {
			if !slices.ContainsFunc(
				notes,
				func(own Note) bool { return own.ID == note.ID || own.Text == note.Text && own.Folder == note.Folder },
			) {
				notes = append(notes, note)
				added++
			}
		}
		if len(notes) > maxNotes {
			return nil, chat.NewProblem("problem.memoryFull", "most", strconv.Itoa(maxNotes))
		}
		slices.SortStableFunc(notes, func(a, b Note) int { return b.Saved.Compare(a.Saved) })
		return notes, nil
	})
	if err != nil {
		return 0, err
	}
	return added, nil
}

// Forget removes a note.
func (b Store) Forget(id string) error {
	return b.update(func(notes []Note) ([]Note, error) {
		return slices.DeleteFunc(notes, func(note Note) bool { return note.ID == id }), nil
	})
}

func (b Store) update(change func([]Note) ([]Note, error)) error {
	return sharedfile.JSON[[]Note](b).Update(func(notes *[]Note) (err error) {
		*notes, err = change(*notes)
		return err
	})
}
