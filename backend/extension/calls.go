package extension

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/extension/tool"
)

// An activeCall is a call that a server has yet to answer.
type activeCall struct {
	tool.Invocation
	ctx      context.Context
	deadline *time.Timer
	limit    time.Duration
	// waits counts the questions to the user during which the deadline stands still. It is guarded by calls.mu.
	waits int
	// delivered counts its messages that a server over HTTP may have acted on.
	delivered atomic.Int32
}

// calls knows what a connection is doing, and so where the server's notices and requests belong.
type calls struct {
	mu sync.Mutex
	// active is keyed by call id, which is also the progress token.
	active map[string]*activeCall
	// left is closed and replaced when a call ends.
	left chan struct{}
	// abandonedBy is a chat that gave up on a call, at which the server may still be working.
	abandonedBy string
}

type callKey struct{}

// errNeedsNewConnection means that a call was not sent, because it needs a new connection.
var errNeedsNewConnection = errors.New("the extension may still be at work for another chat")

var errNoCall = errors.New("the user can be asked only during a tool call")

// enter registers a call. A server on an older revision makes requests that
// name no call, so oneChat keeps it to the calls of one chat at a time.
func (c *calls) enter(call *activeCall, oneChat bool) (leave func(), err error) {
	c.mu.Lock()
	if c.active == nil {
		c.active = map[string]*activeCall{}
		c.left = make(chan struct{})
	}
	for oneChat && c.servesAnotherChat(call) {
		left := c.left
		c.mu.Unlock()
		select {
		case <-left:
		case <-call.ctx.Done():
			return nil, call.ctx.Err()
		}
		c.mu.Lock()
	}
	defer c.mu.Unlock()
	if oneChat && c.abandonedBy != "" && c.abandonedBy != call.ChatID {
		return nil, errNeedsNewConnection
	}
	c.active[call.CallID] = call
	call.deadline.Reset(call.limit)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.active, call.CallID)
		if call.ctx.Err() != nil {
			c.abandonedBy = call.ChatID
		}
		close(c.left)
		c.left = make(chan struct{})
	}, nil
}

// awaitAll returns once no call is active.
func (c *calls) awaitAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.active) > 0 {
		left := c.left
		c.mu.Unlock()
		<-left
		c.mu.Lock()
	}
}

// servesAnotherChat reports whether the active calls are another chat's than this call's. The caller holds mu.
func (c *calls) servesAnotherChat(call *activeCall) bool {
	other := c.anyActive()
	return other != nil && other.ChatID != call.ChatID
}

// anyActive returns one of the active calls, or nil. The caller holds mu.
func (c *calls) anyActive() *activeCall {
	for _, call := range c.active {
		return call
	}
	return nil
}

// pauseForUser returns the call that a server's request belongs to, and a context that
// ends with either. Until done is called, no deadline of that chat's calls runs.
func (c *calls) pauseForUser(ctx context.Context) (_ context.Context, _ tool.Invocation, done func(), _ error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	call, named := ctx.Value(callKey{}).(*activeCall)
	held := []*activeCall{call}
	if !named {
		// The request names no call, so any of the active ones may be the one that waits.
		call = c.anyActive()
		held = slices.Collect(maps.Values(c.active))
	}
	if call == nil {
		return nil, tool.Invocation{}, nil, errNoCall
	}
	for _, h := range held {
		h.waits++
		h.deadline.Stop()
	}
	ctx, cancel := context.WithCancel(ctx)
	var stops []func() bool
	remaining := new(atomic.Int32)
	remaining.Store(int32(len(held)))
	for _, h := range held {
		stops = append(stops, context.AfterFunc(h.ctx, func() {
			if remaining.Add(-1) == 0 {
				cancel()
			}
		}))
	}
	return ctx, call.Invocation, func() {
		cancel()
		c.mu.Lock()
		defer c.mu.Unlock()
		for i, h := range held {
			stops[i]()
			h.waits--
			h.extend()
		}
	}, nil
}

// extend gives a call its whole time again. The caller holds calls.mu.
func (a *activeCall) extend() {
	if a.waits == 0 && a.ctx.Err() == nil {
		a.deadline.Reset(a.limit)
	}
}

// onProgress shows a server's progress in its call's row. It holds the lock meanwhile,
// so that no progress follows a call's result.
func (c *calls) onProgress(_ context.Context, notice *mcp.ProgressNotificationClientRequest) {
	c.mu.Lock()
	defer c.mu.Unlock()
	params := notice.Params
	if call := c.active[fmt.Sprint(params.ProgressToken)]; call != nil {
		call.extend()
		if params.Message == "" && params.Total > 0 {
			params.Message = fmt.Sprintf("%.0f%%", 100*params.Progress/params.Total)
		}
		call.Progress(params.Message)
	}
}

// show puts a log notice into the row of the call, if there is just one that it can be about.
func (c *calls) show(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.active) == 1 {
		c.anyActive().Progress(text)
	}
}
