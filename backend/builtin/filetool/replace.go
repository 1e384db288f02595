package filetool

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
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

// Nobody reads a diff that takes away more than this.
const maxDiffBytes = 1 << 20

// Replacing is the plan of a tool that gives one file new content. It also returns the file as it is, for the user's eyes.
// The plan has one entry in Replaces if the file is there.
func Replacing(within *fence.Fence, path string, scope tool.Scope) (tool.Plan, []byte, error) {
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
	// The plan settles this, because undo may give the file a further name before the call runs.
	if disk.NeedsWriteInPlace(source) {
		plan.Destroys = nil
		plan.Overwrites = []string{path}
	}
	content, err := readAnywhere(within, source)
	overwrite := tool.Overwrite{Path: path, Scope: scope, IsEmpty: stat.Size == 0}
	if err == nil {
		overwrite.Sum = sumOf(content)
	}
	plan.Replaces = []tool.Overwrite{overwrite}
	return plan, content, err
}

// ReplacedByCommand is for the Replaces of a command that would put other content in the place of these files.
// It leaves out those that are not there.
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
				overwrite.Sum = sumOf(content)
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

// existingOrNew allows for other letter case only if that finds a file.
func existingOrNew(within *fence.Fence, path string) string {
	if existing := within.Existing(path); within.Forecast.Exists(existing) {
		return existing
	}
	return path
}

// NoteTexts puts the text that would go, and the text that would take its place, into a plan from [Replacing].
func NoteTexts(plan *tool.Plan, before, after string) {
	for i := range plan.Replaces {
		plan.Replaces[i].Before = before
		plan.Replaces[i].After = after
	}
}

// ShowChange is [NoteTexts], and also shows the user the difference.
func ShowChange(plan *tool.Plan, before, after string) {
	NoteTexts(plan, before, after)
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

func sumOf(content []byte) string { return fmt.Sprintf("%.16x", sha256.Sum256(content)) }

// Version is for the output of a tool that has read a file. whole says whether the model is shown all of it.
func Version(within *fence.Fence, path string, content []byte, whole bool) chat.FileVersion {
	return chat.FileVersion{
		Path:        fence.Short(within.Folder, path),
		Sum:         sumOf(content),
		Familiarity: chat.Familiarity{Whole: whole},
	}
}

// Made is for the output of a tool that has made new files by other means than [Save], so that the chat may replace them unasked.
func Made(within *fence.Fence, paths ...string) (versions []chat.FileVersion) {
	for _, path := range paths {
		if content, err := ReadBytes(within, path); err == nil {
			version := Version(within, path, content, false)
			version.Made = true
			versions = append(versions, version)
		}
	}
	return versions
}

// Save carries out a plan from [Replacing]. revise is given the file's content, which is nil if there is no file yet,
// and returns the new one. The output's text is what the model should be told besides that the file was written.
func Save(
	ctx context.Context,
	call tool.Invocation,
	scope tool.Scope,
	revise func(old []byte) ([]byte, error),
) (tool.Output, error) {
	var output tool.Output
	path := call.Plan.Place
	err := WhenClosed(ctx, call, path, func() error {
		old, err := current(call, scope)
		if err != nil {
			return err
		}
		data, err := revise(old)
		if err == nil {
			err = SaveRefusal(path, old, data)
		}
		if err != nil && old == nil {
			return fmt.Errorf("%s was not written: %w", path, err)
		}
		if err != nil {
			return fmt.Errorf("%s is unchanged: %w", path, err)
		}
		output.Text, err = write(call, old, data)
		if err != nil {
			return err
		}
		version := Version(call.Fence, path, data, false)
		version.Created = old == nil && call.Plan.Replaces == nil
		if scope == tool.ScopeAll || old == nil {
			version.Made = true
		} else {
			version.From = sumOf(old)
		}
		output.Versions = []chat.FileVersion{version}
		return nil
	})
	return output, err
}

// current reads the file anew, since the user may have saved it while they were asked to close it.
func current(call tool.Invocation, scope tool.Scope) ([]byte, error) {
	path := call.Plan.Place
	if err := call.Fence.Refusal(path, true); err != nil {
		return nil, err
	}
	planned := call.Plan.Replaces
	content, err := ReadBytes(call.Fence, path)
	switch {
	case scope == tool.ScopePassage:
		return content, err
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil && scope == tool.ScopeAll && planned != nil && planned[0].Sum == "":
		return nil, nil // the plan was to replace it unread
	case err != nil:
		return nil, err
	case planned == nil || planned[0].Sum != sumOf(content):
		return nil, fmt.Errorf("%s %w", fence.Short(call.Fence.Folder, path), tool.ErrChanged)
	default:
		return content, nil
	}
}

// SaveRefusal is [FormatRefusal] for a file that may be there. One that is text under a document's name,
// like the ".xls" files of some banks, may stay so.
func SaveRefusal(path string, old, data []byte) error {
	err := FormatRefusal(path, data)
	if err != nil && len(bytes.TrimSpace(old)) > 0 && formatOf(old) == formatOf(data) {
		return nil
	}
	return err
}
