package gate

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"gander/backend/chat"
)

// An egress is a running call's way to the network.
type egress struct {
	gate Gate
	call *pendingCall
	// used is set once a connection has been allowed.
	used atomic.Bool
	// asking is set while a question waits, and asked once one has.
	asking, asked atomic.Bool
	// allowed and refused are set once the user has given that answer.
	allowed atomic.Bool
	refused atomic.Pointer[refusal]

	mu      sync.Mutex // one question at a time
	answers map[string]error
}

func (l *egress) waited() bool { return l.asked.Swap(false) || l.asking.Load() }

// reach asks once about each host that the user has not allowed already.
func (l *egress) reach(ctx context.Context, host string, _ int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	err, known := l.answers[host]
	if !known {
		err = l.decide(ctx, host)
		if ctx.Err() != nil {
			return ctx.Err() // this connection gave up, and the next may ask again
		}
		if l.answers == nil {
			l.answers = map[string]error{}
		}
		l.answers[host] = err
	}
	if err == nil {
		l.used.Store(true)
	}
	return err
}

func (l *egress) decide(ctx context.Context, host string) error {
	g, c := l.gate, l.call
	chatID := g.Chat.Summary().GrantedTo()
	current, _ := g.Settings.Read() // if either cannot be read, it allows nothing
	book, _ := g.Grants.Read()
	named := slices.IndexFunc(c.plan.Destinations, func(d chat.Destination) bool { return d.Name == host })
	if named >= 0 && c.approved != nil || mayReach(host, book.For(chatID), current.Safety) {
		return nil
	}

	preview := chat.Preview{
		CallID:  c.ID,
		Action:  chat.Action{Verb: chat.VerbConnect, Object: host},
		Place:   c.plan.Place,
		Command: c.plan.Command,
	}
	if named >= 0 {
		preview.Destinations = c.plan.Destinations[named : named+1]
	}
	l.asking.Store(true)
	defer func() { l.asked.Store(true); l.asking.Store(false) }()
	return l.ask(ctx, chat.Approval{
		Previews: []chat.Preview{revealed(preview)}, Offers: hereOrAlways(chatID, chat.Grant{Destination: host}),
		Undo: chat.Effect{Phrase: chat.NewPhrase("effect.mayUpload")},
	})
}
