package developer

import (
	"context"
	"fmt"
	"io/fs"
	"time"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/picture"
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
		// What is past the limit is only counted, so its file need not be opened.
		if found.total >= maxListed {
			found.total++
		} else if line := listingOf(call.Fence, path, name, entry); line != "" {
			found.add(line, maxListed)
		}
	})
	return found.report("(Nothing is there.)"), err
}

// listingOf returns the line for one entry, or "" for a file that has gone since its folder was read.
func listingOf(within *fence.Fence, path, name string, entry fs.DirEntry) string {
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
	line := fmt.Sprintf("%s\t%d bytes\t%s", name, info.Size(), info.ModTime().Format(time.DateOnly))
	if picture.HasEnding(name) {
		line += photoColumns(within, path)
	}
	return line
}

// photoColumns returns an image's size in pixels and the time at which it was taken, each after a tab.
func photoColumns(within *fence.Fence, path string) string {
	// Opening a placeholder would download it.
	if stat, err := lstat(path); err == nil && stat.InCloud {
		return "\tonly in the cloud, so the date taken is not known"
	}
	file, opened, err := filetool.Open(within, path)
	if err != nil {
		return ""
	}
	defer file.Close()
	info, err := picture.Inspect(file, opened.Size())
	if err != nil {
		return ""
	}
	var columns string
	if info.Width > 0 && info.Height > 0 {
		columns = fmt.Sprintf("\t%dx%d", info.Width, info.Height)
	}
	if info.Taken.IsZero() {
		return columns + "\tno date taken"
	}
	return columns + "\ttaken " + info.Taken.Format(time.DateTime)
}
