package developer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
)

type duplicatesInput struct {
	Path string `json:"path,omitempty"`
}

func (duplicatesInput) Spec() tool.Spec {
	return tool.Spec{Name: "find_duplicates", Reach: tool.ReachPaths, ReadOnly: true, Offer: tool.OfferOnDemand}
}

func (in duplicatesInput) Action(folder string) chat.Action {
	return chat.Action{Verb: chat.VerbCompare, Object: fence.Short(folder, in.Path)}
}

func (in duplicatesInput) Plan(within *fence.Fence) tool.Plan {
	return filetool.PlanRead(within, in.Path)
}

// Run reads only files that share their size with another, and lists the largest first.
func (duplicatesInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	found := findings{within: call.Fence}
	bySize := map[int64][]string{}
	err := found.walk(ctx, call.Plan.Place, "", true, func(path, _ string, _ fs.DirEntry) {
		// A file that has gone meanwhile has no size, and is left out.
		stat, _ := disk.Lstat(path)
		if stat.InCloud {
			found.skipped++
		} else if stat.Mode.IsRegular() && stat.Size > 0 {
			bySize[stat.Size] = append(bySize[stat.Size], path)
		}
	})
	for _, size := range slices.Backward(slices.Sorted(maps.Keys(bySize))) {
		if len(bySize[size]) == 1 || ctx.Err() != nil {
			continue
		}
		byContent := map[string][]string{}
		for _, path := range bySize[size] {
			if sum, err := checksum(ctx, call.Fence, path); err != nil {
				found.skipped++
			} else {
				byContent[sum] = append(byContent[sum], fence.Short(call.Fence.Folder, path))
			}
		}
		for _, same := range slices.SortedFunc(maps.Values(byContent), slices.Compare) {
			if len(same) > 1 {
				found.add(fmt.Sprintf("%d bytes each:\t%s", size, strings.Join(same, "\t")), maxMatches)
			}
		}
	}
	return found.report("(No two files are the same.)"), cmp.Or(err, ctx.Err())
}

func checksum(ctx context.Context, within *fence.Fence, path string) (string, error) {
	file, info, err := filetool.Open(within, path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	err = copyWhole(ctx, hash, file, info.Size())
	return string(hash.Sum(nil)), err
}
