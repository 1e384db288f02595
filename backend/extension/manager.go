package extension

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/launch"
	"gander/backend/extension/tool"
	"gander/backend/platform/background"
	"gander/backend/platform/runtimes"
)

// Options are what a Manager works with.
type Options struct {
	Config   *config.Store
	Launcher *launch.Launcher
	// Network carries the requests to extensions over HTTP, and the downloads of runtimes.
	Network http.RoundTripper
	// StartWait is how long a step waits for an extension to start. A slower one joins a later step.
	StartWait time.Duration
	// Changed is called when an extension's health or tools have changed.
	Changed func()
}

// A Manager runs one server for each entry and folder, on demand.
type Manager struct {
	// Runtimes installs the runtimes that extensions lack.
	Runtimes *Runtimes

	config    *config.Store
	launcher  *launch.Launcher
	network   http.RoundTripper
	timing    timing
	startWait time.Duration
	changed   func()
	workers   *background.Group
	// startSlots holds one value for each process that is starting.
	startSlots chan struct{}
	// denials counts how often any server has run into its sandbox.
	denials atomic.Int64

	mu      sync.Mutex
	servers map[serverID]*server
	// version rises whenever any server's health or tools change.
	version int
	// toolsets caches the sets of this version, by folder and entries.
	toolsets map[string]*tool.Set
}

// NewManager returns a manager that has started nothing yet. It follows the changes that are made through Config.
func NewManager(options Options) *Manager {
	m := &Manager{
		config:     options.Config,
		launcher:   options.Launcher,
		network:    options.Network,
		timing:     defaultTiming,
		startWait:  options.StartWait,
		changed:    options.Changed,
		workers:    background.NewGroup(),
		startSlots: make(chan struct{}, maxProcesses),
		servers:    map[serverID]*server{},
		toolsets:   map[string]*tool.Set{},
	}
	m.Runtimes = &Runtimes{
		installer: runtimes.NewInstaller(m.config.Folder, &http.Client{Transport: m.network}, m.changed),
		workers:   m.workers,
		changed:   m.changed,
		installed: m.restartLacking,
		attempts:  map[runtimes.Runtime]*attempt{},
	}
	m.config.OnChange = m.Restart
	m.config.OnRemove = m.removeFiles
	return m
}

// Close ends every server, and waits for their processes to be gone.
func (m *Manager) Close() {
	m.workers.Cancel()
	m.workers.Wait()
}

// Toolset returns the tools of a chat, starting its extensions side by side if need be.
func (m *Manager) Toolset(ctx context.Context, summary chat.Summary) (*tool.Set, error) {
	entries, err := m.config.UsedBy(summary)
	if err != nil {
		return nil, err
	}
	var servers []*server
	for _, e := range entries {
		servers = append(servers, m.server(e, summary.Folder))
	}
	for _, s := range servers {
		s.awaitTools(ctx, m.startWait)
	}
	return m.cachedToolset(servers, summary.Folder), ctx.Err()
}

// AwaitAndRestart is for a task that nobody is watching. It waits for a chat's extensions to start, and restarts
// those that are down. It keeps trying a remote one, since the network comes back some time after a computer wakes.
func (m *Manager) AwaitAndRestart(ctx context.Context, summary chat.Summary) {
	// The call of Toolset that follows reports the same error.
	entries, _ := m.config.UsedBy(summary)
	var all sync.WaitGroup
	for _, e := range entries {
		all.Go(func() { m.server(e, summary.Folder).revive(ctx) })
	}
	all.Wait()
}

// Await waits until one of a chat's extensions has started, and for its runtime first if that is being installed.
// It returns the reason if the extension does not start.
func (m *Manager) Await(ctx context.Context, summary chat.Summary, key string) error {
	e, err := m.config.Get(key)
	if err != nil || !e.HasServer() {
		return err
	}
	if err := m.Runtimes.await(ctx, runtimeOf(e)); err != nil {
		return err
	}
	s, err := m.serverOf(summary, key)
	if err != nil {
		return err
	}
	s.awaitTools(ctx, startLimit)
	if problem := s.status().problem; problem != nil {
		return problem
	}
	return ctx.Err()
}

// cachedToolset returns the tools of these servers, from the cache if none has changed.
func (m *Manager) cachedToolset(servers []*server, folder string) *tool.Set {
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
			starting = append(starting, s.entry.Title())
		case len(status.tools) > 0 && (s.entry.Builtin == nil || status.instructions != ""):
			guides = append(guides, tool.Guide{Name: s.entry.Title(), Instructions: status.instructions})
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
	m.drop(func(s *server) bool { return s.entry.Key == key && s.entry.Owner == "" })
}

// restartLacking ends the servers that may have failed for want of a runtime that is now installed.
func (m *Manager) restartLacking(runtime runtimes.Runtime) {
	m.drop(func(s *server) bool { return runtimeOf(s.entry) == runtime && s.status().health != HealthOn })
}

// Refresh makes each server that is not in a call start afresh, in today's environment, when next needed.
func (m *Manager) Refresh() {
	// The old environment may be why a server failed, or has yet to answer.
	m.drop(func(s *server) bool { return s.status().health != HealthOn })
	for _, s := range m.allServers() {
		s.closeIfIdle()
	}
}

// invalidate empties the cache of toolsets, and announces that a server has changed.
func (m *Manager) invalidate() {
	m.mu.Lock()
	m.version++
	clear(m.toolsets)
	m.mu.Unlock()
	m.changed()
}
