package extension

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"gander/backend/chat"
)

// Each folder has its own processes, and many chats have their own folder.
const maxProcesses = 16

// A serverID has the chat's further folders too, since a sandbox cannot be changed once it runs.
type serverID struct{ fingerprint, folder, granted string }

// server returns the server for a config and folder, which it starts if it is new.
func (m *Manager) server(c config, folder string) *server {
	id := serverID{c.fingerprint(), folder, fmt.Sprintf("%q", c.granted)}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.servers[id] == nil {
		for _, old := range m.servers {
			isSame := old.config.Key == c.Key && old.config.Owner == c.Owner && old.config.Container == c.Container
			if isSame && (old.id.fingerprint != id.fingerprint || old.id.folder == folder) {
				old.rest() // its config, its secrets or its folders have changed
			}
		}
		m.servers[id] = newServer(m, id, c)
	}
	return m.servers[id]
}

// serverOf returns the server of one of a chat's extensions.
func (m *Manager) serverOf(summary chat.Summary, key string) (*server, error) {
	configs, err := m.configsOf(summary)
	i := slices.IndexFunc(configs, func(c config) bool { return c.Key == key && c.hasServer() })
	if err != nil || i < 0 {
		return nil, cmp.Or(
			err,
			error(chat.NewProblem("problem.extensionGone", "name", key).Offer(chat.RemedyExtensions)),
		)
	}
	return m.server(configs[i], summary.Folder), nil
}

// anyServer returns the newest server of a config, whatever its folder, or starts one in folder.
func (m *Manager) anyServer(c config, folder string) *server {
	fingerprint := c.fingerprint()
	same := slices.DeleteFunc(m.allServers(), func(s *server) bool { return s.id.fingerprint != fingerprint })
	if len(same) == 0 {
		return m.server(c, folder)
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
		if lastUsed, ok := s.runningSince(); ok && s.config.hasProcess() {
			all = append(all, running{s, lastUsed})
		}
	}
	slices.SortFunc(all, func(a, b running) int { return a.lastUsed.Compare(b.lastUsed) })
	for _, s := range all[:max(0, len(all)-maxProcesses)] {
		s.rest()
	}
}
