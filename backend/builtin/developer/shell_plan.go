package developer

import (
	"fmt"
	"path/filepath"
	"slices"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
	"gander/backend/safety/shellscan"
)

func (in shellInput) Plan(within *fence.Fence) tool.Plan {
	read := readCommand(in.Command)
	plan := tool.Plan{
		Preview: chat.Preview{
			Place:        within.Folder,
			Command:      in.Command,
			Threats:      read.Threats,
			Destinations: read.Destinations,
		},
		Count:         read.Changes,
		OnlyReads:     read.OnlyReads,
		WritesBlocked: in.ReadOnly,
		Unconfined:    in.Unconfined,
		Prefix:        read.Prefix,
	}
	for _, folder := range in.Folders {
		folder = within.Follow(folder)
		if in.ReadOnly || read.OnlyReads {
			plan.Reads = append(plan.Reads, folder)
		} else {
			plan.Writes = append(plan.Writes, folder)
		}
	}
	addReach(&plan, within.With(plan.Reads, plan.Writes), read.FileEffects(within.Folder, within.Forecast))
	// One name can be a folder with a life's work in it.
	if !plan.Exact ||
		slices.ContainsFunc(
			read.Sources,
			func(name string) bool { return within.Forecast.IsFolder(within.Resolve(name)) },
		) {
		plan.Count = -1
	}
	return plan
}

// addReach puts into a command's plan the files that it can change.
func addReach(plan *tool.Plan, within *fence.Fence, reach shellscan.FileEffects) {
	plan.Effects = reach.Effects
	plan.Changes = reach.Changes
	plan.Overwrites = reach.Overwrites
	plan.InPlace = reach.InPlace
	plan.Transfers = reach.Transfers
	plan.Simulate = reach.Simulate
	plan.Destroys = reach.Removes
	plan.Deletes = len(reach.Removes) > 0
	// A step that the sandbox refuses leaves the later ones to do something else.
	isBeyond := func(path string) bool { return within.Access(path, true) != fence.Inside }
	plan.Exact = reach.Exact && readsAsItRuns() && !slices.ContainsFunc(reach.Changes, isBeyond)
	if len(reach.Replaces) > 0 {
		plan.Replaces = filetool.ReplacedByCommand(within, reach.Replaces)
		replaces := chat.Effect{
			Phrase: chat.NewPhrase("effect.replaces", "list", fence.List(within.Folder, reach.Replaces)),
			Grave:  true,
		}
		plan.Effects = slices.Concat([]chat.Effect{replaces}, plan.Effects)
	}
	doubtful, err := filetool.CheckFillings(within, reach.ContentWrites)
	if err != nil {
		plan.Err = fmt.Errorf("nothing was run: %w", err)
	}
	// A command whose reach is not known asks anyway, and its dialog says as much.
	if plan.Exact && doubtful != nil {
		plan.NeedsApproval = true
		plan.Effects = append(
			plan.Effects,
			chat.Effect{
				Phrase: chat.NewPhrase("effect.mayNotFit", "list", fence.List(within.Folder, doubtful)),
				Grave:  true,
			},
		)
	}
	if plan.Exact {
		plan.Files = reach.Files
	}
	for _, move := range reach.Moves {
		if isCopiedAndDeleted(within, move) && !slices.Contains(plan.Destroys, move.From) {
			plan.Destroys = append(plan.Destroys, move.From)
		}
	}
}

// isCopiedAndDeleted reports whether a move goes to another of the chat's folders, which the sandbox mounts apart, or to another disk.
func isCopiedAndDeleted(within *fence.Fence, move chat.Move) bool {
	return within.Root(move.From, true) != within.Root(move.To, true) ||
		deviceOf(move.From) != deviceOf(filepath.Dir(move.To))
}

// deviceOf returns the disk that a path is on, or would be on.
func deviceOf(path string) uint64 {
	stat, err := disk.Lstat(path)
	if err != nil && path != filepath.Dir(path) {
		return deviceOf(filepath.Dir(path))
	}
	return stat.ID.Device
}
