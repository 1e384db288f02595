package invisible

import "unicode"

const (
	softHyphen = '\u00AD'
	arabicMark = '\u061C'
	// vowelSeparator belongs to Mongolian.
	vowelSeparator = '\u180E'
	zeroWidthSpace = '\u200B'
	nonJoiner      = '\u200C'
	joiner         = '\u200D'
	leftToRight    = '\u200E'
	rightToLeft    = '\u200F'
	keycap         = '\u20E3'
	asText         = '\uFE0E'
	asEmoji        = '\uFE0F'
	blackFlag      = '\U0001F3F4'

	byteOrderMark = "\uFEFF"
)

// invisibles are Unicode 17's default-ignorable code points, and the three
// marks for annotations from U+FFF9, which are not drawn either.
var invisibles = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x00AD, Hi: 0x00AD, Stride: 1}, {Lo: 0x034F, Hi: 0x034F, Stride: 1}, {Lo: 0x061C, Hi: 0x061C, Stride: 1},
		{Lo: 0x115F, Hi: 0x1160, Stride: 1}, {Lo: 0x17B4, Hi: 0x17B5, Stride: 1}, {Lo: 0x180B, Hi: 0x180F, Stride: 1},
		{Lo: 0x200B, Hi: 0x200F, Stride: 1}, {Lo: 0x202A, Hi: 0x202E, Stride: 1}, {Lo: 0x2060, Hi: 0x206F, Stride: 1},
		{Lo: 0x3164, Hi: 0x3164, Stride: 1}, {Lo: 0xFE00, Hi: 0xFE0F, Stride: 1}, {Lo: 0xFEFF, Hi: 0xFEFF, Stride: 1},
		{Lo: 0xFFA0, Hi: 0xFFA0, Stride: 1}, {Lo: 0xFFF0, Hi: 0xFFFB, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x1BCA0, Hi: 0x1BCA3, Stride: 1},
		{Lo: 0x1D173, Hi: 0x1D17A, Stride: 1},
		{Lo: 0xE0000, Hi: 0xE0FFF, Stride: 1},
	},
}

// startsInvisible holds the first bytes of the invisibles in UTF-8, so that most text need not be decoded.
var startsInvisible = [256]bool{
	0xC2: true,
	0xCD: true,
	0xD8: true,
	0xE1: true,
	0xE2: true,
	0xE3: true,
	0xEF: true,
	0xF0: true,
	0xF3: true,
}

func isInvisible(c rune) bool { return unicode.Is(invisibles, c) }

// emojiBlocks are the blocks that hold emoji. They are wider than the emoji of today, so that new ones survive too.
var emojiBlocks = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x00A9, Hi: 0x00AE, Stride: 5}, {Lo: 0x203C, Hi: 0x2049, Stride: 13}, {Lo: 0x2122, Hi: 0x2139, Stride: 23},
		{Lo: 0x2194, Hi: 0x21AA, Stride: 1}, {Lo: 0x231A, Hi: 0x23FA, Stride: 1}, {Lo: 0x24C2, Hi: 0x24C2, Stride: 1},
		{Lo: 0x25AA, Hi: 0x27BF, Stride: 1}, {Lo: 0x2934, Hi: 0x2935, Stride: 1}, {Lo: 0x2B05, Hi: 0x2B55, Stride: 1},
		{Lo: 0x3030, Hi: 0x303D, Stride: 13}, {Lo: 0x3297, Hi: 0x3299, Stride: 2},
	},
	R32: []unicode.Range32{
		{Lo: 0x1F000, Hi: 0x1FAFF, Stride: 1},
	},
}

func isEmoji(c rune) bool { return unicode.Is(emojiBlocks, c) }

// usesJoiners reports whether a character's script uses joiners to choose the shapes of its letters.
func usesJoiners(c rune) bool {
	// The blocks from Arabic to Sinhala are taken whole, because the marks that they share belong to no script.
	return c >= 0x0600 && c <= 0x0DFF ||
		unicode.In(c, unicode.Arabic, unicode.Myanmar, unicode.Khmer, unicode.Mongolian)
}

// hasNoSpaces reports whether a character's script has no spaces between words.
func hasNoSpaces(c rune) bool {
	return unicode.In(c, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}
