package undo

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// burst is the number of like changes in one call that are taken for a program's work, and not a person's.
const burst = 10

// evidence is what is known of a call and of its folder before it ran.
type evidence struct {
	root           string
	clues, targets wordSet
	// parts are the clues' runs of letters, from which a script may put a name together.
	parts  wordSet
	before map[string]*node
	// stems holds the files' names without their extensions.
	stems map[string]bool
	// stamps holds the files' sizes and modification times, by which a copy is recognised.
	stamps map[fileStamp]bool
}

type fileStamp struct{ size, modified int64 }

func stampOf(n *node) fileStamp { return fileStamp{size: n.Size, modified: n.MTime} }

func evidenceOf(area Area) evidence {
	e := evidence{
		root:    area.Root,
		clues:   newWordSet(wordsOf(area.Clues)),
		targets: newWordSet(wordsOf(area.Targets)),
		parts:   newWordSet(lettersOf(area.Clues)),
		before:  byPath(area.Before),
		stems:   map[string]bool{},
		stamps:  map[fileStamp]bool{},
	}
	for _, n := range area.Before {
		if n.isFile() {
			e.stems[stemOf(n.Path)] = true
			e.stamps[stampOf(&n)] = true
		}
	}
	return e
}

// unexplainedWrites returns the files whose new content may be the user's.
func (e evidence) unexplainedWrites(after []node, began int64) (unexplained []*node) {
	// A file that is dragged into the folder keeps its date, and so joins no burst. A disk's clock may lag a little.
	const lag = 2e9
	type fileKind struct{ folder, extension string }
	alike := map[fileKind][]*node{}
	for i := range after {
		n := &after[i]
		switch {
		case !n.isFile() || e.explainsWrite(n):
		case n.MTime >= began-lag && e.parts[extensionLetters(n.Path)]:
			kind := fileKind{folder: filepath.Dir(n.Path), extension: extensionLetters(n.Path)}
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

// explainsWrite reports whether the call accounts for a file's new content.
func (e evidence) explainsWrite(n *node) bool {
	if e.targets.includeName(n.Path) || e.stamps[stampOf(n)] || IsMachineMade(n.Path) {
		return true
	}
	// A call that only names a file may only read it, while the user has it open.
	if e.before[n.Path] != nil {
		return false
	}
	folder := filepath.Dir(n.Path)
	if (folder == e.root || e.clues.includeName(folder)) && e.spells(n.Path) {
		return true
	}
	// A conversion keeps a file's name, and gives it the extension that the call asks for.
	if e.stems[stemOf(n.Path)] && e.parts[extensionLetters(n.Path)] {
		return true
	}
	// Nobody else knows of a folder that the call has just made.
	for ; len(folder) > len(e.root) && e.before[folder] == nil; folder = filepath.Dir(folder) {
		if e.clues.includeName(folder) {
			return true
		}
	}
	return false
}

// spells reports whether the clues hold a file's name, or all of it but a number.
func (e evidence) spells(path string) bool {
	isNumbered := strings.ContainsFunc(stemOf(path), unicode.IsDigit) && len(lettersOf(stemOf(path))) > 0
	return e.clues.includeName(path) || isNumbered && e.parts.includeAll(lettersOf(filepath.Base(path)))
}

// unexplainedRemovals returns the files that the user may have moved or deleted.
func (e evidence) unexplainedRemovals(before, after []node) (unexplained []*node) {
	stayed := byPath(after)
	for i := range before {
		if n := &before[i]; n.isFile() && stayed[n.Path] == nil && !e.explainsRemoval(n.Path) {
			unexplained = append(unexplained, n)
		}
	}
	if len(unexplained) >= burst {
		return nil
	}
	return unexplained
}

// explainsRemoval reports whether the clues name a file, its folder, or a pattern for its extension.
func (e evidence) explainsRemoval(path string) bool {
	if IsMachineMade(path) || e.clues[strings.ToLower(filepath.Ext(path))] {
		return true
	}
	for ; len(path) > len(e.root); path = filepath.Dir(path) {
		if e.clues.includeName(path) {
			return true
		}
	}
	return false
}

// wordSet is a set of words in lower case.
type wordSet map[string]bool

func newWordSet(list []string) wordSet {
	set := wordSet{}
	for _, word := range list {
		set[word] = true
	}
	return set
}

func (w wordSet) includeAll(list []string) bool {
	return len(list) > 0 && !slices.ContainsFunc(list, func(word string) bool { return !w[word] })
}

// includeName reports whether the words include the last part of a path.
func (w wordSet) includeName(path string) bool { return w.includeAll(wordsOf(filepath.Base(path))) }

// lettersOf returns the runs of letters in text, in lower case.
func lettersOf(text string) []string {
	isSeparator := func(c rune) bool { return !unicode.In(c, unicode.Letter, unicode.Mark) }
	return strings.FieldsFunc(strings.ToLower(text), isSeparator)
}

// extensionLetters returns the letters with which a name's extension begins, such as "mp" for a song.
func extensionLetters(path string) string {
	if letters := lettersOf(filepath.Ext(path)); len(letters) > 0 {
		return letters[0]
	}
	return ""
}

// wordsOf splits text into lower-case words, and keeps the dots inside file names.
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
	folders := []string{"/.git/", "/node_modules/", "/.venv/", "/__pycache__/"}
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains(slashed, folder) })
}
