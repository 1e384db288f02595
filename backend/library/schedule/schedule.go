// Package schedule keeps the recipes that run by themselves, and says which are due.
package schedule

import (
	"slices"
	"strconv"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/sharedfile"
)

const (
	maxSchedules = 100
	keptRuns     = 100
	// grace is how long after its time a run may begin without counting as late.
	grace = 5 * time.Minute
)

// A Schedule is a recipe with its values and its times.
type Schedule struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Recipe is the recipe's path, or a starter's name.
	Recipe string            `json:"recipe"`
	Values map[string]string `json:"values"`
	// Questions holds what the recipe asked when the values were given, by the same keys.
	Questions map[string]Question `json:"questions,omitzero"`
	Folder    string              `json:"folder"`
	Model     chat.Model          `json:"model"`
	Mode      chat.Mode           `json:"mode"`
	Times     Times               `json:"times"`
	Paused    bool                `json:"paused"`
	// Without holds the extensions that were off in the chat which made it.
	Without []string `json:"without,omitzero"`

	// Since is the moment up to which its times are accounted for.
	Since time.Time `json:"since"`
	// Runs has the latest first.
	Runs []Run `json:"runs"`
}

// A Question is what one of a schedule's values is the answer to.
type Question struct {
	Text string `json:"text"`
	// IsFile is set if the answer names a file to read.
	IsFile bool `json:"isFile,omitzero"`
}

// A Run is what became of one of a schedule's times.
type Run struct {
	Due    time.Time `json:"due"`
	Status Status    `json:"status"`
	// Asked marks a run that the user began.
	Asked   bool          `json:"asked,omitzero"`
	ChatID  string        `json:"chatId,omitzero"`
	Problem *chat.Problem `json:"problem,omitzero"`
}

// A Status is how a run went.
type Status string

const (
	StatusRunning Status = "running"
	StatusRan     Status = "ran"
	StatusLate    Status = "late"
	StatusMissed  Status = "missed"
	StatusFailed  Status = "failed"
)

// Running returns the run that is under way, or nil.
func (s *Schedule) Running() *Run {
	if i := slices.IndexFunc(s.Runs, func(run Run) bool { return run.Status == StatusRunning }); i >= 0 {
		return &s.Runs[i]
	}
	return nil
}

func (s *Schedule) record(run Run) {
	s.Runs = slices.Insert(s.Runs[:min(len(s.Runs), keptRuns-1)], 0, run)
}

// IsDue reports whether one of its times has come since the last was accounted for.
func (s *Schedule) IsDue(now time.Time) bool {
	// Save has checked the times, and any that cannot be read are never due.
	next, _ := s.Times.Next(s.Since, 1)
	return !s.Paused && len(next) > 0 && !next[0].After(now)
}

// needsClaim reports whether a time has come, a run may have died, or the clock has been put back by more than a day.
func (s *Schedule) needsClaim(now time.Time) bool {
	return s.Running() != nil || s.IsDue(now) || !s.Paused && s.Since.Sub(now) > 24*time.Hour
}

// takeDue accounts for the times up to now: the last is to run, and the others are missed.
func (s *Schedule) takeDue(now time.Time) (last time.Time) {
	times, err := s.Times.After(s.Since)
	if err != nil || s.Paused {
		return last
	}
	for due := range times {
		if due.After(now) {
			break
		}
		if !last.IsZero() {
			s.record(Run{Due: last, Status: StatusMissed})
		}
		last = due
	}
	if !last.IsZero() || s.Since.Sub(now) > 24*time.Hour {
		s.Since = now
	}
	return last
}

// A Store is the file of schedules, which every process shares.
type Store struct{ sharedfile.JSON[[]Schedule] }

// Get returns one schedule.
func (store Store) Get(id string) (Schedule, error) {
	all, err := store.Read()
	if i := indexOf(all, id); i >= 0 {
		return all[i], nil
	}
	if err != nil {
		return Schedule{}, err
	}
	return Schedule{}, chat.NewProblem("problem.scheduleGone")
}

func indexOf(all []Schedule, id string) int {
	return slices.IndexFunc(all, func(s Schedule) bool { return s.ID == id })
}

func (store Store) updateOne(id string, change func(*Schedule)) error {
	return store.Update(func(all *[]Schedule) error {
		i := indexOf(*all, id)
		if i < 0 {
			return chat.NewProblem("problem.scheduleGone")
		}
		change(&(*all)[i])
		return nil
	})
}

// Save adds a schedule, or changes the one with its id, which keeps its runs. Its times count from now.
func (store Store) Save(s Schedule, now time.Time) (Schedule, error) {
	if _, err := s.Times.Next(now, 1); err != nil {
		return s, err
	}
	s.Since = now
	if s.ID != "" {
		err := store.updateOne(s.ID, func(old *Schedule) {
			s.Runs = old.Runs
			*old = s
		})
		return s, err
	}
	s.ID = chat.NewID()
	s.Runs = nil
	return s, store.Update(func(all *[]Schedule) error {
		*all = append(*all, s)
		if len(*all) > maxSchedules {
			return chat.NewProblem("problem.tooManySchedules", "most", strconv.Itoa(maxSchedules))
		}
		return nil
	})
}

// RecordQuestions saves a recipe's questions in each of its schedules that has none on record.
func (store Store) RecordQuestions(recipe string, questions map[string]Question) error {
	lacksThem := func(s Schedule) bool { return s.Recipe == recipe && s.Questions == nil }
	if all, err := store.Read(); err != nil || !slices.ContainsFunc(all, lacksThem) {
		return err
	}
	return store.Update(func(all *[]Schedule) error {
		for i, s := range *all {
			if lacksThem(s) {
				(*all)[i].Questions = questions
			}
		}
		return nil
	})
}

// Pause stops or resumes a schedule. The times in between are not caught up.
func (store Store) Pause(id string, paused bool, now time.Time) error {
	return store.updateOne(id, func(s *Schedule) {
		if s.Paused != paused {
			s.Paused = paused
			s.Since = now
		}
	})
}

// Delete removes a schedule.
func (store Store) Delete(id string) error {
	return store.Update(func(all *[]Schedule) error {
		*all = slices.DeleteFunc(*all, func(s Schedule) bool { return s.ID == id })
		return nil
	})
}

// Import adds, paused, the schedules in another computer's file that are not here.
// The function adapt fits each to this computer.
func (store Store) Import(data []byte, adapt func(*Schedule)) error {
	others, err := store.Decode(data)
	if err != nil {
		return err
	}
	return store.Update(func(all *[]Schedule) error {
		for _, other := range others {
			other.Paused = true
			if indexOf(*all, other.ID) < 0 {
				adapt(&other)
				*all = append(*all, other)
			}
		}
		return nil
	})
}
