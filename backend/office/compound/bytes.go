package compound

import (
	"encoding/binary"
	"unicode/utf16"
)

// Bytes is binary data with little-endian numbers. What lies outside it reads as zero or empty, so that a reader
// checks lengths only where something would otherwise be lost without a word.
type Bytes []byte

// Slice returns as many of size bytes as there are at an offset.
func (b Bytes) Slice(at, size int) Bytes {
	if at < 0 || size < 0 || at > len(b) {
		return nil
	}
	return b[at : at+min(size, len(b)-at)]
}

// From returns all that follows an offset.
func (b Bytes) From(at int) Bytes { return b.Slice(at, len(b)) }

// Uint64 returns the eight bytes at an offset.
func (b Bytes) Uint64(at int) uint64 {
	var padded [8]byte
	copy(padded[:], b.From(at))
	return binary.LittleEndian.Uint64(padded[:])
}

// Uint32 returns the four bytes at an offset.
func (b Bytes) Uint32(at int) int { return int(uint32(b.Uint64(at))) }

// Int32 returns the four bytes at an offset, with a sign.
func (b Bytes) Int32(at int) int { return int(int32(b.Uint64(at))) }

// Uint16 returns the two bytes at an offset.
func (b Bytes) Uint16(at int) int { return int(uint16(b.Uint64(at))) }

// Int16 returns the two bytes at an offset, with a sign.
func (b Bytes) Int16(at int) int { return int(int16(b.Uint64(at))) }

// Uint8 returns the byte at an offset.
func (b Bytes) Uint8(at int) int { return int(uint8(b.Uint64(at))) }

// Units returns text as UTF-16 code units. Unless it is wide, it holds only the low byte of each.
func (b Bytes) Units(isWide bool) []uint16 {
	if isWide {
		units := make([]uint16, len(b)/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(b[2*i:])
		}
		return units
	}
	units := make([]uint16, len(b))
	for i, low := range b {
		units[i] = uint16(low)
	}
	return units
}

// UTF16 returns the bytes as text.
func (b Bytes) UTF16() string { return Text(b.Units(true)) }

// Text decodes UTF-16 code units.
func Text(units []uint16) string { return string(utf16.Decode(units)) }
