package developer

import (
	"fmt"
	"slices"

	"gander/backend/chat"
	"gander/backend/safety/fence"
)

// passedOver tells the model what the patterns among some names leave out, so that it does not report an incomplete
// job as done. It must be called before the moves are made.
func passedOver(within *fence.Fence, names []string, moves []chat.Move) (lines []string) {
	taken := map[string]bool{}
	for _, move := range moves {
		taken[move.From] = true
	}
	// The function left drops the paths that the call takes anyway, by themselves or with their folder.
	left := func(paths []string) []string {
		return slices.DeleteFunc(paths, func(path string) bool {
			return taken[path] ||
				slices.ContainsFunc(foldersAround(path), func(folder string) bool { return taken[folder] })
		})
	}
	for _, written := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if !fence.IsPattern(written) || within.Forecast.Exists(within.Resolve(within.Existing(written))) {
			continue
		}
		passed := within.PassedOver(written)
		if deeper := left(passed.Deeper); len(deeper) > 0 {
			number := fmt.Sprint(len(deeper))
			if passed.Partial {
				number = "at least " + number
			}
			const note = "%s leaves out %s more in subfolders, such as %s; **/ before the name takes those too."
			lines = append(lines, fmt.Sprintf(note, written, number, fence.Short(within.Folder, deeper[0])))
		}
		if folders := left(passed.Folders); len(folders) > 0 {
			const note = "%s passed over these folders, which go only by name: %s."
			lines = append(lines, fmt.Sprintf(note, written, fence.List(within.Folder, folders)))
		}
		if bundles := left(passed.Bundles); len(bundles) > 0 {
			lines = append(lines, notLookedInto(within, bundles))
		}
	}
	return lines
}

func notLookedInto(within *fence.Fence, bundles []string) string {
	return fmt.Sprintf(
		"[Not looked into, as apps, libraries or documents that count as one file: %s.]",
		fence.List(within.Folder, bundles),
	)
}
