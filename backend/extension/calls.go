package extension

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gander/backend/extension/tool"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An activeCall is a call that a server has yet to answer.
type activeCall struct {
	tool.Invocation
	ctx      context.Context
	deadline *time.Timer
	limit    time.Duration
	waits    int // for the user, during which the deadline stands still; guarded by calls.mu
	// delivered counts its messages that a server over HTTP may have acted on.
	delivered atomic.Int32
}

// calls knows what a connection is doing, and so where the server's notices and requests belong.
type calls struct {
	mu     sync.Mutex
	active map[string]*activeCall // by call id, which is also the progress token
	left   chan struct{}          // closed and replaced when a call ends
	// abandonedBy is a chat that gave up on a call, at which the server may still be working.
	abandonedBy string
}

type callKey struct{}

// errUnsettled means that a call was not sent, because it needs a new connection.
var errUnsettled = errors.New("the extension may still be at work for another chat")

// enter registers a call. A server on an older revision makes requests that
// name no call, so oneChat keeps it to the calls of one chat at a time.
func (c *calls) enter(call *activeCall, oneChat bool) (leave func(), err error) {
	c.mu.Lock()
	if c.active == nil {
		c.active = map[string]*activeCall{}
		c.left = make(chan struct{})
	}
	for other := c.any(); oneChat && other != nil && other.ChatID != call.ChatID; other = c.any() {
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
		return nil, errUnsettled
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

// any returns one of the active calls, or nil. The caller holds mu.
func (c *calls) any() *activeCall {
	for _, call := range c.active {
		return call
	}
	return nil
}

// attend returns the call that a server's request belongs to, and a context that
// ends with either. Until done is called, no deadline of that chat's calls runs.
func (c *calls) attend(ctx context.Context) (_ context.Context, _ tool.Invocation, done func(), _ error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	call, named := ctx.Value(callKey{}).(*activeCall)
	held := []*activeCall{call}
	if !named {
		// Any of them may be the one that waits.
		call = c.any()
		held = slices.Collect(maps.Values(c.active))
	}
	if call == nil {
		return nil, tool.Invocation{}, nil, errors.New("the user can be asked only during a tool call")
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

// onProgress holds the lock while it reports, so that no progress follows a call's result.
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
		c.any().Progress(text)
	}
}

func logText(data any) string {
	encoded, _ := json.Marshal(data) // it was decoded from JSON
	return plain(encoded)
}
