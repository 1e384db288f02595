package extension

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/launch"
	"gander/backend/extension/tool"
	"gander/backend/platform/oauth"
)

const (
	defaultCallSeconds = 300
	// maxTools and maxPages are far above any real server, and stop one whose pages go round in a circle.
	maxTools = 5000
	maxPages = 1000
	// stuckLimit can be short, because a cancelled request that is not stuck returns at once.
	stuckLimit = 500 * time.Millisecond
)

// A connection is one MCP session, with the process or the address behind it.
type connection struct {
	server  *server
	session *mcp.ClientSession
	// Once the connection is open, it has either a child or a remote.
	child  *child
	remote *remote
	// process says where and how the child runs.
	process launch.Process
	// args are the program's arguments, with any version that a package is pinned to.
	args []string
	// hangUp ends the other side.
	hangUp func()
	calls  calls
	ended  chan struct{}
	// stale is set once the server has said that its tools have changed.
	stale atomic.Bool
	// stuck is set if the server stopped reading, and was hung up on.
	stuck atomic.Bool
}

func (s *server) newConnection() *connection {
	return &connection{server: s, hangUp: func() {}, ended: make(chan struct{})}
}

// open connects to the server, running it as e says.
// On failure it returns the handshake worth trying next, which is h if there is none.
func (c *connection) open(ctx context.Context, e config.Entry, h handshake) (next handshake, err error) {
	var transport mcp.Transport
	if e.IsRemote() {
		c.remote, err = c.server.newRemote(ctx)
		if err != nil {
			return h, err
		}
		transport = c.remote.transport(h, c)
		c.hangUp = c.remote.hangUp
		// The SDK connects on a context of its own, so the end of ours has to be passed on.
		stop := context.AfterFunc(ctx, c.remote.end)
		defer stop()
	} else {
		if err := c.startProcess(ctx, e); err != nil {
			return h, err
		}
		transport = c.child.transport()
		c.hangUp = c.child.stop
	}

	next, err = c.initialize(ctx, c.newClient(), transport, h)
	if err != nil {
		return next, err
	}
	go func() {
		// Any call that meets the failure reports it.
		_ = c.session.Wait()
		close(c.ended)
	}()
	c.askForLogs(ctx)
	return h, nil
}

func (c *connection) startProcess(ctx context.Context, e config.Entry) (err error) {
	c.process, err = c.server.manager.launcher.Prepare(ctx, e, c.server.id.folder)
	if err != nil {
		return err
	}
	c.child, err = startChild(c.process.Command, &c.server.log)
	return err
}

func (c *connection) close() {
	if c.remote != nil && c.remote.expired.Load() {
		// Each active call has yet to get its answer, or to learn that it has not run.
		c.calls.awaitAll()
	}
	c.hangUp()
	if c.session != nil {
		// Close only complains that the other side is gone.
		_ = c.session.Close()
	}
	if c.process.Temp != "" {
		// What cannot be removed is left to the system's own cleaning of temporary files.
		_ = os.RemoveAll(c.process.Temp)
	}
}

func (c *connection) isBroken() bool {
	select {
	case <-c.ended:
		return true
	default:
		return c.stuck.Load() || c.remote != nil && c.remote.expired.Load()
	}
}

func (c *connection) listTools(ctx context.Context) ([]*mcp.Tool, error) {
	returned := c.hangUpIfStuck(ctx)
	defer returned()
	c.stale.Store(false)
	if capabilities := c.session.InitializeResult().Capabilities; capabilities != nil && capabilities.Tools == nil {
		return nil, nil
	}
	var tools []*mcp.Tool
	params := &mcp.ListToolsParams{}
	for range maxPages {
		page, err := c.session.ListTools(ctx, params)
		if err != nil {
			return nil, err
		}
		tools = append(tools, page.Tools...)
		if len(tools) > maxTools {
			break
		}
		if page.NextCursor == "" {
			return tools, nil
		}
		params = &mcp.ListToolsParams{Cursor: page.NextCursor}
	}
	return nil, fmt.Errorf("its list of tools does not end within %d tools and %d pages", maxTools, maxPages)
}

