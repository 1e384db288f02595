package ooxml

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
)

// A Gallery numbers a document's pictures in the order in which they are met. The zero value is empty.
// A picture that is shown several times keeps its number.
type Gallery struct {
	parts   []string
	numbers map[string]int
}

// Mark returns what stands in the text for the picture that a link leads to.
func (g *Gallery) Mark(link Link, description string) string {
	description = markdown.OneLine(description)
	if link.External {
		return markdown.Mark("Picture that is kept outside the file", strings.TrimSpace(description+" "+link.Target))
	}
	if link.Target == "" {
		return markdown.PictureMark(description)
	}
	if g.numbers == nil {
		g.numbers = map[string]int{}
	}
	if g.numbers[link.Target] == 0 {
		g.parts = append(g.parts, link.Target)
		g.numbers[link.Target] = len(g.parts)
	}
	return markdown.Mark(markdown.PictureLabel(g.numbers[link.Target]), description)
}

// A PartReader returns the bytes of a document's part, as an [Archive] does.
type PartReader interface {
	ReadAll(name string) ([]byte, error)
}

// Look returns the pictures that a list such as "1-3" names, as they are saved. The whole document must have been read.
func (g *Gallery) Look(archive PartReader, list string) (reading.Content, error) {
	if len(g.parts) == 0 {
		return reading.Content{}, errors.New("it has no pictures")
	}
	numbers, err := reading.ParsePages(list, len(g.parts), "pictures")
	if err != nil {
		return reading.Content{}, err
	}
	var content reading.Content
	var lines []string
	for i, number := range numbers {
		if len(content.Pictures) == reading.MaxPictures {
			content.Partial = true
			lines = append(lines, markdown.Remarks(reading.ReadOn+"look "+reading.FormatPages(numbers[i:])+"."))
			break
		}
		label := markdown.PictureLabel(number)
		data, err := archive.ReadAll(g.parts[number-1])
		if err != nil {
			lines = append(lines, fmt.Sprintf("[%s cannot be shown, since %v.]", label, err))
			continue
		}
		picture := reading.Picture{Label: label, MediaType: http.DetectContentType(data), Data: data}
		content.Pictures = append(content.Pictures, picture)
		lines = append(lines, fmt.Sprintf("[%s of %d]", label, len(g.parts)))
	}
	content.Text = strings.Join(lines, "\n")
	return content, nil
}
