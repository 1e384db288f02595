package filetool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

// Save carries out a plan from [PlanReplace]. The function revise is given the file's content, which is nil if there is
// no file yet, and returns the new content. The output's text is what the model should be told besides that the file
// was written.
func Save(
	ctx context.Context,
	call tool.Invocation,
	scope tool.Scope,
	revise func(old []byte) ([]byte, error),
) (tool.Output, error) {
	var output tool.Output
	path := call.Plan.Place
	err := WhenClosed(ctx, call, path, func() error {
		old, err := readCurrent(call, scope)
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
			version.From = text.ShortHash(old)
		}
		output.Versions = []chat.FileVersion{version}
		return nil
	})
	return output, err
}

// readCurrent reads the file anew, since the user may have saved it while they were asked to close it.
func readCurrent(call tool.Invocation, scope tool.Scope) ([]byte, error) {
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
		// The file could not be read for the plan either, so the user has agreed to replace it unseen.
		return nil, nil
	case err != nil:
		return nil, err
	case planned == nil || planned[0].Sum != text.ShortHash(content):
		return nil, fmt.Errorf("%s %w", fence.Short(call.Fence.Folder, path), tool.ErrChanged)
	default:
		return content, nil
	}
}

// SaveRefusal is like [FormatRefusal], but lets an existing file keep a format that does not fit its name.
// The ".xls" files of some banks, for example, are text.
func SaveRefusal(path string, old, data []byte) error {
	err := FormatRefusal(path, data)
	if err != nil && len(bytes.TrimSpace(old)) > 0 && formatOf(old) == formatOf(data) {
		return nil
	}
	return err
}
