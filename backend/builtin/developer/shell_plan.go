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
	analysis := readCommand(in.Command)
	plan := tool.Plan{
		Preview: chat.Preview{
			Place:        within.Folder,
			Command:      in.Command,
			Threats:      analysis.Threats,
			Destinations: analysis.Destinations,
		},
		Count:         analysis.Changes,
		OnlyReads:     analysis.OnlyReads,
		WritesBlocked: in.ReadOnly,
		Unconfined:    in.Unconfined,
		Prefix:        analysis.Prefix,
	}
	for _, folder := range in.Folders {
		folder = within.Follow(folder)
		if in.ReadOnly || analysis.OnlyReads {
			plan.Reads = append(plan.Reads, folder)
		} else {
			plan.Writes = append(plan.Writes, folder)
		}
	}
	addFileEffects(&plan, within.With(plan.Reads, plan.Writes), analysis.FileEffects(within.Folder, within.Forecast))
	// One name can be a folder with a life's work in it.
	isFolder := func(name string) bool { return within.Forecast.IsFolder(within.Resolve(name)) }
	if !plan.Exact || slices.ContainsFunc(analysis.Sources, isFolder) {
		plan.Count = -1
	}
	return plan
}

// addFileEffects puts into a command's plan the files that it can change.
func addFileEffects(plan *tool.Plan, within *fence.Fence, effects shellscan.FileEffects) {
	plan.Effects = effects.Effects
	plan.Changes = effects.Changes
	plan.Overwrites = effects.Overwrites
	plan.InPlace = effects.InPlace
	plan.Transfers = effects.Transfers
	plan.Simulate = effects.Simulate
	plan.Destroys = effects.Removes
	plan.Deletes = len(effects.Removes) > 0
	// A step that the sandbox refuses leaves the later ones to do something else.
	isBeyond := func(path string) bool { return within.Access(path, true) != fence.Inside }
	plan.Exact = effects.Exact && readsAsItRuns() && !slices.ContainsFunc(effects.Changes, isBeyond)
	if len(effects.Replaces) > 0 {
		plan.Replaces = filetool.ReplacedByCommand(within, effects.Replaces)
		replaces := chat.Effect{
			Phrase: chat.NewPhrase("effect.replaces", "list", fence.List(within.Folder, effects.Replaces)),
			Grave:  true,
		}
		plan.Effects = slices.Concat([]chat.Effect{replaces}, plan.Effects)
	}
	doubtful, err := filetool.CheckContentWrites(within, effects.ContentWrites)
	if err != nil {
		plan.Err = fmt.Errorf("nothing was run: %w", err)
	}
	// A command whose effects are not known asks anyway, and its dialog says as much.
	if plan.Exact && doubtful != nil {
		plan.NeedsApproval = true
		phrase := chat.NewPhrase("effect.mayNotFit", "list", fence.List(within.Folder, doubtful))
		plan.Effects = append(plan.Effects, chat.Effect{Phrase: phrase, Grave: true})
	}
	if plan.Exact {
		plan.Files = effects.Files
	}
	for _, move := range effects.Moves {
		if isCopiedAndDeleted(within, move) && !slices.Contains(plan.Destroys, move.From) {
			plan.Destroys = append(plan.Destroys, move.From)
		}
	}
}

// isCopiedAndDeleted reports whether a move cannot be a rename. That is so if it goes to another disk,
// or to another of the chat's folders, since the sandbox mounts those apart.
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
