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
	// Folder is set if the note is only for the chats in that folder, or below it.
	Folder string    `json:"folder"`
	Saved  time.Time `json:"saved"`
	// Pinned is set if the note goes before the others when a chat cannot be told all.
	Pinned bool `json:"pinned,omitzero"`
}

func (n Note) saysTheSameAs(other Note) bool { return n.Text == other.Text && n.Folder == other.Folder }

// A Store is the file of notes, which every process shares.
type Store sharedfile.JSON[[]Note]

// All returns every note, the latest first.
func (s Store) All() ([]Note, error) { return sharedfile.JSON[[]Note](s).Read() }

// For returns the notes that hold in a folder.
func (s Store) For(folder string) ([]Note, error) {
	notes, err := s.All()
	return slices.DeleteFunc(notes, func(note Note) bool {
		return note.Folder != "" && !disk.Within(disk.Real(folder), disk.Real(note.Folder))
	}), err
}

// Save adds a note, or changes the one with its id. The same note is never kept twice.
func (s Store) Save(note Note) (saved Note, _ error) {
	note.Text = strings.TrimSpace(invisible.Reveal(note.Text))
	if note.Text == "" || len(note.Text) > maxNoteBytes {
		return Note{}, chat.NewProblem("problem.noteLength", "most", strconv.Itoa(maxNoteBytes))
	}
	err := s.update(func(notes []Note) ([]Note, error) {
		isSame := func(other Note) bool { return other.ID == note.ID || note.ID == "" && other.saysTheSameAs(note) }
		if i := slices.IndexFunc(notes, isSame); i >= 0 {
			notes[i].Text = note.Text
			notes[i].Folder = note.Folder
			saved = notes[i]
			return notes, nil
		}
		if len(notes) >= maxNotes {
			return nil, chat.NewProblem("problem.memoryFull", "most", strconv.Itoa(maxNotes))
		}
		saved = Note{ID: chat.NewID()[:6], Text: note.Text, Folder: note.Folder, Saved: time.Now(), Pinned: note.Pinned}
		return slices.Insert(notes, 0, saved), nil
	})
	return saved, err
}

// Decode reads the notes in another store's file.
func (s Store) Decode(data []byte) ([]Note, error) { return sharedfile.JSON[[]Note](s).Decode(data) }

// Import adds the notes that are not here, each with its date and its pin.
// It returns how many it added.
func (s Store) Import(other ...Note) (added int, _ error) {
	err := s.update(func(notes []Note) ([]Note, error) {
		for _, note := range other {
			isSame := func(own Note) bool { return own.ID == note.ID || own.saysTheSameAs(note) }
			if !slices.ContainsFunc(notes, isSame) {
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
func (s Store) Forget(id string) error {
	return s.update(func(notes []Note) ([]Note, error) {
		return slices.DeleteFunc(notes, func(note Note) bool { return note.ID == id }), nil
	})
}

func (s Store) update(change func([]Note) ([]Note, error)) error {
	return sharedfile.JSON[[]Note](s).Update(func(notes *[]Note) (err error) {
		*notes, err = change(*notes)
		return err
	})
}
