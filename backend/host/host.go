package host

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"gander/backend/agent/confirm"
	"gander/backend/agent/gate"
	"gander/backend/agent/prompt"
	"gander/backend/builtin/apps"
	"gander/backend/builtin/catalogue"
	"gander/backend/builtin/computer"
	"gander/backend/builtin/developer"
	"gander/backend/builtin/documents"
	remembering "gander/backend/builtin/memory"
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
	"gander/backend/history/store"
	"gander/backend/host/tracing"
	"gander/backend/library/memorystore"
	"gander/backend/library/plugin"
	"gander/backend/library/skill"
	"gander/backend/library/smallapp"
	"gander/backend/model/ledger"
	"gander/backend/model/local"
	"gander/backend/model/modelservice"
	"gander/backend/model/provider/retry"
	"gander/backend/platform/network"
	"gander/backend/platform/profile"
	"gander/backend/platform/runtimes"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/platform/sharedfile"
)

// An Audience is who watches a host work.
type Audience int

const (
	// Nobody can answer, so whatever needs approval is declined.
	Nobody Audience = iota
	Terminal
	Window
)

// Options say where a host keeps its files, and whom it works for.
type Options struct {
	Profile  profile.Profile
	Keychain secret.Keychain
	Audience Audience
}

// A Host is one running Gander.
type Host struct {
	Profile    profile.Profile
	Events     *Bus
	Settings   *settings.File
	Secrets    *secret.Store
	Network    *network.Network
	Models     *modelservice.Registry
	Ledger     *ledger.Ledger
	Memory     memorystore.Store
	Searcher   web.Searcher
	Router     *confirm.Router
	Guard      *gate.Shared
	Extensions *extension.Manager
	Installer  proposal.Installer
	Chats      *Chats
	Apps       *Apps
	Recipes    *Recipes
	Schedules  *Schedules
	Plugins    plugin.Store
	SmallApps  smallapp.Store
	Prompts    *prompt.Templates
	Doctor     *Doctor

	tracer *tracing.Tracer
	// childEnv gives child processes their PATH, proxy and certificates.
	childEnv func(context.Context) ([]string, error)
}

// New returns a host. It reads nothing and starts nothing until it is asked to.
func New(options Options) *Host {
	h := &Host{Profile: options.Profile, Events: &Bus{}}
	h.Settings = settings.NewFile(options.Profile.SettingsFile(), h.signal(chat.SignalSettingsChanged))
	h.Secrets = secret.NewStore(options.Profile.SecretsFile(), options.Keychain)
	h.Network = network.New(h.Settings, h.Secrets)
	h.tracer = &tracing.Tracer{Settings: h.Settings, Secrets: h.Secrets, Transport: h.Network}
	h.Events.Listen(h.tracer.Take)
	h.Ledger = ledger.New(h.Profile.LedgerFolder())
	h.Memory = memorystore.Store{Path: h.Profile.MemoryFile(), Changed: h.signal(chat.SignalSettingsChanged)}
	h.Searcher = web.Searcher{Settings: h.Settings, Secrets: h.Secrets, HTTP: h.Network.Client()}
	h.Router = confirm.NewRouter(options.Audience != Nobody, h.Events.Publish)

	programEnv := sync.OnceValue(func() []string { return runtimes.ChildEnv(h.Profile.Extensions) })
	childEnv := func(ctx context.Context) ([]string, error) {
		env, err := h.Network.ChildEnv(ctx)
		return append(env, programEnv()...), err
	}
	runner := local.NewRunner(h.Profile.ModelsFolder(), h.Network.Client(), childEnv)
	h.Models = modelservice.NewRegistry(h.Settings, h.Secrets, h.Network.Client(), runner, h.Profile.PricesFile())
	h.Guard = gate.NewShared(gate.Deps{
		Profile:  h.Profile,
		Settings: h.Settings,
		Secrets:  h.Secrets,
		Network:  h.Network,
		ChildEnv: childEnv,
		Changed:  h.signal(chat.SignalSettingsChanged),
	})
	h.childEnv = childEnv
	h.openLibrary()
	h.Extensions = h.newExtensions(options.Audience)
	h.Installer = proposal.Installer{
		Extensions: h.Extensions, HTTP: h.Network.Client(), Audit: audit.Log(h.Profile.AuditFile()),
		Downloads: filepath.Join(h.Profile.Extensions, "downloads"),
	}
	h.Apps = &Apps{host: h}
	h.Doctor = &Doctor{host: h, keychain: options.Keychain, runner: runner}

	// A script needs an end; someone at a window can press Stop.
	policy := retry.Policy{Attempts: 4}
	if options.Audience == Window {
		policy = retry.Policy{Attempts: 8, WaitOffline: true}
	}
	h.Chats = &Chats{
		host: h, store: store.New(options.Profile.Data), policy: policy, asides: options.Audience == Window,
		open: map[string]*session{}, announced: map[string]chat.Summary{}, unindexed: map[string]chat.Summary{},
	}
	h.Chats.life, h.Chats.end = context.WithCancel(context.Background())
	return h
}

