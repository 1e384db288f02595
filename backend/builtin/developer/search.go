package developer

import (
	"context"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/office/docsearch"
	"gander/backend/platform/disk"
	"gander/backend/platform/locale"
	"gander/backend/safety/fence"
)

const (
	maxMatches = 200
	// maxMatchBytes leaves room in a result for the names of what was not searched.
	maxMatchBytes = 40_000
)

type searchInput struct {
	Query   string `json:"query"`
	Path    string `json:"path,omitempty"`
	Pattern string `json:"pattern,omitempty" jsonschema:"only files like this, such as *.md"`
	Regex   bool   `json:"regex,omitempty" jsonschema:"query is a regular expression"`
	OCR     bool   `json:"ocr,omitempty" jsonschema:"also read all scans and pictures; slow"`

	index docsearch.Index
}

func (searchInput) Spec() tool.Spec {
	return tool.Spec{Name: "search_files", Reach: tool.ReachPaths, ReadOnly: true}
}

func (in searchInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbSearch, in.Query)
}

func (in searchInput) Plan(within *fence.Fence) tool.Plan {
	return filetool.PlanRead(within, in.Path)
}

func (in searchInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	query, err := in.compile()
	if err != nil {
		return tool.Output{}, err
	}
	files, skipped, err := in.listFiles(ctx, call)
	if err != nil {
		return tool.Output{}, err
	}
	result, err := in.index.Search(ctx, docsearch.Request{
		Query:       query,
		Root:        call.Plan.Place,
		Files:       files,
		MaxPassages: maxMatches,
		MaxBytes:    pageSize(maxMatchBytes, call),
		WithOCR:     in.OCR,
		Read: func(path string) ([]byte, error) {
			// A fence is for one goroutine, and this copy shares no cache with it.
			return filetool.ReadBytes(call.Fence.OnRealDisk().With(nil, nil), path)
		},
		IsExcluded: func(path string) bool {
			access := call.Fence.Access(path, false)
			return access == fence.Ignored || access == fence.Hidden
		},
		Progress: func(done, total int) {
			phrase := chat.NewPhrase("dialog.searching", "done", strconv.Itoa(done), "total", strconv.Itoa(total))
			call.Progress(locale.Text(phrase))
		},
		OCRProgress: func(done, total int) {
			phrase := chat.NewPhrase("dialog.readingScans", "done", strconv.Itoa(done), "total", strconv.Itoa(total))
			call.Progress(locale.Text(phrase))
		},
	})
	if err != nil {
		return tool.Output{}, err
	}
	for _, gap := range result.Gaps {
		skipped.addGap(gap)
	}
	lines := skipped.notes(in.OCR, result.OCRErr)
	switch {
	case len(files) == 0 && skipped.unopened == 0:
		lines = append(lines, in.whyNoFile())
	case result.Searched == 0:
		lines = append(lines, "(No file was searched.)")
	case result.Fit == docsearch.FitNone:
		lines = append(lines, noMatchLine(result, len(lines) > 0))
	default:
		lines = append(lines, matchLines(result)...)
	}
	return tool.Output{Text: strings.Join(lines, "\n")}, nil
}

// whyNoFile explains a walk that has met no file.
func (in searchInput) whyNoFile() string {
	if in.Pattern == "" {
		return "(No file was searched, as none was found in the folder.)"
	}
	const advice = "It must fit a whole name, as *lease*.pdf does, or with a slash the whole path below the folder."
	return fmt.Sprintf("(No file was searched, as none matches the pattern %q. %s)", in.Pattern, advice)
}

func (in searchInput) compile() (*docsearch.Query, error) {
	if in.Regex {
		return docsearch.Expression(in.Query)
	}
	return docsearch.Phrase(in.Query)
}

