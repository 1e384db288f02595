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
	// ChatID is that of the chat to make.
	ChatID string

	book Store
	lock *flock.Flock
	late bool
}

// Due claims each schedule whose time has come, once however many times have passed.
func (b Store) Due(now time.Time) (claims []*Claim, err error) {
	all, err := b.Read()
	for _, s := range all {
		if !s.needsLook(now) {
			continue
		}
		claim, claimErr := b.claim(s.ID, now, false)
		if claim != nil {
			claims = append(claims, claim)
		} else if !chat.IsProblem(claimErr, "problem.scheduleRunning") {
			err = errors.Join(err, claimErr)
		}
	}
	return claims, err
}

// Now claims a schedule for a run outside its times.
func (b Store) Now(id string, now time.Time) (*Claim, error) { return b.claim(id, now, true) }

func (b Store) claim(id string, now time.Time, asked bool) (*Claim, error) {
	folder := filepath.Join(filepath.Dir(b.Path), "locks")
	c := &Claim{book: b, lock: flock.New(filepath.Join(folder, filepath.Base(id)+".lock"))}
	mkErr := os.MkdirAll(folder, 0o700)
	if taken, err := c.lock.TryLock(); !taken {
		return nil, cmp.Or(mkErr, err, error(chat.NewProblem("problem.scheduleRunning")))
	}
	err := b.amend(id, func(s *Schedule) {
		// The lock was free, so whoever ran it has died. It is not run again, since it may have done part of its work.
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

// Finish records how the run ended, which is well if problem is nil, and lets the schedule go.
func (c *Claim) Finish(problem *chat.Problem, hasChat bool) error {
	err := c.book.amend(c.Schedule.ID, func(s *Schedule) {
		run := cmp.Or(s.Running(), &Run{})
		run.Status, run.Problem = StatusRan, problem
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
