package tasks

import (
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"
	"time"

	"gander/backend/agent"
	"gander/backend/agent/prompt"
	"gander/backend/chat"
	"gander/backend/host/foldercontext"
	"gander/backend/host/hooks"
	"gander/backend/host/session"
	"gander/backend/model/compact"
	"gander/backend/model/provider"
	"gander/backend/model/provider/retry"
)

// A stepper prepares the steps of one task. It is also the provider that the loop asks for each reply.
type stepper struct {
	*Deps
	session *session.Session
	task    *session.Task

	// The provider is kept while the model stays the same, with what it has learnt of its server.
	model    chat.Model
	provider provider.Provider
	// sizeRefusals counts the requests that were refused as too long since the last reply.
	sizeRefusals int
	// picturesRefused is set once the server has turned down a picture, after which the provider sends none.
	picturesRefused atomic.Bool

	// folder is read with [stepper.folderContext].
	folder *foldercontext.Context
	// toldHooks counts the entries that the hooks have been told of.
	toldHooks int

	// awaitsExtensions is set until a task that nobody watches has waited for its extensions.
	awaitsExtensions bool
	// failedExtensions counts the extensions that had not started after that wait.
	failedExtensions int

	system   systemPrompt
	unfolder unfolder
}

// prepare returns the next step, with the model, the mode and the folder that the chat has now.
func (s *stepper) prepare(ctx context.Context, turnsLeft int) (agent.Step, error) {
	summary := asGateChat(s.session).Summary()
	if outside, ok := s.Models.Agent(summary.Model.Provider); ok {
		return s.prepareOutside(ctx, outside, summary, turnsLeft)
	}
	if err := s.connect(ctx, summary.Model); err != nil {
		return agent.Step{}, err
	}
	tools, err := s.tools(ctx, summary)
	if err != nil {
		return agent.Step{}, err
	}
	if err := s.listFolder(ctx, summary, tools); err != nil {
		return agent.Step{}, err
	}
	facts := s.Models.Facts(s.model)
	entries := s.session.Entries()
	s.tellHooks(ctx, entries)
	s.system = s.newSystemPrompt(summary, tools, facts.Small)
	system, err := s.writeSystem(s.session.Entries())
	if err != nil {
		return agent.Step{}, err
	}
	s.unfolder.needed = tools.Lookup(readTool) == nil

	// The tools may take half of the window, and one result a quarter.
	windowBytes := facts.Window * compact.BytesPerToken
	toolBytes := windowBytes / 2
	if facts.Small {
		toolBytes = min(toolBytes, smallToolBytes)
	}
	tools = tools.Within(toolBytes, entries)
	calls := s.gate(summary, tools)
	calls.MaxResult = windowBytes / 4
	calls.TextOnly = func() bool { return s.isBlind() || s.Models.SendsToolsAsText(summary.Model) }
	return agent.Step{
		Provider: s,
		Request: provider.Request{
			Model:       summary.Model,
			Purpose:     chat.PurposeReply,
			System:      system,
			Tools:       tools.Offered,
			Files:       s.session.Files(),
			Temperature: summary.Temperature,
			Warn:        s.warn,
		},
		Context: turnContext(summary, entries, turnsLeft, facts.Window),
		Tools:   calls,
		Fit:     func(call chat.Call) json.RawMessage { return fitArguments(call, tools) },
	}, nil
}

func turnContext(summary chat.Summary, entries []chat.Entry, turnsLeft, window int) string {
	return prompt.Turn{
		Now:       time.Now(),
		Folder:    summary.Folder,
		TurnsLeft: turnsLeft,
		Window:    window,
		Planning:  chat.Planning(entries),
	}.Context()
}

// connect makes the provider for a model, unless the stepper has it already.
func (s *stepper) connect(ctx context.Context, model chat.Model) error {
	if s.provider != nil && s.model == model {
		return nil
	}
	plain, err := s.Models.Provider(ctx, model, s.meter(s.session, s.task.Seq))
	if err != nil {
		return err
	}
	s.model = model
	s.provider = retry.Wrap(plain, s.Retry)
	s.sizeRefusals = 0
	s.picturesRefused.Store(false)
	return nil
}

// folderContext returns what the chat's folder brings. It reads that anew if the chat has moved to another folder.
func (s *stepper) folderContext() *foldercontext.Context {
	folder := s.session.Summary().Folder
	if s.folder != nil && s.folder.Folder == folder {
		return s.folder
	}
	s.folder = s.Folders.Load(folder)
	// A sub-task in a subfolder is still under its parent's hooks.
	if parent := s.session.Parent(); parent != nil {
		s.folder.Plugins = s.Folders.Load(parent.Session.Summary().Folder).Plugins
	}
	return s.folder
}

func (s *stepper) hooks() hooks.Runner { return s.Hooks.For(s.session, s.folderContext()) }

// tellHooks announces the user's new messages. A sub-task has none.
func (s *stepper) tellHooks(ctx context.Context, entries []chat.Entry) {
	if s.session.Parent() == nil {
		s.hooks().Messages(ctx, entries[s.toldHooks:])
		s.toldHooks = len(entries)
	}
}

// Reply asks the model. It gives up on a request as soon as the user picks another model,
// so that no retry carries their text to the one they have left.
func (s *stepper) Reply(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	s.session.WhenModelLeft(request.Model, func() { cancel(agent.ErrOutdated) })
	request.Messages = s.unfold(ctx, request.Messages, request.System)
	waited := false
	reply, err := s.askOrMakeRoom(ctx, request, func(delta chat.Delta) {
		waited = waited || delta.Wait != nil
		show(delta)
	})
	if err != nil && errors.Is(context.Cause(ctx), agent.ErrOutdated) {
		return chat.Reply{}, agent.ErrOutdated
	}
	if err == nil && waited && s.regainsTools(ctx) {
		return chat.Reply{}, agent.ErrOutdated
	}
	return reply, err
}

// ask sends one request. If that is refused as too long, it learns the model's window from the refusal.
func (s *stepper) ask(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	reply, err := s.provider.Reply(ctx, request, show)
	if window := provider.WindowIn(err); window > 0 {
		s.Models.Learn(s.model, window)
	}
	return reply, err
}

func (s *stepper) window() int { return s.Models.Facts(s.model).Window }

// showOnlyWaits takes the pieces of a reply that the user is not to see as it comes.
func (s *stepper) showOnlyWaits(delta chat.Delta) {
	if delta.Wait != nil {
		s.session.Show(delta)
	}
}

// isBlind reports whether the model is known to take no pictures.
func (s *stepper) isBlind() bool {
	return s.picturesRefused.Load() || !chat.TrueOrUnknown(s.Models.Facts(s.model).Traits.Sees)
}

// warn tells the user of what a provider has left out.
func (s *stepper) warn(problem *chat.Problem) {
	if chat.IsProblem(problem, "problem.picturesRefused") {
		s.picturesRefused.Store(true)
	}
	// Most warnings hold for the whole chat, but each reply that is cut short needs its own.
	if chat.IsProblem(problem, "problem.replyFiltered") {
		// If the disk is failing, storing the reply will say so.
		_ = s.session.Record(chat.Entry{Notice: problem})
		return
	}
	notify(s.session, problem)
}

// notify tells the user something while a reply is on its way.
func notify(s *session.Session, problem *chat.Problem) {
	// If the disk is failing, storing the reply will say so.
	_ = s.Notice(problem)
}