// listFiles returns the files that the fence lets this call search, and what it has to skip.
func (in searchInput) listFiles(ctx context.Context, call tool.Invocation) ([]docsearch.File, unsearched, error) {
	var files []docsearch.File
	var skipped unsearched
	found := findings{within: call.Fence}
	err := found.walk(ctx, call.Plan.Place, in.Pattern, true, func(path, name string, entry fs.DirEntry) {
		if entry.IsDir() {
			return
		}
		found.total++
		if file, cause := searchable(call.Fence, path, name); cause == "" {
			files = append(files, file)
		} else {
			skipped.add(cause, name)
			skipped.unopened++
		}
	})
	skipped.addWalk(&found, call.Plan.Place)
	return files, skipped, err
}

// lstat is a variable for the tests, since only Windows and macOS have files that are only in the cloud.
var lstat = disk.Lstat

// searchable returns a file with its link followed, or else why it cannot be searched. It opens nothing.
func searchable(within *fence.Fence, path, name string) (docsearch.File, docsearch.Cause) {
	stat, err := lstat(path)
	if err == nil && stat.Mode&fs.ModeSymlink != 0 {
		path = disk.Real(path)
		// The index may hold the target from another chat, whose fence was wider.
		if within.Access(path, false) != fence.Inside {
			return docsearch.File{}, causeLink
		}
		stat, err = lstat(path)
	}
	switch {
	case err != nil:
		return docsearch.File{}, docsearch.CauseUnreadable
	case stat.Mode.IsDir():
		return docsearch.File{}, causeLink
	case !stat.Mode.IsRegular():
		return docsearch.File{}, docsearch.CauseUnknownKind
	case stat.InCloud:
		return docsearch.File{}, causeInCloud
	case stat.Size > filetool.MaxBytes:
		return docsearch.File{}, docsearch.CauseTooLarge
	default:
		return docsearch.File{Path: path, Name: name, Stat: stat}, ""
	}
}

// noMatchLine says that nothing matches, and which words are to blame.
func noMatchLine(result docsearch.Result, hasGaps bool) string {
	line := "No line matches."
	if hasGaps {
		line = fmt.Sprintf("No line matches in what was searched. Files searched: %d.", result.Searched)
	}
	var absent, present []string
	for _, count := range result.Words {
		if count.Files == 0 {
			absent = append(absent, strconv.Quote(count.Word))
		} else {
			present = append(present, fmt.Sprintf("%q in %d", count.Word, count.Files))
		}
	}
	if absent != nil {
		line += " In no file: " + fence.ListNames(absent) + "."
	}
	if present != nil {
		line += " Files with single words: " + fence.ListNames(present) + "."
	}
	return "(" + line + ")"
}

// matchLines returns the passages of a result, and says whether they are all.
func matchLines(result docsearch.Result) (lines []string) {
	switch result.Fit {
	case docsearch.FitNone, docsearch.FitExact:
	case docsearch.FitWordsTogether:
		lines = append(lines, "[The exact phrase was not found. These passages have all of its words.]")
	case docsearch.FitWordsNearby:
		lines = append(lines, "[The exact phrase was not found. Its words are spread over these neighbouring lines.]")
	case docsearch.FitWordsApart:
		lines = append(lines, "[The exact phrase was not found. These files have all of its words, but far apart.]")
	}
	shown := 0
	for _, file := range result.Shown {
		for _, passage := range file.Passages {
			shown++
			if passage.Place == "" {
				lines = append(lines, fmt.Sprintf("%s:%d: %s", file.File.Name, passage.Line, passage.Text))
			} else {
				lines = append(lines, fmt.Sprintf("%s, %s: %s", file.File.Name, passage.Place, passage.Text))
			}
		}
		if file.Copies != nil {
			lines = append(lines, fmt.Sprintf("[Identical to %s: %s.]", file.File.Name, fence.ListNames(file.Copies)))
		}
	}
	if shown < result.Passages {
		const cut = "[The best %d of %d. Files shown: %d of %d. Narrow the query, path or pattern to see others.]"
		return append(lines, fmt.Sprintf(cut, shown, result.Passages, len(result.Shown), result.Files))
	}
	return append(lines, fmt.Sprintf("[All matches are shown. Passages: %d. Files: %d.]", shown, result.Files))
}
