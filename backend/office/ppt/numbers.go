package ppt

import (
	"fmt"

	"gander/backend/office/markdown"
	"gander/backend/office/officeart"
)

// A numbering says how the paragraphs of a list are numbered. The zero value is for those that are not.
type numbering struct {
	isOn          bool
	scheme, start int
}

const (
	bitsHasNumber = 0x2000000
	bitsScheme    = 0x1000000
	bitsSmartTags = 0x200
)

// These list what PowerPoint 2000 added to paragraphs, characters and their languages, in the order of saving.
var (
	addedParagraphProperties = []property{{0x800000, 2}, {bitsHasNumber, 2}, {bitsScheme, 4}}
	addedCharacterProperties = []property{{0x100000, 4}}
	languageProperties       = []property{{0x1, 2}, {0x2, 2}, {0x4, 2}, {0x40, 2}, {0x20, 4}, {bitsSmartTags, 4}}
)

// numberingsOf returns the numberings that a shape keeps for the runs of its text.
func numberingsOf(shape officeart.Record) (numberings []numbering) {
	const digitsWithPeriod = 3
	for _, tag := range shape.Child(officeart.TypeClientData, typeTags).All(typeBinaryTag) {
		for rest := tag.Child(typeBinaryTagData, typeNumberings).Data; len(rest) > 0; {
			_, paragraph, afterParagraph := cutProperties(rest, addedParagraphProperties)
			_, _, afterCharacters := cutProperties(afterParagraph, addedCharacterProperties)
			_, language, afterLanguage := cutProperties(afterCharacters, languageProperties)
			rest = afterLanguage.From(4 * language[bitsSmartTags].Uint32(0))
			next := numbering{isOn: paragraph[bitsHasNumber].Uint16(0) == 1, scheme: digitsWithPeriod, start: 1}
			if scheme := paragraph[bitsScheme]; scheme != nil {
				next.scheme, next.start = scheme.Uint16(0), scheme.Uint16(2)
			}
			numberings = append(numberings, next)
		}
	}
	return numberings
}

// assignNumberings gives each run its numbering. A run names one by the low four bits of its index.
func assignNumberings(runs []characterRun, numberings []numbering) {
	index := 0
	for i, run := range runs {
		index += (run.numberingID - index) & 0xF
		if index < len(numberings) {
			runs[i].numbering = numberings[index]
		}
	}
}

// schemes gives the format of the number, and what stands around it. Later schemes are written in digits.
var schemes = []struct{ format, pattern string }{
	{"lowerLetter", "%s."}, {"upperLetter", "%s."}, {"decimal", "%s)"}, {"decimal", "%s."},
	{"lowerRoman", "(%s)"}, {"lowerRoman", "%s)"}, {"lowerRoman", "%s."}, {"upperRoman", "%s."},
	{"lowerLetter", "(%s)"}, {"lowerLetter", "%s)"}, {"upperLetter", "(%s)"}, {"upperLetter", "%s)"},
	{"decimal", "(%s)"}, {"decimal", "%s"}, {"upperRoman", "(%s)"}, {"upperRoman", "%s)"},
}

// counters holds, for each level of a list, its numbering and how many items it has had.
type counters [markdown.ListLevels]struct {
	numbering
	count int
}

// label counts a paragraph, and returns its number or else the bullet that it has.
func (c *counters) label(level int, bullet string, n numbering) string {
	level = min(level, len(c)-1)
	n.isOn = n.isOn && bullet != ""
	clear(c[level+1:])
	if c[level].numbering != n {
		c[level].numbering, c[level].count = n, 0
	}
	number := n.start + c[level].count
	c[level].count++
	switch {
	case !n.isOn:
		return bullet
	case n.scheme >= len(schemes):
		return fmt.Sprintf("%d.", number)
	}
	return fmt.Sprintf(schemes[n.scheme].pattern, markdown.Numeral(number, schemes[n.scheme].format))
}
