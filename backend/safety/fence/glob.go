package fence

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gander/backend/platform/disk"
	"gander/backend/platform/text"
)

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

// maxLooks limits the names that [Fence.PassedOver] looks at, since it only serves a remark.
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
	// looks is how many more names the search may look at.
	looks int
	paths []string
	found map[string]bool
	// folders and bundles are those that the search has passed over.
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
