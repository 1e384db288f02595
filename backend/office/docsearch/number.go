package docsearch

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gander/backend/platform/text"
)

// evidenceBytes is how far around a number such as 15.000 other numbers are asked what its mark means.
const evidenceBytes = 2000

var (
	// writtenNumber has the groups: currency, whole part, decimals, and currency again.
	writtenNumber = regexp.MustCompile(
		`^(\p{Sc} ?)?([1-9]\d{3,17}|[1-9]\d{0,2}(?:[,.' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:[.,](\d\d?))?( ?\p{Sc})?$`,
	)
	withoutGrouping = strings.NewReplacer(",", "", ".", "", "'", "", " ", "")

	// These match the numbers that leave no doubt of their decimal mark. Dates and sections such as 1.2 are not among them.
	provesDecimalPoint = regexp.MustCompile(`\d,\d{3}\.\d|\d,\d{3},\d{3}\b| (0|\d{4,})\.\d{3} `)
	provesDecimalComma = regexp.MustCompile(`\d\.\d{3},\d|\d\.\d{3}\.\d{3}\b| (0|\d{4,}),\d{3} `)
)

// A spelling is one way to write a number.
type spelling struct {
	folded []byte
	// grouping is the mark between the groups of digits, or "".
	grouping string
	// isAmbiguous is set if the only mark could also stand before decimals, as in 15.000.
	isAmbiguous bool
}

// otherSpellings returns the other ways to group the digits of a folded number. It is nil for any other text.
func otherSpellings(folded []byte) (all []spelling) {
	parts := writtenNumber.FindStringSubmatch(string(folded))
	if parts == nil {
		return nil
	}
	before := parts[1]
	digits := withoutGrouping.Replace(parts[2])
	decimals := parts[3]
	after := parts[4]
	endings := []string{""}
	if decimals != "" {
		endings = []string{"." + decimals, "," + decimals}
	}
	// In India, the groups before the last have two digits.
	styles := []struct {
		mark string
		size int
	}{{"", 3}, {",", 3}, {".", 3}, {"'", 3}, {" ", 3}, {",", 2}}
	for _, style := range styles {
		whole := digits
		for at := len(digits) - 3; at > 0; at -= style.size {
			whole = whole[:at] + style.mark + whole[at:]
		}
		for _, ending := range endings {
			written := []byte(before + whole + ending + after)
			isKnown := slices.ContainsFunc(all, func(other spelling) bool { return bytes.Equal(other.folded, written) })
			repeatsMark := ending != "" && ending[:1] == style.mark
			if isKnown || repeatsMark || bytes.Equal(written, folded) {
				continue
			}
			isAmbiguous := ending == "" && strings.Count(whole, ".")+strings.Count(whole, ",") == 1
			all = append(all, spelling{folded: written, grouping: style.mark, isAmbiguous: isAmbiguous})
		}
	}
	return all
}

// spansIn returns where a spelling is a whole number in folded text.
func (s spelling) spansIn(folded []byte) (spans []text.Span) {
	for at := range occurrences(folded, s.folded) {
		if span := (text.Span{From: at, To: at + len(s.folded)}); !s.isPartOfLonger(folded, span) {
			spans = append(spans, span)
		}
	}
	if len(spans) > 0 && s.isAmbiguous && s.readsAsDecimal(folded, spans[0].From) {
		return nil
	}
	return spans
}

// isPartOfLonger reports whether more digits belong to the number in a span. Decimals after it do not count.
func (s spelling) isPartOfLonger(folded []byte, span text.Span) bool {
	isDigit := func(at int) bool { return 0 <= at && at < len(folded) && '0' <= folded[at] && folded[at] <= '9' }
	if isDigit(span.From-1) || isDigit(span.To) {
		return true
	}
	// Between a comma and a number with no marks of its own, there is more likely a CSV file's next cell.
	marks := "."
	if s.grouping != "" && s.grouping != " " {
		marks = ".,'"
	}
	continuesBefore := isDigit(span.From-2) && strings.IndexByte(marks, folded[span.From-1]) >= 0
	continuesAfter := isDigit(span.To+1) && s.grouping != " " && string(folded[span.To]) == s.grouping
	return continuesBefore || continuesAfter
}

// readsAsDecimal reports whether the numbers around an offset all use the spelling's mark before their decimals.
func (s spelling) readsAsDecimal(folded []byte, at int) bool {
	around := folded[max(at-evidenceBytes, 0):min(at+evidenceBytes, len(folded))]
	hasPoint, hasComma := provesDecimalPoint.Match(around), provesDecimalComma.Match(around)
	return hasPoint != hasComma && hasPoint == (s.grouping == ".")
}

// spacedNumber matches a whole number whose digits are grouped by spaces.
var spacedNumber = regexp.MustCompile(`\b\d{1,3}( \d{3})+\b`)

// isSpacedIn reports whether one line has a spelling with spaces. In folded text, two cells or lines look the same.
func (s spelling) isSpacedIn(line []byte) bool {
	wanted := spacedNumber.Find(s.folded)
	isWanted := func(number []byte) bool { return bytes.Equal(number, wanted) }
	return slices.ContainsFunc(spacedNumber.FindAll(foldPhrase(string(line)), -1), isWanted)
}

// hitsIn returns a hit for each line of a view that has the spelling.
func (s spelling) hitsIn(v *view) (hits []hit) {
	cursor := lineCursor{lengths: v.lineLengths}
	for _, span := range s.spansIn(v.folded) {
		hits = append(hits, hitAt(&cursor, v.folded, span))
	}
	hits = slices.CompactFunc(hits, isSameLine)
	if s.grouping != " " || len(hits) == 0 {
		return hits
	}
	var confirmed []hit
	for h, line := range linesOf(v.source, hits) {
		if s.isSpacedIn(line) {
			confirmed = append(confirmed, *h)
		}
	}
	return confirmed
}

func isSameLine(a, b hit) bool { return a.line == b.line }

// addSpellings adds the lines that have the query's number in another spelling.
func (q *Query) addSpellings(v *view, found *match) {
	hits := found.hits
	for _, other := range q.spellings {
		hits = append(hits, other.hitsIn(v)...)
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Or(a.line-b.line, cmp.Compare(b.quality, a.quality)) })
	hits = slices.CompactFunc(hits, isSameLine)
	found.count += len(hits) - len(found.hits)
	found.hits = hits[:min(len(hits), maxHits)]
}

// wordIn returns one of the query's words as a view spells it, or nil if the view lacks it.
func (q *Query) wordIn(v *view, index int) []byte {
	if bytes.Contains(v.folded, q.words[index]) {
		return q.words[index]
	}
	for _, other := range q.wordSpellings[index] {
		// Spaces cannot be told from the gaps between cells without the source.
		if other.grouping != " " && len(other.spansIn(v.folded)) > 0 {
			return other.folded
		}
	}
	return nil
}
