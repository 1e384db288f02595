package developer

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

const (
	maxMatches = 200
	// snippetBytes is how much of a line is shown on each side of a match.
	snippetBytes = 120
)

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
	return filetool.PlanRead(within, in.Path)
}

func (in searchInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	query, err := in.compile()
	if err != nil {
		return tool.Output{}, err
	}
	found := findings{within: call.Fence}
	err = found.walk(ctx, call.Plan.Place, in.Pattern, true, func(path, name string, entry fs.DirEntry) {
		// A search must not download every file that is only in the cloud.
		if isPlaceholder(path) {
			found.skipped++
		} else if file, err := filetool.ReadText(call.Fence, disk.Real(path)); err == nil {
			found.addMatches(name, text.UnixLines(file.Text), query)
		} else if !entry.IsDir() {
			found.skipped++
		}
	})
	return found.report("(No line matches.)"), err
}

// A matcher finds a query in a line: as the line is written, or else after [text.Fold].
type matcher struct{ exact, folded *regexp.Regexp }

func (in searchInput) compile() (matcher, error) {
	if in.Regex {
		query, err := regexp.Compile("(?i)" + in.Query)
		return matcher{exact: query, folded: query}, err
	}
	exact, err := regexp.Compile("(?i)" + regexp.QuoteMeta(in.Query))
	if err != nil {
		return matcher{}, err
	}
	folded, err := regexp.Compile("(?i)" + regexp.QuoteMeta(cmp.Or(text.Fold(in.Query), in.Query)))
	return matcher{exact: exact, folded: folded}, err
}

// find returns the line, folded if it matches only so, and where the match starts. That is -1 if there is none.
func (m matcher) find(line string) (_ string, start int) {
	if at := m.exact.FindStringIndex(line); at != nil {
		return line, at[0]
	}
	folded := text.Fold(line)
	if folded == line && m.folded.String() == m.exact.String() {
		return line, -1
	}
	if at := m.folded.FindStringIndex(folded); at != nil {
		return folded, at[0]
	}
	return line, -1
}

func (f *findings) addMatches(name, content string, query matcher) {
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
