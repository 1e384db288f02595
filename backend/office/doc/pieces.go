package doc

import (
	"fmt"
	"slices"
	"sort"

	"golang.org/x/text/encoding/charmap"

	"gander/backend/office/compound"
	"gander/backend/office/reading"
)

// A piece is a passage whose characters lie together in the file.
type piece struct {
	passage
	offset int
	// width is how many bytes a character takes.
	width int
	// changes holds the formatting that a fast save has added.
	changes compound.Bytes
}

// shortChanges gives the changes that a piece may name by a short code.
var shortChanges = map[int]int{
	0x18: sprmInTable, 0x19: sprmEndsRow, 0x41: sprmDeleted, 0x42: sprmInserted, 0x4D: sprmHighlight, 0x55: sprmBold,
	0x56: sprmItalic, 0x57: sprmStruck, 0x5C: sprmHidden, 0x5E: sprmUnderline, 0x68: sprmScript,
}

// readPieces puts the text together.
func (r *reader) readPieces() error {
	const changesTag, piecesTag, isNarrow = 1, 2, 1 << 30
	table := r.table(tablePieces)
	var changes []compound.Bytes
	for table.Uint8(0) == changesTag {
		changes = append(changes, table.Slice(3, table.Uint16(1)))
		table = table.From(3 + table.Uint16(1))
	}
	if table.Uint8(0) != piecesTag {
		return fmt.Errorf("%w: the list of its text's pieces is missing", reading.ErrDamaged)
	}
	for _, e := range entries(table.Slice(5, table.Uint32(1)), 8) {
		p := piece{passage: e.passage, offset: e.data.Uint32(2), width: 2}
		if p.offset&isNarrow != 0 {
			p.offset, p.width = (p.offset&^isNarrow)/2, 1
		}
		if code := e.data.Uint16(6); code&1 != 0 {
			p.changes = at(changes, code>>1)
		} else if sprm := shortChanges[code>>1&0x7F]; sprm != 0 {
			p.changes = compound.Bytes{byte(sprm), byte(sprm >> 8), byte(code >> 8)}
		}
		size := (p.end - p.start) * p.width
		raw := r.main.Slice(p.offset, size)
		if len(raw) != size || p.start != len(r.text) || p.end > len(r.main) {
			return compound.CutShort("text")
		}
		r.text = append(r.text, unitsOf(raw, p.width)...)
		r.pieces = append(r.pieces, p)
	}
	if len(r.text) < r.starts[partEnd] {
		return compound.CutShort("text")
	}
	return nil
}

func unitsOf(raw compound.Bytes, width int) []uint16 {
	units := raw.Units(width == 2)
	if width == 1 {
		for i, narrow := range raw {
			units[i] = uint16(charmap.Windows1252.DecodeByte(narrow))
		}
	}
	return units
}

// A run is the formatting of the bytes from one offset in the file up to another.
type run struct {
	passage
	// style is the index of a paragraph's style.
	style   int
	changes compound.Bytes
}

// readRuns reads the pages (FKPs) that hold the formatting of characters or of paragraphs.
func (r *reader) readRuns(table int) (runs []run) {
	const pageSize, pageNumberBits, paragraphEntrySize = 512, 0x3FFFFF, 13
	pages := entries(r.table(table), 4)
	for _, e := range pages[:min(len(pages), len(r.main)/pageSize)] {
		page := r.main.Slice(pageSize*(e.data.Uint32(0)&pageNumberBits), pageSize)
		count := page.Uint8(pageSize - 1)
		for i := range count {
			found := run{passage: passage{page.Uint32(4 * i), page.Uint32(4*i + 4)}}
			if table == tableParagraphPages {
				found.style, found.changes = paragraphChanges(page, 2*page.Uint8(4*(count+1)+i*paragraphEntrySize))
			} else if offset := 2 * page.Uint8(4*(count+1)+i); offset > 0 {
				found.changes = page.Slice(offset+1, page.Uint8(offset))
			}
			runs = append(runs, found)
		}
	}
	slices.SortStableFunc(runs, func(a, b run) int { return a.end - b.end })
	return runs
}

func paragraphChanges(page compound.Bytes, offset int) (style int, _ compound.Bytes) {
	if offset == 0 {
		return 0, nil
	}
	data := page.Slice(offset+1, 2*page.Uint8(offset)-1)
	if page.Uint8(offset) == 0 {
		data = page.Slice(offset+2, 2*page.Uint8(offset+1))
	}
	return data.Uint16(0), data.From(2)
}

// runAt returns the formatting at a position, and the position up to which it holds.
func (r *reader) runAt(runs []run, position int) (_ run, end int) {
	p := r.pieces[sort.Search(len(r.pieces), func(i int) bool { return r.pieces[i].end > position })]
	offset := p.offset + (position-p.start)*p.width
	found := at(runs, sort.Search(len(runs), func(i int) bool { return runs[i].end > offset }))
	end = p.end
	if found.start > offset {
		found = run{passage: passage{end: found.start}}
	}
	if found.end > offset {
		end = min(end, position+max((found.end-offset)/p.width, 1))
	}
	if p.changes != nil {
		found.changes = slices.Concat(found.changes, p.changes)
	}
	return found, end
}
