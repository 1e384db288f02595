package undo

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// This many changes of one kind during a call are a program's work, and not a person's.
const burst = 10

// evidence is what is known of a call and of its folder before it ran.
type evidence struct {
	root           string
	clues, targets words
	// parts are the clues' runs of letters, from which a script may put a name together.
	parts  words
	before map[string]*node
	stems  map[string]bool   // the files' names without their endings
	dated  map[[2]int64]bool // the files' sizes and dates
}

func evidenceOf(area Area) evidence {
	e := evidence{
		root:    area.Root,
		clues:   newWords(wordsOf(area.Clues)),
		targets: newWords(wordsOf(area.Targets)),
		parts:   newWords(lettersOf(area.Clues)),
		before:  byPath(area.Before),
		stems:   map[string]bool{},
		dated:   map[[2]int64]bool{},
	}
	for _, n := range area.Before {
		if n.isFile() {
			e.stems[stemOf(n.Path)] = true
			e.dated[[2]int64{n.Size, n.MTime}] = true
		}
	}
	return e
}

// unexplainedWrites returns the files whose new content may be the user's.
func (e evidence) unexplainedWrites(come []node, began int64) (unexplained []*node) {
	// A file that is dragged into the folder keeps its date, and so joins no burst. A disk's clock may lag a little.
	const lag = 2e9
	alike := map[[2]string][]*node{}
	for i := range come {
		n := &come[i]
		switch {
		case !n.isFile() || e.explainsWrite(n):
		case n.MTime >= began-lag && e.parts[endingOf(n.Path)]:
			kind := [2]string{filepath.Dir(n.Path), endingOf(n.Path)}
			alike[kind] = append(alike[kind], n)
		default:
			unexplained = append(unexplained, n)
		}
	}
	for _, files := range alike {
		if len(files) < burst {
			unexplained = append(unexplained, files...)
		}
	}
	return unexplained
}

func (e evidence) explainsWrite(n *node) bool {
	if e.targets.name(n.Path) || e.dated[[2]int64{n.Size, n.MTime}] || IsMachineMade(n.Path) {
		return true
	}
	// A call that only names a file may only read it, while the user has it open.
	if e.before[n.Path] != nil {
		return false
	}
	folder := filepath.Dir(n.Path)
	if (folder == e.root || e.clues.name(folder)) && e.spells(n.Path) {
		return true
	}
	// A conversion keeps a file's name, and gives it the ending that the call asks for.
	if e.stems[stemOf(n.Path)] && e.parts[endingOf(n.Path)] {
		return true
	}
	// Nobody else knows of a folder that the call has just made.
	for ; len(folder) > len(e.root) && e.before[folder] == nil; folder = filepath.Dir(folder) {
		if e.clues.name(folder) {
			return true
		}
	}
	return false
}

// spells reports whether the clues hold a file's name, or all of it but a number.
func (e evidence) spells(path string) bool {
	isNumbered := strings.ContainsFunc(stemOf(path), unicode.IsDigit) && len(lettersOf(stemOf(path))) > 0
	return e.clues.name(path) || isNumbered && e.parts.hold(lettersOf(filepath.Base(path)))
}

// unexplainedRemovals returns the files that the user may have moved or deleted.
func (e evidence) unexplainedRemovals(gone, come []node) (unexplained []*node) {
	stayed := byPath(come)
	for i := range gone {
		if n := &gone[i]; n.isFile() && stayed[n.Path] == nil && !e.explainsRemoval(n.Path) {
			unexplained = append(unexplained, n)
		}
	}
	if len(unexplained) >= burst {
		return nil
	}
	return unexplained
}

// explainsRemoval reports whether the clues name a file, its folder, or a pattern for its ending.
func (e evidence) explainsRemoval(path string) bool {
	if IsMachineMade(path) || e.clues[strings.ToLower(filepath.Ext(path))] {
		return true
	}
	for ; len(path) > len(e.root); path = filepath.Dir(path) {
		if e.clues.name(path) {
			return true
		}
	}
	return false
}

// words is a set of words in lower case.
type words map[string]bool

func newWords(list []string) words {
	set := words{}
	for _, word := range list {
		set[word] = true
	}
	return set
}

func (w words) hold(list []string) bool {
	return len(list) > 0 && !slices.ContainsFunc(list, func(word string) bool { return !w[word] })
}

// name reports whether the words include the last part of a path.
func (w words) name(path string) bool { return w.hold(wordsOf(filepath.Base(path))) }

func lettersOf(text string) []string {
	return strings.FieldsFunc(
		strings.ToLower(text),
		func(c rune) bool { return !unicode.In(c, unicode.Letter, unicode.Mark) },
	)
}

// endingOf returns the letters with which a name's ending begins, such as "mp" for a song.
func endingOf(path string) string {
	if letters := lettersOf(filepath.Ext(path)); len(letters) > 0 {
		return letters[0]
	}
	return ""
}

// wordsOf keeps the dots inside names.
func wordsOf(text string) []string {
	list := strings.FieldsFunc(strings.ToLower(text), func(c rune) bool {
		return !unicode.In(c, unicode.Letter, unicode.Mark, unicode.Digit) && !strings.ContainsRune("._-", c)
	})
	for i, word := range list {
		list[i] = strings.TrimRight(word, ".")
	}
	return slices.DeleteFunc(list, func(word string) bool { return word == "" })
}

func stemOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// IsMachineMade reports whether a path lies in a folder that only programs write to.
func IsMachineMade(path string) bool {
	slashed := filepath.ToSlash(path)
	return slices.ContainsFunc(
		[]string{"/.git/", "/node_modules/", "/.venv/", "/__pycache__/"},
		func(folder string) bool {
			return strings.Contains(slashed, folder)
		},
	)
}
