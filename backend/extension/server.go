package extension

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/oauth"
	"gander/backend/platform/process"
)

const (
	// A first npx run downloads the server.
	startLimit = 2 * time.Minute
	idleLimit  = 10 * time.Minute
	logBytes   = 16 << 10 // at each end
)

var errSwitchedOff = errors.New("the extension was switched off")

// A server is one extension in one folder. It outlives its connections: after a
// crash or a rest it keeps its tools, and connects again for the next call.
type server struct {
	manager *Manager
	id      serverID
	config  config
	created time.Time
	life    context.Context
	end     context.CancelFunc

	handshake atomic.Int32
	unchecked atomic.Bool // for malware
	stopped   atomic.Pointer[stop]
	log       process.Capture
	listing   sync.Mutex // one listing at a time, so that an old one never overwrites a newer

	mu            sync.Mutex
	run           *run
	current       status
	calls         int // in flight
	called        int // ever
	lastUsed      time.Time
	idle, restart *time.Timer
	retryAt       time.Time
	endSignIn     context.CancelFunc // of the latest sign-in from its card

	failurePause, crashPause time.Duration // the latest of each
}

// A run is one attempt to connect, and the life of that connection.
type run struct {
	ready      chan struct{} // closed once connection or err is set
	connection *connection
	err        error
	life       context.Context
	end        context.CancelFunc
}

type status struct {
	health       Health
	problem      *chat.Problem
	tools        []tool.Tool          // for the model
	appTools     map[string]tool.Tool // by the server's own names
	definitions  map[string]string    // likewise
	prompts      []*mcp.Prompt
	instructions string
	hash         string // of its listing
	outdated     bool   // it speaks only SSE
}

func (s status) isDown() bool { return s.health == HealthFailed || s.health == HealthStopped }

func newServer(manager *Manager, id serverID, c config) *server {
	s := &server{manager: manager, id: id, config: c, created: time.Now()}
	s.log.Keep = logBytes
	s.life, s.end = context.WithCancel(manager.life)
	if !c.hasServer() {
		s.current = status{health: HealthOn, tools: s.serverlessTools(), instructions: c.Instructions}
		return s
	}
	s.current = s.statusOf(s.recall())
	s.current.health = HealthStarting
	s.connect()
	return s
}

func (s *server) status() status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

func (s *server) setStatus(next status) {
	s.mu.Lock()
	s.current = next
	if next.isDown() {
		s.failurePause = longer(s.failurePause, s.manager.pace.afterFailure)
		s.restartAfter(s.failurePause)
	} else {
		s.failurePause = 0
	}
	s.mu.Unlock()
	s.manager.invalidate()
}

func (s *server) connect() *run {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.touch()
	return s.ensureRun()
}

// ensureRun returns the current run, or begins one. The caller holds mu.
func (s *server) ensureRun() *run {
	if s.run == nil || s.run.over() {
		if s.run != nil {
			s.run.end()
		}
		r := &run{ready: make(chan struct{})}
		r.life, r.end = context.WithCancel(s.life)
		s.run = r
		if !s.manager.work(func() { s.serve(r) }) {
			r.err = errSwitchedOff
			close(r.ready)
		}
	}
	return s.run
}

func (r *run) over() bool {
	select {
	case <-r.ready:
		return r.life.Err() != nil || r.connection.broken()
	default:
		return r.life.Err() != nil
	}
}

func (s *server) serve(r *run) {
	defer r.end()
	start, cancel := context.WithTimeout(r.life, startLimit)
	defer cancel()

	var err error
	r.connection, err = s.open(start)
	defer r.connection.close()
	if err == nil {
		err = s.list(start, r.connection)
	}
	if err != nil {
		r.err = err
		if r.life.Err() == nil {
			s.fail(r.connection, err)
		}
		r.end()
	}
	s.manager.makeRoom()
	close(r.ready)

	s.supervise(r)
}

