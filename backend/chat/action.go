package chat

import (
	"path/filepath"
	"strings"
)

// An Action is a call in plain words, derived from its real arguments.
type Action struct {
	Verb   Verb   `json:"verb"`
	Object string `json:"object"`
	// Source is the title of the extension, for tools that are not Gander's own.
	Source string `json:"source,omitzero"`
	// Count is how many files a batch or a command takes, and Into how many folders they go to, if several.
	Count int `json:"count,omitzero"`
	Into  int `json:"into,omitzero"`
	// Of is how many files the call was meant to take, if it ended half way.
	Of int `json:"of,omitzero"`
	// Names holds the first few files of a batch that did nothing, which no Changes card lists.
	Names string `json:"names,omitzero"`
	// Lasting marks a call that Gander cannot undo.
	Lasting bool `json:"lasting,omitzero"`
}

// Batch returns the action of a tool that takes many files. One file goes by its name.
func Batch(verb Verb, moves []Move) Action {
	if len(moves) == 1 {
		return Action{Verb: verb, Object: filepath.Base(moves[0].From)}
	}
	action := Action{Verb: verb, Count: CountFiles(moves)}
	folders := map[string]bool{}
	for _, move := range moves {
		folders[filepath.Dir(move.To)] = true
	}
	if len(folders) > 1 {
		action.Into = len(folders)
	}
	return action
}

// PartOfBatch returns the action of a batch of which some moves were made: all, none, or any number between.
func PartOfBatch(verb Verb, made, planned []Move) Action {
	action := Batch(verb, planned)
	switch {
	case len(made) == len(planned), len(planned) == 1:
	case len(made) == 0:
		action.Names = firstNames(planned)
	default:
		action = Action{Verb: verb, Count: CountFiles(made), Of: action.Count}
	}
	return action
}

func firstNames(moves []Move) string {
	const most = 5
	var names []string
	for _, move := range moves[:min(len(moves), most)] {
		names = append(names, filepath.Base(move.From))
	}
	if len(moves) > most {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

// CountFiles counts each folder as the files in it. Empty folders count only if there is nothing else.
func CountFiles(moves []Move) (files int) {
	for _, move := range moves {
		switch {
		// This file only stays behind when its folder moves.
		case move.From == move.To:
		case move.Folder:
			files += move.Files
		default:
			files++
		}
	}
	if files == 0 {
		return len(moves)
	}
	return files
}

// A Verb picks the sentences under "action" in the locale files.
type Verb string

const (
	VerbRead       Verb = "read"
	VerbList       Verb = "list"
	VerbSearch     Verb = "search"
	VerbWrite      Verb = "write"
	VerbReplace    Verb = "replace"
	VerbEdit       Verb = "edit"
	VerbRun        Verb = "run"
	VerbAsk        Verb = "ask"
	VerbOpen       Verb = "open"
	VerbCopy       Verb = "copy"
	VerbBrowse     Verb = "browse"
	VerbPropose    Verb = "propose"
	VerbMove       Verb = "move"
	VerbDuplicate  Verb = "duplicate"
	VerbTrash      Verb = "trash"
	VerbZip        Verb = "zip"
	VerbUnzip      Verb = "unzip"
	VerbCompare    Verb = "compare"
	VerbConnect    Verb = "connect"
	VerbLoad       Verb = "load"
	VerbChecklist  Verb = "checklist"
	VerbTotal      Verb = "total"
	VerbChart      Verb = "chart"
	VerbFetch      Verb = "fetch"
	VerbDownload   Verb = "download"
	VerbSearchWeb  Verb = "searchWeb"
	VerbRemember   Verb = "remember"
	VerbRecall     Verb = "recall"
	VerbForget     Verb = "forget"
	VerbScreenshot Verb = "screenshot"
	VerbListApps   Verb = "listApps"
	VerbOpenApp    Verb = "openApp"
	VerbAutomate   Verb = "automate"
	VerbDelegate   Verb = "delegate"
	VerbFollow     Verb = "follow"
	VerbSkill      Verb = "skill"
	VerbAnswer     Verb = "answer"
	VerbSaveApp    Verb = "saveApp"
	VerbSchedule   Verb = "schedule"
	VerbReschedule Verb = "reschedule"
	VerbSchedules  Verb = "schedules"
	VerbUse        Verb = "use"

	VerbSaveAttachments Verb = "saveAttachments"
)
