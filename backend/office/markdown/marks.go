package markdown

import (
	"fmt"
	"strings"
	"unicode"
)

// Mark says what a piece of text is, as in "[Chart: Sales]". Without text it is only the label, as in "[Chart]".
func Mark(label, text string) string {
	text = strings.TrimSpace(text)
	if text == "" {
		return "[" + label + "]"
	}
	return "[" + label + ": " + text + "]"
}

// Enclose marks text that may be of several blocks, and then also says where it ends.
func Enclose(label, text string) string {
	if !strings.Contains(text, "\n") {
		return Mark(label, text)
	}
	kind, _, _ := strings.Cut(label, ",")
	return "[" + label + "]\n" + text + "\n[End of " + strings.ToLower(kind) + "]"
}

// By adds an author to a label, as in "Inserted by Ann", unless the author is not known.
func By(label, author string) string {
	const longestName = 100
	author = Excerpt(author, longestName)
	if author == "" {
		return label
	}
	return label + " by " + author
}

// A Comment is what a reviewer has written beside the text. Any field may be empty.
type Comment struct {
	Author string
	Text   string
	// On is the passage that the comment is about.
	On       string
	Reply    bool
	Resolved bool
}

// String returns a mark such as `[Comment by Ann on "900": Too much]` or "[Reply by Bob: Agreed]".
func (c Comment) String() string {
	const longestQuote = 60
	if c.Reply {
		return Mark(By("Reply", c.Author), OneLine(c.Text))
	}
	label := By("Comment", c.Author)
	if on := Excerpt(c.On, longestQuote); on != "" {
		label += ` on "` + on + `"`
	}
	if c.Resolved {
		label += ", resolved"
	}
	return Mark(label, OneLine(c.Text))
}

// Box returns a check box.
func Box(ticked bool) string {
	if ticked {
		return "☒"
	}
	return "☐"
}

// RadioButton returns a radio button.
func RadioButton(chosen bool) string {
	if chosen {
		return "◉"
	}
	return "○"
}

// PictureMark stands in the text where a picture is that cannot be asked for.
func PictureMark(description string) string { return Mark("Picture", OneLine(description)) }

// PictureLabel is what a document's picture is called, in the text and when it is shown. The first has the number 1.
func PictureLabel(number int) string { return fmt.Sprintf("Picture %d", number) }

// OneLine replaces each run of white space with one space.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Excerpt returns text on one line. If it has more characters than limit, its middle is left out.
func Excerpt(text string, limit int) string {
	letters := []rune(OneLine(text))
	if len(letters) <= limit {
		return string(letters)
	}
	return string(letters[:limit/2]) + "…" + string(letters[len(letters)-limit/2:])
}

// surround puts text between two signs, and leaves the white space at its ends outside them.
func surround(opening, text, closing string) string {
	core := strings.TrimSpace(text)
	if core == "" {
		return text
	}
	start := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	return text[:start] + opening + core + closing + text[start+len(core):]
}

// PerhapsUnseen labels text in the colour of the page, where a picture or a shape may lie behind it.
const PerhapsUnseen = "Perhaps unseen"