func (s *server) fail(c *connection, err error) {
	failed := status{health: HealthFailed, problem: c.explain(s.config, err)}
	failed.problem.Detail = s.manager.secrets.Redact(failed.problem.Detail)
	if errors.Is(err, oauth.ErrSignInNeeded) {
		failed.health = HealthSignIn
	} else if chat.IsProblem(err, "problem.containerStopped") {
		failed.health = HealthStopped
	}
	s.noteFailedStart(c, failed.problem)
	s.forget()
	s.setStatus(failed)
}

// open connects with the handshake that worked last time, and then with any that a failure suggests.
func (s *server) open(ctx context.Context) (*connection, error) {
	vetted, err := s.vetPackages(ctx)
	if err != nil {
		return s.newConnection(), err
	}
	if s.config.hasProcess() {
		select {
		case s.manager.starting <- struct{}{}:
			defer func() { <-s.manager.starting }()
		case <-ctx.Done():
			return s.newConnection(), ctx.Err()
		}
	}
	for h := handshake(s.handshake.Load()); ; {
		c := s.newConnection()
		c.args = vetted.Args
		next, err := c.open(ctx, s.manager, vetted, s.id.folder, h)
		if err == nil {
			s.handshake.Store(int32(h))
		}
		if next == h {
			return c, err
		}
		c.close()
		h = next
	}
}

// settle waits until the server's tools are known and current. A server that is
// slow to start is waited for only until it is patience old.
func (s *server) settle(ctx context.Context, patience time.Duration) {
	s.mu.Lock()
	r := s.run
	starting := s.current.health == HealthStarting && len(s.current.tools) == 0
	due := s.current.isDown() && time.Now().After(s.retryAt)
	s.touch()
	s.mu.Unlock()
	if due {
		s.connect() // it joins a later step
	}
	if s.config.builtin != nil {
		patience = startLimit // a chat is of no use without these
	}
	if starting {
		select {
		case <-r.ready:
		case <-time.After(time.Until(s.created.Add(patience))):
		case <-ctx.Done():
		}
	}
	if r == nil {
		return
	}
	select {
	case <-r.ready:
		if !r.over() && r.connection.stale.Load() {
			ctx, cancel := context.WithTimeout(ctx, patience)
			defer cancel()
			_ = s.list(ctx, r.connection) // the old list serves until the server next says it changed
		}
	default:
	}
}

// call tries again only what is known not to have run, since a call that failed may have done its work.
func (s *server) call(ctx context.Context, run operation, invocation tool.Invocation) (tool.Output, error) {
	output, err := s.callOnce(ctx, run, invocation)
	if errors.Is(err, errExpired) {
		return s.callOnce(ctx, run, invocation) // in a new session
	}
	return output, err
}

func (s *server) callOnce(ctx context.Context, run operation, invocation tool.Invocation) (tool.Output, error) {
	if s.life.Err() != nil {
		return tool.Output{}, errSwitchedOff
	}
	s.count(1)
	defer s.count(-1)
	r := s.connect()
	select {
	case <-r.ready:
	case <-ctx.Done():
		return tool.Output{}, ctx.Err()
	}
	if r.err != nil {
		return tool.Output{}, errors.New("the extension did not start; the user can see why in the settings")
	}

	// Closing a session waits for its calls, so they must end with the server.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.life, func() { cancel(errSwitchedOff) })()
	output, err := r.connection.call(ctx, run, invocation, s.config.callLimit())
	if errors.Is(err, errUnsettled) {
		r.end()
		return s.callOnce(ctx, run, invocation)
	}
	if ctx.Err() != nil {
		return output, err
	}
	return s.withBarrier(r.connection, invocation.Arguments, output, err)
}

func (s *server) count(delta int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls += delta
	s.called += max(delta, 0)
	s.touch()
}

// touch puts off the server's rest. The caller holds mu.
func (s *server) touch() {
	s.lastUsed = time.Now()
	if s.idle == nil {
		s.idle = time.AfterFunc(idleLimit, s.rest)
	}
	s.idle.Reset(idleLimit)
}

// rest ends the connection, unless a call is using it or the tools are not yet known.
func (s *server) rest() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.run != nil && s.calls == 0 && s.current.health != HealthStarting {
		s.run.end()
	}
}

func (s *server) runningSince() (lastUsed time.Time, running bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lastUsed, s.run != nil && !s.run.over()
}
