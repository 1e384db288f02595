package host

import (
	"context"
	"path/filepath"
	"sync"

	"gander/backend/agent/confirm"
	"gander/backend/agent/gate"
	"gander/backend/agent/prompt"
	"gander/backend/chat"
	"gander/backend/history/store"
	"gander/backend/host/apps"
	"gander/backend/host/attachments"
	"gander/backend/host/backup"
	"gander/backend/host/changes"
	"gander/backend/host/commands"
	"gander/backend/host/doctor"
	"gander/backend/host/events"
	"gander/backend/host/foldercontext"
	"gander/backend/host/hooks"
	"gander/backend/host/importer"
	"gander/backend/host/keys"
	"gander/backend/host/metering"
	"gander/backend/host/recipes"
	"gander/backend/host/report"
	"gander/backend/host/schedules"
	"gander/backend/host/search"
	"gander/backend/host/session"
	"gander/backend/host/subtasks"
	"gander/backend/host/tasks"
	"gander/backend/host/tracing"
	"gander/backend/library/memorystore"
	"gander/backend/library/plugin"
	"gander/backend/library/smallapp"
	"gander/backend/model/ledger"
	"gander/backend/model/local"
	"gander/backend/model/modelservice"
	"gander/backend/model/provider/retry"
	"gander/backend/platform/background"
	"gander/backend/platform/network"
	"gander/backend/platform/runtimes"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/safety/grant"
	"gander/backend/safety/undo"
)

// signal returns the function with which a part tells the clients that it has changed.
func (h *Host) signal(signal chat.Signal) func() {
	bus := h.Events
	return func() { bus.Signal(signal) }
}

func (h *Host) wireBasics(options Options) {
	h.jobs = background.NewGroup()
	h.Events = &events.Bus{}
	h.Settings = settings.NewFile(h.Profile.SettingsFile(), h.signal(chat.SignalSettingsChanged))
	h.Secrets = secret.NewStore(h.Profile.SecretsFile(), options.Keychain)
	h.Keys = keys.Sealer{Secrets: h.Secrets, Events: h.Events}
	h.Network = network.New(h.Settings, h.Secrets)
	h.Router = confirm.NewRouter(options.Audience != Nobody, h.Events.Publish)
	h.tracer = &tracing.Tracer{Settings: h.Settings, Secrets: h.Secrets, Transport: h.Network}
	h.Events.Listen(h.tracer.Observe)
	h.childEnv = newChildEnv(h.Network, h.Profile.Extensions)
}

func newChildEnv(net *network.Network, extensionsFolder string) func(context.Context) ([]string, error) {
	programEnv := sync.OnceValue(func() []string { return runtimes.ChildEnv(extensionsFolder) })
	return func(ctx context.Context) ([]string, error) {
		env, err := net.ChildEnv(ctx)
		return append(env, programEnv()...), err
	}
}

func (h *Host) wireModels() {
	client := h.Network.Client()
	h.localModels = local.NewRunner(h.Profile.ModelsFolder(), client, h.childEnv)
	h.Models = modelservice.NewRegistry(h.Settings, h.Secrets, client, h.localModels, h.Profile.PricesFile())
	h.Prices = h.Models.Prices
	h.Ledger = ledger.New(h.Profile.LedgerFolder())
	h.Meters = metering.Meters{Settings: h.Settings, Models: h.Models, Ledger: h.Ledger}
}

func (h *Host) wireSafety() {
	hidden := gate.NewHiddenPaths(h.Profile)
	h.Undo = undo.New(h.Profile.Undo, hidden.Has)
	h.Grants = grant.NewStore(h.Profile.GrantsFile(), h.signal(chat.SignalSettingsChanged))
	h.Gate = gate.NewShared(gate.Deps{
		Profile:  h.Profile,
		Settings: h.Settings,
		Secrets:  h.Secrets,
		Network:  h.Network,
		ChildEnv: h.childEnv,
		Hidden:   hidden,
		Undo:     h.Undo,
		Grants:   h.Grants,
	})
}

