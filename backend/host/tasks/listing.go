package tasks

import (
	"context"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/host/foldercontext"
	"gander/backend/library/plugin"
)

// listTool is the tool whose permission the listing of the folder borrows.
const listTool = "list_files"

// listFolder gives the first request in a folder the names of its files, which spares most tasks a step.
// It does so only where the model could have listed the folder with no dialog, and with no hook to object.
func (s *stepper) listFolder(ctx context.Context, summary chat.Summary, tools *tool.Set) error {
	// A sub-task is told by its parent what to work on, and its report could carry names that nobody had asked for.
	if s.session.Parent() != nil {
		return nil
	}
	hasHooks := func(installed plugin.Installed) bool { return len(installed.Hooks) > 0 }
	if !needsListing(s.session.Entries()) || slices.ContainsFunc(s.folderContext().Plugins, hasHooks) {
		return nil
	}
	within := s.gate(summary, tools).FenceIfUnasked(ctx, listTool)
	if within == nil {
		return nil
	}
	listing, hasFiles := foldercontext.Listing(within)
	if !hasFiles {
		return nil
	}
	return s.session.Record(chat.Entry{Hint: &listing})
}

// needsListing reports whether the model has neither replied nor been given a listing since the chat came to its folder.
func needsListing(entries []chat.Entry) bool {
	for _, entry := range slices.Backward(chat.WithoutRewound(entries)) {
		switch {
		case entry.Reply != nil, entry.Hint != nil && entry.Hint.Listing != nil:
			return false
		case entry.Change != nil && entry.Change.Folder != "":
			return true
		}
	}
	return true
}
