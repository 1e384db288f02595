package gate

import (
	"context"
	"slices"
	"sync"

	"gander/backend/chat"
)

// privateHosts holds the private hosts that the user has allowed the calls of one batch.
type privateHosts struct {
	sync.Mutex // one question at a time
	allowed    []string
}

// checkRequest is asked before each request that a built-in tool makes for the model.
func (l *egress) checkRequest(ctx context.Context, host string, private bool) error {
	g, c := l.gate, l.call
	if err := g.blocked.Check(host); err != nil {
		return err
	}
	current, _ := g.Settings.Read() // one that cannot be read allows nothing
	if !private || mayReach(host, nil, current.Safety) {
		return nil
	}
	l.asking.Store(true)
	defer func() { l.asked.Store(true); l.asking.Store(false) }()
	c.privateHosts.Lock()
	defer c.privateHosts.Unlock()
	if slices.Contains(c.privateHosts.allowed, host) {
		l.allowed.Store(true)
		return nil
	}
	// No grant is offered or counts, since it could have been given while the name led somewhere public.
	preview := chat.Preview{
		CallID: c.ID, Action: chat.Action{Verb: chat.VerbConnect, Object: host}, Fields: c.plan.Fields,
		Effects: []chat.Effect{{Phrase: chat.NewPhrase("effect.privateAddress"), Grave: true}},
	}
	if err := l.ask(
		ctx,
		chat.Approval{
			Previews: []chat.Preview{revealed(preview)},
			Undo:     chat.Effect{Phrase: chat.NewPhrase("effect.noUndo")},
		},
	); err != nil {
		return err
	}
	c.privateHosts.allowed = append(c.privateHosts.allowed, host)
	return nil
}
