package host

import (
	"path/filepath"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension"
	"gander/backend/platform/disk"
	"gander/backend/safety/sandbox"
)

// enclosing adds what the extension manager needs in order to keep programs in a sandbox.
func (h *Host) enclosing(options extension.Options) extension.Options {
	where := h.Profile
	options.Plugins = h.Plugins.Folder
	options.OwnData = []string{where.Config, where.Data, filepath.Dir(where.Extensions)}
	// A profile that lies wholly in one folder has these in it.
	options.NotOwnData = slices.DeleteFunc([]string{where.Workspaces, where.Downloads}, func(folder string) bool {
		return folder == where.Data || !disk.Within(folder, where.Data)
	})
	options.Sandbox = func() sandbox.Sandbox { return h.Guard.Sandbox() }
	options.Granted = func(summary chat.Summary) extension.GrantedFolders {
		book, _ := h.Guard.Grants.Read() // one that cannot be read allows nothing
		within := h.Guard.Fence(summary.Folder, book.For(summary.GrantedTo()))
		return extension.GrantedFolders{Write: within.Write, Read: within.Read}
	}
	return options
}
