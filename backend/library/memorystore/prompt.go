package memorystore

import "slices"

// ForPrompt divides notes, the latest first, into those that a chat is told at its start and those that do not fit.
//
// Pinned notes are served first, and then the latest. The notes for all chats get maxBytes, and so do those of each
// folder. So whether a note is told does not depend on the chat's folder, and the user can be shown which are.
func ForPrompt(notes []Note, maxBytes int) (told, leftOut []Note) {
	used := map[string]int{}
	fits := make([]bool, len(notes))
	for _, pinned := range []bool{true, false} {
		for i, note := range notes {
			if note.Pinned == pinned && used[note.Folder]+len(note.Text) <= maxBytes {
				used[note.Folder] += len(note.Text)
				fits[i] = true
			}
		}
	}
	for i, note := range notes {
		if fits[i] {
			told = append(told, note)
		} else {
			leftOut = append(leftOut, note)
		}
	}
	return told, leftOut
}

// Pin says whether a note goes before the others when not all fit.
func (s Store) Pin(id string, pinned bool) error {
	return s.update(func(notes []Note) ([]Note, error) {
		if i := slices.IndexFunc(notes, func(note Note) bool { return note.ID == id }); i >= 0 {
			notes[i].Pinned = pinned
		}
		return notes, nil
	})
}
