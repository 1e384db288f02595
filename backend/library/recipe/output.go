package recipe

import (
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
)

// A placeholder is a printed value that comes from a parameter. The output holds a token in its place.
type placeholder struct {
	text string
	// source is the tag that printed it.
	source string
	// isFolder marks recipe_dir, which no value can change.
	isFolder bool
	// harmless is true if its type rules out code: a number, a date, or a choice that the author wrote.
	harmless bool
	isNumber bool
	isJSON   bool
}

// placeholders hands out the tokens that stand for placeholders. A token is one word to YAML and to any
// shell, and is made anew for each run, so that no text can hold one.
type placeholders struct {
	prefix string
	all    []placeholder
}

func newPlaceholders() *placeholders {
	return &placeholders{prefix: "blank" + strings.ToLower(rand.Text()[:16])}
}

func (b *placeholders) add(one placeholder) string {
	b.all = append(b.all, one)
	return b.prefix + strconv.Itoa(len(b.all)-1) + "x"
}

// in reports whether a text holds a token.
func (b *placeholders) in(text string) bool { return strings.Contains(text, b.prefix) }

// cut returns the text around the first token, and the token with its placeholder, or "".
func (b *placeholders) cut(text string) (before, token string, one placeholder, after string) {
	before, rest, _ := strings.Cut(text, b.prefix)
	digits, after, found := strings.Cut(rest, "x")
	index, err := strconv.Atoi(digits)
	if !found || err != nil || index < 0 || index >= len(b.all) {
		return text, "", placeholder{}, ""
	}
	return before, b.prefix + digits + "x", b.all[index], after
}

// whole returns the placeholder that is all of text.
func (b *placeholders) whole(text string) (placeholder, bool) {
	_, token, one, _ := b.cut(text)
	return one, token != "" && token == text
}

// each yields the tokens in text.
func (b *placeholders) each(text string) func(func(string, placeholder) bool) {
	return func(yield func(string, placeholder) bool) {
		for {
			_, token, one, after := b.cut(text)
			if token == "" || !yield(token, one) {
				return
			}
			text = after
		}
	}
}

// hasValue reports whether a parameter has a say in text.
func (b *placeholders) hasValue(text string) bool {
	for _, one := range b.each(text) {
		if !one.isFolder {
			return true
		}
	}
	return false
}

// replace rewrites the tokens in text, and the text between them.
func (b *placeholders) replace(text string, between func(string) string, with func(string, placeholder) string) string {
	var out strings.Builder
	for {
		before, token, one, after := b.cut(text)
		out.WriteString(between(before))
		if token == "" {
			return out.String()
		}
		out.WriteString(with(token, one))
		text = after
	}
}

func unchanged(text string) string { return text }

// fill replaces each token with its value.
func (b *placeholders) fill(text string) string {
	return b.replace(text, unchanged, func(_ string, one placeholder) string { return one.text })
}

// restoreTags makes template text again, with each tag where it stood.
func (b *placeholders) restoreTags(text string, between func(string) string) string {
	return b.replace(text, between, func(_ string, one placeholder) string { return one.source })
}

// size returns the length that text has once filled.
func (b *placeholders) size(text string) int {
	size := len(text)
	for token, one := range b.each(text) {
		size += len(one.text) - len(token)
	}
	return size
}

// An output is what a template printed, and where each line of it came from.
type output struct {
	text  strings.Builder
	lines []place
	// lineHasText is set once the last line has more than spaces.
	lineHasText bool
}

// write appends text. If it is verbatim, its lines follow at in the template.
func (o *output) write(text string, at place, verbatim bool) {
	if o.text.Len()+len(text) > maxOutputBytes {
		panic(limitError(fmt.Sprintf("the template prints more than %d MB", maxOutputBytes>>20)))
	}
	o.text.WriteString(text)
	if o.lines == nil {
		o.lines = []place{at}
	}
	for line := range strings.Lines(text) {
		if !o.lineHasText {
			o.lines[len(o.lines)-1] = at
			o.lineHasText = strings.TrimSpace(line) != ""
		}
		if strings.HasSuffix(line, "\n") {
			if verbatim {
				at.line++
			}
			o.lines = append(o.lines, at)
			o.lineHasText = false
		}
	}
}

func (o *output) place(line int) place {
	if len(o.lines) == 0 {
		return place{line: 1}
	}
	return o.lines[min(max(line, 1), len(o.lines))-1]
}
