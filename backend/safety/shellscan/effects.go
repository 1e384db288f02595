package shellscan

import (
	"strings"

	"gander/backend/chat"
)

// An effectKind is one sort of effect.
type effectKind struct {
	key      string
	grave    bool
	programs string
	// namesFiles lists the program's files in the sentence, and not the program.
	namesFiles bool
}

const (
	administrators = "sudo su doas pkexec runas"
	deleters       = "rm rmdir unlink shred trash clear-content"
	writers        = "tee truncate dd set-content add-content out-file export-csv"
	stoppers       = "kill pkill killall taskkill shutdown reboot"
)

// effectKinds lists the kinds of effect, the gravest first. The last stands for any other program.
var effectKinds = []effectKind{
	{key: "effect.administrator", grave: true, programs: administrators},
	{key: "effect.deletes", grave: true, programs: deleters, namesFiles: true},
	{key: "effect.moves", grave: true, programs: "mv ren rename", namesFiles: true},
	{key: "effect.writes", grave: true, programs: writers, namesFiles: true},
	{key: "effect.network", grave: true, programs: "curl wget iwr ssh scp sftp ftp rsync nc"},
	{key: "effect.stopsPrograms", grave: true, programs: stoppers},
	{key: "effect.copies", programs: "cp", namesFiles: true},
	{key: "effect.creates", programs: "mkdir touch new-item", namesFiles: true},
	{key: "effect.permissions", programs: "chmod chown icacls", namesFiles: true},
	{key: "effect.runs"},
}

func (r *reader) addEffect(key string, subjects ...string) {
	if r.subjects[key] == nil {
		r.subjects[key] = &set{}
	}
	r.subjects[key].add(subjects...)
}

func (r *reader) noteEffect(c call, files fileArgs) {
	if c.is("find") && c.has("-delete") {
		search, _, _ := strings.Cut(joined(c.args).text, "-delete")
		r.addEffect("effect.deletes", strings.TrimSpace("find "+search))
	}
	switch kind := c.kind(); {
	case kind.programs == "":
		r.addEffect(kind.key, c.name.text)
	case !kind.namesFiles:
		name := c.name.text[strings.LastIndex(c.name.text, "/")+1:]
		r.addEffect(kind.key, strings.TrimSuffix(strings.ToLower(name), ".exe"))
	case len(files.subjects) == 0:
		// The names come from the command before this one.
		r.addEffect(kind.key, "…")
	default:
		r.addEffect(kind.key, texts(files.subjects)...)
	}
}

// kind returns the sort of effect that a call has.
func (c call) kind() effectKind {
	if _, edits := c.inPlaceEdit(); edits {
		c.program = "tee"
	}
	for _, kind := range effectKinds {
		if !c.foreign && c.is(kind.programs) {
			return kind
		}
	}
	return effectKinds[len(effectKinds)-1]
}

func (r *reader) effects() []chat.Effect {
	var effects []chat.Effect
	if r.unparsed || r.ambiguous && len(r.subjects) == 0 {
		effects = append(effects, chat.Effect{Phrase: chat.NewPhrase("effect.unclear"), Grave: true})
	}
	for _, kind := range effectKinds {
		if subjects := r.subjects[kind.key]; subjects != nil {
			phrase := chat.NewPhrase(kind.key, "list", strings.Join(subjects.items, ", "))
			effects = append(effects, chat.Effect{Phrase: phrase, Grave: kind.grave})
		}
	}
	if len(effects) == 0 {
		return []chat.Effect{{Phrase: chat.NewPhrase("effect.looks")}}
	}
	return effects
}
