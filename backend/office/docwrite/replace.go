package docwrite

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/platform/text"
)

// maxWordFile is the most bytes that a Word file may unpack to.
const maxWordFile = 256 << 20

// A Change is a file with its new content, and what was changed as the user would see it.
type Change struct {
	Data          []byte
	Before, After string
	// AsText names the cells that look like numbers and hold text.
	AsText []string
}

// ReplaceText replaces the one occurrence of a passage in a Word file. Words that stay keep their look, and new ones
// take that of those they replace. Every other part of the file is copied as it is.
func ReplaceText(file []byte, passage, replacement string) (Change, error) {
	passage = text.UnixLines(passage)
	replacement = validXML(text.UnixLines(replacement))
	// Paragraphs are read with a blank line between them, and empty ones are not shown.
	for strings.Contains(passage, "\n\n") {
		passage = strings.ReplaceAll(passage, "\n\n", "\n")
	}
	if passage == "" {
		return Change{}, errors.New("old_text is empty")
	}
	archive, err := openOffice(file, maxWordFile)
	if err != nil {
		return Change{}, err
	}
	parts, err := readTextParts(archive)
	if err != nil {
		return Change{}, err
	}
	found, place, err := locate(parts, passage)
	if err != nil {
		return Change{}, err
	}
	whole := string(found.stories[0].text)
	actual := whole[place.From:place.To]
	replacement = text.Revise(actual, passage, replacement)

	var splices []splice
	for _, s := range found.stories {
		if at := bytes.Index(s.text, []byte(actual)); at >= 0 {
			more, err := s.apply(at, wordEdits(actual, replacement))
			if err != nil {
				return Change{}, err
			}
			splices = append(splices, more...)
		}
	}
	content := found.content
	slices.SortFunc(splices, func(a, b splice) int { return b.from - a.from })
	for _, s := range splices {
		content = slices.Replace(content, s.from, s.to, []byte(s.with)...)
	}
	before := whole[strings.LastIndexByte(whole[:place.From], '\n')+1 : place.From]
	after, _, _ := strings.Cut(whole[place.To:], "\n")
	data, err := repack(archive, map[*zip.File][]byte{found.file: content})
	return Change{Data: data, Before: before + actual + after, After: before + replacement + after}, err
}

// A textPart is a part of a Word file that holds text.
type textPart struct {
	file    *zip.File
	content []byte
	stories []*story
}

func readTextParts(archive *zip.Reader) (parts []textPart, _ error) {
	for _, file := range archive.File {
		folder, name := path.Split(file.Name)
		kind := strings.TrimRight(strings.TrimSuffix(name, ".xml"), "0123456789")
		holdsText := slices.Contains([]string{"document", "header", "footer", "footnotes", "endnotes"}, kind)
		if folder != "word/" || path.Ext(name) != ".xml" || !holdsText {
			continue
		}
		content, err := unpack(file)
		if err != nil {
			return nil, err
		}
		stories, err := readStories(content)
		if err != nil {
			return nil, err
		}
		parts = append(parts, textPart{file: file, content: content, stories: stories})
	}
	if parts == nil {
		return nil, errors.New("it is not a Word file")
	}
	return parts, nil
}

// locate returns the one place of a passage.
func locate(parts []textPart, passage string) (textPart, text.Span, error) {
	var texts []string
	for _, part := range parts {
		texts = append(texts, string(part.stories[0].text))
	}
	index, place, err := text.Locate(passage, texts...)
	if errors.Is(err, text.ErrNoPassage) {
		err = explainMissing(passage, texts)
	}
	return parts[index], place, err
}

// explainMissing says why a passage that the model has read may not be in the file as it was quoted.
func explainMissing(passage string, texts []string) error {
	plain := markdown.StripMarks(passage)
	if _, _, err := text.Locate(plain, texts...); !errors.Is(err, text.ErrNoPassage) {
		return fmt.Errorf(
			"old_text has marks that read_file adds, and that are not in the file; without them it is %q. "+
				"Leave them out of new_text too: the text keeps its formatting",
			plain,
		)
	}
	return fmt.Errorf(
		"%w, without Markdown marks, marks in square brackets or list numbers. Deleted text, comments, equations, "+
			"charts, symbols and the boxes and lists of older forms cannot be edited",
		text.ErrNoPassage,
	)
}

// A splice replaces a range of bytes.
type splice struct {
	from, to int
	with     string
}

// wordEdits returns the changes word by word. Line breaks in a row count as one, however many they are.
func wordEdits(before, after string) (edits []splice) {
	list := func(passage string) (words []string) {
		for _, word := range text.Words(passage) {
			if n := len(words); n > 0 && word == "\n" && words[n-1][0] == '\n' {
				words[n-1] += word
			} else {
				words = append(words, word)
			}
		}
		return words
	}
	key := func(word string) string {
		if word[0] == '\n' {
			return "break"
		}
		return strconv.Quote(word)
	}
	for _, edit := range text.Edits(list(before), list(after), key) {
		edits = append(edits, splice{from: edit.From, to: edit.To, with: edit.With})
	}
	return edits
}