func (h *Host) wireLibrary() {
	changed := h.signal(chat.SignalLibraryChanged)
	h.Memory = memorystore.Store{Path: h.Profile.MemoryFile(), Changed: h.signal(chat.SignalSettingsChanged)}
	h.scheduleStore.Path = filepath.Join(h.Profile.Config, "schedules.json")
	h.scheduleStore.Changed = changed
	h.Plugins = plugin.Store{
		Folder:  filepath.Join(h.Profile.Extensions, "plugins"),
		Record:  filepath.Join(h.Profile.Config, "plugins.json"),
		HTTP:    h.Network.Client(),
		Changed: changed,
	}
	h.SmallApps = smallapp.Store{Folder: h.Profile.AppsFolder(), Changed: changed}
	h.Prompts = &prompt.Templates{Folder: h.Profile.PromptsFolder()}
	h.Folders = foldercontext.Loader{
		Profile:  h.Profile,
		Settings: h.Settings,
		Secrets:  h.Secrets,
		Plugins:  h.Plugins,
		Gate:     h.Gate,
	}
	h.hooks = &hooks.Dispatcher{Secrets: h.Secrets, ChildEnv: h.childEnv}
}

func (h *Host) wireChats() {
	h.chatStore = store.New(h.Profile.Data)
	h.Defaults = session.Defaults{Settings: h.Settings, Models: h.Models, Workspaces: h.Profile.Workspaces}
	h.Chats = session.NewChats(session.Deps{
		Store:     h.chatStore,
		Events:    h.Events,
		Router:    h.Router,
		Undo:      h.Undo,
		Schedules: h.scheduleStore,
		Jobs:      h.jobs,
	})
	h.ChatList = session.List{Chats: h.Chats}
	h.ChatEditor = session.Editor{Chats: h.Chats, Defaults: h.Defaults}
	h.Copier = session.Copier{Chats: h.Chats, Defaults: h.Defaults, Secrets: h.Secrets}
	h.Search = search.NewIndex(search.Deps{
		Store:  h.chatStore,
		Chats:  h.Chats,
		List:   h.ChatList,
		Events: h.Events,
		Jobs:   h.jobs,
	})
	h.Changes = changes.Undoer{Chats: h.Chats, Store: h.Undo, Secrets: h.Secrets}
	h.Staging = attachments.Staging{Folder: h.Profile.HeldFolder(), Chats: h.Chats}
	h.Usage = tasks.Usage{Chats: h.Chats, Defaults: h.Defaults, Models: h.Models, Ledger: h.Ledger, Memory: h.Memory}
}

