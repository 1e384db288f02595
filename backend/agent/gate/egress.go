package gate

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"gander/backend/extension/tool"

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

	// mu guards answers. It is held while the user is asked, so that there is one question at a time.
	mu      sync.Mutex
	answers map[string]error
}

// privateHosts holds the hosts on a private network that the user has allowed for the calls of one batch.
type privateHosts struct {
	// mu is held while the user is asked, so that there is one question at a time.
	mu      sync.Mutex
	allowed []string
}

// waited reports whether the call has waited for the user since this was last asked. A tool's timeout leaves that time
// out.
func (e *egress) waited() bool { return e.asked.Swap(false) || e.asking.Load() }

// startWaiting notes that the call waits for the user, until stop is called.
func (e *egress) startWaiting() (stop func()) {
	e.asking.Store(true)
	return func() {
		e.asked.Store(true)
		e.asking.Store(false)
	}
}

// reach is called for each connection that a command makes. It asks once about each host that the user has not allowed
// already.
func (e *egress) reach(ctx context.Context, host string, _ int) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	err, known := e.answers[host]
	if !known {
		err = e.approveHost(ctx, host)
		if ctx.Err() != nil {
			// This connection gave up, so the next one may ask again.
			return ctx.Err()
		}
		if e.answers == nil {
			e.answers = map[string]error{}
		}
		e.answers[host] = err
	}
	if err == nil {
		e.used.Store(true)
	}
	return err
}

// approveHost asks about a host, unless a grant, the settings or the call's own dialog has allowed it.
func (e *egress) approveHost(ctx context.Context, host string) error {
	g, c := e.gate, e.call
	chatID := g.Chat.Summary().GrantedTo()
	named := slices.IndexFunc(c.plan.Destinations, func(d chat.Destination) bool { return d.Name == host })
	wasInDialog := named >= 0 && c.approved != nil
	if wasInDialog || mayReach(host, g.storedGrants().For(chatID), g.settingsOrNone().Safety) {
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
	defer e.startWaiting()()
	return e.ask(ctx, chat.Approval{
		Previews: []chat.Preview{revealed(preview)},
		Offers:   hereOrAlways(chatID, chat.Grant{Destination: host}),
		Undo:     effect("effect.mayUpload"),
	})
}

// checkRequest is called before each request that a built-in tool makes for the model. It refuses a blocked host, and
// asks about a private one.
func (e *egress) checkRequest(ctx context.Context, host string, private bool) error {
	if err := e.gate.blocked.Check(host); err != nil {
		return err
	}
	if !private || mayReach(host, nil, e.gate.settingsOrNone().Safety) {
		return nil
	}
	defer e.startWaiting()()
	hosts := e.call.privateHosts
	hosts.mu.Lock()
	defer hosts.mu.Unlock()
	if slices.Contains(hosts.allowed, host) {
		e.allowed.Store(true)
		return nil
	}

	preview := chat.Preview{
		CallID:  e.call.ID,
		Action:  chat.Action{Verb: chat.VerbConnect, Object: host},
		Fields:  e.call.plan.Fields,
		Effects: []chat.Effect{grave("effect.privateAddress")},
	}
	// No grant is offered or counts, since it could have been given while the name led somewhere public.
	approval := chat.Approval{Previews: []chat.Preview{revealed(preview)}, Undo: effect("effect.noUndo")}
	if err := e.ask(ctx, approval); err != nil {
		return err
	}
	hosts.allowed = append(hosts.allowed, host)
	return nil
}

// ask puts a connection to the user, and returns an error for the tool unless the answer is yes.
func (e *egress) ask(ctx context.Context, approval chat.Approval) error {
	refused := e.gate.askMidCall(ctx, approval)
	if refused != nil {
		e.refused.Store(refused)
		return errors.New(refused.reason())
	}
	e.allowed.Store(true)
	return nil
}

// applyConnectionAnswers makes the user's answer about a connection count for the whole call, if the call does little
// else, as when it fetches a page. A command has run whatever the answer.
func (c *pendingCall) applyConnectionAnswers(result *chat.Result) {
	if c.egress == nil || c.tool.Reach == tool.ReachSandbox {
		return
	}
	if refused := c.egress.refused.Load(); refused != nil && result.Outcome == chat.OutcomeFailed {
		result.Outcome = refused.outcome
		result.Why = refused.why
		result.Lasting = false
	} else if c.egress.allowed.Load() {
		result.Why = chat.NewPhrase("why.you")
	}
}
