package host

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"gander/backend/agent"
	"gander/backend/chat"
	"gander/backend/platform/invisible"
	"gander/backend/platform/locale"
)

// MaxPromptBytes is far more than any model takes.
const MaxPromptBytes = 8 << 20

// A UserMessage is a request of the user.
type UserMessage struct {
	Prompt string
	// Files are the paths of those that go with it.
	Files []string
	// MaxTurns is the chat's own if unset, or else [agent.DefaultMaxTurns].
	MaxTurns int
	// MaxRepeats is [agent.Agent.MaxRepeats].
	MaxRepeats int
	// Literal marks a message that is no command, whatever it begins with.
	Literal bool

	aim       chat.Directive
	uploads   []upload
	attached  []chat.Attachment
	hint      *chat.Hint
	brought   *ChatOptions // by a recipe that was typed into a chat that had begun
	lead      *lead
	ended     func(chat.End)
	compact   bool // it is only to summarise the chat
	unwatched bool // it began by itself
}

// read takes a command off the message, and checks the rest.
func (t *UserMessage) read() (err error) {
	t.uploads, err = readUploads(t.Files)
	if err != nil {
		return err
	} else if strings.TrimSpace(t.Prompt) == "" && t.uploads != nil {
		t.Prompt = t.uploads[0].name
	}
	if !t.Literal {
		t.aim, t.Prompt = chat.CutDirective(t.Prompt)
	}
	if t.aim == chat.DirectiveGo && t.Prompt == "" {
		t.Prompt = locale.Text(chat.NewPhrase("dialog.goAhead"))
	}
	switch {
	case t.aim != "" && t.Prompt == "":
		return chat.NewProblem("problem.bareCommand", "command", "/"+string(t.aim))
	case strings.TrimSpace(t.Prompt) == "":
		return chat.NewProblem("problem.emptyMessage")
	case len(t.Prompt) > MaxPromptBytes:
		return chat.NewProblem("problem.messageTooLarge", "megabytes", strconv.Itoa(MaxPromptBytes>>20))
	}
	return nil
}

// entries returns a message's entry with those of its aim and its command.
func (t UserMessage) entries(message chat.Entry) []chat.Entry {
	message.Files = t.attached
	entries := []chat.Entry{message}
	if t.aim != "" {
		entries = append(entries, chat.Entry{Directive: t.aim})
	}
	if t.hint != nil {
		entries = append(entries, chat.Entry{Hint: t.hint})
	}
	return entries
}

// A task is the loop at work on a chat.
type task struct {
	life     context.Context
	stop     context.CancelFunc
	done     chan struct{}
	seq      int // of the entry that opened it
	maxTurns int
	// deaf is set once the model will not be asked again. It is guarded by the owner's lock.
	deaf bool
	// steered hears that the user has written.
	steered chan struct{}
	crew    crew
}

// Send adds a message to a chat, and begins to work on it. If the chat is at work, it joins at the next step.
func (c *Chats) Send(id string, task UserMessage) error {
	if err := task.read(); err != nil {
		return err
	}
	return c.with(id, func(o *session) (err error) {
		if err = c.takeUsualModel(o); err != nil {
			return err
		} else if err = c.host.expand(&task, o.Summary().Folder, nil); err != nil {
			return err
		} else if task.attached, err = c.attach(o.file.Attachments(), task.uploads); err != nil {
			return err
		} else if err = o.takeOn(task.brought); err != nil {
			return err
		}
		for {
			ending, err := o.deliver(task)
			if err != nil {
				return err
			}
			if ending == nil {
				c.releaseHeld(task.uploads)
				return nil
			}
			<-ending
		}
	})
}

// deliver stores a message, unless a task that can no longer hear it has to end first.
func (o *session) deliver(request UserMessage) (ending <-chan struct{}, _ error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := invisible.Reveal(request.Prompt) // it may have been pasted from anywhere
	switch {
	case o.task == nil:
		return nil, o.beginLocked(request, request.entries(chat.Entry{Prompt: text})...)
	case o.task.deaf:
		return o.task.done, nil
	case o.lead != nil:
		return nil, chat.NewProblem("problem.subTask")
	default:
		select {
		case o.task.steered <- struct{}{}:
		default:
		}
		return nil, o.record(request.entries(chat.Entry{Steer: text}))
	}
}

// Resume takes up a task that ended early. No call is repeated.
func (c *Chats) Resume(id string) error {
	return c.with(id, func(o *session) error {
		return o.begin(UserMessage{}, chat.Entry{Resume: &chat.Resume{}})
	})
}

// DropPlan lets a chat change things again, without carrying its plan out.
func (c *Chats) DropPlan(ctx context.Context, id string) error {
	return c.idle(
		ctx,
		id,
		func(_ context.Context, o *session) error { return o.Record(chat.Entry{Directive: chat.DirectiveGo}) },
	)
}

// Retry asks for the closing words of the last task again.
func (c *Chats) Retry(id string) error {
	return c.with(id, func(o *session) error {
		return o.begin(UserMessage{}, chat.Entry{Resume: &chat.Resume{Retract: chat.Retractable(o.Entries())}})
	})
}

// Stop ends a chat's task, with its stream, its calls and its questions, and waits for that.
func (c *Chats) Stop(id string) {
	o := c.join(id)
	defer o.release()
	if running := o.currentTask(); running != nil {
		running.stop()
		<-running.done
	}
}

