package developer

import (
	"os"
	"slices"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

// maxMadeBytes is the size of the largest file that is read just to spare the user a later question.
const maxMadeBytes = 1 << 20

// toBeMade returns the paths to which a command is about to give content of its own, and none that the user had.
func toBeMade(plan tool.Plan) (paths []string) {
	if !plan.Exact {
		return nil
	}
	arrivals := map[string]bool{}
	for _, transfer := range plan.Transfers {
		if transfer.Folder {
			return nil
		}
		arrivals[transfer.To] = true
	}
	for _, path := range plan.Changes {
		_, err := os.Lstat(path)
		isReplaced := slices.ContainsFunc(plan.Replaces, func(old tool.Overwrite) bool { return old.Path == path })
		if !arrivals[path] && (err != nil || isReplaced) {
			paths = append(paths, path)
		}
	}
	return paths
}

// versionsOf records the text files that a command has made, so that replacing them later needs no approval.
func versionsOf(within *fence.Fence, paths []string) (versions []chat.FileVersion) {
	for _, path := range paths {
		stat, err := disk.Lstat(path)
		if err != nil || !disk.IsFile(stat.Mode) || stat.Size == 0 || stat.Size > maxMadeBytes {
			continue
		}
		content, err := filetool.ReadBytes(within, path)
		if err != nil {
			continue
		}
		if _, err := text.Decode(content); err != nil {
			continue
		}
		version := filetool.Version(within, path, content, false)
		version.Made = true
		versions = append(versions, version)
	}
	return versions
}
