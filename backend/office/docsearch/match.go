package docsearch

import (
	"bytes"
	"context"
	"iter"
	"unicode"
	"unicode/utf8"

	"gander/backend/office/reading"
	"gander/backend/platform/text"
)

// A Fit says how closely passages match a query. A higher one is better.
type Fit int

const (
	FitNone Fit = iota
	// FitWordsApart means that a file has all the words, but in different places.
	FitWordsApart
	// FitWordsNearby means that the words are in neighbouring lines.
	FitWordsNearby
	// FitWordsTogether means that one line, paragraph or row has all the words.
	FitWordsTogether
	// FitExact means that the phrase or the expression is there.
	FitExact
)

// maxHits is how many hits of one file are kept to choose from. All are counted.
const maxHits = 5000

// These add up to the quality of a hit.
const (
	wholeWordQuality   = 1
	sameAccentsQuality = 2
)

// A hit is one place where a view matches.
type hit struct {
	// line and lastLine count from 1.
	line, lastLine int
	// before is the part of the folded line in front of the match.
	before text.Span
	// byExpression is set if the hit has no place in the folded text.
	byExpression bool
	quality      float64
}

// A match is all that a query finds in one view.
type match struct {
	fit   Fit
	view  *view
	hits  []hit
	count int
}

func (m *match) add(h hit) {
	m.count++
	if len(m.hits) < maxHits {
		m.hits = append(m.hits, h)
	}
}

// isBetterThan compares the matches of two views of one file.
func (m *match) isBetterThan(other *match) bool {
	if m.fit != other.fit {
		return m.fit > other.fit
	}
	// A mail's source has its body twice and its attachments encoded, so its count says nothing.
	return m.view.kind == reading.KindMail || m.count > other.count
}

// match searches a document's views, and takes the one that matches best, or else the first.
// It looks for the single words only if withWords is set.
func (q *Query) match(ctx context.Context, doc *document, withWords bool) (best match) {
	for i := range doc.views {
		v := &doc.views[i]
		var found match
		if q.usesExpression(v) {
			found = q.matchExpression(ctx, v)
		} else {
			found = q.matchPhrase(v)
		}
		if found.count == 0 && withWords {
			found = q.matchWords(v)
		}
		found.view = v
		if found.count > 0 && found.isBetterThan(&best) {
			best = found
		}
	}
	return best
}

// matchPhrase has one hit for each line in which the phrase begins.
func (q *Query) matchPhrase(v *view) match {
	found := match{fit: FitExact}
	cursor := lineCursor{lengths: v.lineLengths}
	previous := 0
	for span := range phraseSpans(v.folded, q.phrase) {
		h := hitAt(&cursor, v.folded, span)
		if h.line != previous {
			found.add(h)
		} else if last := &found.hits[len(found.hits)-1]; last.line == h.line && last.quality < h.quality {
			*last = h
		}
		previous = h.line
	}
	if q.spellings != nil {
		q.addSpellings(v, &found)
	}
	if q.accented != nil {
		for h, line := range linesOf(v.source, found.hits) {
			if q.hasAccentsOf(line) {
				h.quality += sameAccentsQuality
			}
		}
	}
	return found
}

// linesOf yields each of some hits, which are in order, with its line.
func linesOf(source []byte, hits []hit) iter.Seq2[*hit, []byte] {
	return func(yield func(*hit, []byte) bool) {
		number := 0
		for line := range bytes.Lines(source) {
			number++
			for len(hits) > 0 && hits[0].line == number {
				if !yield(&hits[0], line) {
					return
				}
				hits = hits[1:]
			}
			if len(hits) == 0 {
				return
			}
		}
	}
}

// hitAt returns the hit for a span of folded text, and moves the cursor to its line.
func hitAt(cursor *lineCursor, folded []byte, span text.Span) hit {
	// A space at either end may be the break between two lines, and belongs to neither.
	if folded[span.From] == ' ' {
		span.From++
	}
	if folded[span.To-1] == ' ' {
		span.To--
	}
	cursor.seek(span.From)
	end := *cursor
	end.seek(span.To - 1)
	h := hit{line: cursor.number, lastLine: end.number, before: text.Span{From: cursor.start, To: span.From}}
	before, _ := utf8.DecodeLastRune(folded[:span.From])
	after, _ := utf8.DecodeRune(folded[span.To:])
	if !continuesWord(before) && !continuesWord(after) {
		h.quality = wholeWordQuality
	}
	return h
}

func continuesWord(c rune) bool {
	return (unicode.IsLetter(c) || unicode.IsDigit(c)) && !text.IsUnspaced(c)
}

// occurrences yields each offset at which a needle stands.
func occurrences(folded, needle []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			at := bytes.Index(folded[from:], needle)
			if at < 0 || !yield(from+at) {
				return
			}
			from += at + len(needle)
		}
	}
}

// phraseSpans yields where a phrase stands, in order.
func phraseSpans(folded, phrase []byte) iter.Seq[text.Span] {
	return func(yield func(text.Span) bool) {
		broken := brokenSpans(folded, phrase)
		for at := range occurrences(folded, phrase) {
			for len(broken) > 0 && broken[0].From <= at {
				if !yield(broken[0]) {
					return
				}
				broken = broken[1:]
			}
			if !yield(text.Span{From: at, To: at + len(phrase)}) {
				return
			}
		}
		for _, span := range broken {
			if !yield(span) {
				return
			}
		}
	}
}

// brokenSpans returns where a phrase runs across a hyphen at the end of a line, in order.
func brokenSpans(folded, phrase []byte) (spans []text.Span) {
	from := 0
	for lineBreak := range occurrences(folded, []byte(brokenWord[1:])) {
		// A match that starts before an earlier break has been tried at that one.
		for start := max(from, lineBreak-len(phrase)); start < lineBreak; start++ {
			if folded[start] != phrase[0] {
				continue
			}
			if length := brokenLength(folded[start:], phrase); start+length > lineBreak {
				spans = append(spans, text.Span{From: start, To: start + length})
			}
		}
		from = lineBreak
	}
	return spans
}

// brokenLength returns how much at the start of a text spells a phrase, or 0. A hyphen at the end of a line may be
// the phrase's own, or only break a word.
func brokenLength(folded, phrase []byte) (length int) {
	for _, wanted := range phrase {
		if wanted != '-' && bytes.HasPrefix(folded[length:], []byte(brokenWord)) {
			length += len(brokenWord)
		} else if wanted != ' ' && bytes.HasPrefix(folded[length:], []byte(brokenWord[1:])) {
			length++
		}
		if length == len(folded) || folded[length] != wanted && (folded[length] != '\n' || wanted != ' ') {
			return 0
		}
		length++
	}
	return length
}
