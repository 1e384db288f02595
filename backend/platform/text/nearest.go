package text

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// minSimilarity is the share of letter pairs below which a name is no longer taken for a slip.
	minSimilarity = 0.5
	// maxComparedLetters keeps a very long name from making the comparison slow.
	maxComparedLetters = 200
)

// Nearest returns the names that wanted may have been meant as, the most alike first.
// Letter case and what [Fold] evens out do not count.
func Nearest(wanted string, names []string) []string {
	return NearestBy(wanted, names, func(name string) string { return name })
}

// NearestBy is [Nearest], but compares only the part of each name that key returns.
func NearestBy(wanted string, names []string, key func(name string) string) []string {
	wantedPairs := letterPairs(key(wanted))
	scores := map[string]float64{}
	var nearest []string
	for _, name := range names {
		score := similarity(wantedPairs, letterPairs(key(name)))
		if score >= minSimilarity {
			scores[name] = score
			nearest = append(nearest, name)
		}
	}
	slices.SortFunc(nearest, func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), strings.Compare(a, b))
	})
	return slices.Compact(nearest)
}

// letterPairs returns each two neighbouring letters of a name. A space stands before the first and after the last.
func letterPairs(name string) [][2]rune {
	plain := strings.ToLower(strings.Join(strings.Fields(Fold(name)), " "))
	letters := []rune(plain)
	letters = append(letters[:min(len(letters), maxComparedLetters)], ' ')
	var pairs [][2]rune
	previous := ' '
	for _, letter := range letters {
		pairs = append(pairs, [2]rune{previous, letter})
		previous = letter
	}
	return pairs
}

// similarity returns the share of pairs that two names have in common, from 0 to 1.
func similarity(ours, theirs [][2]rune) float64 {
	unmatched := slices.Clone(theirs)
	shared := 0
	for _, pair := range ours {
		if at := slices.Index(unmatched, pair); at >= 0 {
			unmatched = slices.Delete(unmatched, at, at+1)
			shared++
		}
	}
	return float64(2*shared) / float64(len(ours)+len(theirs))
}
