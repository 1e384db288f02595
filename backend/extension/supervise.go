package extension

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"gander/backend/chat"
	"gander/backend/platform/oauth"
)

// A timing says how often servers are checked and restarted. Tests shorten it.
type timing struct {
	// health is the time between health checks, and healthLimit the time that a server has to answer one.
	health      time.Duration
	healthLimit time.Duration
	// recheck is the time between malware checks of packages that could not be checked.
	recheck time.Duration
	// afterFailure and afterCrash are the first pauses before a restart. They double up to idleLimit.
	afterFailure time.Duration
	afterCrash   time.Duration
}

var defaultTiming = timing{
	health:       time.Minute,
	healthLimit:  20 * time.Second,
	recheck:      5 * time.Minute,
	afterFailure: 15 * time.Second,
	afterCrash:   time.Second,
}

// supervise waits for the end of a run, and starts another if that was not our doing.
func (s *server) supervise(r *run) {
	began := time.Now()
	health := time.NewTicker(s.manager.timing.health)
	recheck := time.NewTicker(s.manager.timing.recheck)
	defer health.Stop()
	defer recheck.Stop()
	for lost := false; !lost; {
		select {
		case <-r.life.Done():
			return
		case <-r.connection.ended:
			lost = true
		case <-health.C:
			lost = s.endIfUnresponsive(r)
		case <-recheck.C:
			if !s.unchecked.Load() {
				continue
			}
			vetted, err := s.vetPackages(r.life)
			if err != nil {
				s.setStatus(status{health: HealthFailed, problem: chat.AsProblem(err)})
				r.connection.hangUp()
				return
			}
			// What runs may be the bad version, so it starts again as the clean one.
			if !slices.Equal(vetted.Args, r.connection.args) {
				r.end()
				lost = true
			}
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(began) > 2*defaultTiming.health {
		s.crashPause = 0
	}
	s.crashPause = longer(s.crashPause, s.manager.timing.afterCrash)
	s.restartAfter(s.crashPause)
}

// revive waits for a server to start, and restarts one that is down. It tries a remote one several times.
func (s *server) revive(ctx context.Context) {
	began := time.Now()
	for pause := s.manager.timing.afterCrash; s.status().isDown() || s.status().health == HealthStarting; pause *= 2 {
		s.mu.Lock()
		// These tries must not lengthen the pause before the next automatic restart.
		s.failurePause = 0
		s.mu.Unlock()
		select {
		case <-s.connect().ready:
		case <-ctx.Done():
		}
		if !s.status().isDown() || s.entry.HasProcess() || time.Since(began) > s.manager.timing.health {
			return
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

// longer returns the pause that follows this one.
func longer(pause, first time.Duration) time.Duration { return min(max(2*pause, first), idleLimit) }

// endIfUnresponsive ends a run whose server no longer answers. It leaves a busy one
// alone, because many servers can do only one thing at a time.
func (s *server) endIfUnresponsive(r *run) bool {
	s.mu.Lock()
	busy := s.activeCalls > 0
	calledBefore := s.totalCalls
	s.mu.Unlock()
	if busy {
		return false
	}
	err := s.probe(r)

	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil || s.totalCalls != calledBefore || r.life.Err() != nil {
		return false
	}
	fmt.Fprintf(&s.log, "It no longer answers, and is started afresh: %s\n", scrub(err.Error()))
	r.end()
	return true
}

// probe asks for a sign of life. On the stateless revision, which has no ping,
// it lists the tools, which are due again after a time anyway.
func (s *server) probe(r *run) (err error) {
	ctx, cancel := context.WithTimeout(r.life, s.manager.timing.healthLimit)
	defer cancel()
	if c := r.connection; c.isLegacy() && !c.stale.Load() {
		err = c.session.Ping(ctx, nil)
	} else {
		err = s.list(ctx, c)
	}
	// A refusal is a sign of life too.
	refusal, isRefusal := errors.AsType[*jsonrpc.Error](err)
	if isRefusal && refusal.Code == jsonrpc.CodeMethodNotFound || errors.Is(err, oauth.ErrSignInNeeded) {
		return nil
	}
	return err
}

// restartAfter connects again later, unless nobody has had a use for the server by then. The caller holds mu.
func (s *server) restartAfter(pause time.Duration) {
	s.retryAt = time.Now().Add(pause)
	if s.restart != nil {
		s.restart.Stop()
	}
	s.restart = time.AfterFunc(pause, func() {
		if !s.isConfigured() {
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.life.Err() == nil && time.Since(s.lastUsed) < idleLimit {
			s.ensureRun()
		}
	})
}

// isConfigured reports whether the server's entry is still as it was. The user or another process may have changed it.
func (s *server) isConfigured() bool {
	now, err := s.manager.config.Get(s.entry.Key)
	// The server's container may be a chat's, which the settings do not know.
	now.Container = s.entry.Container
	return s.entry.Owner != "" || err == nil && now.Fingerprint() == s.id.fingerprint
}
