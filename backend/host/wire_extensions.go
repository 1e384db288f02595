package host

import (
	"path/filepath"
	"slices"
	"time"

	"gander/backend/agent/gate"
	builtinapps "gander/backend/builtin/apps"
	"gander/backend/builtin/catalogue"
	"gander/backend/builtin/computer"
	"gander/backend/builtin/developer"
	"gander/backend/builtin/documents"
	"gander/backend/builtin/memory"
	"gander/backend/builtin/scheduler"
	"gander/backend/builtin/skills"
	"gander/backend/builtin/summon"
	"gander/backend/builtin/tables"
	"gander/backend/builtin/web"
	"gander/backend/builtin/window"
	"gander/backend/chat"
	"gander/backend/extension"
	"gander/backend/extension/audit"
	"gander/backend/extension/proposal"
	"gander/backend/extension/tool"
	"gander/backend/host/outsideagents"
	"gander/backend/host/schedules"
	"gander/backend/host/session"
	"gander/backend/host/subtasks"
	"gander/backend/platform/disk"
	"gander/backend/platform/profile"
	"gander/backend/safety/grant"
)

// A step waits so long for an extension that is still starting. A script needs all of its tools.
const (
	windowPatience = 2 * time.Second
	scriptPatience = 2 * time.Minute
)

func (h *Host) wireExtensions(audience Audience) {
	// This is the one circle among the parts: the extension manager holds the built-in tools, and some of those call
	// parts that need the manager. So those three parts are allocated here, and filled in once there is a manager.
	h.ChatExtensions = &session.ExtensionPicker{}
	h.SubTasks = &subtasks.Delegator{}
	h.Schedules = &schedules.Scheduler{}

	h.Searcher = web.Searcher{Settings: h.Settings, Secrets: h.Secrets, HTTP: h.Network.Client()}
	options := extension.Options{
		Settings:   h.Settings,
		Secrets:    h.Secrets,
		ChildEnv:   h.childEnv,
		Network:    h.Network,
		Folder:     h.Profile.Extensions,
		Audit:      audit.Log(h.Profile.AuditFile()),
		Changed:    h.signal(chat.SignalExtensionsChanged),
		Builtins:   h.builtins(audience),
		Absent:     []string{window.Key, catalogue.Key, builtinapps.Key},
		Window:     audience == Window,
		Patience:   scriptPatience,
		Plugins:    h.Plugins.Folder,
		OwnData:    []string{h.Profile.Config, h.Profile.Data, filepath.Dir(h.Profile.Extensions)},
		NotOwnData: userFoldersInData(h.Profile),
		Sandbox:    h.Gate.Sandbox,
		Granted:    grantedFolders(h.Gate, h.Grants),
	}
	if audience == Window {
		options.Patience = windowPatience
	}
	h.Extensions = extension.NewManager(options)

	*h.ChatExtensions = session.ExtensionPicker{Chats: h.Chats, Extensions: h.Extensions}
	h.Installer = proposal.Installer{
		Extensions: h.Extensions,
		HTTP:       h.Network.Client(),
		Audit:      options.Audit,
		Downloads:  filepath.Join(h.Profile.Extensions, "downloads"),
	}
	h.Agents = outsideagents.Agents{
		Models:     h.Models,
		Extensions: h.Extensions,
		Secrets:    h.Secrets,
		UndoFolder: h.Profile.Undo,
	}
}

// builtins returns the built-in extensions for an audience.
func (h *Host) builtins(audience Audience) []tool.Builtin {
	all := []tool.Builtin{
		developer.New(),
		documents.New(),
		tables.New(),
		web.New(h.Searcher),
		computer.New(),
		memory.New(h.Memory, h.Search.Hits),
		skills.New(h.Folders.UsableSkills),
		summon.New(h.SubTasks),
		scheduler.New(h.Schedules),
	}
	switch audience {
	case Window:
		all = append(all, window.New(h.Chats.Ask), catalogue.New(h.ChatExtensions), builtinapps.New(h.SmallApps))
	case Terminal:
		all = append(all, window.NewForTerminal(h.Chats.Ask))
	case Nobody:
	}
	return all
}

// userFoldersInData returns the user's folders that lie inside Gander's data, as they do in a profile that is
// wholly in one folder.
func userFoldersInData(where profile.Profile) []string {
	return slices.DeleteFunc([]string{where.Workspaces, where.Downloads}, func(folder string) bool {
		return folder == where.Data || !disk.Within(folder, where.Data)
	})
}

// grantedFolders gives an extension's sandbox the further folders that the user has allowed a chat.
func grantedFolders(shared *gate.Shared, grants *grant.Store) func(chat.Summary) extension.GrantedFolders {
	return func(summary chat.Summary) extension.GrantedFolders {
		// Grants that cannot be read allow nothing.
		all, _ := grants.Read()
		within := shared.Fence(summary.Folder, all.For(summary.GrantedTo()))
		return extension.GrantedFolders{Write: within.Write, Read: within.Read}
	}
}
