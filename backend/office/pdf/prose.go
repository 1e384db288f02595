package pdf

import (
	"slices"
	"strings"
	"unicode"

	"gander/backend/office/markdown"
)

const (
	// headingSize and titleSize are in multiples of the size of most of the text.
	headingSize = 1.18
	titleSize   = 1.7
	// maxHeadingLength is in bytes.
	maxHeadingLength = 120
	// paragraphDistance is the distance between baselines, in ems, from which short lines are separate paragraphs.
	paragraphDistance = 1.75
	// maxLeading is the widest distance between the lines of a paragraph, which is that of double spacing.
	maxLeading = 2.5
)

// A textBuilder joins lines that were wrapped.
type textBuilder struct{ spans []markdown.Span }

// add adds a separator, and then spans.
func (b *textBuilder) add(separator string, spans []markdown.Span) {
	if separator != "" && len(b.spans) > 0 {
		b.spans = append(b.spans, markdown.Span{Text: separator})
	}
	b.spans = append(b.spans, spans...)
}

// addWrapped adds a line that goes on from the last. A hyphen between them is dropped, unless it is part of the word.
func (b *textBuilder) addWrapped(spans []markdown.Span, vocabulary map[string]bool) {
	const mostSpansInWord = 4
	end := markdown.Unmarked(b.spans[max(len(b.spans)-mostSpansInWord, 0):])
	next := markdown.Unmarked(spans)
	head, isHyphenated := strings.CutSuffix(end[strings.LastIndexAny(end, " \n")+1:], "-")
	separator := ""
	switch {
	case isHyphenated && head != "":
		tail, _, _ := strings.Cut(next, " ")
		if unicode.IsLetter(lastRune(head)) && unicode.IsLower(firstRune(tail)) && !isCompound(head, tail, vocabulary) {
			last := &b.spans[len(b.spans)-1]
			last.Text = strings.TrimSuffix(last.Text, "-")
		}
	case !isWide(lastRune(end)) && !isWide(firstRune(next)):
		separator = " "
	}
	b.add(separator, spans)
}

// isCompound guesses from the other words of the page whether two parts are written with a hyphen between them.
func isCompound(head, tail string, vocabulary map[string]bool) bool {
	head, tail = bareWord(head), bareWord(tail)
	if vocabulary[head+tail] {
		return false
	}
	areWords := len(head) > 3 && len(tail) > 3 && vocabulary[head] && vocabulary[tail]
	return areWords || vocabulary[head+"-"+tail] || strings.ContainsAny(head+tail, "-/@")
}

func bareWord(text string) string {
	return strings.ToLower(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }))
}

// vocabulary returns the whole words of the page. Those at either end of a line may be parts, and do not count.
func (l *layout) vocabulary() map[string]bool {
	if l.knownWords == nil {
		l.knownWords = map[string]bool{}
		for _, ln := range l.lines {
			for _, p := range ln.phrases {
				for _, w := range p.words[1:] {
					if !strings.HasSuffix(w.text, "-") {
						l.knownWords[bareWord(w.text)] = true
					}
				}
			}
		}
	}
	return l.knownWords
}

// joinsNumbers reports whether joining two lines would put two numbers side by side, where they could be read as one.
func joinsNumbers(above, below string) bool {
	return unicode.IsDigit(lastRune(above)) && unicode.IsDigit(firstRune(below))
}

// shareScript reports whether two lines could be in one language. A line without letters goes with any.
func shareScript(above, below string) bool {
	scripts := scriptsOf(above)
	others := scriptsOf(below)
	isShared := func(script rune) bool { return slices.Contains(others, script) }
	return len(scripts) == 0 || len(others) == 0 || slices.ContainsFunc(scripts, isShared)
}

// scriptsOf returns a number for each script in a text. The alphabets of Europe count as one, and so do the scripts of
// East Asia. Any other is told by its block of Unicode.
func scriptsOf(text string) (scripts []rune) {
	const european, eastAsian, blockSize = 0, 1, 128
	for _, r := range text {
		script := r / blockSize
		if isWide(r) {
			script = eastAsian
		} else if unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic) {
			script = european
		}
		if unicode.IsLetter(r) && !slices.Contains(scripts, script) {
			scripts = append(scripts, script)
		}
	}
	return scripts
}

// spans returns a line that is no row of a table. Two spaces stand for a wide gap.
func (l *line) spans(isRightToLeft bool) []markdown.Span {
	phrases := slices.Clone(l.phrases)
	if isRightToLeft {
		slices.Reverse(phrases)
	}
	var text textBuilder
	for _, p := range phrases {
		text.add("  ", p.spans)
	}
	return text.spans
}

func (l *line) startsItem() bool {
	marker, _, _ := strings.Cut(l.phrases[0].plain, " ")
	return isBullet(marker) || isCheckBox(marker) || itemNumber.MatchString(marker)
}

