package fence

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"gander/backend/platform/text"
)

const (
	// maxNearest is how many similar names an error lists.
	maxNearest    = 3
	minSimilarity = 0.5
)

// Existing returns the full path of something that is expected to be there, as the disk spells it.
// Unlike [Fence.Resolve] it also allows for other letter case, which for a new file would be another name.
func (f *Fence) Existing(path string) string { return f.respell(f.absolute(path), true) }

// Exact is [Fence.Resolve] with the last name left as it was typed. It is for a name that is to be given.
func (f *Fence) Exact(path string) string {
	path = Absolute(f.Folder, path)
	return filepath.Join(f.Follow(filepath.Dir(path)), filepath.Base(path))
}

// plainName is equal for two names that read alike.
func plainName(name string) string { return strings.Join(strings.Fields(text.Fold(name)), " ") }

// looseName is equal for two names that read alike in any letter case.
func looseName(name string) string { return strings.ToLower(plainName(name)) }

// respell replaces each name in a full path that is not there with the one that reads like it, if there is only one.
func (f *Fence) respell(path string, anyCase bool) string {
	parent := filepath.Dir(path)
	if parent == path || f.Forecast.Exists(path) {
		return path
	}
	parent = f.respell(parent, anyCase)
	name := filepath.Base(path)
	path = filepath.Join(parent, name)
	if f.Forecast.Exists(path) {
		return path
	}
	alike := slices.Clone(f.namesIn(parent)[looseName(name)])
	if !anyCase || len(alike) > 1 {
		alike = slices.DeleteFunc(alike, func(other string) bool { return plainName(other) != plainName(name) })
	}
	if len(alike) != 1 {
		return path
	}
	return filepath.Join(parent, alike[0])
}

// namesIn groups a folder's names by how they read. It lists the folder once, since a call may name thousands of files.
func (f *Fence) namesIn(folder string) map[string][]string {
	if names, listed := f.listings[folder]; listed {
		return names
	}
	names := map[string][]string{}
	for _, name := range f.Forecast.Names(folder) {
		loose := looseName(name)
		names[loose] = append(names[loose], name)
	}
	if f.listings == nil {
		f.listings = map[string]map[string][]string{}
	}
	f.listings[folder] = names
	return names
}

// Missing returns the error for a resolved path that is not there. It names the nearest that the chat may see.
func (f *Fence) Missing(path string) error {
	// first becomes the outermost part of the path that is not there.
	first := path
	for parent := filepath.Dir(first); parent != first && !f.Forecast.Exists(parent); parent = filepath.Dir(first) {
		first = parent
	}
	nearest := f.nearest(first)
	if len(nearest) == 0 {
		return fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	return fmt.Errorf("%s: %w; the nearest: %s", path, fs.ErrNotExist, strings.Join(nearest, ", "))
}

// nearest returns the names beside a missing path that are most like it, quoted.
func (f *Fence) nearest(path string) (nearest []string) {
	type candidate struct {
		name  string
		score float64
	}
	folder := filepath.Dir(path)
	wanted := looseName(filepath.Base(path))
	var candidates []candidate
	for loose, names := range f.namesIn(folder) {
		if score := similarity(wanted, loose); score >= minSimilarity {
			for _, name := range names {
				candidates = append(candidates, candidate{name: name, score: score})
			}
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.name, b.name))
	})
	for _, found := range candidates {
		if path := filepath.Join(folder, found.name); len(nearest) < maxNearest && f.Access(path, false) == Inside {
			nearest = append(nearest, quoted(Short(f.Folder, path)))
		}
	}
	return nearest
}

// similarity is the share of letter pairs that two names have in common, from 0 to 1. Their endings are left out.
func similarity(a, b string) float64 {
	pairs := func(name string) (all [][2]rune) {
		previous := ' '
		for _, c := range cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name) + " " {
			all = append(all, [2]rune{previous, c})
			previous = c
		}
		return all
	}
	ours := pairs(a)
	theirs := pairs(b)
	total := len(ours) + len(theirs)
	shared := 0
	for _, pair := range ours {
		if at := slices.Index(theirs, pair); at >= 0 {
			theirs = slices.Delete(theirs, at, at+1)
			shared++
		}
	}
	return float64(2*shared) / float64(total)
}

// quoted writes odd spaces and marks as JSON escapes, so that the model can tell two names apart and type either.
func quoted(name string) string {
	var written strings.Builder
	for _, c := range name {
		isCombiningMark := c >= 0x300 && c <= 0x36F
		if c <= 0xFFFF && (!unicode.IsPrint(c) || isCombiningMark) {
			fmt.Fprintf(&written, `\u%04x`, c)
		} else {
			written.WriteRune(c)
		}
	}
	return `"` + written.String() + `"`
}
