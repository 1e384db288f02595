package extension

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/tool"
	"gander/backend/platform/oauth"
	"gander/backend/platform/process"
)

const (
	// startLimit is long because the first run of npx downloads the server.
	startLimit = 2 * time.Minute
	idleLimit  = 10 * time.Minute
	// logBytes is how much is kept at each end of a log.
	logBytes = 16 << 10
)

var errSwitchedOff = errors.New("the extension was switched off")

// A server is one extension in one folder. It outlives its connections: after a
// crash or an idle spell it keeps its tools, and connects again for the next call.
type server struct {
	manager *Manager
	id      serverID
	entry   config.Entry
	created time.Time
	life    context.Context
	end     context.CancelFunc
	log     process.Capture

	// handshake is the one that worked last.
	handshake atomic.Int32
	// unchecked is set if the server's packages could not be checked for malware.
	unchecked  atomic.Bool
	lastDenial atomic.Pointer[denial]
	// listing allows one listing at a time, so that an old one never overwrites a newer.
	listing sync.Mutex

	mu          sync.Mutex
	run         *run
	current     status
	activeCalls int
	totalCalls  int
	lastUsed    time.Time
	idle        *time.Timer
	restart     *time.Timer
	retryAt     time.Time
	// endSignIn cancels the latest sign-in that was begun from the card.
	endSignIn context.CancelFunc
	// failurePause and crashPause are the latest waits before a restart.
	failurePause time.Duration
	crashPause   time.Duration
}

// A run is one attempt to connect, and the life of that connection.
type run struct {
	// ready is closed once connection or err is set.
	ready      chan struct{}
	connection *connection
	err        error
	life       context.Context
	end        context.CancelFunc
}

// A status is what is known of a server at one moment.
type status struct {
	health  Health
	problem *chat.Problem
	// tools are those for the model.
	tools []tool.Tool
	// appTools and definitions are keyed by the server's own names for its tools.
	appTools     map[string]tool.Tool
	definitions  map[string]string
	prompts      []*mcp.Prompt
	instructions string
	listingHash  string
	// outdated is set for a server that speaks only SSE.
	outdated bool
}

func (s status) isDown() bool { return s.health == HealthFailed || s.health == HealthStopped }

func newServer(manager *Manager, id serverID, e config.Entry) *server {
	s := &server{manager: manager, id: id, entry: e, created: time.Now()}
	s.log.Keep = logBytes
	s.life, s.end = context.WithCancel(manager.workers.Context())
	if !e.HasServer() {
		s.current = status{health: HealthOn, tools: s.serverlessTools(), instructions: e.Instructions}
		return s
	}
	s.current = s.statusOf(s.loadListing())
	s.current.health = HealthStarting
	s.connect()
	return s
}

func (s *server) redact(text string) string { return s.manager.config.Secrets.Redact(text) }

func (s *server) status() status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

func (s *server) setStatus(next status) {
	s.mu.Lock()
	s.current = next
	if next.isDown() {
		s.failurePause = longer(s.failurePause, s.manager.timing.afterFailure)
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
	if s.run == nil || s.run.isOver() {
		if s.run != nil {
			s.run.end()
		}
		r := &run{ready: make(chan struct{})}
		r.life, r.end = context.WithCancel(s.life)
		s.run = r
		started := s.manager.workers.Go(func() { s.serve(r) })
		if !started {
			r.err = errSwitchedOff
			close(r.ready)
		}
	}
	return s.run
}

func (r *run) isOver() bool {
	select {
	case <-r.ready:
		return r.life.Err() != nil || r.connection.isBroken()
	default:
		return r.life.Err() != nil
	}
}

// serve is the goroutine of a run: it connects, lists the tools, and then supervises the connection.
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
	failed := status{health: HealthFailed, problem: c.explain(err)}
	failed.problem.Detail = s.redact(failed.problem.Detail)
	if errors.Is(err, oauth.ErrSignInNeeded) {
		failed.health = HealthSignIn
	} else if chat.IsProblem(err, "problem.containerStopped") {
		failed.health = HealthStopped
	}
	s.noteFailedStart(c, failed.problem)
	s.removeListing()
	s.setStatus(failed)
}

