package filetool

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

// maxDiffBytes is the most removed text that a diff shows, since nobody reads more.
const maxDiffBytes = 1 << 20

// PlanReplace returns the plan of a tool that gives one file new content. The plan has one entry in Replaces if the
// file is there. PlanReplace also returns the present content, or why it cannot be read. That content is only for the
// user's preview, since the model may not be allowed to see it yet.
func PlanReplace(within *fence.Fence, path string, scope tool.Scope) (tool.Plan, []byte, error) {
	if scope != tool.ScopeAll {
		path = existingOrNew(within, path)
	}
	path = within.Follow(path)
	plan := tool.Plan{Preview: chat.Preview{Place: path}, Writes: []string{path}, Destroys: []string{path}, Count: 1}
	if within.Access(path, true) > fence.Outside {
		return plan, nil, fs.ErrPermission
	}
	stat, err := within.Forecast.Lstat(path)
	if err != nil {
		if scope != tool.ScopePassage {
			plan.Effects = []chat.Effect{{Phrase: chat.NewPhrase("effect.createsFile")}}
		}
		return plan, nil, fs.ErrNotExist
	}
	if !stat.Mode.IsRegular() {
		plan.Err = fmt.Errorf("%s is there already, and is not an ordinary file", path)
		return plan, nil, plan.Err
	}
	if scope == tool.ScopeAll {
		plan.Effects = []chat.Effect{{Phrase: chat.NewPhrase("effect.replacesFile"), Grave: true}}
	}
	source := within.Forecast.Source(path)
	if source == "" {
		// An earlier call of the same dialog writes the file, and this one is planned again once that has.
		content, _ := within.Forecast.Content(path)
		return plan, content, nil
	}
	// This is decided in the plan, because undo may give the file a further name before the call runs.
	if disk.NeedsWriteInPlace(source) {
		plan.Destroys = nil
		plan.Overwrites = []string{path}
	}
	content, err := readAnywhere(within, source)
	overwrite := tool.Overwrite{Path: path, Scope: scope, IsEmpty: stat.Size == 0}
	if err == nil {
		overwrite.Sum = text.ShortHash(content)
	}
	plan.Replaces = []tool.Overwrite{overwrite}
	return plan, content, err
}

// ReplacedByCommand returns the Replaces for a command that would put other content in the place of these files.
// It leaves out the files that are not there.
func ReplacedByCommand(within *fence.Fence, paths []string) (replaced []tool.Overwrite) {
	for _, path := range paths {
		source := within.Forecast.Source(path)
		stat, err := within.Forecast.Lstat(path)
		if source == "" || err != nil || !stat.Mode.IsRegular() {
			continue
		}
		overwrite := tool.Overwrite{Path: path, Scope: tool.ScopeCommand, IsEmpty: stat.Size == 0}
		// Reading a file that is only in the cloud would download it.
		if !stat.InCloud {
			if content, err := readAnywhere(within, source); err == nil {
				overwrite.Sum = text.ShortHash(content)
			}
		}
		replaced = append(replaced, overwrite)
	}
	return replaced
}

// readAnywhere also reads outside the chat's folders, since a plan is made before the user is asked for one.
func readAnywhere(within *fence.Fence, path string) ([]byte, error) {
	return ReadBytes(within.With([]string{filepath.Dir(path)}, nil), path)
}

// existingOrNew returns the path in other letter case if a file is there under that, and otherwise as it is.
func existingOrNew(within *fence.Fence, path string) string {
	if existing := within.Existing(path); within.Forecast.Exists(existing) {
		return existing
	}
	return path
}

// RecordTexts puts the text that would go, and the text that would take its place, into a plan from [PlanReplace].
func RecordTexts(plan *tool.Plan, before, after string) {
	for i := range plan.Replaces {
		plan.Replaces[i].Before = before
		plan.Replaces[i].After = after
	}
}

// ShowChange calls [RecordTexts], and also shows the user the difference.
func ShowChange(plan *tool.Plan, before, after string) {
	RecordTexts(plan, before, after)
	if len(before) > maxDiffBytes {
		before, after = changedPart(before, after)
	}
	if len(before) > maxDiffBytes {
		before = ""
	}
	plan.Diff = text.Diff(before, after)
}

// changedPart leaves out the lines with which two texts both begin and end.
func changedPart(before, after string) (_, _ string) {
	start := 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	start = strings.LastIndexByte(before[:start], '\n') + 1
	tail := 0
	for tail < min(len(before), len(after))-start && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	_, wholeLines, _ := strings.Cut(before[len(before)-tail:], "\n")
	return before[start : len(before)-len(wholeLines)], after[start : len(after)-len(wholeLines)]
}
