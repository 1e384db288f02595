package doc

import (
	"strings"

	"gander/backend/office/compound"
	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
	"gander/backend/office/richtext"
)

const listLevels = 9

// A level says how the items at one depth of a list are labelled.
type level struct {
	start, format int
	// isLegal shows all numbers in digits, whatever their own levels say.
	isLegal bool
	// pattern is the label, in which the characters below 9 stand for the numbers of those levels.
	pattern string
	font    string
}

// A listUse is what paragraphs refer to. The uses of one list count on together.
type listUse struct {
	levels [listLevels]level
	// numbers holds the last number at each level, or nil where the level starts anew.
	numbers *[listLevels]*int
	// restarts is set for a level whose first item in this use starts anew.
	restarts [listLevels]bool
}

// numberFormats names the formats as [markdown.Numeral] does. Any other is written in digits.
var numberFormats = map[int]string{
	1: "upperRoman", 2: "lowerRoman", 3: "upperLetter", 4: "lowerLetter", 5: "ordinal", 6: "cardinalText",
	7: "ordinalText", 10: "ideographDigital", 11: "japaneseCounting", 12: "aiueo", 13: "iroha", 14: "decimalFullWidth",
	18: "decimalEnclosedCircle", 20: "aiueoFullWidth", 21: "irohaFullWidth", 22: "decimalZero", 24: "ganada",
	37: "chineseCounting", 38: "chineseLegalSimplified", 39: "chineseCountingThousand", 45: "hebrew1",
	46: "arabicAlpha", 47: "hebrew2", 48: "arabicAbjad", 58: "russianLower", 59: "russianUpper", 255: "none",
}

func (r *reader) readLists() {
	const listSize, useSize, hasOneLevel, maxUses = 28, 16, 1, 2047
	offset, size := r.tableOffset(tableLists)
	if size == 0 {
		return
	}
	// The levels follow the table, outside the size that the header gives it.
	table := r.tables.From(offset)
	rest := table.From(2 + table.Uint16(0)*listSize)
	lists := map[int]listUse{}
	for i := 0; i < table.Uint16(0) && len(rest) > 0; i++ {
		saved := table.Slice(2+i*listSize, listSize)
		list := listUse{numbers: new([listLevels]*int)}
		for depth := range listLevels {
			if depth == 0 || saved.Uint8(26)&hasOneLevel == 0 {
				list.levels[depth], rest = r.cutLevel(rest)
			}
		}
		lists[saved.Uint32(0)] = list
	}
	uses := r.table(tableListUses)
	rest = uses.From(4 + uses.Uint32(0)*useSize)
	for i := range min(uses.Uint32(0), maxUses) {
		saved := uses.Slice(4+i*useSize, useSize)
		use := lists[saved.Uint32(0)]
		rest = r.cutOverrides(&use, rest.From(4), saved.Uint8(12))
		r.lists = append(r.lists, &use)
	}
}

// cutOverrides reads the levels that a use changes, and returns what follows them.
func (r *reader) cutOverrides(use *listUse, rest compound.Bytes, count int) compound.Bytes {
	const hasStart, hasLevel = 0x10, 0x20
	for range count {
		start, flags := rest.Int32(0), rest.Uint8(4)
		depth := min(flags&0xF, listLevels-1)
		rest = rest.From(8)
		use.restarts[depth] = flags&hasStart != 0
		if flags&hasLevel != 0 {
			use.levels[depth], rest = r.cutLevel(rest)
		} else if flags&hasStart != 0 {
			use.levels[depth].start = start
		}
	}
	return rest
}

// cutLevel reads a level, and returns what follows it.
func (r *reader) cutLevel(data compound.Bytes) (level, compound.Bytes) {
	const fixedSize, isLegal, longestPattern = 28, 4, 255
	var c characters
	charactersAt := fixedSize + data.Uint8(25)
	r.applyToCharacters(&c, data.Slice(charactersAt, data.Uint8(24)))
	pattern, rest := cutString(data.From(charactersAt + data.Uint8(24)))
	return level{
		start:   data.Int32(0),
		format:  data.Uint8(4),
		isLegal: data.Uint8(5)&isLegal != 0,
		pattern: pattern[:min(len(pattern), longestPattern)],
		font:    at(r.fonts, c.font-1),
	}, rest
}

// nextLabel counts an item, and returns its number or bullet. It is empty for a paragraph that is in no list.
func (u *listUse) nextLabel(depth int) string {
	const bullet = 23
	if u == nil || u.numbers == nil || depth >= listLevels {
		return ""
	}
	current := u.levels[depth]
	number := current.start
	if last := u.numbers[depth]; last != nil && !u.restarts[depth] {
		number = *last + 1
	}
	u.numbers[depth], u.restarts[depth] = &number, false
	clear(u.numbers[depth+1:])
	if current.format == bullet {
		return richtext.Bullet(ooxml.DecodeSymbols(current.font, current.pattern))
	}
	var label strings.Builder
	for _, sign := range current.pattern {
		if sign >= listLevels {
			label.WriteRune(sign)
			continue
		}
		named := u.levels[sign]
		if u.numbers[sign] == nil && int(sign) < depth {
			u.numbers[sign] = &named.start
		}
		if current.isLegal {
			named.format = 0
		}
		if shown := u.numbers[sign]; shown != nil {
			label.WriteString(markdown.Numeral(*shown, numberFormats[named.format]))
		}
	}
	return strings.TrimSpace(label.String())
}
