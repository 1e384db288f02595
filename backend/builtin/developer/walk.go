package developer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

// A findings value holds the first lines of a tool's answer, and counts all that there are.
type findings struct {
	lines []string
	total int
	// skipped counts the files that could not be looked at.
	skipped int
	// ignored counts the files and folders that the user's ignore lists name.
	ignored int
	// unreadable holds the folders that could not be listed.
	unreadable []string
	// hidden holds the hidden folders and installed packages that a deep walk has not looked into.
	hidden []string
	// unopened holds the apps and the like that a deep walk has not looked into.
	unopened []string
	within   *fence.Fence
}

func (f *findings) add(line string, limit int) {
	f.total++
	if f.total <= limit {
		f.lines = append(f.lines, line)
	}
}

// walk visits what is below root and matches the pattern, in any letter case.
// It enters subfolders only if deep is set.
func (f *findings) walk(
	ctx context.Context,
	root, pattern string,
	deep bool,
	visit func(path, name string, entry fs.DirEntry),
) error {
	wanted := patternBelow(pattern)
	folder, top, err := f.within.Open(root, false)
	if err != nil {
		return err
	}
	defer folder.Close()
	info, err := folder.Stat(top)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f.within.Missing(root)
	case err != nil:
		return err
	case !info.IsDir():
		visit(root, info.Name(), fs.FileInfoToDirEntry(info))
		return nil
	}

	if err := f.within.BundleRefusal(root); err != nil {
		return err
	}
	inside, err := folder.OpenRoot(top)
	if err != nil {
		return err
	}
	defer inside.Close()
	err = fs.WalkDir(naturalOrder{inside.FS()}, ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, name)
		switch {
		case name == ".":
			return err
		case err != nil:
			// Only a folder can fail here.
			f.unreadable = append(f.unreadable, path)
			return fs.SkipDir
		}
		access := f.within.Access(path, false)
		if access == fence.Ignored {
			f.ignored++
		}
		if access == fence.Inside && wanted.Matches(name) {
			visit(path, name, entry)
		}
		if entry.IsDir() && (access != fence.Inside || !deep || f.passesOver(path)) {
			return fs.SkipDir
		}
		return ctx.Err()
	})
	// A lone bracket may be part of a name. If it is not, it was probably a slip.
	if err == nil && f.total == 0 && !doublestar.ValidatePattern(filepath.ToSlash(pattern)) {
		return fmt.Errorf("nothing was found, and %q is not a valid pattern", pattern)
	}
	return err
}

// passesOver reports whether a deep walk stays out of a folder, and takes note of such a one.
func (f *findings) passesOver(folder string) bool {
	switch name := filepath.Base(folder); {
	case strings.HasPrefix(name, ".") || name == "node_modules":
		// Hidden folders and installed packages would drown what the user made.
		f.hidden = append(f.hidden, folder)
	case disk.IsBundle(folder):
		f.unopened = append(f.unopened, folder)
	default:
		return false
	}
	return true
}

// A naturalOrder lists folders by [text.CompareNames].
type naturalOrder struct{ fs.FS }

func (n naturalOrder) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(n.FS, name)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return text.CompareNames(a.Name(), b.Name()) })
	return entries, err
}

// patternBelow returns the pattern for paths below a walk's root. Without a slash, it matches at any depth.
func patternBelow(written string) fence.Pattern {
	written = filepath.ToSlash(cmp.Or(written, "*"))
	if !strings.Contains(written, "/") {
		written = "**/" + written
	}
	return fence.NewPattern(written)
}

// report returns the tool's answer, which starts with the text empty if nothing was found.
func (f *findings) report(empty string) tool.Output {
	lines := f.lines
	if f.total == 0 {
		lines = append(lines, empty)
	} else if f.total > len(f.lines) {
		const cut = "[The first %d of %d. Narrow the path or the pattern to see others.]"
		lines = append(lines, fmt.Sprintf(cut, len(f.lines), f.total))
	}
	if count := f.skipped + len(f.unreadable); count > 0 {
		lines = append(lines, fmt.Sprintf("[Passed over, as unreadable or only in the cloud: %d.]", count))
	}
	if f.unopened != nil {
		lines = append(lines, notLookedInto(f.within, f.unopened))
	}
	return tool.Output{Text: strings.Join(lines, "\n")}
}
