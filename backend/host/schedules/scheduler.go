// Package schedules runs recipes at their times, while a window is open. Package schedule stores the schedules,
// and works out when each is due.
package schedules

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"gander/backend/agent/confirm"
	"gander/backend/builtin/scheduler"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/host/events"
	"gander/backend/host/recipes"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/library/recipe"
	"gander/backend/library/schedule"
	"gander/backend/safety/fence"
	"gander/backend/safety/grant"
)

// Deps are what a scheduler needs.
type Deps struct {
	Store    schedule.Store
	Recipes  *recipes.Library
	Chats    *session.Chats
	Defaults session.Defaults
	Tasks    *tasks.Runner
	Router   *confirm.Router
	Grants   *grant.Store
	Events   *events.Bus
}

// A Scheduler keeps and runs the schedules. It serves the clients and the tools of package scheduler.
type Scheduler struct {
	// Now is the clock. Tests replace it.
	Now func() time.Time

	deps Deps
	// heldUp holds, for each schedule, the chat of the run that the user has been told is in its way.
	// Only Tick touches it.
	heldUp map[string]string
}

// NewScheduler returns a scheduler. It runs nothing until [Scheduler.Tick] is called.
func NewScheduler(deps Deps) *Scheduler {
	return &Scheduler{Now: time.Now, deps: deps, heldUp: map[string]string{}}
}

// All returns every schedule.
func (s *Scheduler) All() ([]schedule.Schedule, error) { return s.deps.Store.Read() }

// Get returns one schedule.
func (s *Scheduler) Get(id string) (schedule.Schedule, error) { return s.deps.Store.Get(id) }

// Save checks that a schedule could run, and keeps it. One with no folder gets its own, the same for every run.
func (s *Scheduler) Save(planned schedule.Schedule) (schedule.Schedule, error) {
	found, err := s.deps.Recipes.Find(planned.Recipe, planned.Folder)
	if err != nil {
		return planned, err
	}
	planned.Recipe = found.Ref
	planned.Title = chat.Excerpt(cmp.Or(strings.TrimSpace(planned.Title), found.Title), session.MaxTitleLength)
	source, err := s.deps.Recipes.Trusted(planned.Recipe, planned.Folder)
	if err != nil {
		return planned, err
	}
	planned.Questions = recipes.Questions(source)
	if _, err := s.applyRecipe(source, planned.Values, &session.ChatOptions{Folder: planned.Folder}); err != nil {
		return planned, err
	}
	if _, err := planned.Times.Next(s.Now(), 1); err != nil {
		return planned, err
	}
	options := session.ChatOptions{Folder: planned.Folder, Model: planned.Model, Mode: planned.Mode}
	like, err := s.deps.Defaults.NewSummary(options, planned.Title)
	if err != nil {
		return planned, err
	}
	planned.Folder = like.Folder
	planned.Model = like.Model
	planned.Mode = like.Mode
	return s.deps.Store.Save(planned, s.Now())
}

// Create saves a schedule that a model has ordered. Its runs work as the chat that made the call does.
func (s *Scheduler) Create(call tool.Invocation, order scheduler.Order) (schedule.Schedule, error) {
	summary, err := s.deps.Chats.Summary(call.ChatID)
	if err != nil {
		return schedule.Schedule{}, err
	}
	if order.Recipe == "" {
		order.Recipe, err = s.saveAsRecipe(order)
	} else {
		err = s.checkFiles(order, summary.Folder, call.Fence)
	}
	if err != nil {
		return schedule.Schedule{}, err
	}
	return s.Save(schedule.Schedule{
		Title:   order.Title,
		Recipe:  order.Recipe,
		Values:  order.Parameters,
		Times:   order.Times,
		Folder:  summary.Folder,
		Model:   summary.Model,
		Mode:    summary.Mode,
		Without: summary.Without,
	})
}

// saveAsRecipe makes a recipe of an order's prompt, and returns its ref.
func (s *Scheduler) saveAsRecipe(order scheduler.Order) (string, error) {
	title := recipe.Literal(cmp.Or(order.Title, chat.Excerpt(order.Prompt, 40)))
	text, err := recipe.Marshal(recipe.Recipe{Title: title, Description: title, Prompt: recipe.Literal(order.Prompt)})
	if err != nil {
		return "", err
	}
	return s.deps.Recipes.Save("", text)
}

// checkFiles fails if an order's values name a file that the model could not read.
func (s *Scheduler) checkFiles(order scheduler.Order, folder string, within *fence.Fence) error {
	source, err := s.deps.Recipes.Trusted(order.Recipe, folder)
	if err != nil {
		return err
	}
	_, err = s.deps.Recipes.Render(source, order.Parameters, folder, within)
	return err
}

// Pause pauses a schedule, or lets it run again.
func (s *Scheduler) Pause(id string, paused bool) error {
	return s.deps.Store.Pause(id, paused, s.Now())
}

// Delete removes a schedule with its grants. Its chats stay, also one that is at work.
func (s *Scheduler) Delete(id string) error {
	return errors.Join(
		s.deps.Store.Delete(id),
		s.deps.Grants.Revoke(func(granted chat.Grant) bool { return granted.ChatID == id }),
	)
}