// openLibrary sets up what the user teaches Gander.
func (h *Host) openLibrary() {
	config, changed := h.Profile.Config, h.signal(chat.SignalLibraryChanged)
	h.Recipes = &Recipes{
		h,
		sharedfile.JSON[map[string]string]{Path: filepath.Join(config, "recipes.json"), Changed: changed},
	}
	h.Schedules = &Schedules{host: h, now: time.Now, heldUp: map[string]string{}}
	h.Schedules.Book.Path = filepath.Join(config, "schedules.json")
	h.Schedules.Book.Changed = changed
	h.Plugins = plugin.Store{
		Folder: filepath.Join(
			h.Profile.Extensions,
			"plugins",
		),
		Record:  filepath.Join(config, "plugins.json"),
		HTTP:    h.Network.Client(),
		Changed: changed,
	}
	h.SmallApps = smallapp.Store{Folder: h.Profile.AppsFolder(), Changed: changed}
	h.Prompts = &prompt.Templates{Folder: h.Profile.PromptsFolder()}
}

func (h *Host) newExtensions(audience Audience) *extension.Manager {
	ask := func(ctx context.Context, request chat.Request) (chat.Answer, error) { return h.Chats.ask(ctx, request) }
	options := extension.Options{
		Settings: h.Settings,
		Secrets:  h.Secrets,
		ChildEnv: h.childEnv,
		Network:  h.Network,
		Folder:   h.Profile.Extensions,
		Audit:    audit.Log(h.Profile.AuditFile()),
		Changed:  h.signal(chat.SignalExtensionsChanged),
		Builtins: []tool.Builtin{
			developer.New(),
			documents.New(),
			tables.New(),
			web.New(h.Searcher),
			computer.New(),
			remembering.New(
				h.Memory,
				func(ctx context.Context, query string) ([]store.Hit, error) { return h.Chats.hits(ctx, query) },
			),
			skills.New(
				func(folder string) []skill.Skill { return h.usable(h.Skills(folder)) },
			),
			summon.New(summoner{h}),
			scheduler.New(h.Schedules),
		},
		Absent:   []string{window.Key, catalogue.Key, apps.Key},
		Patience: 2 * time.Minute, // a script needs all its tools
	}
	switch audience {
	case Window:
		options.Builtins = append(options.Builtins, window.New(ask), catalogue.New(platform{h}), apps.New(h.SmallApps))
		options.Window = true
		options.Patience = 2 * time.Second
	case Terminal:
		options.Builtins = append(options.Builtins, window.NewForTerminal(ask))
	case Nobody:
	}
	return extension.NewManager(h.enclosing(options))
}

// Close stops every task, and returns once all is on disk and no child process is left.
func (h *Host) Close() {
	h.Chats.close()
	h.Models.Close()
	h.Apps.frames.Close()
	h.Extensions.Close()
	h.tracer.Close()
	h.Network.Close()
	h.sealWaitingKeys()
}

func (h *Host) signal(signal chat.Signal) func() {
	return func() { h.Events.Publish(chat.Event{Signal: signal}) }
}

// Overrides returns the model and mode that the environment asks for. Any field may be unset.
func Overrides() (model chat.Model, mode chat.Mode, err error) {
	model = chat.Model{Provider: strings.ToLower(os.Getenv("GANDER_PROVIDER")), Name: os.Getenv("GANDER_MODEL")}
	if text := os.Getenv("GANDER_MODE"); text != "" {
		mode, err = chat.ParseMode(text)
	}
	return model, mode, err
}

// Defaults returns the model and mode of a new chat: the environment's, else the settings'.
// The model is unset until the user has connected one.
func (h *Host) Defaults() (chat.Model, chat.Mode, error) {
	current, readErr := h.Settings.Read()
	model, mode, err := Overrides()
	return current.Model.With(model), cmp.Or(mode, current.Mode), cmp.Or(readErr, err)
}

// Watch does what takes no user, until the host closes: it follows other processes, runs schedules and updates plugins.
func (h *Host) Watch() {
	life := h.Chats.life
	h.Chats.Watch()
	every := func(pause time.Duration, job func() error) {
		h.Chats.work(func() {
			for ticker := time.Tick(pause); life.Err() == nil; {
				if err := job(); err != nil && life.Err() == nil {
					slog.Warn("a job in the background failed", "error", err)
				}
				select {
				case <-ticker:
				case <-life.Done():
				}
			}
		})
	}
	every(tickEvery, h.Schedules.tick)
	every(time.Minute, func() error {
		h.sealKeys(life)
		return h.clearKilledRestores(life)
	})
	every(time.Hour, func() error { return h.Plugins.UpdateDue(life, time.Now()) })
}
