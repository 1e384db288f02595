// Package fulltext cuts text in any script into the terms by which it is found.
package fulltext

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"gander/backend/chat"
	"gander/backend/platform/text"
)

const maxTermBytes = 48

// runs returns the words of folded text, and its stretches of unspaced script.
func runs(folded string) (all []string) {
	isSeparator := func(c rune) bool { return !unicode.In(c, unicode.L, unicode.N, unicode.M) }
	for field := range strings.FieldsFuncSeq(folded, isSeparator) {
		for field != "" {
			first, _ := utf8.DecodeRuneInString(field)
			end := strings.IndexFunc(field, func(c rune) bool { return text.IsUnspaced(c) != text.IsUnspaced(first) })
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
func Terms(content string) []string { return terms(content, true) }

// QueryPrefixes returns what the terms of a text must begin with, for it to match a query.
func QueryPrefixes(query string) []string { return terms(query, false) }

func terms(content string, forIndex bool) (all []string) {
	for _, run := range runs(text.FoldLetters(content)) {
		letters := []rune(run)
		if !text.IsUnspaced(letters[0]) || len(letters) == 1 {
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
func Count(content, query string) (count int) {
	folded := text.FoldLetters(content)
	for _, run := range runs(text.FoldLetters(query)) {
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
func Around(content, query string, bytes int) Snippet {
	content = norm.NFC.String(strings.Join(strings.Fields(content), " "))
	var folded strings.Builder
	// origins holds the offset in content of each folded byte.
	var origins []int
	for at, c := range content {
		piece := string(unicode.ToLower(c))
		if c > unicode.MaxASCII {
			piece = norm.NFD.String(text.FoldLetters(piece))
		}
		folded.WriteString(piece)
		origins = append(origins, slices.Repeat([]int{at}, len(piece))...)
	}
	origins = append(origins, len(content))

	start, end := 0, 0
	for _, run := range runs(norm.NFD.String(text.FoldLetters(query))) {
		if !strings.Contains(folded.String(), run) {
			run = stem(run)
		}
		if at := strings.Index(folded.String(), run); at >= 0 && origins[at+len(run)]-origins[at] > end-start {
			start = origins[at]
			end = origins[at+len(run)]
		}
	}
	snippet := Snippet{
		Before: chat.Tail(content[:start], bytes),
		Match:  content[start:end],
		After:  chat.Head(content[end:], 2*bytes),
	}
	if start > bytes {
		snippet.Before = "…" + snippet.Before
	}
	if len(content)-end > 2*bytes {
		snippet.After += "…"
	}
	return snippet
}
