package api

import (
	"time"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/library/schedule"
	"gander/backend/platform/autostart"
	"gander/backend/platform/settings"
)

// Schedules keeps and runs them; see [host.Schedules].
type Schedules struct {
	host   *host.Host
	native Native
}

// A Planned is a schedule with its next time, if it has one, and those of its answers that still hold.
type Planned struct {
	Schedule schedule.Schedule   `json:"schedule"`
	Next     []time.Time         `json:"next"`
	Answers  host.ParameterCheck `json:"answers"`
}

// All lists them.
func (s Schedules) All() (listed []Planned, _ error) {
	all, err := s.host.Schedules.All()
	for _, one := range all {
		next, _ := one.Times.Next(time.Now(), 1) // then it has none
		listed = append(listed, Planned{one, next, s.host.Schedules.CheckParameters(one)})
	}
	return listed, err
}

// Next returns the next three times.
func (Schedules) Next(times schedule.Times) ([]time.Time, error) { return times.Next(time.Now(), 3) }

// Save adds or changes one, and returns its id.
func (s Schedules) Save(
	id, title, ref string,
	values map[string]string,
	setup host.ChatOptions,
	times schedule.Times,
) (string, error) {
	old, _ := s.host.Schedules.Book.Get(id) // then it is new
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

// Pause stops or resumes one.
func (s Schedules) Pause(id string, paused bool) error { return s.host.Schedules.Pause(id, paused) }

// Kill stops its run.
func (s Schedules) Kill(id string) error { return s.host.Schedules.Kill(id) }

// Delete removes one.
func (s Schedules) Delete(id string) error { return s.host.Schedules.Delete(id) }

// InBackground reports whether Gander starts at login, and goes on with its window closed.
func (s Schedules) InBackground() (bool, error) {
	current, err := s.host.Settings.Read()
	return current.Background, err
}

// SetBackground switches that.
func (s Schedules) SetBackground(on bool) error {
	if s.native == nil {
		return errNoWindow
	} else if err := autostart.Set(on); err != nil {
		return chat.NewProblem("problem.loginItem").Because(err)
	}
	return s.host.Settings.Apply(settings.BackgroundKey.Set(on))
}
