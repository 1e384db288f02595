package schedules

import (
	"log/slog"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/library/recipe"
	"gander/backend/library/schedule"
)

// TickEvery is how often the clock should be read. A timer for the next run would not count the time asleep.
const TickEvery = 10 * time.Second

// Tick starts the runs that are due.
func (s *Scheduler) Tick() error {
	// Round(0) drops the monotonic clock, which stands still while the computer sleeps.
	claims, err := s.deps.Store.Due(s.Now().Round(0))
	for _, claim := range claims {
		// A run that fails to start records that, and announces it.
		_ = s.run(claim, false)
	}
	s.announceHeldUp()
	return err
}

// RunNow starts a run, whatever the time. In a trial, each yes is kept for the later runs.
func (s *Scheduler) RunNow(id string, trial bool) (chatID string, _ error) {
	claim, err := s.deps.Store.Now(id, s.Now())
	if err != nil {
		return "", err
	}
	return claim.ChatID, s.run(claim, trial)
}

func (s *Scheduler) run(claim *schedule.Claim, trial bool) error {
	err := s.startChat(claim, trial)
	if err != nil {
		s.finish(claim, chat.AsProblem(err), "")
	}
	return err
}

func (s *Scheduler) startChat(claim *schedule.Claim, trial bool) error {
	planned := claim.Schedule
	source, err := s.deps.Recipes.Trusted(planned.Recipe, planned.Folder)
	if err != nil {
		return err
	}
	check := checkValues(source, planned)
	if check.Problem != nil {
		return check.Problem
	}
	options := session.ChatOptions{
		ID:      claim.ChatID,
		Name:    planned.Title + s.Now().Format(" · 2006-01-02"),
		Folder:  planned.Folder,
		Model:   planned.Model,
		Mode:    planned.Mode,
		Without: planned.Without,
	}
	message, err := s.applyRecipe(source, check.Values, &options)
	if err != nil {
		return err
	}
	options.Schedule = planned.ID
	options.Grantee = planned.ID
	options.Trial = trial
	_, err = s.deps.Tasks.Start(options, tasks.UserMessage{
		Prompt:    message,
		Literal:   true,
		Unwatched: !planned.Runs[0].Asked,
		Ended:     func(end chat.End) { s.finish(claim, problemOf(end), claim.ChatID) },
	})
	return err
}

// applyRecipe makes a run's options follow its recipe, and returns the first message, which the recipe must have.
func (s *Scheduler) applyRecipe(
	source *recipe.Source,
	values map[string]string,
	options *session.ChatOptions,
) (string, error) {
	message, err := s.deps.Recipes.ApplyAsShown(source, values, options)
	if err == nil && strings.TrimSpace(message) == "" {
		err = chat.NewProblem("problem.recipeNoPrompt")
	}
	return message, err
}

// problemOf returns why a run did not finish, or nil if it did.
func problemOf(end chat.End) *chat.Problem {
	if end.Reason != chat.ReasonDone && end.Problem == nil {
		return chat.NewProblem("end." + string(end.Reason))
	}
	return end.Problem
}

// finish records the end of a run, and announces it unless the user asked for the run.
// chatID is empty if the run never got a chat.
func (s *Scheduler) finish(claim *schedule.Claim, problem *chat.Problem, chatID string) {
	planned := claim.Schedule
	if err := claim.Finish(problem, chatID != ""); err != nil && !chat.IsProblem(err, "problem.scheduleGone") {
		slog.Warn("the end of a run was not recorded", "error", err)
	}
	if planned.Runs[0].Asked {
		return
	}
	heading := chat.NewPhrase("dialog.ran")
	if problem != nil {
		heading = chat.NewPhrase("dialog.runFailed")
	}
	s.announce(chatID, heading, planned.Title)
}

// announceHeldUp announces each schedule whose time has come while its last run still waits for an answer.
func (s *Scheduler) announceHeldUp() {
	requests := s.deps.Router.Pending()
	if len(requests) == 0 {
		return
	}
	// Tick reports a store that cannot be read.
	all, _ := s.deps.Store.Read()
	for _, planned := range all {
		run := planned.Running()
		if run == nil || s.heldUp[planned.ID] == run.ChatID || !planned.IsDue(s.Now()) {
			continue
		}
		if slices.ContainsFunc(requests, func(request chat.Request) bool { return request.ChatID == run.ChatID }) {
			s.heldUp[planned.ID] = run.ChatID
			s.announce(run.ChatID, chat.NewPhrase("dialog.runHeldUp"), planned.Title)
		}
	}
}

func (s *Scheduler) announce(chatID string, heading chat.Phrase, title string) {
	s.deps.Events.Publish(chat.Event{ChatID: chatID, Ran: &chat.ScheduleNotice{Heading: heading, Title: title}})
}

// Kill stops a schedule's run. It does not wait, since the run itself may be the caller.
func (s *Scheduler) Kill(id string) error {
	planned, err := s.deps.Store.Get(id)
	run := planned.Running()
	if run == nil {
		return err
	}
	err = s.deps.Chats.With(run.ChatID, func(open *session.Session) error {
		if task := open.Task(); task != nil {
			task.Cancel()
		}
		return nil
	})
	if chat.IsProblem(err, "problem.chatBusy") {
		return err
	}
	// Any other error means that there is no chat, and so no run to stop.
	return nil
}

// FinalAnswer returns the last words of a run's chat.
func (s *Scheduler) FinalAnswer(chatID string) string {
	// A chat that is gone has no last words.
	view, _ := s.deps.Chats.View(chatID)
	return chat.FinalAnswer(view.Entries)
}
