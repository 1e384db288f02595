package docsearch

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"gander/backend/platform/text"
)

const (
	// nearBytes is the greatest distance between words that count as one passage.
	nearBytes = 400
	// maxHitsInLine bounds the work for a file that is one long line, which is folded again for each passage.
	maxHitsInLine = 8
)

// A cluster is one occurrence of each word of a query.
type cluster struct {
	spans []text.Span
	// width is the distance from the first to the last.
	width     int
	isOneLine bool
}

func (c cluster) fit() Fit {
	switch {
	case c.width > nearBytes:
		return FitWordsApart
	case c.isOneLine:
		return FitWordsTogether
	default:
		return FitWordsNearby
	}
}

// compareClusters puts the better one first.
func compareClusters(a, b cluster) int {
	return cmp.Or(cmp.Compare(b.fit(), a.fit()), cmp.Compare(a.width, b.width))
}

// matchWords finds the passages that have all the words. If there is none, it finds where they stand closest.
func (q *Query) matchWords(v *view) match {
	clusters := q.clusters(v)
	if clusters == nil {
		return match{}
	}
	best := slices.MinFunc(clusters, compareClusters)
	found := match{fit: best.fit()}
	clusters = slices.DeleteFunc(clusters, func(c cluster) bool { return c.fit() < found.fit })
	if found.fit == FitWordsApart {
		clusters = []cluster{best}
	}

	widths := map[text.Span]int{}
	var spans []text.Span
	for _, c := range clusters {
		for _, span := range c.spans {
			if width, isKnown := widths[span]; isKnown {
				widths[span] = min(width, c.width)
			} else {
				widths[span] = c.width
				spans = append(spans, span)
			}
		}
	}
	slices.SortFunc(spans, func(a, b text.Span) int { return cmp.Compare(a.From, b.From) })
	cursor := lineCursor{lengths: v.lineLengths}
	var previous hit
	inLine := 0
	for _, span := range spans {
		h := hitAt(&cursor, v.folded, span)
		h.quality = -math.Log2(float64(1 + widths[span]))
		if h.line != previous.line {
			inLine = 0
		}
		// A word that the passage before it shows needs none of its own.
		if inLine == 0 || inLine < maxHitsInLine && span.To-previous.before.To > snippetBytes {
			found.add(h)
			inLine++
			previous = h
		}
	}
	return found
}

// clusters joins each occurrence of the rarest word with the nearest of every other. It is nil if a word is missing.
func (q *Query) clusters(v *view) (all []cluster) {
	folded := v.folded
	// The parts of a number such as 15 000 mean nothing apart.
	if len(q.words) == 0 || q.spellings != nil {
		return nil
	}
	var words [][]byte
	for i := range q.words {
		word := q.wordIn(v, i)
		if word == nil {
			return nil
		}
		words = append(words, word)
	}
	rarest := slices.MinFunc(words, func(a, b []byte) int {
		return cmp.Compare(bytes.Count(folded, a), bytes.Count(folded, b))
	})
	neighbours := make([]neighbour, len(words))
	for i, word := range words {
		neighbours[i] = neighbour{word: word, before: -1, after: bytes.Index(folded, word)}
	}
	cursor := lineCursor{lengths: v.lineLengths}
	for anchor := range occurrences(folded, rarest) {
		cursor.seek(anchor)
		c := cluster{isOneLine: true}
		first, last := anchor, anchor
		for i := range neighbours {
			span := neighbours[i].nearest(folded, anchor, &cursor)
			c.isOneLine = c.isOneLine && cursor.holds(span.From)
			c.spans = append(c.spans, span)
			first = min(first, span.From)
			last = max(last, span.From)
		}
		c.width = last - first
		// Beyond the limit, only a closer passage is of use.
		if len(all) < maxHits {
			all = append(all, c)
		} else if compareClusters(c, all[maxHits-1]) < 0 {
			all[maxHits-1] = c
		}
	}
	return all
}

// wordsIn returns the indexes of the query's words that a document has. It is nil unless there are several to seek.
func (q *Query) wordsIn(doc *document) (found []int) {
	if !q.hasSeveralWords() {
		return nil
	}
	for i := range q.words {
		if slices.ContainsFunc(doc.views, func(v view) bool { return q.wordIn(&v, i) != nil }) {
			found = append(found, i)
		}
	}
	return found
}

func (q *Query) hasSeveralWords() bool { return len(q.words) > 1 && q.spellings == nil }

// countWords returns in how many files each of several words stands.
func (q *Query) countWords(outcomes []outcome) (counts []WordCount) {
	if !q.hasSeveralWords() {
		return nil
	}
	for _, word := range q.words {
		counts = append(counts, WordCount{Word: string(word)})
	}
	for _, o := range outcomes {
		for _, i := range o.words {
			counts[i].Files++
		}
	}
	return counts
}

// A neighbour follows the occurrences of a word on both sides of an offset that moves forward.
type neighbour struct {
	word []byte
	// before and after are -1 if there is none on that side.
	before, after int
}

// nearest returns the closest occurrence. One in the offset's own line goes before any other.
func (n *neighbour) nearest(folded []byte, offset int, line *lineCursor) text.Span {
	for n.after >= 0 && n.after < offset {
		n.before = n.after
		n.after = bytes.Index(folded[n.before+1:], n.word)
		if n.after >= 0 {
			n.after += n.before + 1
		}
	}
	takesBefore := n.after < 0 || n.before >= 0 && offset-n.before < n.after-offset
	if line.holds(n.before) != line.holds(n.after) {
		takesBefore = line.holds(n.before)
	}
	at := n.after
	if takesBefore {
		at = n.before
	}
	return text.Span{From: at, To: at + len(n.word)}
}
