package shellscan

import "strings"

// A word is an argument, or the text that a pipe, a variable or a file holds.
type word struct {
	// text is the word as written, without its quotes.
	text string
	// value is the text with what is known of its variables filled in.
	value string
	// dynamic is set if the shell works the word out, from a variable, a wildcard or a command.
	dynamic bool
	// splits is set if the word may turn into any number of other words.
	splits bool
	// block is set for PowerShell code in braces.
	block bool
	// items are the values of a PowerShell list in which nothing is worked out.
	items []string
	taint
}

func literal(text string) word { return word{text: text, value: text} }

func (w word) isOption() bool { return len(w.value) > 1 && w.value[0] == '-' }

// mayBeOption reports whether the word could turn out to be an option that cannot be seen.
func (w word) mayBeOption() bool {
	return w.splits || w.dynamic && strings.IndexAny(w.text, "-$`*?[{@+!(") == 0 && !startsAtHome(w.text)
}

func startsAtHome(text string) bool {
	first, _, _ := strings.Cut(text, "/")
	return inList("$HOME ${HOME} $PWD ${PWD}", first)
}

// trimPrefix returns the rest of the word after a literal start, such as "--file=".
func (w word) trimPrefix(start string) word {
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
		all.dynamic = all.dynamic || w.dynamic
		all.merge(w.taint)
	}
	all.text = strings.Join(texts(words), " ")
	all.value = strings.Join(values(words), " ")
	return all
}