// callLimit is how long a call may go without a sign of life. Built-in tools keep their own time.
func callLimit(e config.Entry) time.Duration {
	if e.Builtin != nil {
		return 24 * time.Hour
	}
	return time.Duration(cmp.Or(max(e.Timeout, 0), defaultCallSeconds)) * time.Second
}

func (c *connection) call(
	ctx context.Context,
	run operation,
	invocation tool.Invocation,
	limit time.Duration,
) (tool.Output, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	active := &activeCall{Invocation: invocation, ctx: ctx, limit: limit}
	active.deadline = time.AfterFunc(limit, func() {
		cancel(fmt.Errorf("the extension gave no answer for %v", limit))
	})
	// The deadline stands still until it is this call's turn.
	active.deadline.Stop()
	defer active.deadline.Stop()
	leave, err := c.calls.enter(active, c.isLegacy())
	if err != nil {
		return tool.Output{}, cmp.Or(context.Cause(ctx), err)
	}
	defer leave()

	ctx = context.WithValue(ctx, callKey{}, active)
	returned := c.hangUpIfStuck(ctx)
	result, err := run(ctx, request{session: c.session, meta: c.meta(invocation), arguments: invocation.Arguments})
	returned()
	switch {
	case err == nil:
		return outputOf(result), nil
	case ctx.Err() == nil && c.child != nil && c.child.died(err):
		// Once the session has ended, the next call finds the connection broken and starts a new one.
		<-c.ended
		return tool.Output{}, fmt.Errorf(
			"the extension stopped during the call, which may be partly done; it starts again for the next\n%s",
			c.child.lastOutput(),
		)
	case ctx.Err() != nil:
		return tool.Output{}, context.Cause(ctx)
	case c.remote != nil && c.hasExpired(active, err) && active.delivered.Load() == 0:
		return tool.Output{}, errExpired
	case c.remote != nil:
		return tool.Output{}, errors.New(scrub(c.showRequiredLinks(ctx, err).Error()))
	default:
		return tool.Output{}, c.showRequiredLinks(ctx, err)
	}
}

// hangUpIfStuck hangs up if a request has not returned soon after ctx ends. Nothing
// else can end a write to a process that has stopped reading.
func (c *connection) hangUpIfStuck(ctx context.Context) (returned func()) {
	done := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		select {
		case <-done:
		case <-time.After(stuckLimit):
			c.stuck.Store(true)
			c.hangUp()
		}
	})
	return func() {
		stop()
		close(done)
	}
}

// explain says why a connection could not be opened.
func (c *connection) explain(err error) *chat.Problem {
	if problem, ok := errors.AsType[*chat.Problem](err); ok {
		return problem
	}
	name := c.server.entry.Title()
	problem := chat.NewProblem("problem.extensionFailed", "name", name).Because(err)
	switch {
	case errors.Is(err, oauth.ErrSignInNeeded):
		problem = chat.NewProblem("problem.extensionSignIn", "name", name)
	case c.remote != nil && c.remote.wantsKey() && (c.remote.account == nil || errors.Is(err, errKeyRefused)):
		problem = chat.NewProblem("problem.extensionKey", "name", name)
	case c.remote != nil:
		problem = chat.NewProblem("problem.extensionUnreachable", "name", name, "host", c.remote.endpoint.Host)
		problem.Detail = scrub(err.Error())
	case errors.Is(err, context.DeadlineExceeded):
		problem = chat.NewProblem("problem.extensionSilent", "name", name)
	case c.child != nil && c.child.died(err):
		problem = chat.NewProblem("problem.extensionExited", "name", name)
	}
	if c.child != nil {
		problem.Detail = c.child.lastOutput() + problem.Detail
	}
	return problem.Offer(chat.RemedyExtensions)
}