// writeProse writes lines as headings, paragraphs and lists.
func (l *layout) writeProse(lines []*line) string {
	var out markdown.Flow
	// indents holds the left edges of the open levels of a list.
	var indents []float64
	wraps := l.findWraps(lines)
	for i := 0; i < len(lines); {
		first := lines[i]
		if i > 0 && !isClose(lines[i-1], first) {
			out.InList = false
		}
		var paragraph textBuilder
		paragraph.add("", first.spans(l.isRightToLeft))
		figures := first.figures
		for i++; i < len(lines) && wraps[i]; i++ {
			paragraph.addWrapped(lines[i].spans(l.isRightToLeft), l.vocabulary())
			figures = slices.Concat(figures, lines[i].figures)
		}
		l.dropDesign(paragraph.spans, first)
		text := inline(paragraph.spans)
		marker, rest, _ := strings.Cut(text, " ")
		switch size := first.size / l.size; {
		case isBullet(marker):
			isClosed := func(left float64) bool { return left > first.left-l.size/2 || left < first.left-8*l.size }
			indents = slices.DeleteFunc(indents, isClosed)
			text = markdown.Indent(len(indents)) + "- " + rest
			if !l.isRightToLeft {
				indents = append(indents, first.left)
			}
		case size >= headingSize && canBeHeading(markdown.Unmarked(paragraph.spans)) && !first.phrases[0].first().isMark:
			text = "# " + text
			if size < titleSize {
				text = "#" + text
			}
		case strings.HasPrefix(text, "[Page "):
			// The file's own text must not pass for the start of a page.
			text = `\` + text
		}
		if !isBullet(marker) {
			indents = nil
		}
		out.Add(text, true)
		for _, figure := range figures {
			out.Add(figure.text, false)
		}
	}
	return out.String()
}

func canBeHeading(text string) bool {
	return len(text) < maxHeadingLength && !strings.HasSuffix(text, ".")
}

func isClose(above, below *line) bool {
	distance := above.distanceTo(below)
	return distance > 0 && distance < paragraphDistance
}

// findWraps reports for each line whether it goes on from the one before.
func (l *layout) findWraps(lines []*line) []bool {
	wraps := make([]bool, len(lines))
	for from := 0; from < len(lines); {
		to := from + 1
		for to < len(lines) && areStacked(lines[to-1], lines[to]) {
			to++
		}
		l.findWrapsInStack(lines[from:to], wraps[from:to])
		// A sentence runs on from the foot of one column to the head of the next.
		if to < len(lines) && to-from > 1 && wraps[to-1] && lines[to].isInColumn &&
			lines[to-1].distanceTo(lines[to]) < 0 {
			wraps[to] = unicode.IsLower(firstRune(lines[to].phrases[0].plain)) &&
				near(lines[to].size, lines[to-1].size, 0.5)
		}
		from = to
	}
	return wraps
}

// areStacked reports whether two lines could be of one paragraph.
func areStacked(above, below *line) bool {
	distance := above.distanceTo(below)
	return distance > 0 && distance < maxLeading && above.gap(below.box) < 0 &&
		near(above.size, below.size, above.size/10)
}

// findWrapsInStack finds the lines that follow a full one. The lines of an address or a list can be full by chance, so
// some line of the stack must also go on in the middle of a sentence.
func (l *layout) findWrapsInStack(lines []*line, wraps []bool) {
	whole := lines[0].box
	distances := []float64{maxLeading}
	for i, ln := range lines[1:] {
		whole = whole.union(ln.box)
		distances = append(distances, lines[i].distanceTo(ln))
	}
	// Paragraphs lie further apart than lines, and the parts of a formula closer together.
	slices.Sort(distances)
	leading := max(distances[len(distances)/4], 1)
	isFlowing := false
	for i := 1; i < len(lines); i++ {
		above, ln := lines[i-1], lines[i]
		ends, starts := above.phrases[len(above.phrases)-1], ln.phrases[0]
		room := whole.right - above.right
		indent := ln.left - above.left
		next := starts.first()
		if l.isRightToLeft {
			room = above.left - whole.left
			indent = above.right - ln.right
			next = starts.last()
		}
		needed := next.width()
		if isWide(firstRune(next.text)) {
			needed = 2 * ln.size
		}
		isFull := room < needed+ln.size && above.width() > minColumnWidth*ln.size
		isInSentence := startsInSentence(starts.plain)
		isIndented := indent > 0.7*ln.size && !above.startsItem() && !isInSentence
		isUnbroken := len(ln.phrases) == 1 && (len(above.phrases) == 1 || isInSentence)
		isPlain := isUnbroken && !next.isMark && !ends.last().isMark && !ln.startsItem()
		wraps[i] = isFull && isPlain && !isIndented && above.distanceTo(ln) < 1.15*leading &&
			!joinsNumbers(ends.plain, starts.plain) && shareScript(ends.plain, starts.plain)
		isFlowing = isFlowing ||
			wraps[i] && (isInSentence || above.width() > 30*ln.size && unicode.IsLower(lastRune(ends.plain)))
	}
	if !isFlowing {
		clear(wraps[1:])
	}
}
