package rtf

import (
	"gander/backend/office/markdown"
	"gander/backend/office/richtext"
)

// characters holds the words that stand for some text.
var characters = map[string]string{
	"line": "\n", "tab": "\t", "emdash": "—", "endash": "–", "emspace": " ", "enspace": " ", "qmspace": " ",
	"bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "~": "\u00A0", "_": "-",
	"zwj": "\u200D", "zwnj": "\u200C", "chpgn": "[Page number]", "chdate": "[Date]", "chtime": "[Time]",
}

// apply carries out a control word that begins no destination. One that is not known changes nothing.
func (r *reader) apply(t token, s *state) {
	if text, isCharacter := characters[t.word]; isCharacter {
		r.write(text, *s)
		return
	}
	switch t.word {
	case "ansicpg":
		r.codePage = t.number
	case "mac":
		r.codePage = macRoman
	case "deff":
		r.defaultFont = t.number
	case "uc":
		s.standIns = t.number
	case "htmlrtf":
		s.isRTFOnly = r.isUnwrapping && t.number != 0
	case "par", "sect", "cell", "nestcell", "row", "nestrow":
		r.endBlock(t.word, *s)
	case "page", "column":
		r.write("\n", *s)
	default:
		r.applyToCharacters(t, s)
		r.applyToParagraph(t, &s.paragraph)
		r.applyToRow(t, *s)
		applyToField(t, s.field)
	}
}

func (r *reader) endBlock(word string, s state) {
	if s.plain != nil {
		r.write("\n", s)
		return
	}
	p := s.paragraph
	p.Label, r.label = r.label, ""
	switch word {
	case "cell":
		p.Depth = 1
		s.story.EndCell(p)
	case "nestcell":
		p.Depth = max(p.Depth, 2)
		s.story.EndCell(p)
	case "row":
		s.story.EndRow(1, r.row)
	case "nestrow":
		s.story.EndRow(max(p.Depth, 2), r.nestedRow)
	default:
		s.story.EndParagraph(p)
	}
}

func (r *reader) applyToCharacters(t token, s *state) {
	isOn := t.number != 0
	switch style := &s.style; t.word {
	case "plain":
		*style = richtext.Style{Style: markdown.Style{Link: style.Link}}
		s.font = unsetFont
		s.isInserted, s.isDeleted = false, false
	case "f":
		s.font = t.number
	case "b":
		style.Bold = isOn
	case "i":
		style.Italic = isOn
	case "ul", "uld", "uldash", "uldb", "ulth", "ulw", "ulwave":
		style.Underlined = isOn
	case "ulnone":
		style.Underlined = false
	case "strike", "striked":
		style.Struck = isOn
	case "super":
		style.Raised, style.Lowered = isOn, false
	case "sub":
		style.Raised, style.Lowered = false, isOn
	case "up":
		style.Raised = t.number >= leastShift
	case "dn":
		style.Lowered = t.number >= leastShift
	case "nosupersub":
		style.Raised, style.Lowered = false, false
	case "v":
		style.Hidden = isOn
	case "cf":
		style.Colour = entryOf(r.colours, t.number)
	case "highlight", "chcbpat", "cb":
		style.Highlight = entryOf(r.colours, t.number)
	case "revised":
		s.isInserted = isOn
	case "deleted":
		s.isDeleted = isOn
	case "revauth":
		s.insertedBy = t.number
	case "revauthdel":
		s.deletedBy = t.number
	}
}

// leastShift is how many half points text must be moved to count as raised or lowered.
const leastShift = 4

func entryOf(table []string, index int) string {
	if index < 0 || index >= len(table) {
		return ""
	}
	return table[index]
}

func (r *reader) styleOf(s state) richtext.Style {
	if s.isInserted {
		s.style.Added = markdown.By("Inserted", entryOf(r.authors, s.insertedBy))
	}
	if s.isDeleted {
		s.style.Removed = markdown.By("Deleted", entryOf(r.authors, s.deletedBy))
	}
	return s.style
}

func (r *reader) applyToParagraph(t token, p *richtext.Paragraph) {
	switch t.word {
	case "pard":
		*p = richtext.Paragraph{}
	case "s":
		p.Heading = r.headingStyles[t.number]
	case "outlinelevel":
		// The level 9 is that of body text.
		p.Heading = (t.number + 1) % 10
	case "ilvl":
		p.Level = t.number
	case "intbl":
		p.Depth = max(p.Depth, 1)
	case "itap":
		p.Depth = t.number
	}
}

func (r *reader) applyToRow(t token, s state) {
	row := &r.row
	if s.isNestedRow {
		row = &r.nestedRow
	}
	switch t.word {
	case "trowd":
		*row, r.cell = nil, richtext.CellLayout{}
	case "clvmrg":
		r.cell.IsMergedUp = true
	case "clmrg":
		r.cell.IsMergedLeft = true
	case "clcbpat":
		r.cell.Shade = entryOf(r.colours, t.number)
	case "cellx":
		r.cell.Right = t.number
		*row, r.cell = append(*row, r.cell), richtext.CellLayout{}
	}
}

func applyToField(t token, field *richtext.Field) {
	if field == nil {
		return
	}
	switch t.word {
	case "fftype":
		field.Kind = richtext.FormKind(t.number)
	case "ffres":
		field.State = t.number
	case "ffdefres":
		field.Default = t.number
	}
}
