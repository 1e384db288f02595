package extension

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/audit"
	"gander/backend/extension/osv"
	"gander/backend/extension/tool"
	"gander/backend/platform/runtimes"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/safety/sandbox"
)

// Options are what a manager works with.
type Options struct {
	Settings *settings.File
	Secrets  *secret.Store
	Builtins []tool.Builtin
	// Absent holds the keys of the built-in extensions that are for another audience.
	Absent []string
	// ChildEnv returns the variables that every child gets: its PATH, proxy and certificates.
	ChildEnv func(context.Context) ([]string, error)
	// Network carries the requests to extensions over HTTP.
	Network http.RoundTripper
	// Folder holds runtimes, bundles and whatever else Gander keeps for extensions.
	Folder string
	// Plugins holds a folder for each plugin that Gander has installed.
	Plugins string
	// OwnData holds the folders that no extension may read. Those in NotOwnData are the user's, wherever they lie.
	OwnData, NotOwnData []string
	Sandbox             func() sandbox.Sandbox
	// Granted returns the further folders of a chat.
	Granted func(chat.Summary) GrantedFolders
	Audit   audit.Log
	// Window is set if there is one, to answer Frontend tools and to show apps and prompts.
	Window bool
	// Patience is how long a step waits for an extension to start. A slower one joins later.
	Patience time.Duration
	// Changed is called when an extension's health or tools have changed.
	Changed func()
}

// A Manager runs one server for each config and folder, on demand.
type Manager struct {
	settings  *settings.File
	secrets   *secret.Store
	builtins  []tool.Builtin
	childEnv  func(context.Context) ([]string, error)
	network   http.RoundTripper
	absent    []string
	folder    string
	window    bool
	audit     audit.Log
	checker   *osv.Checker
	installer *runtimes.Installer
	pace      pace
	patience  time.Duration
	changed   func()

	plugins             string
	ownData, notOwnData []string
	sandbox             func() sandbox.Sandbox
	granted             func(chat.Summary) GrantedFolders
	stops               atomic.Int64

	life     context.Context
	end      context.CancelFunc
	workers  sync.WaitGroup
	starting chan struct{} // holds one for each process that is
	closing  sync.Mutex    // keeps a worker from starting after Close

	mu       sync.Mutex
	servers  map[serverID]*server
	version  int                  // rises whenever any server's health or tools change
	toolsets map[string]*tool.Set // of this version, by folder and configs
	attempts map[runtimes.Runtime]*attempt
}

// NewManager returns a manager that has started nothing yet.
func NewManager(options Options) *Manager {
	life, end := context.WithCancel(context.Background())
	client := &http.Client{Transport: options.Network}
	return &Manager{
		settings:   options.Settings,
		secrets:    options.Secrets,
		builtins:   options.Builtins,
		absent:     options.Absent,
		childEnv:   options.ChildEnv,
		network:    options.Network,
		folder:     options.Folder,
		audit:      options.Audit,
		window:     options.Window,
		patience:   options.Patience,
		pace:       usualPace,
		changed:    options.Changed,
		plugins:    options.Plugins,
		ownData:    options.OwnData,
		notOwnData: options.NotOwnData,
		sandbox:    options.Sandbox,
		granted:    options.Granted,
		checker:    &osv.Checker{HTTP: client, Audit: options.Audit},
		installer: runtimes.NewInstaller(
			options.Folder,
			client,
			options.Changed,
		),
		attempts: map[runtimes.Runtime]*attempt{},
		life:     life,
		end:      end,
		starting: make(chan struct{}, maxProcesses),
		servers:  map[serverID]*server{},
		toolsets: map[string]*tool.Set{},
	}
}

// Close ends every server, and waits for their processes to be gone.
func (m *Manager) Close() {
	m.closing.Lock()
	m.end()
	m.closing.Unlock()
	m.workers.Wait()
}

// work runs a job that Close waits for. It reports false if the manager is closing.
func (m *Manager) work(job func()) bool {
	m.closing.Lock()
	defer m.closing.Unlock()
	if m.life.Err() != nil {
		return false
	}
	m.workers.Go(job)
	return true
}

// Toolset returns the tools of a chat, starting its extensions side by side if need be.
func (m *Manager) Toolset(ctx context.Context, summary chat.Summary) (*tool.Set, error) {
	configs, err := m.configsOf(summary)
	if err != nil {
		return nil, err
	}
	var servers []*server
	for _, c := range configs {
		servers = append(servers, m.server(c, summary.Folder))
	}
	for _, s := range servers {
		s.settle(ctx, m.patience)
	}
	return m.toolset(servers, summary.Folder), ctx.Err()
}

// AwaitAndRestart is for a task that nobody is watching. It waits for a chat's extensions to start, and tries those that are down
// again: a remote one for a while, since the network comes back some time after a computer wakes.
func (m *Manager) AwaitAndRestart(ctx context.Context, summary chat.Summary) {
	configs, _ := m.configsOf(summary) // Toolset reports that
	var all sync.WaitGroup
	for _, c := range configs {
		all.Go(func() { m.server(c, summary.Folder).revive(ctx) })
	}
	all.Wait()
}

func (m *Manager) toolset(servers []*server, folder string) *tool.Set {
	parts := []string{folder}
	for _, s := range servers {
		parts = append(parts, s.id.fingerprint, s.id.granted)
	}
	key := strings.Join(parts, "\x00")
	m.mu.Lock()
	set := m.toolsets[key]
	version := m.version
	m.mu.Unlock()
	if set != nil {
		return set
	}

	set = assemble(servers)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.version == version {
		m.toolsets[key] = set
	}
	return set
}

func assemble(servers []*server) *tool.Set {
	var tools []tool.Tool
	var guides []tool.Guide
	var failures []*chat.Problem
	var starting []string
	for _, s := range servers {
		status := s.status()
		tools = append(tools, status.tools...)
		switch {
		case status.problem != nil:
			failures = append(failures, status.problem)
		case len(status.tools) == 0 && status.health == HealthStarting:
			starting = append(starting, s.config.title())
		case len(status.tools) > 0 && (s.config.builtin == nil || status.instructions != ""):
			guides = append(guides, tool.Guide{s.config.title(), status.instructions})
		}
	}
	set := tool.NewSet(tools)
	set.Guides = guides
	set.Failures = failures
	set.Starting = starting
	return set
}

// Restart ends the servers of an extension in the settings. They start afresh when next needed.
func (m *Manager) Restart(key string) {
	m.drop(func(s *server) bool { return s.config.Key == key && s.config.Owner == "" })
}

// Refresh makes each server that is not in a call start afresh, in today's environment, when next needed.
func (m *Manager) Refresh() {
	// The old environment may be why a server failed, or has yet to answer.
	m.drop(func(s *server) bool { return s.status().health != HealthOn })
	for _, s := range m.allServers() {
		s.rest()
	}
}

func (m *Manager) invalidate() {
	m.mu.Lock()
	m.version++
	clear(m.toolsets)
	m.mu.Unlock()
	m.changed()
}
