package tasks

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"

	"gander/backend/agent"
	"gander/backend/chat"
	"gander/backend/host/session"
)

// spec tells a session how to run the task that a message begins.
func (r *Runner) spec(s *session.Session, message UserMessage) session.TaskSpec {
	return session.TaskSpec{
		Run:             func(task *session.Task) { r.run(s, task, message) },
		Parent:          message.Parent,
		MaxTurns:        message.MaxTurns,
		TakesNoMessages: message.onlyCompacts,
	}
}

// run is the whole life of a task, in its own goroutine.
func (r *Runner) run(s *session.Session, task *session.Task, message UserMessage) {
	ctx := task.Context()
	if parent := s.Parent(); parent != nil {
		release := parent.AwaitSlot(ctx)
		defer release()
	}
	// The model must never meet an undo that a crash has left half done.
	r.deps.Undo.Recover()
	r.deps.Tracer.Begin(ctx, s.Summary())
	steps := &stepper{
		Deps:             &r.deps,
		session:          s,
		task:             task,
		toldHooks:        task.Seq - 1,
		awaitsExtensions: message.Unwatched,
	}
	end := steps.loop(ctx, message)
	for s.MustGoOn(task, end) {
		end = steps.loop(ctx, message)
	}
	view, changedFiles := s.EndTask(task, end, message.Ended)
	if changedFiles {
		r.deps.Changes.Prune(r.deps.Jobs.Context())
	}
	if end.Reason == chat.ReasonDone && r.deps.TidiesChats && s.Parent() == nil {
		r.generateTitle(view)
		r.deps.Chats.UntilNextTask(s.ID(), func(ctx context.Context) { r.digestOldResults(ctx, view) })
	}
}

// loop runs the agent's loop until the model has finished, or cannot go on.
func (s *stepper) loop(ctx context.Context, message UserMessage) (end chat.End) {
	// One chat's bug must not take the others down with it.
	defer func() {
		if cause := recover(); cause != nil {
			err := fmt.Errorf("%v\n%s", cause, debug.Stack())
			end = chat.End{Reason: chat.ReasonFailed, Problem: chat.AsProblem(err)}
		}
	}()
	if message.onlyCompacts {
		return s.compactOnRequest(ctx)
	}
	turns := agent.DefaultMaxTurns
	if directive, _ := chat.LatestDirective(s.session.Entries()); directive == chat.DirectiveGrind {
		turns = agent.GrindTurns
	}
	return agent.Agent{
		Chat:       s.session,
		Prepare:    s.prepare,
		MaxTurns:   cmp.Or(message.MaxTurns, s.session.Summary().MaxTurns, turns),
		MaxRepeats: message.MaxRepeats,
		Checks: []agent.StopCheck{
			s.checkSubTasks,
			s.checkFinalOutput,
			agent.Goal,
			agent.Grind,
			s.checkRecipes,
			s.checkStopHooks,
		},
	}.Run(ctx)
}
