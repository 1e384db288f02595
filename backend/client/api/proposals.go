package api

import (
	"context"
	"sync"

	"gander/backend/chat"
	"gander/backend/extension/mcpregistry"
	"gander/backend/extension/proposal"
	"gander/backend/host"
)

// Proposals finds extensions, and adds those that the user accepts; see [proposal.Installer].
type Proposals struct {
	host   *host.Host
	opened *openedQueue
}

// Find reads the extensions of a place.
func (p Proposals) Find(ctx context.Context, where proposal.Query) (proposal.Found, error) {
	return p.host.Installer.Find(ctx, where)
}

// Accept adds an extension that the user has said yes to.
func (p Proposals) Accept(ctx context.Context, where proposal.Query, yes proposal.Acceptance) error {
	return p.host.Installer.Accept(ctx, where, yes)
}

// Fetch downloads a registry's bundle, and returns where it is.
func (p Proposals) Fetch(ctx context.Context, where proposal.Query, id string) (proposal.Query, error) {
	return p.host.Installer.Fetch(ctx, where, id)
}

// RegistryHost is where a search of the registry goes.
func (Proposals) RegistryHost() string { return mcpregistry.Host() }

// TakeOpened hands over the links and bundles that Gander has been opened with since the last call.
func (p Proposals) TakeOpened() []proposal.Query {
	p.opened.mu.Lock()
	defer p.opened.mu.Unlock()
	opened := p.opened.waiting
	p.opened.waiting = nil
	return opened
}

// An openedQueue holds the links and bundles that Gander was opened with.
// They wait for the page, which may not have loaded yet.
type openedQueue struct {
	mu      sync.Mutex
	waiting []proposal.Query
}

// Open takes what the system has opened Gander with, for the page to show. folder is where a relative path starts.
func (a *API) Open(folder string, arguments ...string) {
	p := a.Proposals
	p.opened.mu.Lock()
	for _, argument := range arguments {
		if where, ok := proposal.Opened(argument, folder); ok {
			p.opened.waiting = append(p.opened.waiting, where)
		}
	}
	p.opened.mu.Unlock()
	p.host.Events.Publish(chat.Event{Signal: chat.SignalArrived})
}
