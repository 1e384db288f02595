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
	host     *host.Host
	arrivals *arrivals
}

// Find reads the extensions of a place.
func (p Proposals) Find(ctx context.Context, where proposal.Query) (proposal.Found, error) {
	return p.host.Installer.Find(ctx, where)
}

// Accept adds one.
func (p Proposals) Accept(ctx context.Context, where proposal.Query, yes proposal.Acceptance) error {
	return p.host.Installer.Accept(ctx, where, yes)
}

// Fetch downloads a registry's bundle, and returns where it is.
func (p Proposals) Fetch(ctx context.Context, where proposal.Query, id string) (proposal.Query, error) {
	return p.host.Installer.Fetch(ctx, where, id)
}

// RegistryHost is where a search of the registry goes.
func (Proposals) RegistryHost() string { return mcpregistry.Host() }

// Arrived hands over the links and bundles that Gander has been opened with since the last call.
func (p Proposals) Arrived() []proposal.Query {
	p.arrivals.mu.Lock()
	defer p.arrivals.mu.Unlock()
	arrived := p.arrivals.waiting
	p.arrivals.waiting = nil
	return arrived
}

// arrivals wait for the page, which may not have loaded yet.
type arrivals struct {
	mu      sync.Mutex
	waiting []proposal.Query
}

// Arrive takes what the system has opened Gander with, for the page to show. folder is where a relative path starts.
func (a *API) Arrive(folder string, arguments ...string) {
	p := a.Proposals
	p.arrivals.mu.Lock()
	for _, argument := range arguments {
		if where, ok := proposal.Opened(argument, folder); ok {
			p.arrivals.waiting = append(p.arrivals.waiting, where)
		}
	}
	p.arrivals.mu.Unlock()
	p.host.Events.Publish(chat.Event{Signal: chat.SignalArrived})
}
