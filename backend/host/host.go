package host

import (
	"context"
	"log/slog"

	"gander/backend/agent/confirm"
	"gander/backend/agent/gate"
	"gander/backend/agent/prompt"
	"gander/backend/builtin/web"
	"gander/backend/extension"
	"gander/backend/extension/config"
	"gander/backend/extension/launch"
	"gander/backend/extension/proposal"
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
	"gander/backend/host/outsideagents"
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
	"gander/backend/library/schedule"
	"gander/backend/library/smallapp"
	"gander/backend/model/ledger"
	"gander/backend/model/local"
	"gander/backend/model/modelservice"
	"gander/backend/model/prices"
	"gander/backend/office/docsearch"
	"gander/backend/platform/background"
	"gander/backend/platform/network"
	"gander/backend/platform/profile"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/safety/grant"
	"gander/backend/safety/undo"
)

// An Audience is who watches a host work.
type Audience int

const (
	// Nobody can answer, so whatever needs approval is declined.
	Nobody Audience = iota
	// Terminal is someone at the command line, or in an editor.
	Terminal
	// Window is someone at Gander's own interface.
	Window
)

// Options say where a host keeps its files, and whom it works for.
type Options struct {
	Profile  profile.Profile
	Keychain secret.Keychain
	Audience Audience
}

// A Host is one running Gander: the parts that its clients use. Each group needs only those above it.
type Host struct {
	// These are the basics.
	Profile  profile.Profile
	Events   *events.Bus
	Settings *settings.File
	Secrets  *secret.Store
	Keys     keys.Sealer
	Network  *network.Network
	Router   *confirm.Router

	// These reach the models, and count what they cost.
	Models *modelservice.Registry
	Prices *prices.Store
	Ledger *ledger.Ledger
	Meters metering.Meters

	// These decide what a call may do, and record what it has done.
	Undo   *undo.Store
	Grants *grant.Store
	Gate   *gate.Shared

	// These hold what the user teaches Gander.
	Memory    memorystore.Store
	Plugins   plugin.Store
	SmallApps smallapp.Store
	Prompts   *prompt.Templates
	Folders   foldercontext.Loader

	// These keep the chats.
	Defaults   session.Defaults
	Chats      *session.Chats
	ChatList   session.List
	ChatEditor session.Editor
	Copier     session.Copier
	Search     *search.Index
	Changes    changes.Undoer
	Staging    attachments.Staging
	Usage      tasks.Usage

	// These bring the tools.
	Searcher        web.Searcher
	FileIndex       docsearch.Index
	ExtensionConfig *config.Store
	Launcher        *launch.Launcher
	Extensions      *extension.Manager
	Installer       proposal.Installer
	ChatExtensions  *session.ExtensionPicker
	Agents          outsideagents.Agents

	// These do the work.
	Recipes        *recipes.Library
	Commands       commands.Expander
	Tasks          *tasks.Runner
	SubTasks       *subtasks.Delegator
	RecipeLauncher recipes.Launcher
	RecipeDrafter  recipes.Drafter
	Schedules      *schedules.Scheduler
	Apps           *apps.Viewer

	// These look after the profile.
	Trash    *session.Trash
	Importer *importer.Importer
	Backups  *backup.Archiver
	Doctor   *doctor.Doctor
	Report   report.Writer

	// No client needs these.
	jobs          *background.Group
	tracer        *tracing.Tracer
	hooks         *hooks.Dispatcher
	localModels   *local.Runner
	chatStore     *store.Store
	scheduleStore schedule.Store
	// childEnv gives child processes their PATH, proxy and certificates.
	childEnv func(context.Context) ([]string, error)
}

// New returns a host. It reads nothing and starts nothing until it is asked to.
func New(options Options) *Host {
	h := &Host{Profile: options.Profile}
	h.wireBasics(options)
	h.wireModels()
	h.wireSafety()
	h.wireLibrary()
	h.wireChats()
	h.wireExtensions(options.Audience)
	h.wireTasks(options.Audience)
	h.wireUpkeep(options.Keychain)
	return h
}

// KeepLog sends this process's log to the profile's folder for it.
func (h *Host) KeepLog() { slog.SetDefault(h.Profile.NewLogger(h.Secrets.Redact)) }

// Close stops every task, and returns once all is on disk and no child process is left.
func (h *Host) Close() {
	h.jobs.Cancel()
	h.jobs.Wait()
	h.hooks.Close()
	h.Trash.Close()
	h.chatStore.Close()
	h.Models.Close()
	h.Apps.Close()
	h.Extensions.Close()
	h.tracer.Close()
	h.Network.Close()
	h.Keys.Close()
}
