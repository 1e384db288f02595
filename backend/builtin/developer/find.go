package developer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

const (
	maxListed    = 800
	maxMatches   = 200
	snippetBytes = 120 // on each side of a match
)

type listInput struct {
	Path    string `json:"path,omitempty"`
	Pattern string `json:"pattern,omitempty" jsonschema:"such as *.pdf, or * for everything"`
}

func (listInput) Spec() tool.Spec {
	return tool.Spec{Name: "list_files", Reach: tool.ReachPaths, ReadOnly: true, Offer: tool.OfferAlways}
}

func (in listInput) Action(folder string) chat.Action {
	return chat.Action{Verb: chat.VerbList, Object: fence.Short(folder, in.Path)}
}

func (in listInput) Plan(within *fence.Fence) tool.Plan {
	return filetool.Reading(within, in.Path)
}

func (in listInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	found := findings{within: call.Fence}
	err := found.walk(ctx, call.Plan.Place, in.Pattern, in.Pattern != "", func(path, name string, entry fs.DirEntry) {
		if info, err := entry.Info(); entry.IsDir() && disk.IsBundle(path) {
			found.add(name+"\tan app, library or document that counts as one file", maxListed)
		} else if entry.IsDir() {
			found.add(name+"/", maxListed)
		} else if err == nil {
			found.add(
				fmt.Sprintf("%s\t%d bytes\t%s", name, info.Size(), info.ModTime().Format("2006-01-02")),
				maxListed,
			)
		}
	})
	return found.report("(Nothing is there.)"), err
}

type searchInput struct {
	Query   string `json:"query"`
	Path    string `json:"path,omitempty"`
	Pattern string `json:"pattern,omitempty" jsonschema:"only files like this, such as *.md"`
	Regex   bool   `json:"regex,omitempty" jsonschema:"query is a regular expression"`
}

func (searchInput) Spec() tool.Spec {
	return tool.Spec{Name: "search_files", Reach: tool.ReachPaths, ReadOnly: true}
}

func (in searchInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbSearch, in.Query)
}

func (in searchInput) Plan(within *fence.Fence) tool.Plan {
	return filetool.Reading(within, in.Path)
}

func (in searchInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	query, err := in.compile()
	if err != nil {
		return tool.Output{}, err
	}
	found := findings{within: call.Fence}
	err = found.walk(ctx, call.Plan.Place, in.Pattern, true, func(path, name string, entry fs.DirEntry) {
		// A search must not download all that is in the cloud.
		if stat, _ := disk.Lstat(path); stat.InCloud {
			found.skipped++
		} else if file, err := filetool.ReadText(call.Fence, disk.Real(path)); err == nil {
			found.addMatches(name, text.UnixLines(file.Text), query)
		} else if !entry.IsDir() {
			found.skipped++
		}
	})
	return found.report("(No line matches.)"), err
}

// A search is what a line has to hold: as it is written, or else as it reads; see [text.Fold].
type search struct{ exact, asTyped *regexp.Regexp }

func (in searchInput) compile() (search, error) {
	if in.Regex {
		query, err := regexp.Compile("(?i)" + in.Query)
		return search{query, query}, err
	}
	exact, err := regexp.Compile("(?i)" + regexp.QuoteMeta(in.Query))
	if err != nil {
		return search{}, err
	}
	asTyped, err := regexp.Compile("(?i)" + regexp.QuoteMeta(cmp.Or(text.Fold(in.Query), in.Query)))
	return search{exact, asTyped}, err
}

// find returns the line, folded if it matches only so, and where the match starts. That is -1 if there is none.
func (s search) find(line string) (_ string, start int) {
	if at := s.exact.FindStringIndex(line); at != nil {
		return line, at[0]
	}
	folded := text.Fold(line)
	if folded == line && s.asTyped.String() == s.exact.String() {
		return line, -1
	}
	if at := s.asTyped.FindStringIndex(folded); at != nil {
		return folded, at[0]
	}
	return line, -1
}

// findings are the first lines of an answer, and a count of all there are.
type findings struct {
	lines          []string
	total, skipped int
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

func (f *findings) addMatches(name, content string, query search) {
	number := 0
	for line := range strings.Lines(content) {
		number++
		line, at := query.find(line)
		if at < 0 {
			continue
		}
		snippet := chat.Tail(line[:at], snippetBytes) + chat.Head(line[at:], 2*snippetBytes)
		f.add(fmt.Sprintf("%s:%d: %s", name, number, strings.TrimSpace(snippet)), maxMatches)
	}
}

// walk visits what is below root and matches the pattern, in any letter case.
// A pattern without a slash is tried on the last part of each name.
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
	err = fs.WalkDir(countingOrder{inside.FS()}, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case err != nil:
			f.skipped++
			return fs.SkipDir // only a folder can fail here
		case f.within.Access(filepath.Join(root, name), false) != fence.Inside:
			if entry.IsDir() {
				return fs.SkipDir
			}
		case wanted.Matches(name):
			visit(filepath.Join(root, name), name, entry)
		}
		// Hidden folders and installed packages would drown what the user made.
		if entry.IsDir() && (!deep || strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if entry.IsDir() && disk.IsBundle(filepath.Join(root, name)) {
			f.unopened = append(f.unopened, filepath.Join(root, name))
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

// countingOrder lists folders by [text.CompareNames].
type countingOrder struct{ fs.FS }

func (c countingOrder) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(c.FS, name)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return text.CompareNames(a.Name(), b.Name()) })
	return entries, err
}

func patternBelow(written string) fence.Pattern {
	written = filepath.ToSlash(cmp.Or(written, "*"))
	if !strings.Contains(written, "/") {
		written = "**/" + written
	}
	return fence.NewPattern(written)
}

func (f *findings) report(empty string) tool.Output {
	lines := f.lines
	if f.total == 0 {
		lines = append(lines, empty)
	} else if f.total > len(f.lines) {
		lines = append(
			lines,
			fmt.Sprintf("[The first %d of %d. Narrow the path or the pattern to see others.]", len(f.lines), f.total),
		)
	}
	if f.skipped > 0 {
		lines = append(
			lines,
			fmt.Sprintf("[Passed over, as unreadable, only in the cloud or not plain text: %d.]", f.skipped),
		)
	}
	if f.unopened != nil {
		lines = append(lines, notLookedInto(f.within, f.unopened))
	}
	return tool.Output{Text: strings.Join(lines, "\n")}
}
