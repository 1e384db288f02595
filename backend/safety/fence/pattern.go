package fence

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gander/backend/platform/disk"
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
	return Pattern{slices.Compact([]string{reading(written, false), reading(written, true)})}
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

// reading returns a valid pattern for doublestar.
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
		case part[0] == '.' && withChoices: // a list of one ending, as in *.{mp3}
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
		isRising := !slices.ContainsFunc(
			letterRange.FindAllString(inside, -1),
			func(span string) bool { return []rune(span)[0] >= []rune(span)[2] },
		)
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

// Glob returns the folder that a pattern starts in, and the resolved paths of the files and bundles that it matches.
// It finds hidden ones only by their dot, follows no link to a folder, and stops once it has more than limit.
// It leaves out what is hidden or ignored for reading.
func (f *Fence) Glob(written string, limit int) (base string, paths []string, _ error) {
	base, pattern := f.splitPattern(filepath.ToSlash(written))
	if f.Access(base, false) > Outside {
		return base, nil, nil
	}
	if err := f.BundleRefusal(base); err != nil {
		return base, nil, err
	}
	return base, f.search(base, pattern, limit, math.MaxInt).paths, nil
}

// search returns the outcome of the first reading that matches a file, or else of the last.
func (f *Fence) search(base, pattern string, limit, looks int) (search globSearch) {
	for _, reading := range NewPattern(pattern).readings {
		search = globSearch{within: f, limit: limit, looks: looks, found: map[string]bool{}}
		for _, choice := range withoutBraces(reading) {
			search.match(base, strings.Split(choice, "/"))
		}
		if len(search.paths) > 0 {
			break
		}
	}
	slices.SortFunc(search.paths, text.CompareNames)
	return search
}

// The search for what a pattern has passed over looks at no more names than this, since it only serves a remark.
const maxLooks = 50_000

// Passed is what [Fence.Glob] leaves out, though one might take the pattern to cover it.
type Passed struct {
	// Folders have a name that matches, and Bundles were not looked into.
	Folders, Bundles []string
	// Deeper would match with "**/" before the last name.
	Deeper []string
	// Partial is set if there may be more of those.
	Partial bool
}

// PassedOver returns what a pattern leaves out.
func (f *Fence) PassedOver(written string) Passed {
	base, pattern := f.splitPattern(filepath.ToSlash(written))
	if f.Access(base, false) != Inside || f.BundleRefusal(base) != nil {
		return Passed{}
	}
	own := f.search(base, pattern, maxLooks, maxLooks)
	passed := Passed{Folders: own.folders, Bundles: own.bundles}
	if !strings.Contains(pattern, "**") {
		last := strings.LastIndex(pattern, "/") + 1
		deep := f.search(base, pattern[:last]+"**/"+pattern[last:], maxLooks, maxLooks)
		passed.Deeper = slices.DeleteFunc(deep.paths, func(found string) bool { return own.found[found] })
		passed.Partial = deep.looks < 0
	}
	return passed
}

// splitPattern takes as the folder all leading names that are there or are no pattern.
func (f *Fence) splitPattern(written string) (base, pattern string) {
	end := 0
	for {
		name, _, hasMore := strings.Cut(written[end:], "/")
		next := end + len(name) + 1
		isOpenBrace := strings.Count(name, "{") > strings.Count(name, "}")
		if !hasMore || (IsPattern(name) || isOpenBrace) && !f.Forecast.Exists(f.Existing(written[:next])) {
			return f.Follow(f.Existing(written[:end])), written[end:]
		}
		end = next
	}
}

// choiceOfNames finds braces that are not escaped. A reading has none inside others.
var choiceOfNames = regexp.MustCompile(`^((?:\\.|[^\\{])*)\{((?:\\.|[^\\}])*)\}(.*)$`)

// withoutBraces returns a reading once for each of its choices, since a choice may hold a slash.
func withoutBraces(reading string) (readings []string) {
	parts := choiceOfNames.FindStringSubmatch(reading)
	if parts == nil {
		return []string{reading}
	}
	for choice := range strings.SplitSeq(parts[2], ",") {
		readings = append(readings, withoutBraces(parts[1]+choice+parts[3])...)
	}
	return readings
}

// A globSearch is one search for the files that fit a reading.
type globSearch struct {
	within *Fence
	limit  int
	// looks is how many more names it may look at.
	looks int
	paths []string
	found map[string]bool
	// folders and bundles are those that it has passed over.
	folders, bundles []string
}

// match looks in a folder for the first of the parts, and below that for the rest.
func (g *globSearch) match(folder string, parts []string) {
	part := parts[0]
	rest := parts[1:]
	if part == "**" && len(rest) > 0 {
		g.match(folder, rest)
	}
	for _, entry := range g.within.Forecast.List(folder) {
		g.looks--
		if len(g.paths) > g.limit || g.looks < 0 {
			return
		}
		path := filepath.Join(folder, entry.Name)
		isHidden := strings.HasPrefix(entry.Name, ".") && !strings.HasPrefix(part, ".")
		if isHidden || !fits(part, entry.Name) || g.within.Access(path, false) > Outside {
			continue
		}
		switch isOneThing := !entry.IsFolder || g.within.isBundle(path); {
		case isOneThing && len(rest) == 0 && !g.found[path]:
			g.found[path] = true
			g.paths = append(g.paths, path)
		case isOneThing && entry.IsFolder && len(rest) > 0:
			g.bundles = append(g.bundles, path)
		case isOneThing:
		case part == "**":
			g.match(path, parts)
		case len(rest) > 0:
			g.match(path, rest)
		default:
			g.folders = append(g.folders, path)
		}
	}
}

func (f *Fence) isBundle(folder string) bool {
	if source := f.Forecast.Source(folder); filepath.Base(source) == filepath.Base(folder) {
		folder = source
	}
	return disk.IsBundle(folder)
}

// BundleRefusal says why a folder is not to be looked through, if it is or lies in an app or the like; see
// [disk.IsBundle]. A bundle that the user has picked as the chat's folder is a folder like any other.
func (f *Fence) BundleRefusal(folder string) error {
	for ; !disk.Within(f.Folder, folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if f.Forecast.IsFolder(folder) && f.isBundle(folder) {
			return fmt.Errorf(
				"%s is an app, a library or a document, and not a folder to look through; treat it as one file",
				folder,
			)
		}
	}
	return nil
}
