package skill

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	placeholder = regexp.MustCompile(`\\\$\d|\$ARGUMENTS\[\d+\]|\$\d\w*(?:[.,]\d+)?|\$\w[\w-]*\w|\$\w`)
	word        = regexp.MustCompile(`"[^"]*"|“[^”]*”|'[^']*'|\S+`)
	position    = regexp.MustCompile(`^\$[1-9]$`)

	// These are the words that stand before and after a price, and not around an argument.
	beforePrice = regexp.MustCompile(
		`(?i)(\b(costs?|costing|charges?|fee of|worth|only|under|over|up to|at least|at most|extra)\s+|` +
			`\b(price|fee|cost|rate|tip|deposit)s?(:| is| are)\s*|\b(US|CA|AU|NZ|HK|C|A|R)|\$[\d.,]+\s?[-–]\s?)$`,
	)
	afterPrice = regexp.MustCompile(`(?i)^(\s+(each|per|apiece|off|extra|flat|fee|tip|bills?|USD|million|billion)\b|` +
		`\s+an? (hour|day|week|month|year|piece|head)\b|/(h|hr|hour|day|week|mo|month|year|kg|lb)\b|[-–]\d)`)
)

// filled returns the skill's body with what was typed after its command in the places that stand for that.
func (s Skill) filled(typed string) string {
	words := word.FindAllString(typed, -1)
	places := placeholder.FindAllStringIndex(s.Body, -1)
	positions := s.positionsTaken(places)
	var body strings.Builder
	copied := 0
	used := false
	for _, place := range places {
		body.WriteString(s.Body[copied:place[0]])
		copied = place[1]
		found := s.Body[place[0]:place[1]]
		index := s.wordFor(place)
		switch {
		case found == "$ARGUMENTS":
			body.WriteString(typed)
			used = true
		case index < 0, position.MatchString(found) && (typed == "" || index >= positions):
			body.WriteString(strings.TrimPrefix(found, `\`))
		case index < len(words):
			body.WriteString(strings.Trim(words[index], `"'“”`))
			used = true
		}
	}
	body.WriteString(s.Body[copied:])
	if !used && typed != "" {
		fmt.Fprintf(&body, "\n\nARGUMENTS: %s", typed)
	}
	return body.String()
}

// wordFor returns the index of the typed word that a place in the body may stand for, or -1.
func (s Skill) wordFor(place []int) int {
	const context = 24
	found := s.Body[place[0]:place[1]]
	if digits, isIndexed := strings.CutPrefix(found, "$ARGUMENTS["); isIndexed {
		// The pattern admits only digits, and too many of them give an index that no word has.
		index, _ := strconv.Atoi(strings.TrimSuffix(digits, "]"))
		return index
	}
	if !position.MatchString(found) {
		return slices.Index(s.arguments, found[1:])
	}
	if beforePrice.MatchString(s.Body[max(0, place[0]-context):place[0]]) || afterPrice.MatchString(s.Body[place[1]:]) {
		return -1
	}
	return int(found[1] - '1')
}

// positionsTaken returns how many words the skill takes: those it declares, and on from there for as long as its body
// leaves none out. So "$5" is a price in a skill that has no use for a fourth word.
func (s Skill) positionsTaken(places [][]int) int {
	mentioned := map[int]bool{}
	for _, place := range places {
		mentioned[s.wordFor(place)] = true
	}
	taken := max(len(s.arguments), strings.Count(s.Hint, "[")+strings.Count(s.Hint, "<"))
	for mentioned[taken] {
		taken++
	}
	return taken
}
