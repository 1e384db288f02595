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
		skipped.add(gap.Cause, gap.File.Name, gap.Part)
	}
	notes := skipped.notes(result.OCRErr)
	return tool.Output{Text: strings.Join(append(notes, matchLines(result, len(notes) > 0)...), "\n")}, nil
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
		if file, cause := searchable(call.Fence, path, name); cause == "" {
			files = append(files, file)
		} else {
			skipped.add(cause, name, "")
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

// matchLines returns the passages of a result, or says that there are none.
func matchLines(result docsearch.Result, hasGaps bool) (lines []string) {
	switch {
	case result.Searched == 0:
		return []string{"(No file was searched.)"}
	case result.Fit == docsearch.FitNone && hasGaps:
		return []string{fmt.Sprintf("(No line matches in what was searched. Files searched: %d.)", result.Searched)}
	case result.Fit == docsearch.FitNone:
		return []string{"(No line matches.)"}
	case result.Fit == docsearch.FitWordsTogether:
		lines = append(lines, "[The exact phrase was not found. These passages have all of its words.]")
	case result.Fit == docsearch.FitWordsNearby:
		lines = append(lines, "[The exact phrase was not found. Its words are spread over these neighbouring lines.]")
	case result.Fit == docsearch.FitWordsApart:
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
	}
	if shown < result.Passages {
		const cut = "[The best %d of %d. Files shown: %d of %d. Narrow the query, path or pattern to see others.]"
		lines = append(lines, fmt.Sprintf(cut, shown, result.Passages, len(result.Shown), result.Files))
	}
	return lines
}
