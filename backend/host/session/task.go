package session

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"gander/backend/agent"
	"gander/backend/chat"
)

// A Task is the work on a chat from the entry that opens it to the entry that ends it.
type Task struct {
	// Seq is that of the opening entry. It also names the task's costs, and its set of changes to files.
	Seq      int
	MaxTurns int

	ctx     context.Context
	cancel  context.CancelFunc
	done    chan struct{}
	steered chan struct{}

	// The session's lock guards these. inboxClosed is set once the model will not be asked again.
	inboxClosed bool
	subTasks    subTasks
}

// Context returns a context that ends when the task is stopped or has ended.
func (t *Task) Context() context.Context { return t.ctx }

// Cancel stops the task, without waiting for it.
func (t *Task) Cancel() { t.cancel() }

// Done returns a channel that is closed once the task's end has been recorded.
func (t *Task) Done() <-chan struct{} { return t.done }

// Steered returns a channel that receives when the user has written to the task.
func (t *Task) Steered() <-chan struct{} { return t.steered }

// A TaskSpec says how to run a task.
type TaskSpec struct {
	// Run does the work, in a goroutine of its own. It must call [Session.EndTask] once.
	Run func(*Task)
	// Parent is the same as the session's if the task is a sub-task, and else nil.
	Parent *Parent
	// MaxTurns is the chat's own if unset, or else [agent.DefaultMaxTurns].
	MaxTurns int
	// TakesNoMessages makes a message wait for the task's end.
	TakesNoMessages bool
}

// Begin records the entries that open a task, and runs it in the background.
func (s *Session) Begin(spec TaskSpec, opening ...chat.Entry) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.beginLocked(spec, opening)
}

func (s *Session) beginLocked(spec TaskSpec, opening []chat.Entry) error {
	if s.task != nil || s.reserved {
		return chat.NewProblem("problem.chatWorking")
	}
	jobs := s.chats.deps.Jobs
	outer := jobs.Context()
	if spec.Parent != nil {
		outer = spec.Parent.Task.ctx
	} else if s.file.Summary().Parent != "" {
		return chat.NewProblem("problem.subTask")
	}
	ctx, cancel := context.WithCancel(outer)
	task := &Task{
		Seq:         len(s.file.Entries()) + 1,
		MaxTurns:    cmp.Or(spec.MaxTurns, s.file.Summary().MaxTurns, agent.DefaultMaxTurns),
		ctx:         ctx,
		cancel:      cancel,
		done:        make(chan struct{}),
		steered:     make(chan struct{}, 1),
		inboxClosed: spec.TakesNoMessages,
	}
	s.task = task
	s.latestTask = task
	s.chats.cancelIdleJob(s.id)
	err := s.recordLocked(opening)
	if err == nil {
		// The task holds the session until EndTask.
		s.chats.join(s.id)
		if jobs.Go(func() { spec.Run(task) }) {
			return nil
		}
		s.Release()
		err = context.Canceled
	}
	cancel()
	s.task = nil
	return err
}

// Deliver stores a message. In an idle chat, it begins a task with the opening entries. If a task is at work,
// it records the steering entries for that one. It first waits for the end of a task that takes no more messages.
func (s *Session) Deliver(spec TaskSpec, opening, steering []chat.Entry) error {
	for {
		ending, err := s.tryToDeliver(spec, opening, steering)
		if ending == nil {
			return err
		}
		<-ending.done
	}
}

// tryToDeliver returns the task that has to end first, if there is one.
func (s *Session) tryToDeliver(spec TaskSpec, opening, steering []chat.Entry) (ending *Task, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.task == nil:
		return nil, s.beginLocked(spec, opening)
	case s.task.inboxClosed:
		return s.task, nil
	case s.parent != nil:
		return nil, chat.NewProblem("problem.subTask")
	}
	select {
	case s.task.steered <- struct{}{}:
	default:
	}
	return nil, s.recordLocked(steering)
}

// MustGoOn reports whether the user wrote while the model gave its closing words.
// If not, the task takes no more messages.
func (s *Session) MustGoOn(task *Task, end chat.End) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	goesOn := !task.inboxClosed && end.Reason == chat.ReasonDone && chat.HasUnsentInput(s.file.Entries())
	task.inboxClosed = !goesOn
	return goesOn
}

// EndTask stops the task's sub-tasks, records its changes and its end, and gives up its hold on the session.
// It calls ended, unless that is nil, before anyone who waits for the task goes on. It returns the chat as the task
// has left it.
func (s *Session) EndTask(task *Task, end chat.End, ended func(chat.End)) (_ chat.View, changedFiles bool) {
	task.cancel()
	s.awaitSubTasks(task)
	changed := s.ChangedEntries(task.Seq)
	view := s.recordEnd(changed, end)
	logEnd(view.Summary, end)
	s.backUp()
	s.Release()
	if ended != nil {
		ended(end)
	}
	close(task.done)
	return view, changed != nil
}

// recordEnd makes the chat idle and says so in one move, so that a client who hears of it can send at once.
func (s *Session) recordEnd(changed []chat.Entry, end chat.End) chat.View {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.task = nil
	if err := s.recordLocked(append(changed, chat.Entry{End: &end})); err != nil {
		// Clients must hear of the end even if it cannot be written.
		unsaved := chat.End{Reason: chat.ReasonFailed, Problem: chat.AsProblem(err)}
		s.publishEntryLocked(chat.Entry{Seq: len(s.file.Entries()) + 1, End: &unsaved})
		s.chats.announcer.announce(s.summaryLocked())
	}
	return chat.View{Summary: s.summaryLocked(), Entries: s.file.Entries()}
}

func logEnd(summary chat.Summary, end chat.End) {
	details := []slog.Attr{
		slog.String("chat", summary.ID),
		slog.String("provider", summary.Model.Provider),
		slog.String("model", summary.Model.Name),
		slog.String("reason", string(end.Reason)),
	}
	if end.Problem != nil {
		details = append(details, slog.String("problem", end.Problem.Phrase.Key))
	}
	slog.LogAttrs(context.Background(), slog.LevelInfo, "a task has ended", details...)
}

func (s *Session) backUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.deleted {
		return
	}
	if err := s.file.BackUp(time.Now()); err != nil {
		slog.Warn("a chat was not backed up", "chat", s.id, "error", err)
	}
}

// Task returns the task that is at work, or nil if the chat is idle.
func (s *Session) Task() *Task {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.task
}

// Stop ends a chat's task, with its stream, its calls and its questions, and waits for that.
func (c *Chats) Stop(id string) {
	s := c.join(id)
	defer s.Release()
	if task := s.Task(); task != nil {
		task.cancel()
		<-task.done
	}
}

// Working reports whether this process has a task under way.
func (c *Chats) Working() bool {
	c.mu.Lock()
	sessions := slices.Collect(maps.Values(c.open))
	c.mu.Unlock()
	return slices.ContainsFunc(sessions, func(s *Session) bool { return s.Task() != nil })
}
