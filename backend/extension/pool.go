package extension

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/config"
)

// maxProcesses caps the running processes. Each folder has its own, and many chats have their own folder.
const maxProcesses = 16

// A serverID says which chats can share a server. It includes the chat's further folders,
// since a sandbox cannot be changed once it runs.
type serverID struct{ fingerprint, folder, granted string }

// server returns the server for an entry and folder, which it starts if it is new.
func (m *Manager) server(e config.Entry, folder string) *server {
	id := serverID{fingerprint: e.Fingerprint(), folder: folder, granted: fmt.Sprintf("%q", e.Granted)}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.servers[id] == nil {
		for _, old := range m.servers {
			isSame := old.entry.Key == e.Key && old.entry.Owner == e.Owner && old.entry.Container == e.Container
			if isSame && (old.id.fingerprint != id.fingerprint || old.id.folder == folder) {
				// The old server's entry, secrets or folders have changed since it started.
				old.closeIfIdle()
			}
		}
		m.servers[id] = newServer(m, id, e)
	}
	return m.servers[id]
}

// serverOf returns the server of one of a chat's extensions.
func (m *Manager) serverOf(summary chat.Summary, key string) (*server, error) {
	entries, err := m.config.UsedBy(summary)
	i := slices.IndexFunc(entries, func(e config.Entry) bool { return e.Key == key && e.HasServer() })
	if err != nil || i < 0 {
		return nil, cmp.Or(err, config.NotFound(key))
	}
	return m.server(entries[i], summary.Folder), nil
}

// anyServer returns the newest server of an entry, whatever its folder, or starts one in folder.
func (m *Manager) anyServer(e config.Entry, folder string) *server {
	fingerprint := e.Fingerprint()
	same := slices.DeleteFunc(m.allServers(), func(s *server) bool { return s.id.fingerprint != fingerprint })
	if len(same) == 0 {
		return m.server(e, folder)
	}
	return newest(same)
}

func newest(servers []*server) *server {
	return slices.MaxFunc(servers, func(a, b *server) int { return a.created.Compare(b.created) })
}

func (m *Manager) allServers() []*server {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.servers))
}

// drop ends the servers that match, and forgets them.
func (m *Manager) drop(matches func(*server) bool) {
	m.mu.Lock()
	for id, s := range m.servers {
		if matches(s) {
			s.end()
			delete(m.servers, id)
		}
	}
	m.mu.Unlock()
	m.invalidate()
}

// makeRoom stops the processes that were used longest ago, down to the cap. Busy ones are spared.
func (m *Manager) makeRoom() {
	type running struct {
		*server
		lastUsed time.Time
	}
	var all []running
	for _, s := range m.allServers() {
		if lastUsed, ok := s.runningSince(); ok && s.entry.HasProcess() {
			all = append(all, running{server: s, lastUsed: lastUsed})
		}
	}
	slices.SortFunc(all, func(a, b running) int { return a.lastUsed.Compare(b.lastUsed) })
	for _, s := range all[:max(0, len(all)-maxProcesses)] {
		s.closeIfIdle()
	}
}
