package extension

import (
	"context"
	"errors"

	"gander/backend/chat"
	"gander/backend/platform/process"
	"gander/backend/platform/runtimes"
)

// An Install is a runtime that an extension lacks, and how far its installation is.
type Install struct {
	Runtime runtimes.Runtime `json:"runtime"`
	Title   string           `json:"title"`
	Running bool             `json:"running"`
	Done    int64            `json:"done"` // bytes
	Total   int64            `json:"total"`
	// Problem is why the latest attempt failed.
	Problem *chat.Problem `json:"problem,omitzero"`
}

// An attempt is one installation. Its problem is set before ended is closed.
type attempt struct {
	ended   chan struct{}
	problem *chat.Problem
}

func (c config) runtime() (runtimes.Runtime, bool) { return runtimes.Providing(c.Cmd) }

// Lacking returns the runtime that has to be installed before a program can run, if Gander can install it.
func (m *Manager) Lacking(ctx context.Context, program string) (runtimes.Runtime, bool) {
	runtime, known := runtimes.Providing(program)
	if !known {
		return "", false
	}
	env, _ := m.envFor(ctx, nil) // the PATH is there even if the proxy cannot be read
	_, err := process.Find(program, "", env)
	return runtime, err != nil
}

// Install puts a runtime into Gander's own folder, in the background, and then starts the extensions that lacked it.
func (m *Manager) Install(runtime runtimes.Runtime) {
	a := &attempt{ended: make(chan struct{})}
	m.mu.Lock()
	m.attempts[runtime] = a
	m.mu.Unlock()
	m.work(func() {
		defer m.changed()
		defer close(a.ended)
		switch err := m.installer.Install(m.life, runtime); {
		case err == nil:
			m.drop(func(s *server) bool {
				needed, _ := s.config.runtime()
				return needed == runtime && s.status().health != HealthOn
			})
		case !errors.Is(err, context.Canceled):
			a.problem = chat.AsProblem(err)
		}
	})
}

// StopInstall ends an installation. What has been downloaded is kept for the next.
func (m *Manager) StopInstall(runtime runtimes.Runtime) { m.installer.Cancel(runtime) }

func (m *Manager) attemptFor(c config) *attempt {
	runtime, _ := c.runtime()
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.attempts[runtime]
}

func (m *Manager) installOf(c config) *Install {
	runtime, _ := c.runtime()
	install := &Install{Runtime: runtime, Title: runtime.Title()}
	if a := m.attemptFor(c); a != nil {
		select {
		case <-a.ended:
			install.Problem = a.problem
		default:
			install.Running = true
			install.Done, install.Total, _ = m.installer.Progress(runtime)
		}
	}
	return install
}

// Await waits until one of a chat's extensions has started, with its runtime if that is on its way, and returns why it has not.
func (m *Manager) Await(ctx context.Context, summary chat.Summary, key string) error {
	c, err := m.config(key)
	if err != nil || !c.hasServer() {
		return err
	}
	if a := m.attemptFor(c); a != nil {
		select {
		case <-a.ended:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	s, err := m.serverOf(summary, key)
	if err != nil {
		return err
	}
	s.settle(ctx, startLimit)
	if problem := s.status().problem; problem != nil {
		return problem
	}
	return ctx.Err()
}
