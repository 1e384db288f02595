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

// A pace is how often servers are looked after. Tests quicken it.
type pace struct {
	health, healthLimit time.Duration
	recheck             time.Duration // of packages that could not be checked
	// The pauses before a new start, which double up to idleLimit.
	afterFailure, afterCrash time.Duration
}

var usualPace = pace{
	health: time.Minute, healthLimit: 20 * time.Second, recheck: 5 * time.Minute,
	afterFailure: 15 * time.Second, afterCrash: time.Second,
}

// supervise waits for the end of a run, and starts another if that was not our doing.
func (s *server) supervise(r *run) {
	began := time.Now()
	health := time.NewTicker(s.manager.pace.health)
	recheck := time.NewTicker(s.manager.pace.recheck)
	defer health.Stop()
	defer recheck.Stop()
	for lost := false; !lost; {
		select {
		case <-r.life.Done():
			return
		case <-r.connection.ended:
			lost = true
		case <-health.C:
			lost = s.endIfUnwell(r)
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
	if time.Since(began) > 2*usualPace.health {
		s.crashPause = 0
	}
	s.crashPause = longer(s.crashPause, s.manager.pace.afterCrash)
	s.restartAfter(s.crashPause)
}

func (s *server) revive(ctx context.Context) {
	began := time.Now()
	for pause := s.manager.pace.afterCrash; s.status().isDown() || s.status().health == HealthStarting; pause *= 2 {
		s.mu.Lock()
		s.failurePause = 0 // these tries must not lengthen it
		s.mu.Unlock()
		select {
		case <-s.connect().ready:
		case <-ctx.Done():
		}
		if !s.status().isDown() || s.config.hasProcess() || time.Since(began) > s.manager.pace.health {
			return
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

func longer(pause, first time.Duration) time.Duration { return min(max(2*pause, first), idleLimit) }

// endIfUnwell ends a run whose server no longer answers. It leaves a busy one
// alone, because many servers can do only one thing at a time.
func (s *server) endIfUnwell(r *run) bool {
	s.mu.Lock()
	busy := s.calls > 0
	calledBefore := s.called
	s.mu.Unlock()
	if busy {
		return false
	}
	err := s.probe(r)

	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil || s.called != calledBefore || r.life.Err() != nil {
		return false
	}
	_, _ = fmt.Fprintf(&s.log, "It no longer answers, and is started afresh: %s\n", scrub(err.Error()))
	r.end()
	return true
}

// probe asks for a sign of life. The stateless revision has no ping, and its lists are due again after a time anyway.
func (s *server) probe(r *run) (err error) {
	ctx, cancel := context.WithTimeout(r.life, s.manager.pace.healthLimit)
	defer cancel()
	if c := r.connection; c.legacy() && !c.stale.Load() {
		err = c.session.Ping(ctx, nil)
	} else {
		err = s.list(ctx, c)
	}
	if refusal, ok := errors.AsType[*jsonrpc.Error](
		err,
	); ok && refusal.Code == jsonrpc.CodeMethodNotFound ||
		errors.Is(err, oauth.ErrSignInNeeded) {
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

// isConfigured is false once its entry has been changed or removed, by hand or by another process.
func (s *server) isConfigured() bool {
	now, err := s.manager.config(s.config.Key)
	now.Container = s.config.Container // which may be a chat's
	return s.config.Owner != "" || err == nil && now.fingerprint() == s.id.fingerprint
}
