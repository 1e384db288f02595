package shellscan

import (
	"strings"

	"gander/backend/chat"
)

// A kind is one sort of effect.
type kind struct {
	key      string
	grave    bool
	programs string
	// namesFiles lists the program's files in the sentence, and not the program.
	namesFiles bool
}

const (
	administrators = "sudo su doas pkexec runas"
	deleters       = "rm rmdir unlink shred trash clear-content"
	stoppers       = "kill pkill killall taskkill shutdown reboot"
)

// kinds has the gravest first.
var kinds = []kind{
	{"effect.administrator", true, administrators, false},
	{"effect.deletes", true, deleters, true},
	{"effect.moves", true, "mv ren rename", true},
	{"effect.writes", true, "tee truncate dd set-content add-content out-file export-csv", true},
	{"effect.network", true, "curl wget iwr ssh scp sftp ftp rsync nc", false},
	{"effect.stopsPrograms", true, stoppers, false},
	{"effect.copies", false, "cp", true},
	{"effect.creates", false, "mkdir touch new-item", true},
	{"effect.permissions", false, "chmod chown icacls", true},
	{"effect.runs", false, "", false},
}

func (r *reader) note(key string, subjects ...string) {
	if r.subjects[key] == nil {
		r.subjects[key] = &set{}
	}
	r.subjects[key].add(subjects...)
}

func (r *reader) noteEffect(c call, files files) {
	if c.is("find") && c.has("-delete") {
		search, _, _ := strings.Cut(joined(c.args).text, "-delete")
		r.note("effect.deletes", strings.TrimSpace("find "+search))
	}
	switch kind := c.kind(); {
	case kind.programs == "":
		r.note(kind.key, c.name.text)
	case !kind.namesFiles:
		name := c.name.text[strings.LastIndex(c.name.text, "/")+1:]
		r.note(kind.key, strings.TrimSuffix(strings.ToLower(name), ".exe"))
	case len(files.subjects) == 0:
		r.note(kind.key, "…") // the names come from the command before it
	default:
		r.note(kind.key, texts(files.subjects)...)
	}
}

// kind returns the sort of effect that a call has.
func (c call) kind() kind {
	if _, edits := c.inPlaceEdit(); edits {
		c.program = "tee"
	}
	for _, kind := range kinds {
		if !c.foreign && c.is(kind.programs) {
			return kind
		}
	}
	return kinds[len(kinds)-1]
}

func (r *reader) effects() []chat.Effect {
	var effects []chat.Effect
	if r.unclear || r.subtle && len(r.subjects) == 0 {
		effects = append(effects, chat.Effect{Phrase: chat.NewPhrase("effect.unclear"), Grave: true})
	}
	for _, kind := range kinds {
		if subjects := r.subjects[kind.key]; subjects != nil {
			effects = append(
				effects,
				chat.Effect{
					Phrase: chat.NewPhrase(kind.key, "list", strings.Join(subjects.items, ", ")),
					Grave:  kind.grave,
				},
			)
		}
	}
	if len(effects) == 0 {
		return []chat.Effect{{Phrase: chat.NewPhrase("effect.looks")}}
	}
	return effects
}
