package host

import (
	"cmp"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"gander/backend/builtin/scheduler"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/recipe"
	"gander/backend/library/schedule"
	"gander/backend/platform/locale"
)

// The clock is read this often. A timer for the next run would not count the time asleep.
const tickEvery = 10 * time.Second

// Schedules runs recipes at their times, while a window is open.
type Schedules struct {
	Book schedule.Store
	host *Host
	now  func() time.Time
	// heldUp holds, for each schedule, the run that the user has been told is in its way.
	heldUp map[string]string
}

func (s *Schedules) tick() error {
	claims, err := s.Book.Due(s.now().Round(0))
	for _, claim := range claims {
		_ = s.run(claim, false) // its run says so
	}
	s.tellOfHeldUp()
	return err
}

// tellOfHeldUp announces each schedule whose time has come while its last run still waits for an answer.
func (s *Schedules) tellOfHeldUp() {
	requests := s.host.Router.Pending()
	if len(requests) == 0 {
		return
	}
	all, _ := s.Book.Read() // Due has reported that
	for _, planned := range all {
		run := planned.Running()
		if run == nil || s.heldUp[planned.ID] == run.ChatID || !planned.IsDue(s.now()) {
			continue
		} else if slices.ContainsFunc(requests, func(request chat.Request) bool { return request.ChatID == run.ChatID }) {
			s.heldUp[planned.ID] = run.ChatID
			s.host.Events.Publish(
				chat.Event{
					ChatID: run.ChatID,
					Ran:    &chat.ScheduleNotice{Heading: chat.NewPhrase("dialog.runHeldUp"), Title: planned.Title},
				},
			)
		}
	}
}

func (s *Schedules) run(claim *schedule.Claim, trial bool) error {
	planned := claim.Schedule
	finish := func(problem *chat.Problem, chatID string) {
		if err := claim.Finish(problem, chatID != ""); err != nil && !chat.IsProblem(err, "problem.scheduleGone") {
			slog.Warn("the end of a run was not recorded", "error", err)
		}
		if !planned.Runs[0].Asked {
			ran := &chat.ScheduleNotice{Heading: chat.NewPhrase("dialog.ran"), Title: planned.Title}
			if problem != nil {
				ran.Heading = chat.NewPhrase("dialog.runFailed")
			}
			s.host.Events.Publish(chat.Event{ChatID: chatID, Ran: ran})
		}
	}
	setup := ChatOptions{
		ID:      claim.ChatID,
		Name:    planned.Title + s.now().Format(" · 2006-01-02"),
		Folder:  planned.Folder,
		Model:   planned.Model,
		Mode:    planned.Mode,
		Without: planned.Without,
	}
	prompt, err := s.promptOf(planned, &setup)
	setup.Schedule = planned.ID
	setup.Grantee = planned.ID
	setup.Trial = trial
	if err == nil {
		_, err = s.host.Chats.Start(
			setup,
			UserMessage{Prompt: prompt, Literal: true, unwatched: !planned.Runs[0].Asked, ended: func(end chat.End) {
				if end.Reason != chat.ReasonDone && end.Problem == nil {
					end.Problem = chat.NewProblem("end." + string(end.Reason))
				}
				finish(end.Problem, claim.ChatID)
			}},
		)
	}
	if err != nil {
		finish(chat.AsProblem(err), "")
	}
	return err
}

func (s *Schedules) promptOf(planned schedule.Schedule, setup *ChatOptions) (string, error) {
	source, err := s.host.Recipes.Trusted(planned.Recipe, planned.Folder)
	if err != nil {
		return "", err
	}
	answers := answersTo(source, planned)
	if answers.Problem != nil {
		return "", answers.Problem
	}
	return s.promptWith(source, answers.Values, setup)
}

func (s *Schedules) promptWith(source *recipe.Source, values map[string]string, setup *ChatOptions) (string, error) {
	prompt, err := s.host.Recipes.applyAsShown(source, values, setup)
	if err == nil && strings.TrimSpace(prompt) == "" {
		err = chat.NewProblem("problem.recipeNoPrompt")
	}
	return prompt, err
}

