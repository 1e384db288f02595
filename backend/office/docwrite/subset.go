package docwrite

import (
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

const (
	unitsPerEm = 2048
	// maxSubset is how many glyphs a subset takes. It keeps the table of characters within its 64 KB.
	maxSubset = 2000
)

// Every subset states the same extents, in font units.
const (
	ascent  = unitsPerEm * 9 / 10
	descent = -unitsPerEm / 4
	widest  = 2 * unitsPerEm
)

// A subset is a TrueType font made from the outlines that a document uses. gopdf reads neither collections nor
// PostScript outlines, and every system's Chinese and Japanese fonts are one or the other.
type subset struct {
	name   string
	glyphs map[rune]*glyph
}

type glyph struct {
	subset   *subset
	advance  int
	contours [][]point
}

type point struct {
	x, y    int
	onCurve bool
}

func newGlyph(segments sfnt.Segments, advance int, bold, italic bool) *glyph {
	g := &glyph{advance: advance}
	at := func(p fixed.Point26_6, onCurve bool) point {
		if italic {
			p.X -= p.Y / 5
		}
		return point{x: int(p.X), y: -int(p.Y), onCurve: onCurve}
	}
	for _, segment := range segments {
		if segment.Op == sfnt.SegmentOpMoveTo || g.contours == nil {
			g.contours = append(g.contours, nil)
		}
		contour := &g.contours[len(g.contours)-1]
		to := segment.Args
		switch {
		case segment.Op == sfnt.SegmentOpQuadTo:
			*contour = append(*contour, at(to[0], false), at(to[1], true))
		case segment.Op == sfnt.SegmentOpCubeTo && len(*contour) > 0:
			// Two quadratic curves, which meet halfway between their controls, are as near as the eye can tell.
			from := (*contour)[len(*contour)-1]
			a := at(to[0], false)
			b := at(to[1], false)
			end := at(to[2], true)
			*contour = append(
				*contour,
				point{x: (from.x + 3*a.x) / 4, y: (from.y + 3*a.y) / 4},
				point{x: (end.x + 3*b.x) / 4, y: (end.y + 3*b.y) / 4},
				end,
			)
		default:
			*contour = append(*contour, at(to[0], true))
		}
	}
	// A second outline, shifted a little to the right, makes a glyph bold.
	if bold {
		for _, contour := range g.contours {
			beside := slices.Clone(contour)
			for i := range beside {
				beside[i].x += unitsPerEm / 28
			}
			g.contours = append(g.contours, beside)
		}
	}
	return g
}

// shorts appends 16-bit numbers in the byte order of a font file.
func shorts(to []byte, values ...int) []byte {
	for _, value := range values {
		to = binary.BigEndian.AppendUint16(to, uint16(value))
	}
	return to
}

// longs appends 32-bit numbers in the byte order of a font file.
func longs(to []byte, values ...int) []byte {
	for _, value := range values {
		to = binary.BigEndian.AppendUint32(to, uint32(value))
	}
	return to
}

// padded extends data to a multiple of four bytes.
func padded(data []byte) []byte { return append(data, make([]byte, -len(data)&3)...) }

// encode returns the glyph's entry in the glyf table, and its left edge.
func (g *glyph) encode() (data []byte, left int) {
	points := slices.Concat(g.contours...)
	if len(points) == 0 {
		return nil, 0
	}
	low := points[0]
	high := points[0]
	last := point{}
	var ends, flags, xs, ys []byte
	for _, contour := range g.contours {
		for _, p := range contour {
			low = point{x: min(low.x, p.x), y: min(low.y, p.y)}
			high = point{x: max(high.x, p.x), y: max(high.y, p.y)}
			flags = append(flags, 0)
			if p.onCurve {
				flags[len(flags)-1] = 1
			}
			xs = shorts(xs, p.x-last.x)
			ys = shorts(ys, p.y-last.y)
			last = p
		}
		ends = shorts(ends, len(flags)-1)
	}
	header := shorts(nil, len(g.contours), low.x, low.y, high.x, high.y)
	return padded(slices.Concat(header, shorts(ends, 0), flags, xs, ys)), low.x
}

// encode returns a file with the tables that gopdf reads. Their fields are in the order of the OpenType specification.
func (s *subset) encode() []byte {
	runes := slices.Sorted(maps.Keys(s.glyphs))
	// Glyph 0 stands for a missing one. It has a point, since gopdf cannot embed a font of nothing but spaces.
	outlines, _ := (&glyph{contours: [][]point{{{onCurve: true}}}}).encode()
	places := longs(nil, 0, len(outlines))
	metrics := shorts(nil, 0, 0)
	points, contours := 1, 1
	for _, r := range runes {
		g := s.glyphs[r]
		data, left := g.encode()
		outlines = append(outlines, data...)
		places = longs(places, len(outlines))
		metrics = shorts(metrics, g.advance, left)
		points = max(points, len(data)/5)
		contours = max(contours, len(g.contours))
	}
	return assemble(map[string][]byte{
		"glyf": outlines,
		"loca": places,
		"hmtx": metrics,
		"cmap": characterMap(runes),
		"head": headTable(),
		"hhea": hheaTable(len(runes) + 1),
		"maxp": shorts(longs(nil, 1<<16), len(runes)+1, points, contours, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0),
		"name": append(shorts(nil, 0, 1, 18, 1, 0, 0, 6, len(s.name), 0), s.name...),
		"OS/2": shorts(make([]byte, 68), ascent, descent, 0, ascent, -descent),
		"post": longs(nil, 3<<16, 0, 0, 0, 0, 0, 0, 0),
		// gopdf writes these whether or not they are there, and strict readers refuse empty ones.
		// A 0 is a harmless instruction.
		"cvt ": {0, 0}, //nolint:gocritic // a tag has four characters
		"fpgm": {0},
		"prep": {0},
	})
}

func headTable() []byte {
	const magic = 0x5F0F3CF5
	// The table starts with its version, the font's revision, a checksum, the magic number, flags and the scale.
	table := shorts(longs(nil, 1<<16, 1<<16, 0, magic), 3, unitsPerEm)
	// The dates of creation and change are left zero.
	table = append(table, make([]byte, 16)...)
	// This box holds every glyph.
	table = shorts(table, -unitsPerEm/2, 2*descent, widest, 2*ascent)
	// These are the style, the smallest readable size, the direction, long offsets in loca, and the glyph format.
	return shorts(table, 0, 8, 2, 1, 0)
}

func hheaTable(glyphs int) []byte {
	// The version is followed by the vertical metrics, and the widest advance, side bearings and extent.
	table := shorts(longs(nil, 1<<16), ascent, descent, 0, widest, 0, 0, widest)
	// The caret is upright. Four reserved fields and the format of the metrics follow it.
	table = shorts(table, 1, 0, 0, 0, 0, 0, 0, 0)
	return shorts(table, glyphs)
}

// characterMap returns the cmap table. It has a subtable of format 4 for the first 65,536 characters,
// and one of format 12 for all.
func characterMap(runes []rune) []byte {
	var codes, deltas, groups []byte
	for i, r := range runes {
		groups = longs(groups, int(r), int(r), i+1)
		if r < 0xFFFF {
			codes = shorts(codes, int(r))
			deltas = shorts(deltas, i+1-int(r))
		}
	}
	codes = shorts(codes, 0xFFFF)
	deltas = shorts(deltas, 1)
	basic := slices.Concat(
		shorts(nil, 4, 16+4*len(codes), 0, len(codes), 0, 0, 0),
		codes,
		shorts(nil, 0),
		codes,
		deltas,
		make([]byte, len(codes)),
	)
	return slices.Concat(shorts(nil, 0, 2, 3, 1), longs(nil, 20), shorts(nil, 3, 10), longs(nil, 20+len(basic)),
		basic, longs(shorts(nil, 12, 0), 16+len(groups), 0, len(runes)), groups)
}

// assemble returns a font file with these tables.
func assemble(tables map[string][]byte) []byte {
	power := bits.Len(uint(len(tables))) - 1
	directory := shorts(longs(nil, 1<<16), len(tables), 16<<power, power, 16*len(tables)-16<<power)
	var body []byte
	for _, tag := range slices.Sorted(maps.Keys(tables)) {
		data := padded(tables[tag])
		sum := uint32(0)
		for word := range slices.Chunk(data, 4) {
			sum += binary.BigEndian.Uint32(word)
		}
		directory = longs(append(directory, tag...), int(sum), 12+16*len(tables)+len(body), len(tables[tag]))
		body = append(body, data...)
	}
	return append(directory, body...)
}