// vetPackages returns the entry to start, and marks the server if its packages could not be checked for malware.
func (s *server) vetPackages(ctx context.Context) (config.Entry, error) {
	vetted, unchecked, err := s.manager.launcher.VetPackages(ctx, s.entry)
	wasUnchecked := s.unchecked.Swap(unchecked)
	if wasUnchecked != unchecked {
		s.manager.changed()
	}
	return vetted, err
}

// open connects with the handshake that worked last time, and then with any that a failure suggests.
func (s *server) open(ctx context.Context) (*connection, error) {
	vetted, err := s.vetPackages(ctx)
	if err != nil {
		return s.newConnection(), err
	}
	if s.entry.HasProcess() {
		select {
		case s.manager.startSlots <- struct{}{}:
			defer func() { <-s.manager.startSlots }()
		case <-ctx.Done():
			return s.newConnection(), ctx.Err()
		}
	}
	h := handshake(s.handshake.Load())
	for {
		c := s.newConnection()
		c.args = vetted.Args
		next, err := c.open(ctx, vetted, h)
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

// awaitTools waits until the server's tools are known and current. A server that is
// slow to start is waited for only until limit after it was created.
func (s *server) awaitTools(ctx context.Context, limit time.Duration) {
	s.mu.Lock()
	r := s.run
	starting := s.current.health == HealthStarting && len(s.current.tools) == 0
	due := s.current.isDown() && time.Now().After(s.retryAt)
	s.touch()
	s.mu.Unlock()
	if due {
		// Nobody waits for the new run, whose tools join a later step.
		s.connect()
	}
	if s.entry.Builtin != nil {
		// A chat is of no use without its built-in tools.
		limit = startLimit
	}
	if starting {
		select {
		case <-r.ready:
		case <-time.After(time.Until(s.created.Add(limit))):
		case <-ctx.Done():
		}
	}
	if r == nil {
		return
	}
	select {
	case <-r.ready:
		if !r.isOver() && r.connection.stale.Load() {
			ctx, cancel := context.WithTimeout(ctx, limit)
			defer cancel()
			// If this fails, the old list serves until the server next says that it has changed.
			_ = s.list(ctx, r.connection)
		}
	default:
	}
}

// call runs an operation on the server. It tries again only what is known not to have run,
// since a call that failed may have done its work.
func (s *server) call(ctx context.Context, run operation, invocation tool.Invocation) (tool.Output, error) {
	output, err := s.callOnce(ctx, run, invocation)
	if errors.Is(err, errExpired) {
		// The second try opens a new session.
		return s.callOnce(ctx, run, invocation)
	}
	return output, err
}

func (s *server) callOnce(ctx context.Context, run operation, invocation tool.Invocation) (tool.Output, error) {
	if s.life.Err() != nil {
		return tool.Output{}, errSwitchedOff
	}
	s.countCall(1)
	defer s.countCall(-1)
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
	stop := context.AfterFunc(s.life, func() { cancel(errSwitchedOff) })
	defer stop()
	output, err := r.connection.call(ctx, run, invocation, callLimit(s.entry))
	if errors.Is(err, errNeedsNewConnection) {
		r.end()
		return s.callOnce(ctx, run, invocation)
	}
	if ctx.Err() != nil {
		return output, err
	}
	return s.withBarrier(r.connection, invocation.Arguments, output, err)
}

func (s *server) countCall(delta int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.activeCalls += delta
	s.totalCalls += max(delta, 0)
	s.touch()
}

// touch puts off the closing of an idle connection. The caller holds mu.
func (s *server) touch() {
	s.lastUsed = time.Now()
	if s.idle == nil {
		s.idle = time.AfterFunc(idleLimit, s.closeIfIdle)
	}
	s.idle.Reset(idleLimit)
}

// closeIfIdle ends the connection, unless a call is using it or the tools are not yet known.
func (s *server) closeIfIdle() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.run != nil && s.activeCalls == 0 && s.current.health != HealthStarting {
		s.run.end()
	}
}

func (s *server) runningSince() (lastUsed time.Time, running bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lastUsed, s.run != nil && !s.run.isOver()
}
