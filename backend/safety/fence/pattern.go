package fence

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gander/backend/platform/text"
)

var (
	// patternPart finds what may have a meaning in a pattern: an escape, a wildcard, brackets, or braces with a comma
	// or around an ending.
	patternPart = regexp.MustCompile(`\\.|[*?]|\[[^\[\]/]+\]|\{[^{}]*,[^{}]*\}|\.\{[^{},]+\}`)
	letterRange = regexp.MustCompile(`.-.`)
	escaper     = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)
)

// A Pattern matches names in any letter case and any spelling that reads alike.
//
// People put brackets in names, as in "Invoices [2024]" and "scan [1].pdf". So brackets and braces first stand
// for themselves. Their second reading is the shell's, and only for those that look meant for it, such as [0-9].
type Pattern struct{ readings []string }

// NewPattern reads a pattern whose names are parted by slashes.
func NewPattern(written string) Pattern {
	return Pattern{readings: slices.Compact([]string{reading(written, false), reading(written, true)})}
}

// IsPattern reports whether a path could stand for other files than the one that it spells.
func IsPattern(written string) bool {
	written = filepath.ToSlash(written)
	return strings.ContainsAny(written, "*?") || reading(written, true) != literal(written)
}

// Matches reports whether a name, parted by slashes, fits either reading.
func (p Pattern) Matches(name string) bool {
	return slices.ContainsFunc(p.readings, func(reading string) bool { return fits(reading, name) })
}

func fits(reading, name string) bool {
	return doublestar.MatchUnvalidated(reading, strings.ToLower(text.Fold(name)))
}

func literal(name string) string { return escaper.Replace(strings.ToLower(text.Fold(name))) }

// reading returns one reading of a written pattern, as a valid pattern for doublestar. Brackets and braces stand for
// themselves unless withChoices is set.
func reading(written string, withChoices bool) string {
	var pattern strings.Builder
	copied := 0
	for _, at := range patternPart.FindAllStringIndex(written, -1) {
		pattern.WriteString(literal(written[copied:at[0]]))
		copied = at[1]
		switch part := written[at[0]:at[1]]; {
		case part == "*" || part == "?":
			pattern.WriteString(part)
		case part[0] == '\\':
			pattern.WriteString(literal(part[1:]))
		case part[0] == '{' && withChoices:
			pattern.WriteString("{" + reading(part[1:len(part)-1], true) + "}")
			// This is a list of one ending, as in *.{mp3}.
		case part[0] == '.' && withChoices:
			pattern.WriteString("." + reading(part[2:len(part)-1], true))
		case part[0] == '[' && withChoices && isLetterChoice(part[1:len(part)-1]):
			pattern.WriteString(strings.ToLower(part))
		default:
			pattern.WriteString(literal(part))
		}
	}
	return pattern.String() + literal(written[copied:])
}

// isLetterChoice tells [0-9], [!x], [Jj], [abc] and [135] from [1], [2024], [2019-20] and [final].
func isLetterChoice(inside string) bool {
	letters := []rune(inside)
	switch {
	case len(letters) < 2 || strings.Contains(inside, `\`):
		return false
	case letters[0] == '!' || letters[0] == '^':
		return true
	case len(letters) == 2 && letters[0] != letters[1] && strings.EqualFold(string(letters[0]), string(letters[1])):
		return true
	case letterRange.MatchString(inside):
		isFalling := func(span string) bool { return []rune(span)[0] >= []rune(span)[2] }
		isRising := !slices.ContainsFunc(letterRange.FindAllString(inside, -1), isFalling)
		return isRising && strings.Trim(letterRange.ReplaceAllString(inside, ""), " ._-") == ""
	}
	areDigits := strings.Trim(inside, "0123456789") == ""
	for i, letter := range letters[1:] {
		if step := letter - letters[i]; step < 1 || step > 1 && !areDigits {
			return false
		}
	}
	return true
}
