package gate

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/undo"
)

// folderFor returns the folder to ask for when a call uses a path outside the chat's own.
// If the call makes a new folder it is that one, and not the one around it, which may be the whole home folder.
func (c *pendingCall) folderFor(path string, write bool) string {
	if !write {
		return nearestFolder(path)
	}
	if slices.ContainsFunc(c.plan.Moves, func(move chat.Move) bool { return move.From == path }) {
		// A folder that moves or goes is a change to its parent.
		return nearestFolder(filepath.Dir(path))
	}
	// first is the outermost part of the path that does not exist.
	first := ""
	for missing := path; !exists(missing) && missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		first = missing
	}
	if first == "" || first == path && !c.makesFolder(path) {
		return nearestFolder(path)
	}
	return first
}

// makesFolder reports whether a path that a call writes is to be a folder. A command names nothing else.
func (c *pendingCall) makesFolder(path string) bool {
	return c.tool.Reach == tool.ReachSandbox || slices.ContainsFunc(c.plan.Moves, func(move chat.Move) bool {
		return move.To == path && (move.Folder || move.Files > 0)
	})
}

func exists(path string) bool {
	_, err := disk.Lstat(path)
	return err == nil
}

// nearestFolder returns a path if it is a folder, and otherwise the innermost existing folder around it.
func nearestFolder(path string) string {
	// A path that cannot be looked at counts as no folder.
	if stat, _ := disk.Lstat(path); stat.Mode.IsDir() || path == filepath.Dir(path) {
		return path
	}
	return nearestFolder(filepath.Dir(path))
}

// allowForNewFolders deals with the allowed folders that are not there. A file tool makes one from its parent, where it
// touches only what its plan names. A command could touch anything there, so the gate makes the folder for it.
func (c *pendingCall) allowForNewFolders() {
	used := slices.Concat(c.plan.Writes, c.plan.Reads, c.plan.Changes)
	allowed := c.fence.Write
	c.fence = c.fence.With(nil, nil)
	c.fence.Write = nil
	for _, folder := range allowed {
		switch {
		case exists(folder):
		case !slices.ContainsFunc(used, func(path string) bool { return disk.Within(path, folder) }):
			continue
		case c.tool.Reach == tool.ReachPaths:
			folder = nearestFolder(folder)
		case c.readOnly:
			continue
		default:
			c.newFolders = append(c.newFolders, folder)
		}
		c.fence.Write = append(c.fence.Write, folder)
	}
}

// makeFolders makes the new folders of a command, as a change that can be undone with the rest.
func (g Gate) makeFolders(ctx context.Context, c *pendingCall, progress func(string)) error {
	for _, folder := range c.newFolders {
		watch, err := g.beginWatch(ctx, []undo.Area{{Root: nearestFolder(folder), Paths: []string{folder}}}, progress)
		if err != nil {
			return err
		}
		if err := errors.Join(os.MkdirAll(folder, 0o777), watch.End()); err != nil {
			return err
		}
	}
	return nil
}
