package gate

import (
	"io/fs"
	"path/filepath"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
	"gander/backend/safety/undo"
)

// checkHardLinks adds a threat if a call would write into a file that has a hard link outside the chat's folders.
// It returns the names that such files have inside them, which change too.
func (g Gate) checkHardLinks(c *pendingCall) (inside []string) {
	written := c.plan.InPlace
	if c.tool.Reach == tool.ReachPaths {
		written = c.plan.Overwrites
	}
	c.hardLinked, inside = g.linkedOutside(c.fence, slices.DeleteFunc(slices.Clone(written), c.cannotWrite))
	if len(c.hardLinked) > 0 {
		c.plan.Threats = append(c.plan.Threats, hardLinkThreat(fence.List(c.fence.Folder, c.hardLinked)))
	}
	return inside
}

func hardLinkThreat(name string) chat.Threat {
	return chat.Threat{
		Kind:   chat.ThreatSystem,
		Risk:   chat.RiskMedium,
		Phrase: chat.NewPhrase("threat.otherNames", "name", name),
	}
}

// linkedOutside returns those of some files that have a hard link outside the chat's folders, and the links that it has
// found inside. No system tells where a file's other links are, so it counts those in the folders and in the undo
// store.
func (g Gate) linkedOutside(within *fence.Fence, paths []string) (linked, found []string) {
	ids := map[string]disk.ID{}
	missing := map[disk.ID]uint32{}
	for _, path := range paths {
		if stat, err := within.Forecast.Lstat(path); err == nil && disk.IsFile(stat.Mode) && stat.Links > 1 {
			ids[path] = stat.ID
			missing[stat.ID] = stat.Links
		}
	}
	found = findLinks(missing, append(within.Writable(), disk.Real(g.profile.Undo)))
	for _, path := range paths {
		if id, isLinked := ids[path]; isLinked && missing[id] > 0 {
			linked = append(linked, path)
		}
	}
	return linked, found
}

// findLinks returns the paths that some files have in some folders. missing holds how many links of each file are still
// to be found: findLinks counts that down, and removes a file once all are found.
func findLinks(missing map[disk.ID]uint32, folders []string) (found []string) {
	for _, folder := range undo.Outermost(folders) {
		// The walk goes on past what cannot be read, and so never fails.
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
			if len(missing) == 0 {
				return fs.SkipAll
			}
			// A file that has gone matches no id.
			stat, _ := disk.Lstat(path)
			switch {
			// Listing a folder that is in the cloud would download it.
			case stat.Mode.IsDir() && stat.InCloud:
				return fs.SkipDir
			case missing[stat.ID] > 0:
				found = append(found, path)
				missing[stat.ID]--
				if missing[stat.ID] == 0 {
					delete(missing, stat.ID)
				}
			}
			return nil
		})
	}
	return found
}