func (h *Host) wireTasks(audience Audience) {
	h.Recipes = recipes.NewLibrary(recipes.Deps{
		Profile:         h.Profile,
		Settings:        h.Settings,
		Secrets:         h.Secrets,
		Models:          h.Models,
		ExtensionConfig: h.ExtensionConfig,
		Gate:            h.Gate,
		Defaults:        h.Defaults,
		Schedules:       h.scheduleStore,
		Jobs:            h.jobs,
		Changed:         h.signal(chat.SignalLibraryChanged),
	})
	h.Commands = commands.Expander{
		Recipes:      h.Recipes,
		Folders:      h.Folders,
		Secrets:      h.Secrets,
		AgentsFolder: h.Profile.AgentsFolder(),
	}
	h.Tasks = tasks.NewRunner(tasks.Deps{
		Chats:           h.Chats,
		Defaults:        h.Defaults,
		Staging:         h.Staging,
		Changes:         h.Changes,
		Folders:         h.Folders,
		Hooks:           h.hooks,
		Meters:          h.Meters,
		Agents:          h.Agents,
		Tracer:          h.tracer,
		Jobs:            h.jobs,
		Settings:        h.Settings,
		Secrets:         h.Secrets,
		Models:          h.Models,
		ExtensionConfig: h.ExtensionConfig,
		Launcher:        h.Launcher,
		Extensions:      h.Extensions,
		Gate:            h.Gate,
		Undo:            h.Undo,
		Memory:          h.Memory,
		Prompts:         h.Prompts,
		Commands:        h.Commands,
		Retry:           retryPolicy(audience),
		TidiesChats:     audience == Window,
	})
	h.RecipeLauncher = recipes.Launcher{Library: h.Recipes, Chats: h.Chats, Defaults: h.Defaults, Tasks: h.Tasks}
	h.RecipeDrafter = recipes.Drafter{Chats: h.Chats, Tasks: h.Tasks, Prompts: h.Prompts, Secrets: h.Secrets}
	h.Apps = apps.NewViewer(apps.Deps{
		Chats:      h.Chats,
		Tasks:      h.Tasks,
		Extensions: h.Extensions,
		SmallApps:  h.SmallApps,
		Jobs:       h.jobs,
	})

	// The built-in tools have the addresses of these two already: see wireExtensions.
	*h.SubTasks = *subtasks.NewDelegator(subtasks.Deps{
		Chats:           h.Chats,
		Tasks:           h.Tasks,
		Recipes:         h.Recipes,
		Folders:         h.Folders,
		ExtensionConfig: h.ExtensionConfig,
		AgentsFolder:    h.Profile.AgentsFolder(),
	})
	*h.Schedules = *schedules.NewScheduler(schedules.Deps{
		Store:    h.scheduleStore,
		Recipes:  h.Recipes,
		Chats:    h.Chats,
		Defaults: h.Defaults,
		Tasks:    h.Tasks,
		Router:   h.Router,
		Grants:   h.Grants,
		Events:   h.Events,
	})
}

// retryPolicy gives up sooner for a script, which needs an end. Someone at a window can press Stop.
func retryPolicy(audience Audience) retry.Policy {
	if audience == Window {
		return retry.Policy{Attempts: 8, WaitOffline: true}
	}
	return retry.Policy{Attempts: 4}
}

func (h *Host) wireUpkeep(keychain secret.Keychain) {
	h.Trash = &session.Trash{
		Chats:           h.Chats,
		ExtensionConfig: h.ExtensionConfig,
		Grants:          h.Grants,
		Deleted:         h.hooks.EndChat,
	}
	h.Importer = importer.New(importer.Deps{
		Profile:         h.Profile,
		Settings:        h.Settings,
		Secrets:         h.Secrets,
		Models:          h.Models,
		ExtensionConfig: h.ExtensionConfig,
		Memory:          h.Memory,
		Schedules:       h.scheduleStore,
		Recipes:         h.Recipes,
		Store:           h.chatStore,
		Chats:           h.Chats,
		Copier:          h.Copier,
		Defaults:        h.Defaults,
	})
	h.Backups = backup.NewArchiver(backup.Deps{
		Profile:   h.Profile,
		Settings:  h.Settings,
		Secrets:   h.Secrets,
		Memory:    h.Memory,
		Schedules: h.scheduleStore,
		Recipes:   h.Recipes,
		Folders:   h.Folders,
		Store:     h.chatStore,
		Chats:     h.Chats,
		List:      h.ChatList,
		Search:    h.Search,
		Events:    h.Events,
	})
	h.Doctor = doctor.New(doctor.Deps{
		Profile:         h.Profile,
		Secrets:         h.Secrets,
		Keychain:        keychain,
		Models:          h.Models,
		Local:           h.localModels,
		ExtensionConfig: h.ExtensionConfig,
		Gate:            h.Gate,
		Defaults:        h.Defaults,
		Meters:          h.Meters,
		Jobs:            h.jobs,
		ChildEnv:        h.childEnv,
	})
	h.Report = report.Writer{
		Profile:         h.Profile,
		Secrets:         h.Secrets,
		ExtensionConfig: h.ExtensionConfig,
		Sandbox:         h.Gate.Sandbox,
	}
}
