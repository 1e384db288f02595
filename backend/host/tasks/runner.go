// Package tasks does the work that a message asks for.
//
// A [Runner] takes the message and begins a task on the chat's session. The task runs the loop of package agent,
// and a stepper prepares each step of that loop: the model, the system prompt, the tools and their gate. The stepper
// also makes room when a request is too long, and sets aside the parts that a service refuses.
package tasks

import (
	"gander/backend/agent/gate"
	"gander/backend/agent/prompt"
	"gander/backend/chat"
	"gander/backend/extension"
	"gander/backend/extension/config"
	"gander/backend/extension/launch"
	"gander/backend/host/attachments"
	"gander/backend/host/changes"
	"gander/backend/host/foldercontext"
	"gander/backend/host/hooks"
	"gander/backend/host/metering"
	"gander/backend/host/outsideagents"
	"gander/backend/host/session"
	"gander/backend/host/tracing"
	"gander/backend/library/memorystore"
	"gander/backend/model/modelservice"
	"gander/backend/model/provider/retry"
	"gander/backend/platform/background"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/safety/undo"
)

// Deps are what tasks need.
type Deps struct {
	Chats           *session.Chats
	Defaults        session.Defaults
	Staging         attachments.Staging
	Changes         changes.Undoer
	Folders         foldercontext.Loader
	Hooks           *hooks.Dispatcher
	Meters          metering.Meters
	Agents          outsideagents.Agents
	Tracer          *tracing.Tracer
	Jobs            *background.Group
	Settings        *settings.File
	Secrets         *secret.Store
	Models          *modelservice.Registry
	ExtensionConfig *config.Store
	Launcher        *launch.Launcher
	Extensions      *extension.Manager
	Gate            *gate.Shared
	Undo            *undo.Store
	Memory          memorystore.Store
	Prompts         *prompt.Templates
	// Commands acts on the messages that name a recipe, a skill or an agent.
	Commands Expander
	// Retry says how often a request to a model is repeated.
	Retry retry.Policy
	// TidiesChats is set if a model should name each chat, and summarise its older results, after a task.
	TidiesChats bool
}

// A Runner begins tasks, and runs them in the background.
type Runner struct{ deps Deps }

// NewRunner returns a runner.
func NewRunner(deps Deps) *Runner { return &Runner{deps: deps} }

// Start makes a chat, and begins its first task.
func (r *Runner) Start(options session.ChatOptions, message UserMessage) (chat.Summary, error) {
	parsed, err := parse(message)
	if err != nil {
		return chat.Summary{}, err
	}
	if !parsed.Literal {
		expansion, err := r.deps.Commands.ExpandFirst(parsed.Prompt, &options)
		if err != nil {
			return chat.Summary{}, err
		}
		parsed.apply(expansion)
	}
	summary, err := r.deps.Defaults.NewSummary(options, parsed.Prompt)
	if err != nil {
		return chat.Summary{}, err
	}
	s, err := r.deps.Chats.Create(summary, parsed.Parent)
	if err != nil {
		return chat.Summary{}, err
	}
	defer s.Release()
	if err := r.attach(s, parsed); err != nil {
		return s.Summary(), err
	}
	opening, _ := parsed.entries()
	if err := s.Begin(r.spec(s, parsed.UserMessage), opening...); err != nil {
		return s.Summary(), err
	}
	r.deps.Staging.Release(parsed.uploads)
	if parsed.Parent != nil {
		parsed.Parent.Adopt(s)
	}
	return s.Summary(), nil
}

// Send adds a message to a chat, and begins to work on it. If the chat is at work, the message joins at the next step.
func (r *Runner) Send(chatID string, message UserMessage) error {
	parsed, err := parse(message)
	if err != nil {
		return err
	}
	s, err := r.deps.Chats.Hold(chatID)
	if err != nil {
		return err
	}
	defer s.Release()
	if err := r.ensureModel(s); err != nil {
		return err
	}
	var expansion Expansion
	if !parsed.Literal {
		expansion, err = r.deps.Commands.ExpandLater(parsed.Prompt, s.Summary().Folder)
		if err != nil {
			return err
		}
		parsed.apply(expansion)
	}
	if err := r.attach(s, parsed); err != nil {
		return err
	}
	if expansion.Brought != nil {
		if err := s.AddFromRecipe(*expansion.Brought); err != nil {
			return err
		}
	}
	opening, steering := parsed.entries()
	if err := s.Deliver(r.spec(s, parsed.UserMessage), opening, steering); err != nil {
		return err
	}
	r.deps.Staging.Release(parsed.uploads)
	return nil
}

// ensureModel gives the usual model to a chat that was imported before any model was connected.
func (r *Runner) ensureModel(s *session.Session) error {
	if s.Summary().Model.Name != "" {
		return nil
	}
	change, err := r.deps.Defaults.UsualModel()
	if err != nil {
		return err
	}
	return s.Record(chat.Entry{Change: &change})
}

func (r *Runner) attach(s *session.Session, message *parsedMessage) (err error) {
	sees := r.deps.Models.Facts(s.Summary().Model).Traits.Sees
	reader := attachments.Reader{IsBlind: !chat.TrueOrUnknown(sees), Redact: r.deps.Secrets.Redact}
	message.attached, err = attachments.Attach(r.deps.Jobs.Context(), s.Files(), message.uploads, reader)
	return err
}

// Resume takes up a task that ended early. No call is repeated.
func (r *Runner) Resume(chatID string) error {
	return r.deps.Chats.With(chatID, func(s *session.Session) error {
		return s.Begin(r.spec(s, UserMessage{}), chat.Entry{Resume: &chat.Resume{}})
	})
}

// Retry asks for the closing words of the last task again.
func (r *Runner) Retry(chatID string) error {
	return r.deps.Chats.With(chatID, func(s *session.Session) error {
		resume := chat.Resume{Retract: chat.Retractable(s.Entries())}
		return s.Begin(r.spec(s, UserMessage{}), chat.Entry{Resume: &resume})
	})
}

// Compact begins a task that only puts a summary in the place of a chat's history.
func (r *Runner) Compact(chatID string) error {
	return r.deps.Chats.With(chatID, func(s *session.Session) error {
		if len(chat.Messages(s.Entries(), chat.Model{})) == 0 {
			return chat.NewProblem("problem.nothingToSummarise")
		}
		return s.Begin(r.spec(s, UserMessage{onlyCompacts: true}), chat.Entry{Resume: &chat.Resume{Compact: true}})
	})
}

// Clear has the model forget a chat, which the user still sees.
func (r *Runner) Clear(chatID string) error {
	return r.deps.Chats.WithIdle(chatID, func(s *session.Session) error {
		return s.Record(chat.Entry{Compaction: &chat.Compaction{}})
	})
}

// DropPlan lets a chat change things again, without carrying its plan out.
func (r *Runner) DropPlan(chatID string) error {
	return r.deps.Chats.WithIdle(chatID, func(s *session.Session) error {
		return s.Record(chat.Entry{Directive: chat.DirectiveGo})
	})
}
