package rtf

import (
	"bytes"
	"encoding/hex"
	"strconv"
)

type tokenKind int

const (
	tokenEnd tokenKind = iota
	tokenOpen
	tokenClose
	tokenWord
	tokenText
	tokenBinary
)

// A token is a brace, a control word or some bytes of text. A control symbol counts as a word of one character.
type token struct {
	kind tokenKind
	word string
	// number is a word's parameter. Without one it is 1, which switches a property on.
	number int
	data   []byte
}

type lexer struct {
	rest []byte
	// toSkip counts the characters that stand in for the last Unicode character, for readers that know none.
	toSkip int
}

// next returns the next token that is not such a stand-in.
func (l *lexer) next() token {
	for {
		t := l.scan()
		switch {
		case l.toSkip <= 0:
			return t
		case t.kind == tokenText && len(t.data) > l.toSkip:
			t.data, l.toSkip = t.data[l.toSkip:], 0
			return t
		case t.kind == tokenText:
			l.toSkip -= len(t.data)
		case t.kind == tokenWord && t.word != "u":
			l.toSkip--
		default:
			l.toSkip = 0
			return t
		}
	}
}

func (l *lexer) take(count int) []byte {
	taken := l.rest[:min(max(count, 0), len(l.rest))]
	l.rest = l.rest[len(taken):]
	return taken
}

func (l *lexer) takeWhile(holds func(byte) bool) []byte {
	count := 0
	for count < len(l.rest) && holds(l.rest[count]) {
		count++
	}
	return l.take(count)
}

func (l *lexer) takeIf(prefix string) bool {
	var found bool
	l.rest, found = bytes.CutPrefix(l.rest, []byte(prefix))
	return found
}

func isIgnored(c byte) bool { return c == '\r' || c == '\n' || c == 0 }
func isText(c byte) bool    { return c != '\\' && c != '{' && c != '}' && !isIgnored(c) }
func isLetter(c byte) bool  { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool   { return '0' <= c && c <= '9' }

func (l *lexer) scan() token {
	l.takeWhile(isIgnored)
	switch {
	case len(l.rest) == 0:
		return token{kind: tokenEnd}
	case l.takeIf("{"):
		return token{kind: tokenOpen}
	case l.takeIf("}"):
		return token{kind: tokenClose}
	case l.takeIf(`\'`):
		// Digits that are not hexadecimal give no text.
		data, _ := hex.AppendDecode(nil, l.take(2))
		return token{kind: tokenText, data: data}
	case l.takeIf(`\`):
		return l.scanControl()
	}
	return token{kind: tokenText, data: l.takeWhile(isText)}
}

func (l *lexer) scanControl() token {
	word := string(l.takeWhile(isLetter))
	if word == "" {
		symbol := l.take(1)
		switch string(symbol) {
		case `\`, "{", "}":
			return token{kind: tokenText, data: symbol}
		case "\r", "\n":
			return token{kind: tokenWord, word: "par"}
		}
		return token{kind: tokenWord, word: string(symbol)}
	}
	t := token{kind: tokenWord, word: word, number: 1}
	isNegative := len(l.rest) > 1 && isDigit(l.rest[1]) && l.takeIf("-")
	if number, err := strconv.ParseInt(string(l.takeWhile(isDigit)), 10, 32); err == nil {
		t.number = int(number)
	}
	if isNegative {
		t.number = -t.number
	}
	l.takeIf(" ")
	if word == "bin" {
		return token{kind: tokenBinary, data: l.take(t.number)}
	}
	return t
}
