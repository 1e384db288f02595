package developer

import (
	"context"
	"fmt"
	"io/fs"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
)

const maxListed = 800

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
	return filetool.PlanRead(within, in.Path)
}

func (in listInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	found := findings{within: call.Fence}
	err := found.walk(ctx, call.Plan.Place, in.Pattern, in.Pattern != "", func(path, name string, entry fs.DirEntry) {
		if line := listingOf(path, name, entry); line != "" {
			found.add(line, maxListed)
		}
	})
	return found.report("(Nothing is there.)"), err
}

// listingOf returns the line for one entry, or "" for a file that has gone since its folder was read.
func listingOf(path, name string, entry fs.DirEntry) string {
	if entry.IsDir() && disk.IsBundle(path) {
		return name + "\tan app, library or document that counts as one file"
	}
	if entry.IsDir() {
		return name + "/"
	}
	info, err := entry.Info()
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%s\t%d bytes\t%s", name, info.Size(), info.ModTime().Format("2006-01-02"))
}
