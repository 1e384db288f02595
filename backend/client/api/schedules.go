package api

import (
	"time"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/host/schedules"
	"gander/backend/host/session"
	"gander/backend/library/schedule"
	"gander/backend/platform/autostart"
	"gander/backend/platform/settings"
)

// Schedules keeps and runs the schedules.
type Schedules struct {
	host   *host.Host
	native Native
}

// A ScheduleListing is a schedule with its next time, if it has one, and those of its answers that still hold.
type ScheduleListing struct {
	Schedule schedule.Schedule        `json:"schedule"`
	Next     []time.Time              `json:"next"`
	Answers  schedules.ParameterCheck `json:"answers"`
}

// All lists the schedules.
func (s Schedules) All() (listed []ScheduleListing, _ error) {
	all, err := s.host.Schedules.All()
	for _, one := range all {
		// A schedule whose times cannot be worked out has no next time.
		next, _ := one.Times.Next(time.Now(), 1)
		answers := s.host.Schedules.CheckParameters(one)
		listed = append(listed, ScheduleListing{Schedule: one, Next: next, Answers: answers})
	}
	return listed, err
}

// Next returns the next three times at which a schedule would run.
func (Schedules) Next(times schedule.Times) ([]time.Time, error) { return times.Next(time.Now(), 3) }

// Save adds or changes a schedule, and returns its id.
func (s Schedules) Save(
	id, title, ref string,
	values map[string]string,
	setup session.ChatOptions,
	times schedule.Times,
) (string, error) {
	// A schedule that is not found is new. If the file is unreadable, saving reports that.
	old, _ := s.host.Schedules.Get(id)
	saved, err := s.host.Schedules.Save(schedule.Schedule{
		ID:      id,
		Title:   title,
		Recipe:  ref,
		Values:  values,
		Folder:  setup.Folder,
		Model:   setup.Model,
		Mode:    setup.Mode,
		Times:   times,
		Paused:  old.Paused,
		Without: old.Without,
	})
	return saved.ID, err
}

// RunNow begins a run, and returns the id of its chat.
func (s Schedules) RunNow(id string, trial bool) (string, error) {
	return s.host.Schedules.RunNow(id, trial)
}

// Pause stops or resumes a schedule.
func (s Schedules) Pause(id string, paused bool) error { return s.host.Schedules.Pause(id, paused) }

// Kill stops a schedule's current run.
func (s Schedules) Kill(id string) error { return s.host.Schedules.Kill(id) }

// Delete removes a schedule.
func (s Schedules) Delete(id string) error { return s.host.Schedules.Delete(id) }

// InBackground reports whether Gander starts at login, and goes on with its window closed.
func (s Schedules) InBackground() (bool, error) {
	current, err := s.host.Settings.Read()
	return current.Background, err
}

// SetBackground says whether Gander starts at login, and goes on with its window closed.
func (s Schedules) SetBackground(on bool) error {
	if s.native == nil {
		return errNoWindow
	}
	if err := autostart.Set(on); err != nil {
		return chat.NewProblem("problem.loginItem").Because(err)
	}
	return s.host.Settings.Apply(settings.BackgroundKey.Set(on))
}
