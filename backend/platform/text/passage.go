package text

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rivo/uniseg"
)

// ErrNoPassage tells the model that what it wants to edit is not there.
var ErrNoPassage = errors.New("old_text does not occur in it; read the file and copy the passage exactly")

// Locate returns the one place of a passage, and which of the texts it is in. Line endings make no difference.
// If the passage is nowhere as it is written, a place that reads like it counts; see [Fold].
func Locate(passage string, texts ...string) (index int, _ Span, _ error) {
	for _, next := range []foldFunc{nextLineEnding, nextTyped} {
		var places []Span
		for i, content := range texts {
			if found := find(content, passage, next); found != nil {
				places = append(places, found...)
				index = i
			}
		}
		if len(places) == 1 {
			return index, places[0], nil
		}
		if len(places) > 1 {
			return 0, Span{}, fmt.Errorf("old_text occurs %d times; include more of the text around it", len(places))
		}
	}
	return 0, Span{}, ErrNoPassage
}

// find returns each place of a passage, with those that overlap.
func find(content, passage string, next foldFunc) (places []Span) {
	folded := foldBy(content, next)
	wanted := foldBy(passage, next).text
	for from := 0; wanted != ""; from++ {
		skipped := strings.Index(folded.text[from:], wanted)
		if skipped < 0 {
			break
		}
		from += skipped
		place := folded.toSource(Span{From: from, To: from + len(wanted)})
		// A match may begin or end inside one character, as "f" does in the ligature "ﬁ".
		if foldBy(content[place.From:place.To], next).text == wanted {
			places = append(places, place)
		}
	}
	return places
}

// Revise returns what a passage becomes. The passage was typed as before and is to read as after. All that is the
// same in those two keeps the characters that the passage really has, such as curly quotes and hard spaces.
func Revise(passage, before, after string) string {
	if passage == before {
		return after
	}
	actual := foldBy(passage, nextTyped)
	typed := foldBy(before, nextTyped)
	var revised strings.Builder
	copied := 0
	for _, edit := range Edits(Words(before), Words(after), strconv.Quote) {
		place := actual.toSource(typed.toFolded(edit.Span))
		revised.WriteString(passage[copied:max(copied, place.From)])
		revised.WriteString(edit.With)
		copied = max(copied, place.To)
	}
	revised.WriteString(passage[copied:])
	// An edit may cut through one character, such as "…" that was typed as three dots.
	if Fold(revised.String()) != Fold(after) {
		return after
	}
	return revised.String()
}

// An Edit replaces a range of bytes.
type Edit struct {
	Span
	With string
}

// Words cuts a text into its words, and the spaces and signs between them.
func Words(text string) (words []string) {
	state := -1
	for text != "" {
		var word string
		word, text, state = uniseg.FirstWordInString(text, state)
		words = append(words, word)
	}
	return words
}

// Edits returns the changes from one list of words to another, with offsets into the first list's text.
// Two words are the same if their keys are. A key holds no line break, since the line differ compares them.
func Edits(before, after []string, key func(word string) string) (edits []Edit) {
	list := func(words []string) string {
		var listed strings.Builder
		for _, word := range words {
			listed.WriteString(key(word) + "\n")
		}
		return listed.String()
	}
	oldLines := list(before)
	gained := 0
	for _, edit := range udiff.Lines(oldLines, list(after)) {
		from := strings.Count(oldLines[:edit.Start], "\n")
		to := strings.Count(oldLines[:edit.End], "\n")
		added := strings.Count(edit.New, "\n")
		next := Edit{
			Span: Span{From: len(strings.Join(before[:from], "")), To: len(strings.Join(before[:to], ""))},
			With: strings.Join(after[from+gained:from+gained+added], ""),
		}
		if n := len(edits); n > 0 && edits[n-1].To == next.From {
			edits[n-1].To = next.To
			edits[n-1].With += next.With
		} else {
			edits = append(edits, next)
		}
		gained += added - (to - from)
	}
	return edits
}
