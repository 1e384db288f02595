// Package fulltext cuts text in any script into the terms by which it is found.
package fulltext

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"gander/backend/chat"
)

const maxTermBytes = 48

// unspacedScripts show no end of a word, or hang endings onto it.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func isUnspaced(c rune) bool {
	return c == 'ー' || c > unicode.MaxLatin1 && unicode.In(c, unspacedScripts...)
}

// isAccent marks what people leave out when they type: accents, and the vowels of Arabic and Hebrew.
func isAccent(c rune) bool { return unicode.Is(unicode.Mn, c) && c < 0x900 || c == 'ـ' }

// Fold makes letter case, width and accents not matter.
func Fold(text string) string {
	return norm.NFC.String(strings.Map(func(c rune) rune {
		if isAccent(c) {
			return -1
		}
		return c
	}, cases.Fold().String(norm.NFKD.String(text))))
}

// runs returns the words of folded text, and its stretches of unspaced script.
func runs(folded string) (all []string) {
	isSeparator := func(c rune) bool { return !unicode.In(c, unicode.L, unicode.N, unicode.M) }
	for field := range strings.FieldsFuncSeq(folded, isSeparator) {
		for field != "" {
			first, _ := utf8.DecodeRuneInString(field)
			end := strings.IndexFunc(field, func(c rune) bool { return isUnspaced(c) != isUnspaced(first) })
			if end < 0 {
				end = len(field)
			}
			all = append(all, field[:end])
			field = field[end:]
		}
	}
	return all
}

// stem takes the article off an Arabic word, with what is joined before it.
func stem(word string) string {
	for _, article := range []string{"ال", "وال", "بال", "كال", "فال", "لل"} {
		if rest, found := strings.CutPrefix(word, article); found && utf8.RuneCountInString(rest) >= 2 {
			return rest
		}
	}
	return word
}

// Terms returns each term of a text once, sorted. In an unspaced script, one begins at each character and takes in the
// next.
func Terms(text string) []string { return terms(text, true) }

// QueryPrefixes returns what the terms of a text must begin with, for it to match a query.
func QueryPrefixes(query string) []string { return terms(query, false) }

func terms(text string, forIndex bool) (all []string) {
	for _, run := range runs(Fold(text)) {
		letters := []rune(run)
		if !isUnspaced(letters[0]) || len(letters) == 1 {
			all = append(all, chat.Head(stem(run), maxTermBytes))
			if forIndex {
				all = append(all, chat.Head(run, maxTermBytes))
			}
			continue
		}
		for i := range len(letters) - 1 {
			all = append(all, string(letters[i:i+2]))
		}
		if forIndex {
			all = append(all, string(letters[len(letters)-1]))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Count returns how many of a query's words are in a text.
func Count(text, query string) (count int) {
	folded := Fold(text)
	for _, run := range runs(Fold(query)) {
		if strings.Contains(folded, stem(run)) {
			count++
		}
	}
	return count
}

// A Snippet is a match with what stands around it.
type Snippet struct {
	Before string `json:"before"`
	Match  string `json:"match"`
	After  string `json:"after"`
}

// Around finds the longest word of a query that is in a text, and keeps some bytes before it and twice as many after.
func Around(text, query string, bytes int) Snippet {
	text = norm.NFC.String(strings.Join(strings.Fields(text), " "))
	var folded strings.Builder
	// origins holds the offset in text of each folded byte.
	var origins []int
	for at, c := range text {
		piece := string(unicode.ToLower(c))
		if c > unicode.MaxASCII {
			piece = norm.NFD.String(Fold(piece))
		}
		folded.WriteString(piece)
		origins = append(origins, slices.Repeat([]int{at}, len(piece))...)
	}
	origins = append(origins, len(text))

	start, end := 0, 0
	for _, run := range runs(norm.NFD.String(Fold(query))) {
		if !strings.Contains(folded.String(), run) {
			run = stem(run)
		}
		if at := strings.Index(folded.String(), run); at >= 0 && origins[at+len(run)]-origins[at] > end-start {
			start = origins[at]
			end = origins[at+len(run)]
		}
	}
	snippet := Snippet{
		Before: chat.Tail(text[:start], bytes),
		Match:  text[start:end],
		After:  chat.Head(text[end:], 2*bytes),
	}
	if start > bytes {
		snippet.Before = "…" + snippet.Before
	}
	if len(text)-end > 2*bytes {
		snippet.After += "…"
	}
	return snippet
}
