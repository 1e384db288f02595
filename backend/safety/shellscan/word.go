package shellscan

import (
	"slices"
	"strings"
)

// A word is an argument, or the text that a pipe, a variable or a file holds.
type word struct {
	text  string // as written, without its quotes
	value string // the same, with what the script tells of its variables filled in
	// open is set if the shell works it out, from a variable, a wildcard or a command.
	open bool
	// splits is set if it may turn into any number of any words.
	splits bool
	// block is set for PowerShell code in braces.
	block bool
	// items are the values of a PowerShell list in which nothing is worked out.
	items []string
	origin
}

func literal(text string) word { return word{text: text, value: text} }

func (w word) isOption() bool { return len(w.value) > 1 && w.value[0] == '-' }

// loose reports whether the word could turn out to be an option that cannot be seen.
func (w word) loose() bool {
	return w.splits || w.open && strings.IndexAny(w.text, "-$`*?[{@+!(") == 0 && !startsAtHome(w.text)
}

func startsAtHome(text string) bool {
	first, _, _ := strings.Cut(text, "/")
	return among("$HOME ${HOME} $PWD ${PWD}", first)
}

// from returns the rest of the word after a literal start, such as "--file=".
func (w word) from(start string) word {
	w.text = strings.TrimPrefix(w.text, start)
	w.value = strings.TrimPrefix(w.value, start)
	w.items = nil
	return w
}

func texts(words []word) (all []string) {
	for _, w := range words {
		all = append(all, w.text)
	}
	return all
}

func values(words []word) (all []string) {
	for _, w := range words {
		all = append(all, w.value)
	}
	return all
}

// joined makes one word of several, with spaces between.
func joined(words []word) (all word) {
	for _, w := range words {
		all.open = all.open || w.open
		all.absorb(w.origin)
	}
	all.text = strings.Join(texts(words), " ")
	all.value = strings.Join(values(words), " ")
	return all
}

// An origin tells where a text came from. It follows the text through pipes, substitutions, variables and files.
type origin struct {
	marks mark
	files []string // the first few that went into it
}

type mark uint

const (
	printed      mark = 1 << iota // by any command
	downloaded                    // from another computer
	scrambled                     // by an encoder or a decoder
	private                       // keys, or personal files in bulk
	sweeping                      // the names of all files in a vital folder
	keyFiles                      // the names of files that hold keys
	record                        // in PowerShell, an object whose properties can stand for parameters
	everyProcess                  // the list of running programs, unfiltered
	interactive                   // by a shell that waits for commands
	madeUp                        // in PowerShell, text that could be the path of another computer
)

const maxOriginFiles = 20

func (o origin) is(marks mark) bool { return o.marks&marks != 0 }

func (o *origin) absorb(other origin) {
	o.marks |= other.marks
	for _, file := range other.files {
		if len(o.files) < maxOriginFiles && !slices.Contains(o.files, file) {
			o.files = append(slices.Clip(o.files), file)
		}
	}
}
