package host

import (
	"net/http"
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
	"gander/backend/extension/config"
	"gander/backend/extension/launch"
	"gander/backend/extension/osv"
	"gander/backend/extension/proposal"
	"gander/backend/extension/provenance"
	"gander/backend/extension/tool"
	"gander/backend/host/outsideagents"
	"gander/backend/host/schedules"
	"gander/backend/host/session"
	"gander/backend/host/subtasks"
	"gander/backend/office/docsearch"
	"gander/backend/platform/disk"
	"gander/backend/platform/profile"
	"gander/backend/safety/grant"
)

// A step waits so long for an extension that is still starting. A script needs all of its tools.
const (
	windowStartWait = 2 * time.Second
	scriptStartWait = 2 * time.Minute
)

func (h *Host) wireExtensions(audience Audience) {
	// This is the one circle among the parts: the configuration holds the built-in tools, and some of those call
	// parts that need it or the manager. So those three parts are allocated here, and filled in afterwards.
	h.ChatExtensions = &session.ExtensionPicker{}
	h.SubTasks = &subtasks.Delegator{}
	h.Schedules = &schedules.Scheduler{}

	h.FileIndex = docsearch.NewIndex(h.Profile.FileIndexFolder())
	h.Searcher = web.Searcher{Settings: h.Settings, Secrets: h.Secrets, HTTP: h.Network.Client()}
	h.ExtensionConfig = &config.Store{
		Settings:   h.Settings,
		Secrets:    h.Secrets,
		Audit:      provenance.AuditLog(h.Profile.AuditFile()),
		Builtins:   h.builtins(audience),
		Absent:     []string{window.Key, catalogue.Key, builtinapps.Key},
		Window:     audience == Window,
		Folder:     h.Profile.Extensions,
		OwnData:    []string{h.Profile.Config, h.Profile.Data, filepath.Dir(h.Profile.Extensions)},
		NotOwnData: userFoldersInData(h.Profile),
		Granted:    grantedFolders(h.Gate, h.Grants),
	}
	h.Launcher = &launch.Launcher{
		Config:   h.ExtensionConfig,
		Malware:  &osv.Checker{HTTP: &http.Client{Transport: h.Network}, Audit: h.ExtensionConfig.Audit},
		ChildEnv: h.childEnv,
		Plugins:  h.Plugins.Folder,
		Sandbox:  h.Gate.Sandbox,
	}
	startWait := scriptStartWait
	if audience == Window {
		startWait = windowStartWait
	}
	h.Extensions = extension.NewManager(extension.Options{
		Config:    h.ExtensionConfig,
		Launcher:  h.Launcher,
		Network:   h.Network,
		StartWait: startWait,
		Changed:   h.signal(chat.SignalExtensionsChanged),
	})

	*h.ChatExtensions = session.ExtensionPicker{
		Chats:           h.Chats,
		ExtensionConfig: h.ExtensionConfig,
		Extensions:      h.Extensions,
	}
	h.Installer = proposal.Installer{
		Config:         h.ExtensionConfig,
		Launcher:       h.Launcher,
		InstallRuntime: h.Extensions.Runtimes.Install,
		HTTP:           h.Network.Client(),
		Downloads:      filepath.Join(h.Profile.Extensions, "downloads"),
	}
	h.Agents = outsideagents.Agents{
		Models:          h.Models,
		ExtensionConfig: h.ExtensionConfig,
		Launcher:        h.Launcher,
		Secrets:         h.Secrets,
		UndoFolder:      h.Profile.Undo,
	}
}

// builtins returns the built-in extensions for an audience.
func (h *Host) builtins(audience Audience) []tool.Builtin {
	all := []tool.Builtin{
		developer.New(h.FileIndex),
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
func grantedFolders(shared *gate.Shared, grants *grant.Store) func(chat.Summary) config.GrantedFolders {
	return func(summary chat.Summary) config.GrantedFolders {
		// Grants that cannot be read allow nothing.
		all, _ := grants.Read()
		within := shared.Fence(summary.Folder, all.For(summary.GrantedTo()))
		return config.GrantedFolders{Write: within.Write, Read: within.Read}
	}
}
