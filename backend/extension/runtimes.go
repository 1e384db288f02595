package extension

import (
	"context"
	"errors"
	"sync"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/platform/background"
	"gander/backend/platform/runtimes"
)

// An Install is a runtime that an extension lacks, and how far its installation is.
type Install struct {
	Runtime runtimes.Runtime `json:"runtime"`
	Title   string           `json:"title"`
	Running bool             `json:"running"`
	// Done and Total are in bytes.
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
	// Problem is why the latest attempt failed.
	Problem *chat.Problem `json:"problem,omitzero"`
}

// Runtimes installs runtimes such as Node.js in the background, and remembers how the latest attempt at each went.
type Runtimes struct {
	installer *runtimes.Installer
	workers   *background.Group
	changed   func()
	installed func(runtimes.Runtime)

	mu       sync.Mutex
	attempts map[runtimes.Runtime]*attempt
}

// An attempt is one installation. Its problem is set before ended is closed.
type attempt struct {
	ended   chan struct{}
	problem *chat.Problem
}

// runtimeOf returns the runtime that an entry's program comes with, or "".
func runtimeOf(e config.Entry) runtimes.Runtime {
	runtime, _ := runtimes.Providing(e.Cmd)
	return runtime
}

// Install begins to put a runtime into Gander's own folder. The extensions that lacked it start afresh afterwards.
func (r *Runtimes) Install(runtime runtimes.Runtime) {
	a := &attempt{ended: make(chan struct{})}
	r.mu.Lock()
	r.attempts[runtime] = a
	r.mu.Unlock()
	r.workers.Go(func() {
		defer r.changed()
		defer close(a.ended)
		switch err := r.installer.Install(r.workers.Context(), runtime); {
		case err == nil:
			r.installed(runtime)
		case !errors.Is(err, context.Canceled):
			a.problem = chat.AsProblem(err)
		}
	})
}

// Stop ends an installation. What has been downloaded is kept for the next.
func (r *Runtimes) Stop(runtime runtimes.Runtime) { r.installer.Cancel(runtime) }

func (r *Runtimes) latestAttempt(runtime runtimes.Runtime) *attempt {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.attempts[runtime]
}

func (r *Runtimes) progress(runtime runtimes.Runtime) *Install {
	install := &Install{Runtime: runtime, Title: runtime.Title()}
	if a := r.latestAttempt(runtime); a != nil {
		select {
		case <-a.ended:
			install.Problem = a.problem
		default:
			install.Running = true
			install.Done, install.Total, _ = r.installer.Progress(runtime)
		}
	}
	return install
}

// await returns once a runtime is no longer being installed.
func (r *Runtimes) await(ctx context.Context, runtime runtimes.Runtime) error {
	a := r.latestAttempt(runtime)
	if a == nil {
		return nil
	}
	select {
	case <-a.ended:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
