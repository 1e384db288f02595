package developer

import (
	"context"
	"errors"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/safety/fence"
	"gander/backend/safety/forecast"
)

// TrashTool names the tool that deletes files. The gate keeps them for undo, so the tool must not run without it.
const TrashTool = "trash_files"

type trashInput struct {
	Paths []string `json:"paths" jsonschema:"files, folders, or patterns such as *.tmp; **/*.tmp for subfolders too"`
}

func (trashInput) Spec() tool.Spec {
	return tool.Spec{Name: TrashTool, Reach: tool.ReachPaths, Offer: tool.OfferAlways}
}

func (trashInput) Action(string) chat.Action { return chat.Action{Verb: chat.VerbTrash} }

func (in trashInput) Plan(within *fence.Fence) tool.Plan {
	s := newSelection(within, true)
	for _, path := range s.takeAll(in.Paths) {
		if s.isInCloud(path) {
			s.leaveInCloud(path)
			continue
		}
		s.add(chat.Move{From: path})
		s.Destroys = append(s.Destroys, path)
	}
	s.Deletes = true
	s.Simulate = func(future *forecast.Disk) {
		for _, move := range s.Moves {
			future.Remove(move.From)
		}
	}
	return s.finish()
}

func (in trashInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	b := newBatch(call, in.Paths)
	for _, move := range call.Plan.Moves {
		if ctx.Err() == nil {
			b.record(move, whenAllClosed(ctx, call, move.From, func() error { return remove(call.Fence, move.From) }))
		}
	}
	return b.output(chat.VerbTrash, "Deleted"), ctx.Err()
}

func remove(within *fence.Fence, path string) error {
	root, name, err := within.Open(path, true)
	if err != nil {
		return err
	}
	defer root.Close()
	if name == "." {
		return errors.New("it is one of the chat's own folders")
	}
	return root.RemoveAll(name)
}
