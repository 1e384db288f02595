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
	"gander/backend/extension/tool"
	"gander/backend/platform/oauth"
	"gander/backend/platform/process"
	"gander/backend/safety/sandbox"
)

const (
	defaultCallSeconds = 300
	// Far above any real server, and an end for one whose pages go round in a circle.
	maxTools = 5000
	maxPages = 1000
	// A cancelled request that is not stuck returns at once.
	stuckLimit = 500 * time.Millisecond
)

// A connection is one MCP session, with the process or the address behind it.
type connection struct {
	session *mcp.ClientSession
	title   string  // of the extension
	child   *child  // set for a stdio extension
	remote  *remote // set for one over HTTP
	inside  string  // where the chat's folder is, for a child in a container
	hangUp  func()  // ends the other side
	log     *process.Capture
	redact  func(string) string
	calls   calls
	ended   chan struct{}
	stale   atomic.Bool // the server has said that its tools changed
	stuck   atomic.Bool // it stopped reading, and was hung up on

	// These are set for a child in a sandbox.
	enclosed *sandbox.Enclosed
	temp     string
	args     []string // of its program, with any version that it is held to
}

func (s *server) newConnection() *connection {
	return &connection{
		title:  s.config.title(),
		log:    &s.log,
		redact: s.manager.secrets.Redact,
		hangUp: func() {},
		ended:  make(chan struct{}),
	}
}

// open connects. On failure it returns the handshake worth trying next, which is h if there is none.
func (c *connection) open(
	ctx context.Context,
	m *Manager,
	config config,
	folder string,
	h handshake,
) (next handshake, err error) {
	var transport mcp.Transport
	if config.isRemote() {
		c.remote, err = m.reach(ctx, config)
		if err == nil {
			transport = c.remote.transport(h, c)
			c.hangUp = c.remote.hangUp
			defer context.AfterFunc(ctx, c.remote.end)() // the SDK connects on a context of its own
		}
	} else if err = c.start(ctx, m, config, folder); err == nil {
		transport = c.child.transport()
		c.hangUp = c.child.stop
	}
	if err != nil {
		return h, err
	}

	next, err = c.shake(ctx, c.newClient(cmp.Or(c.inside, folder), m.window), transport, h)
	if err != nil {
		return next, err
	}
	go func() {
		_ = c.session.Wait() // the call that met the failure reports it
		close(c.ended)
	}()
	c.askForLogs(ctx)
	return h, nil
}

func (c *connection) start(ctx context.Context, m *Manager, config config, folder string) error {
	planned, err := m.planEnclosed(ctx, config, folder)
	c.inside = planned.inside
	c.enclosed = planned.enclosed
	c.temp = planned.temp
	if err != nil {
		return err
	}
	c.child, err = launch(planned.command, c.log)
	return err
}

func (c *connection) close() {
	if c.remote != nil && c.remote.expired.Load() {
		c.calls.awaitAll() // each has yet to get its answer, or to learn that it has not run
	}
	c.hangUp()
	if c.session != nil {
		_ = c.session.Close() // it complains that the other side is gone
	}
	if c.temp != "" {
		_ = os.RemoveAll(c.temp) // what resists is left to the system's own cleaning
	}
}

func (c *connection) broken() bool {
	select {
	case <-c.ended:
		return true
	default:
		return c.stuck.Load() || c.remote != nil && c.remote.expired.Load()
	}
}

func (c *connection) listTools(ctx context.Context) ([]*mcp.Tool, error) {
	defer c.unstick(ctx)()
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
func (c config) callLimit() time.Duration {
	if c.builtin != nil {
		return 24 * time.Hour
	}
	return time.Duration(cmp.Or(max(c.Timeout, 0), defaultCallSeconds)) * time.Second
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
	active.deadline = time.AfterFunc(limit, func() { cancel(fmt.Errorf("the extension gave no answer for %v", limit)) })
	active.deadline.Stop() // until it is this call's turn
	defer active.deadline.Stop()
	leave, err := c.calls.enter(active, c.legacy())
	if err != nil {
		return tool.Output{}, cmp.Or(context.Cause(ctx), err)
	}
	defer leave()

	ctx = context.WithValue(ctx, callKey{}, active)
	returned := c.unstick(ctx)
	result, err := run(ctx, c.session, c.meta(invocation), invocation.Arguments)
	returned()
	switch {
	case err == nil:
		return outputOf(result), nil
	case ctx.Err() == nil && c.child != nil && c.child.died(err):
		<-c.ended // so that the next call finds the connection broken, and starts a new one
		return tool.Output{}, fmt.Errorf(
			"the extension stopped during the call, which may be partly done; it starts again for the next\n%s",
			c.child.lastWords(),
		)
	case ctx.Err() != nil:
		return tool.Output{}, context.Cause(ctx)
	case c.remote != nil && c.hasExpired(active, err) && active.delivered.Load() == 0:
		return tool.Output{}, errExpired
	case c.remote != nil:
		return tool.Output{}, errors.New(scrub(c.visitFirst(ctx, err).Error()))
	default:
		return tool.Output{}, c.visitFirst(ctx, err)
	}
}

// unstick hangs up if a request has not returned soon after ctx ends. Nothing
// else can end a write to a process that has stopped reading.
func (c *connection) unstick(ctx context.Context) (returned func()) {
	done := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		select {
		case <-done:
		case <-time.After(stuckLimit):
			c.stuck.Store(true)
			c.hangUp()
		}
	})
	return func() { stop(); close(done) }
}

// explain says why a connection could not be opened.
func (c *connection) explain(config config, err error) *chat.Problem {
	if problem, ok := errors.AsType[*chat.Problem](err); ok {
		return problem
	}
	problem := chat.NewProblem("problem.extensionFailed", "name", config.title()).Because(err)
	switch {
	case errors.Is(err, oauth.ErrSignInNeeded):
		problem = chat.NewProblem("problem.extensionSignIn", "name", config.title())
	case c.remote != nil && c.remote.wantsKey() && (c.remote.account == nil || errors.Is(err, errKeyRefused)):
		problem = chat.NewProblem("problem.extensionKey", "name", config.title())
	case c.remote != nil:
		problem = chat.NewProblem(
			"problem.extensionUnreachable",
			"name",
			config.title(),
			"host",
			c.remote.endpoint.Host,
		)
		problem.Detail = scrub(err.Error())
	case errors.Is(err, context.DeadlineExceeded):
		problem = chat.NewProblem("problem.extensionSilent", "name", config.title())
	case c.child != nil && c.child.died(err):
		problem = chat.NewProblem("problem.extensionExited", "name", config.title())
	}
	if c.child != nil {
		problem.Detail = c.child.lastWords() + problem.Detail
	}
	return problem.Offer(chat.RemedyExtensions)
}
