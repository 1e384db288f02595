package schedule

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gander/backend/chat"
)

// A Claim is the right to run a schedule. It is a lock on a file, so it holds among processes and ends with a crash.
type Claim struct {
	Schedule Schedule
	// ChatID is the id that the run's chat is to get.
	ChatID string

	store Store
	lock  *flock.Flock
	late  bool
}

// Due claims each schedule whose time has come, once however many times have passed.
func (store Store) Due(now time.Time) (claims []*Claim, err error) {
	all, err := store.Read()
	for _, s := range all {
		if !s.needsClaim(now) {
			continue
		}
		claim, claimErr := store.claim(s.ID, now, false)
		if claim != nil {
			claims = append(claims, claim)
		} else if !chat.IsProblem(claimErr, "problem.scheduleRunning") {
			err = errors.Join(err, claimErr)
		}
	}
	return claims, err
}

// Now claims a schedule for a run outside its times.
func (store Store) Now(id string, now time.Time) (*Claim, error) { return store.claim(id, now, true) }

func (store Store) claim(id string, now time.Time, asked bool) (*Claim, error) {
	folder := filepath.Join(filepath.Dir(store.Path), "locks")
	c := &Claim{store: store, lock: flock.New(filepath.Join(folder, filepath.Base(id)+".lock"))}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	taken, err := c.lock.TryLock()
	if !taken {
		return nil, cmp.Or(err, error(chat.NewProblem("problem.scheduleRunning")))
	}
	err = store.updateOne(id, func(s *Schedule) {
		// The lock was free, so the process of any run that is under way has died.
		// That run is not repeated, since it may have done part of its work.
		if run := s.Running(); run != nil {
			run.Status = StatusFailed
			run.Problem = chat.NewProblem("end.interrupted")
		}
		due := now
		if !asked {
			due = s.takeDue(now)
		}
		if !due.IsZero() {
			c.ChatID = chat.NewID()
			c.late = now.Sub(due) > grace
			s.record(Run{Due: due, Status: StatusRunning, Asked: asked, ChatID: c.ChatID})
			c.Schedule = *s
		}
	})
	if err != nil || c.ChatID == "" {
		return nil, errors.Join(err, c.lock.Close())
	}
	return c, nil
}

// Finish records how the run ended, and releases the claim. A nil problem means that it went well.
func (c *Claim) Finish(problem *chat.Problem, hasChat bool) error {
	err := c.store.updateOne(c.Schedule.ID, func(s *Schedule) {
		run := cmp.Or(s.Running(), &Run{})
		run.Status = StatusRan
		run.Problem = problem
		if problem != nil {
			run.Status = StatusFailed
		} else if c.late {
			run.Status = StatusLate
		}
		if !hasChat {
			run.ChatID = ""
		}
	})
	return errors.Join(err, c.lock.Close())
}
