package tasks

import (
	"slices"
	"strconv"

	"gander/backend/agent/prompt"
	"gander/backend/builtin/memory"
	"gander/backend/builtin/skills"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/hint"
	"gander/backend/library/memorystore"
	"gander/backend/model/compact"
	"gander/backend/model/modelservice"
)

// A sub-task's system prompt names at most so many tools.
const maxNamedTools = 60

// A systemPrompt is what a step's system prompt is written from.
type systemPrompt struct {
	template prompt.Name
	facts    prompt.Facts
}

func (s *stepper) newSystemPrompt(summary chat.Summary, tools *tool.Set, smallModel bool) systemPrompt {
	folder := s.folderContext()
	template := prompt.Short
	facts := prompt.Facts{Summary: summary, Personal: s.personal(summary, tools), Hints: folder.Hints}
	if !smallModel {
		template = prompt.System
		facts.Extensions = tools.Guides
		if tools.Lookup(skills.Tool) != nil {
			facts.Skills = folder.ListedSkills()
		}
	}
	if summary.Parent != "" {
		template = prompt.SubTask
		for _, offered := range tools.Offered[:min(len(tools.Offered), maxNamedTools)] {
			facts.Tools = append(facts.Tools, offered.Name)
		}
	}
	return systemPrompt{template: template, facts: facts}
}

// parts lists the user's own texts in the system prompt. A service can refuse those as it can a message.
func (p systemPrompt) parts() []chat.Part {
	var parts []chat.Part
	for _, text := range slices.Concat([]string{p.facts.About}, p.facts.Notes) {
		if text != "" {
			parts = append(parts, chat.NewPart(chat.PartWords, "", text))
		}
	}
	for _, file := range p.facts.Hints {
		parts = append(parts, chat.NewPart(chat.PartWords, file.Path, file.Text))
	}
	return parts
}

// writeSystem returns the system prompt without what a history has set aside.
func (s *stepper) writeSystem(entries []chat.Entry) (string, error) {
	isAside := chat.IsSetAside(entries, s.model)
	facts := s.system.facts
	if isAside(facts.About) {
		facts.About = ""
	}
	facts.Notes = slices.DeleteFunc(slices.Clone(facts.Notes), isAside)
	facts.Hints = slices.DeleteFunc(slices.Clone(facts.Hints), func(file hint.File) bool { return isAside(file.Text) })
	return s.Prompts.Write(s.system.template, facts)
}

// A chat that can look notes up begins with a twentieth of its window of them, within these sizes.
const (
	minNoteBytes = 4000
	maxNoteBytes = 16_000
)

// noteBytes returns how much of the notes a model is told. A model that cannot look the rest up gets far more.
func noteBytes(facts modelservice.Facts, canRecall bool) int {
	window := facts.Window * compact.BytesPerToken
	switch {
	case !canRecall:
		return max(window/8, minNoteBytes)
	case facts.Small:
		return minNoteBytes
	default:
		return min(max(window/20, minNoteBytes), maxNoteBytes)
	}
}

// personal returns what the system prompt says of the user.
func (s *stepper) personal(summary chat.Summary, tools *tool.Set) prompt.Personal {
	// Settings that cannot be read say nothing of the user.
	current, _ := s.Settings.Read()
	personal := prompt.Personal{About: current.AboutMe, CanRecall: tools.Lookup(memory.RecallTool) != nil}
	saved, isInSettings := current.Extensions[memory.Key]
	if isInSettings && !saved.Enabled || slices.Contains(summary.Without, memory.Key) {
		return personal
	}
	notes, err := s.Memory.For(summary.Folder)
	if err != nil {
		notify(s.session, chat.AsProblem(err))
	}
	// A note from after the chat began would break the provider's cache, and can be recalled.
	notes = slices.DeleteFunc(notes, func(note memorystore.Note) bool { return !note.Saved.Before(summary.Created) })
	told, leftOut := memorystore.ForPrompt(notes, noteBytes(s.Models.Facts(summary.Model), personal.CanRecall))
	for _, note := range told {
		personal.Notes = append(personal.Notes, note.Text)
	}
	personal.NotesLeftOut = len(leftOut)
	if len(leftOut) > 0 && !personal.CanRecall {
		phrase := chat.NewPhrase("problem.notesLeftOut", "number", strconv.Itoa(len(leftOut)))
		notify(s.session, &chat.Problem{Phrase: phrase, Calm: true})
	}
	return personal
}