// Working reports whether this process has a task under way.
func (c *Chats) Working() bool {
	c.mu.Lock()
	owners := slices.Collect(maps.Values(c.open))
	c.mu.Unlock()
	return slices.ContainsFunc(owners, func(o *session) bool { return o.currentTask() != nil })
}

func (o *session) currentTask() *task {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.task
}

func (o *session) latestTask() *task {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.latest
}

// begin records the entry that opens a task, and runs it in the background.
func (o *session) begin(request UserMessage, opening ...chat.Entry) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.beginLocked(request, opening...)
}

func (o *session) beginLocked(request UserMessage, opening ...chat.Entry) error {
	if o.task != nil || o.restoring {
		return chat.NewProblem("problem.chatWorking")
	}
	life := o.chats.life
	if request.lead != nil {
		life = request.lead.task.life
	} else if o.file.Summary().Parent != "" {
		return chat.NewProblem("problem.subTask")
	}
	ctx, stop := context.WithCancel(life)
	running := &task{
		life:    ctx,
		stop:    stop,
		done:    make(chan struct{}),
		seq:     len(o.file.Entries()) + 1,
		deaf:    request.compact,
		steered: make(chan struct{}, 1),
	}
	running.maxTurns = cmp.Or(request.MaxTurns, o.file.Summary().MaxTurns, agent.DefaultMaxTurns)
	o.task, o.latest = running, running
	opening[0].Prompt = invisible.Reveal(opening[0].Prompt) // it may have been pasted from anywhere
	o.chats.wake(o.id)
	err := o.record(opening)
	if err == nil {
		o.chats.join(o.id) // the task's own hold
		if o.chats.work(func() { o.run(ctx, running, request) }) {
			return nil
		}
		o.release()
		err = context.Canceled
	}
	stop()
	o.task = nil
	return err
}

func (o *session) run(ctx context.Context, running *task, request UserMessage) {
	if o.lead != nil {
		defer o.lead.wait(ctx)()
	}
	o.chats.host.Guard.Undo.Recover() // so that the model never meets an undo that is half done
	o.chats.host.tracer.Begin(ctx, o.Summary())
	steps := &stepper{
		owner:  o,
		host:   o.chats.host,
		policy: o.chats.policy,
		set:    running.seq,
		heard:  running.seq - 1,
		awaits: request.unwatched,
	}
	end := steps.loop(ctx, request)
	for o.goesOn(running, end) {
		end = steps.loop(ctx, request)
	}
	running.stop()
	o.disband(running)
	changed := o.changedIn(running.seq)
	view := o.finish(changed, end)
	logEnd(view.Summary, end)
	o.backUp()
	o.release()
	if request.ended != nil {
		request.ended(end)
	}
	close(running.done)
	if changed != nil {
		o.chats.tidy()
	}
	if end.Reason == chat.ReasonDone && o.chats.asides && o.lead == nil {
		o.chats.entitle(view)
		o.chats.whileIdle(o.id, func(ctx context.Context) { o.chats.digest(ctx, view) })
	}
}

func (o *session) backUp() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.deleted {
		return
	} else if err := o.file.BackUp(time.Now()); err != nil {
		slog.Warn("a chat was not backed up", "chat", o.id, "error", err)
	}
}

// goesOn reports whether the user wrote while the model gave its closing words. If not, the task takes no more messages.
func (o *session) goesOn(running *task, end chat.End) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	running.deaf = running.deaf || end.Reason != chat.ReasonDone || !chat.HasUnsentInput(o.file.Entries())
	return !running.deaf
}

func (s *stepper) loop(ctx context.Context, request UserMessage) (end chat.End) {
	// One chat's bug must not take the others down with it.
	defer func() {
		if cause := recover(); cause != nil {
			end = chat.End{
				Reason:  chat.ReasonFailed,
				Problem: chat.AsProblem(fmt.Errorf("%v\n%s", cause, debug.Stack())),
			}
		}
	}()
	if request.compact {
		return s.compactNow(ctx)
	}
	turns := agent.DefaultMaxTurns
	if aim, _ := chat.LatestDirective(s.owner.Entries()); aim == chat.DirectiveGrind {
		turns = agent.GrindTurns
	}
	return agent.Agent{
		Chat:       s.owner,
		Prepare:    s.prepare,
		MaxTurns:   cmp.Or(request.MaxTurns, s.owner.Summary().MaxTurns, turns),
		MaxRepeats: request.MaxRepeats,
		Checks:     []agent.StopCheck{s.subTasks, s.finalOutput, agent.Goal, agent.Grind, s.retry, s.stopHooks},
	}.Run(ctx)
}

// finish ends the task and says so in one move, so that a client who hears of it can send at once.
func (o *session) finish(changed []chat.Entry, end chat.End) chat.View {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.task = nil
	if err := o.record(append(changed, chat.Entry{End: &end})); err != nil {
		// Clients must hear of the end even if the disk will not.
		unsaved := chat.End{Reason: chat.ReasonFailed, Problem: chat.AsProblem(err)}
		o.announce(chat.Entry{Seq: len(o.file.Entries()) + 1, End: &unsaved})
		o.chats.announce(o.summary())
	}
	return chat.View{Summary: o.summary(), Entries: o.file.Entries()}
}
