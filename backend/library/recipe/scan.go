package recipe

import (
	"strings"
	"unicode"
)

// A tag is a stretch of a template: text, a "{{ }}" or a "{% %}".
type tag struct {
	at place
	// word is wordText, wordPrint, or the first word of a statement.
	word string
	text string
	// expr is set for a print.
	expr *expression
}

// These words end in a space, which the word of no statement has.
const (
	wordText  = "text "
	wordPrint = "print "
)

var (
	opener    = pattern(`\{[{%#]`)
	endRaw    = pattern(`\{%([-+]?)\s*endraw\s*([-+]?)%\}`)
	firstWord = pattern(`^\w*`)
)

type scanner struct {
	rest     string
	at       place
	tags     []tag
	trimNext bool
}

// scan cuts a template into tags. Comments, raw blocks and the trimming of spaces end here.
func scan(file, text string) ([]tag, error) {
	s := scanner{rest: text, at: place{file: file, line: 1}}
	for count := 0; ; count++ {
		found := opener().FindStringIndex(s.rest)
		if found == nil {
			s.text(len(s.rest), false)
			return s.tags, nil
		}
		if count == maxItems {
			return nil, s.at.errorf("the template has more than %d tags", maxItems)
		}
		if err := s.tag(found[0]); err != nil {
			return nil, err
		}
	}
}

func (s *scanner) skip(length int) {
	s.at.line += strings.Count(s.rest[:length], "\n")
	s.rest = s.rest[length:]
}

func (s *scanner) text(length int, trimEnd bool) {
	if s.trimNext {
		spaces := length - len(strings.TrimLeftFunc(s.rest[:length], unicode.IsSpace))
		s.skip(spaces)
		length -= spaces
		s.trimNext = false
	}
	text := s.rest[:length]
	if trimEnd {
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	}
	if text != "" {
		s.tags = append(s.tags, tag{at: s.at, word: wordText, text: text})
	}
	s.skip(length)
}

func (s *scanner) tag(start int) error {
	ahead := s.rest[start:]
	near := ahead[:min(len(ahead), maxExpression)]
	var whole string
	switch ahead[1] {
	case '{':
		whole = upTo(near, "}}")
	case '%':
		whole = upTo(near, "%}")
	default:
		if end := strings.Index(ahead[2:], "#}"); end >= 0 {
			whole = ahead[:end+4]
		}
	}
	inside := inner(whole)
	var expr *expression
	if ahead[1] == '{' {
		var err error
		expr, err = parseExpression(inside)
		if unparsable(err) {
			// Something such as {{ two words }} is text, and stays as it is.
			s.text(start+2, false)
			return nil
		}
		if err != nil {
			s.text(start, false)
			return s.at.errorf("%v", err)
		}
	}
	s.text(start, strings.HasPrefix(ahead[2:], "-"))
	if whole == "" {
		const advice = "if it is meant as text, put it between {% raw %} and {% endraw %}"
		return s.at.errorf("%s is not closed; %s", ahead[:2], advice)
	}
	at := s.at
	s.skip(len(whole))
	s.trimNext = whole[len(whole)-3] == '-'
	switch word := firstWord().FindString(inside); {
	case expr != nil:
		s.tags = append(s.tags, tag{at: at, word: wordPrint, text: inside, expr: expr})
	case whole[1] == '#':
	case word == "raw":
		end := endRaw().FindStringSubmatchIndex(s.rest)
		if end == nil {
			return at.errorf("raw has no endraw")
		}
		before := s.rest[end[2]:end[3]] == "-"
		after := s.rest[end[4]:end[5]] == "-"
		s.text(end[0], before)
		s.skip(end[1] - end[0])
		s.trimNext = after
	default:
		s.tags = append(s.tags, tag{at: at, word: word, text: strings.TrimSpace(inside[len(word):])})
	}
	return nil
}

// upTo returns the tag that text begins with, or "". A closer inside a string or a dictionary closes nothing.
func upTo(text, closer string) string {
	var quote byte
	open := 0
	for i := 2; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case open == 0 && strings.HasPrefix(text[i:], closer):
			return text[:i+2]
		case c == '{':
			open++
		case c == '}':
			open--
		}
	}
	return ""
}

// inner returns a tag without its braces and its marks for trimming.
func inner(whole string) string {
	if whole == "" {
		return ""
	}
	return strings.TrimSpace(strings.Trim(whole[2:len(whole)-2], "-+"))
}

var severalWords = pattern(`^\{\{ *\w+( +\w+)+ *\}\}`)

// Literal escapes text so that it renders as itself. The escape is a space and a comment that
// trims it: unlike a quoted string it survives any quoting by YAML or JSON, and goose reads it too.
func Literal(text string) string {
	var escaped strings.Builder
	for {
		before, after, found := strings.Cut(text, "{")
		escaped.WriteString(before)
		if !found {
			return escaped.String()
		}
		if words := severalWords().FindString(text[len(before):]); words != "" && len(words) < maxExpression {
			if _, err := parseExpression(inner(words)); unparsable(err) {
				escaped.WriteString(words)
				text = after[len(words)-1:]
				continue
			}
		}
		escaped.WriteString("{")
		if after == "" || strings.ContainsAny(after[:1], "{%#") {
			escaped.WriteString(" {#- #}")
		}
		text = after
	}
}
