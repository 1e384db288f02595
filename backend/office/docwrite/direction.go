package docwrite

import "golang.org/x/text/unicode/bidi"

// direction returns 1 for a letter that runs left to right, -1 for one that runs right to left, and otherwise 0.
func direction(r rune) int {
	switch properties, _ := bidi.LookupRune(r); properties.Class() {
	case bidi.L:
		return 1
	case bidi.R, bidi.AL:
		return -1
	}
	return 0
}

// rightToLeft reports whether text runs from right to left. It goes by the first letter, as Unicode does,
// or by most letters, for a sentence that opens with a brand.
func rightToLeft(spans []span) bool {
	first, sum := 0, 0
	for _, r := range plain(spans) {
		sum += direction(r)
		if first == 0 {
			first = sum
		}
	}
	return first < 0 || sum < 0
}

// byDirection cuts spans where the direction changes, since Word wants each run marked.
func byDirection(spans []span, rtl bool, each func(s span, rtl bool)) {
	runes := []rune(plain(spans))
	directions := directionsOf(runes, rtl)
	at := 0
	for _, s := range spans {
		for end := at + len([]rune(s.text)); at < end; {
			start := at
			for at < end && directions[at] == directions[start] {
				at++
			}
			each(span{text: string(runes[start:at]), look: s.look}, directions[start] < 0)
		}
	}
}

// directionsOf returns 1 or -1 for each character of a paragraph. A character without a direction of its own goes with
// its neighbours if they agree, and otherwise with the paragraph.
func directionsOf(runes []rune, rtl bool) []int {
	base := 1
	if rtl {
		base = -1
	}
	directions := make([]int, len(runes))
	last := base
	from := 0
	for i := 0; i <= len(runes); i++ {
		next := base
		if i < len(runes) {
			next = direction(runes[i])
			if next == 0 && runes[i] >= '0' && runes[i] <= '9' {
				next = last
			}
		}
		if next == 0 {
			continue
		}
		for ; from < i; from++ {
			directions[from] = base
			if next == last {
				directions[from] = next
			}
		}
		last = next
		from = i + 1
		if i < len(runes) {
			directions[i] = next
		}
	}
	return directions
}