// All implements scheduler.Host.
func (s *Schedules) All() ([]schedule.Schedule, error) { return s.Book.Read() }

// Save checks that a schedule could run, and keeps it. One with no folder gets its own, the same for every run.
func (s *Schedules) Save(planned schedule.Schedule) (schedule.Schedule, error) {
	found, err := s.host.Recipes.named(planned.Recipe, planned.Folder)
	planned.Recipe = found.Ref
	planned.Title = chat.Excerpt(cmp.Or(strings.TrimSpace(planned.Title), found.Title), maxTitleLength)
	var source *recipe.Source
	if err == nil {
		source, err = s.host.Recipes.Trusted(planned.Recipe, planned.Folder)
	}
	if err == nil {
		planned.Questions = questionsOf(source)
		_, err = s.promptWith(source, planned.Values, &ChatOptions{Folder: planned.Folder})
	}
	if _, timesErr := planned.Times.Next(s.now(), 1); cmp.Or(err, timesErr) != nil {
		return planned, cmp.Or(err, timesErr)
	}
	like, err := s.host.Chats.summaryFor(
		ChatOptions{Folder: planned.Folder, Model: planned.Model, Mode: planned.Mode},
		planned.Title,
	)
	if err != nil {
		return planned, err
	}
	planned.Folder = like.Folder
	planned.Model = like.Model
	planned.Mode = like.Mode
	return s.Book.Save(planned, s.now())
}

// Create implements scheduler.Host.
func (s *Schedules) Create(call tool.Invocation, order scheduler.Order) (schedule.Schedule, error) {
	summary, err := s.host.Chats.Summary(call.ChatID)
	if err == nil && order.Recipe != "" {
		// A model may name only files that it could read.
		var source *recipe.Source
		source, err = s.host.Recipes.Trusted(order.Recipe, summary.Folder)
		if err == nil {
			_, err = s.host.Recipes.Render(source, order.Parameters, summary.Folder, call.Fence)
		}
	}
	if err == nil && order.Recipe == "" {
		title := recipe.Literal(cmp.Or(order.Title, chat.Excerpt(order.Prompt, 40)))
		text := ""
		text, err = recipe.Marshal(
			recipe.Recipe{Title: title, Description: title, Prompt: recipe.Literal(order.Prompt)},
		)
		if err == nil {
			order.Recipe, err = s.host.Recipes.Save("", text)
		}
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

// RunNow implements scheduler.Host. In a trial, each yes is kept for the later runs.
func (s *Schedules) RunNow(id string, trial bool) (chatID string, _ error) {
	claim, err := s.Book.Now(id, s.now())
	if err != nil {
		return "", err
	}
	return claim.ChatID, s.run(claim, trial)
}

// Pause implements scheduler.Host.
func (s *Schedules) Pause(id string, paused bool) error { return s.Book.Pause(id, paused, s.now()) }

// Kill implements scheduler.Host. It does not wait, since the run itself may be asking.
func (s *Schedules) Kill(id string) error {
	planned, err := s.Book.Get(id)
	if run := planned.Running(); run != nil {
		err = s.host.Chats.with(run.ChatID, func(o *session) error {
			if running := o.currentTask(); running != nil {
				running.stop()
			}
			return nil
		})
		if !chat.IsProblem(err, "problem.chatBusy") {
			return nil // with no chat, it has no run either
		}
	}
	return err
}

// Delete implements scheduler.Host. Its grants go with it, and its chats stay, also one that is at work.
func (s *Schedules) Delete(id string) error {
	return errors.Join(
		s.Book.Delete(id),
		s.host.Guard.Grants.Revoke(func(grant chat.Grant) bool { return grant.ChatID == id }),
	)
}

// Closing implements scheduler.Host.
func (s *Schedules) Closing(chatID string) string {
	view, _ := s.host.Chats.View(chatID) // one that is gone said nothing
	return chat.FinalAnswer(view.Entries)
}

func whyEnded(end chat.End) string {
	if end.Problem != nil {
		return strings.TrimSpace(locale.Text(end.Problem.Phrase) + " " + end.Problem.Detail)
	}
	return locale.Text(chat.NewPhrase("end." + string(end.Reason)))
}
