package host

import (
	"slices"
	"strconv"

	"gander/backend/agent/prompt"
	remembering "gander/backend/builtin/memory"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/memorystore"
	"gander/backend/model/compact"
	"gander/backend/model/modelservice"
)

// A chat that can look notes up begins with a twentieth of its window of them, within these sizes.
const (
	leastNoteBytes = 4000
	mostNoteBytes  = 16_000
)

// noteRoom is how many bytes of notes a model is told. One that cannot look the rest up gets far more.
func noteRoom(facts modelservice.Facts, canRecall bool) int {
	window := facts.Window * compact.BytesPerToken
	switch {
	case !canRecall:
		return max(window/8, leastNoteBytes)
	case facts.Small:
		return leastNoteBytes
	default:
		return min(max(window/20, leastNoteBytes), mostNoteBytes)
	}
}

// NotesLeftOut returns the ids of the notes that a new chat on the usual model would not begin with.
func (h *Host) NotesLeftOut() ([]string, error) {
	notes, err := h.Memory.All()
	model, _, _ := h.Defaults() // The settings report their own faults.
	_, leftOut := memorystore.ForPrompt(notes, noteRoom(h.Models.Facts(model), true))
	var ids []string
	for _, note := range leftOut {
		ids = append(ids, note.ID)
	}
	return ids, err
}

// personal returns what the system prompt says of the user. Notes from after the chat began would break its cache, and can be recalled.
func (s *stepper) personal(summary chat.Summary, tools *tool.Set) prompt.Personal {
	current, _ := s.host.Settings.Read() // then it says nothing
	personal := prompt.Personal{About: current.AboutMe, CanRecall: tools.Lookup(remembering.RecallTool) != nil}
	saved, mentioned := current.Extensions[remembering.Key]
	if mentioned && !saved.Enabled || slices.Contains(summary.Without, remembering.Key) {
		return personal
	}
	notes, err := s.host.Memory.For(summary.Folder)
	if err != nil {
		_ = s.owner.Notice(chat.AsProblem(err)) // If the disk is failing, storing the reply will say so.
	}
	notes = slices.DeleteFunc(notes, func(note memorystore.Note) bool { return !note.Saved.Before(summary.Created) })
	told, leftOut := memorystore.ForPrompt(notes, noteRoom(s.host.Models.Facts(summary.Model), personal.CanRecall))
	for _, note := range told {
		personal.Notes = append(personal.Notes, note.Text)
	}
	personal.NotesLeftOut = len(leftOut)
	if len(leftOut) > 0 && !personal.CanRecall {
		notice := &chat.Problem{
			Phrase: chat.NewPhrase("problem.notesLeftOut", "number", strconv.Itoa(len(leftOut))),
			Calm:   true,
		}
		_ = s.owner.Notice(notice) // If the disk is failing, storing the reply will say so.
	}
	return personal
}
