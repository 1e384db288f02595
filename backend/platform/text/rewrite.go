package text

import (
	"errors"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"gander/backend/platform/invisible"
)

// Edited returns the file's text with the one place of a passage revised; see [Locate] and [Revise].
func (f File) Edited(passage, replacement string) (string, error) {
	if f.Lossy() {
		return "", errors.New("some of its bytes do not fit its encoding, so an edit would damage them")
	}
	if passage == "" {
		return "", errors.New("old_text is empty")
	}
	passage = invisible.AsIn(f.Text, passage)
	_, place, err := Locate(passage, f.Text)
	if err != nil {
		return "", err
	}
	actual := f.Text[place.From:place.To]
	ending := commonEnding(f.Text)
	if strings.ContainsAny(actual, "\r\n") {
		ending = commonEnding(actual)
	}
	withEnding := func(typed string) string { return strings.ReplaceAll(UnixLines(typed), "\n", ending) }
	revised := Revise(actual, withEnding(passage), withEnding(invisible.AsIn(f.Text, replacement)))
	return f.Text[:place.From] + revised + f.Text[place.To:], nil
}

// Rewritten returns new text for the whole file, with the file's line endings. In a file that mixes them, as Excel
// does for a cell of several lines, a line that stays keeps its own.
func (f File) Rewritten(content string) (string, error) {
	if f.Lossy() && strings.Contains(content, "\uFFFD") {
		return "", errors.New(
			"each \uFFFD stands for a character in it that could not be read, and would replace that for good",
		)
	}
	content = invisible.AsIn(f.Text, content)
	if f.encoding() != unicode.UTF8 {
		// The encoding writes its own byte order mark, or has none.
		content = strings.TrimPrefix(content, "\uFEFF")
	}
	if !strings.ContainsAny(f.Text, "\r\n") {
		return content, nil
	}
	usual := commonEnding(f.Text)
	// endings holds the endings that each line has, in the order in which the line occurs.
	endings := map[string][]string{}
	for line, ending := range lines(f.Text) {
		if ending != "" {
			endings[line] = append(endings[line], ending)
		}
	}
	var rewritten strings.Builder
	for line, ending := range lines(content) {
		rewritten.WriteString(line)
		switch own := endings[line]; {
		case ending == "":
		case len(own) > 0:
			rewritten.WriteString(own[0])
			endings[line] = own[1:]
		default:
			rewritten.WriteString(usual)
		}
	}
	return rewritten.String(), nil
}

// lines yields each line and its ending, which the last one may lack.
func lines(text string) iter.Seq2[string, string] {
	return func(yield func(line, ending string) bool) {
		for text != "" {
			end := strings.IndexAny(text, "\r\n")
			if end < 0 {
				yield(text, "")
				return
			}
			size := 1
			if strings.HasPrefix(text[end:], "\r\n") {
				size = 2
			}
			if !yield(text[:end], text[end:end+size]) {
				return
			}
			text = text[end+size:]
		}
	}
}

// commonEnding returns the line ending that a text uses most.
func commonEnding(text string) string {
	windows := strings.Count(text, "\r\n")
	unix := strings.Count(text, "\n") - windows
	oldMac := strings.Count(text, "\r") - windows
	switch {
	case windows > 0 && windows >= max(unix, oldMac):
		return "\r\n"
	case oldMac > unix:
		return "\r"
	default:
		return "\n"
	}
}
