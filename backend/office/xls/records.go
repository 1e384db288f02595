package xls

import (
	"gander/backend/office/compound"
)

// These are the types of the records that are read, by their names in [MS-XLS].
const (
	recordFormula    = 0x006
	recordEOF        = 0x00A
	recordHeader     = 0x014
	recordFooter     = 0x015
	recordNote       = 0x01C
	recordDate1904   = 0x022
	recordFilePass   = 0x02F
	recordFont       = 0x031
	recordContinue   = 0x03C
	recordObj        = 0x05D
	recordColInfo    = 0x07D
	recordBoundSheet = 0x085
	recordPalette    = 0x092
	recordMulRK      = 0x0BD
	recordRString    = 0x0D6
	recordXF         = 0x0E0
	recordMergeCells = 0x0E5
	recordSST        = 0x0FC
	recordLabelSST   = 0x0FD
	recordCondFmt    = 0x1B0
	recordTxO        = 0x1B6
	recordHLink      = 0x1B8
	recordNumber     = 0x203
	recordLabel      = 0x204
	recordBoolErr    = 0x205
	recordString     = 0x207
	recordRow        = 0x208
	recordRK         = 0x27E
	recordFormat     = 0x41E
	recordBOF        = 0x809
)

const headerSize = 4

// A record is one entry of the workbook's stream.
type record struct {
	kind int
	data compound.Bytes
	// continued holds the rest of a record that was too long for one.
	continued []compound.Bytes
}

// substream returns the records from the BOF at an offset to its EOF, and how many bytes they take.
// It passes over the substreams of charts that lie within.
func substream(stream compound.Bytes, start int) (records []record, size int, _ error) {
	depth := 0
	for at := start; at+headerSize <= len(stream) && stream.Uint16(start) == recordBOF; {
		next := record{kind: stream.Uint16(at), data: stream.Slice(at+headerSize, stream.Uint16(at+2))}
		at += headerSize + len(next.data)
		switch {
		case next.kind == recordBOF:
			depth++
		case next.kind == recordEOF && depth == 1:
			return records, at - start, nil
		case next.kind == recordEOF:
			depth--
		case depth > 1:
		case next.kind == recordContinue && len(records) > 0:
			last := &records[len(records)-1]
			last.continued = append(last.continued, next.data)
		default:
			records = append(records, next)
		}
	}
	return nil, 0, compound.CutShort("list of records")
}

// A cursor reads on through the continuations of a record.
type cursor struct {
	data compound.Bytes
	rest []compound.Bytes
}

func (r record) cursorAt(offset int) *cursor {
	return &cursor{data: r.data.From(offset), rest: r.continued}
}

func (c *cursor) isAtEnd() bool { return len(c.data) == 0 && len(c.rest) == 0 }

// take returns the next bytes, or fewer at the end.
func (c *cursor) take(size int) (taken compound.Bytes) {
	for len(taken) < size && !c.isAtEnd() {
		if len(c.data) == 0 {
			c.data, c.rest = c.rest[0], c.rest[1:]
		}
		part := c.data.Slice(0, size-len(taken))
		taken = append(taken, part...)
		c.data = c.data[len(part):]
	}
	return taken
}

// These flags begin a string.
const (
	stringIsWide      = 1
	stringHasPhonetic = 4
	stringHasRuns     = 8
)

// characters reads a string's characters. Each continuation says anew whether they are wide.
func (c *cursor) characters(count, flags int) (units []uint16) {
	for len(units) < count && !c.isAtEnd() {
		if len(c.data) == 0 {
			flags = c.take(1).Uint8(0)
		}
		width := 1 + flags&stringIsWide
		part := c.take(min(len(c.data), (count-len(units))*width))
		units = append(units, part.Units(width == 2)...)
	}
	return units
}

// A richText is a string whose font may change along the way.
type richText struct {
	units []uint16
	// runs holds pairs of 16 bits: where a font begins, and which it is.
	runs compound.Bytes
}

func (t richText) String() string { return compound.Text(t.units) }

// text reads a string whose length takes lengthSize bytes.
func (c *cursor) text(lengthSize int) richText {
	count := c.take(lengthSize).Uint16(0)
	flags := c.take(1).Uint8(0)
	var runs, phoneticSize int
	if flags&stringHasRuns != 0 {
		runs = c.take(2).Uint16(0)
	}
	if flags&stringHasPhonetic != 0 {
		phoneticSize = c.take(4).Uint32(0)
	}
	text := richText{units: c.characters(count, flags)}
	text.runs = c.take(4 * runs)
	c.take(phoneticSize)
	return text
}
