package host

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"gander/backend/agent"
	"gander/backend/agent/classifier"
	"gander/backend/agent/prompt"
	"gander/backend/builtin/skills"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/model/arguments"
	"gander/backend/model/compact"
	"gander/backend/model/provider"
	"gander/backend/model/provider/retry"
)

// smallToolBytes holds the few tools that most tasks need. A small model has to look for the rest.
const smallToolBytes = 3000

// A stepper prepares the steps of one task.
type stepper struct {
	owner  *session
	host   *Host
	policy retry.Policy
	set    int // that its changes go into

	// The provider is kept while the model stays the same, with what it has learnt of its server.
	model    chat.Model
	provider provider.Provider
	// refusals counts those for size since the last reply.
	refusals int
	kit      *folderContext
	heard    int // the entries that the hooks have been told of
	// awaits is set until a task that nobody watches has waited for its extensions. lacking counts those that did not come.
	awaits  bool
	lacking int

	briefing briefing
	unfolder unfolder
}

func (s *stepper) prepare(ctx context.Context, turnsLeft int) (agent.Step, error) {
	summary := s.owner.Summary()
	if s.owner.lead != nil {
		summary = led{s.owner}.Summary()
	}
	if guest, ok := s.host.Models.Agent(summary.Model.Provider); ok {
		return s.visit(ctx, guest, summary, turnsLeft)
	} else if err := s.connect(ctx, summary.Model); err != nil {
		return agent.Step{}, err
	}
	tools, err := s.tools(ctx, summary)
	if err != nil {
		return agent.Step{}, err
	}
	facts := s.host.Models.Facts(s.model)
	entries := s.owner.Entries()
	if s.owner.lead == nil {
		s.witness().hear(ctx, entries[s.heard:])
		s.heard = len(entries)
	}
	system, err := s.system(summary, tools, facts.Small)
	if err != nil {
		return agent.Step{}, err
	}
	s.unfolder.needed = tools.Lookup(readTool) == nil
	// The tools may take half of the window, and one result a quarter.
	window := facts.Window
	room := window * compact.BytesPerToken / 2
	if facts.Small {
		room = min(room, smallToolBytes)
	}
	tools = tools.Within(room, entries)
	calls := s.host.gate(s.witness(), summary, s.set, tools)
	calls.MaxResult = window * compact.BytesPerToken / 4
	turn := prompt.Turn{
		Now:       time.Now(),
		Folder:    summary.Folder,
		TurnsLeft: turnsLeft,
		Window:    window,
		Planning:  chat.Planning(entries),
	}
	return agent.Step{
		Provider: s,
		Request: provider.Request{
			Model:       summary.Model,
			Purpose:     chat.PurposeReply,
			System:      system,
			Tools:       tools.Offered,
			Files:       s.owner.file.Attachments(),
			Temperature: summary.Temperature,
			Warn:        s.warn,
		},
		Context: turn.Context(),
		Tools:   calls,
		Fit:     func(call chat.Call) json.RawMessage { return fitted(call, tools) },
	}, nil
}

// warn tells the user of what a provider has left out. If the disk is failing, storing the reply will say so.
func (s *stepper) warn(problem *chat.Problem) {
	// Most warnings hold for the whole chat, but each reply that is cut short needs its own.
	if chat.IsProblem(problem, "problem.replyFiltered") {
		_ = s.owner.Record(chat.Entry{Notice: problem})
		return
	}
	_ = s.owner.Notice(problem)
}

// fitted returns a call's arguments in the types that its tool asks for.
func fitted(call chat.Call, tools *tool.Set) json.RawMessage {
	tool := tools.Lookup(call.Tool)
	if tool == nil {
		return call.Arguments
	}
	return arguments.Fit(tool.Schema, call.Arguments)
}

// witness reads the kit anew if the chat has moved to another folder.
func (s *stepper) witness() hookRunner {
	if folder := s.owner.Summary().Folder; s.kit == nil || s.kit.folder != folder {
		// A sub-task in a subfolder is still under its parent's hooks.
		s.kit = s.host.contextFor(folder)
		if s.owner.lead != nil {
			s.kit.plugins = s.host.contextFor(s.owner.lead.owner.Summary().Folder).plugins
		}
	}
	return hookRunner{s.host, s.owner, s.owner.id, s.kit}
}

func (s *stepper) system(summary chat.Summary, tools *tool.Set, small bool) (string, error) {
	kit := s.witness().kit
	name := prompt.Short
	facts := prompt.Facts{Summary: summary, Personal: s.personal(summary, tools), Hints: kit.hints}
	if !small {
		name, facts.Extensions = prompt.System, tools.Guides
		if tools.Lookup(skills.Tool) != nil {
			facts.Skills = kit.listedSkills()
		}
	}
	if summary.Parent != "" {
		name = prompt.SubTask
		for _, tool := range tools.Offered[:min(len(tools.Offered), 60)] {
			facts.Tools = append(facts.Tools, tool.Name)
		}
	}
	s.briefing = briefing{template: name, facts: facts}
	return s.writeSystem(s.owner.Entries())
}

// Reply gives up on a request as soon as the user picks another model, so that
// no retry carries their text to the one they have left.
func (s *stepper) Reply(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	s.owner.whenModelLeft(request.Model, func() { cancel(agent.ErrOutdated) })
	request.Messages = s.unfold(ctx, request.Messages, request.System)
	waited := false
	reply, err := s.fitting(ctx, request, func(delta chat.Delta) {
		waited = waited || delta.Wait != nil
		show(delta)
	})
	if err == nil && waited && s.regainsTools(ctx) || err != nil && errors.Is(context.Cause(ctx), agent.ErrOutdated) {
		return chat.Reply{}, agent.ErrOutdated
	}
	return reply, err
}

// regainsTools tries the extensions that a task began without, since they may have lacked the network as the model did.
func (s *stepper) regainsTools(ctx context.Context) bool {
	if s.lacking == 0 {
		return false
	}
	summary := s.witness().kit.withServers(s.owner.Summary())
	s.host.Extensions.AwaitAndRestart(ctx, summary)
	tools, err := s.host.Extensions.Toolset(ctx, summary)
	return err == nil && len(tools.Failures) < s.lacking
}

// sampler answers an extension or a check with the model that the chat has now, which the user saw when they agreed.
func (o *session) sampler(set int) classifier.Model {
	return func(ctx context.Context, request provider.Request) (chat.Reply, error) {
		plain, err := o.chats.host.Models.Provider(ctx, o.Summary().Model, o.meter(set))
		if err != nil {
			return chat.Reply{}, err
		}
		return retry.Wrap(plain, retry.Policy{Attempts: o.chats.policy.Attempts}).
			Reply(ctx, request, provider.DiscardDeltas)
	}
}

func (s *stepper) connect(ctx context.Context, model chat.Model) error {
	if s.provider != nil && s.model == model {
		return nil
	}
	plain, err := s.host.Models.Provider(ctx, model, s.owner.meter(s.set))
	if err != nil {
		return err
	}
	s.model = model
	s.provider = retry.Wrap(plain, s.policy)
	s.refusals = 0
	return nil
}

func (s *stepper) tools(ctx context.Context, summary chat.Summary) (*tool.Set, error) {
	if summary.Mode == chat.ModeChat {
		return tool.NewSet(nil), nil
	}
	if _, err := existingFolder(summary.Folder); err != nil {
		return nil, err
	}
	kit := s.witness().kit
	if s.awaits {
		s.host.Extensions.AwaitAndRestart(ctx, kit.withServers(summary))
	}
	tools, err := s.host.Extensions.Toolset(ctx, kit.withServers(summary))
	if err != nil {
		return nil, err
	}
	s.lacking = 0
	if s.awaits {
		s.awaits = false
		s.lacking = len(tools.Failures)
	}
	if schema := cmp.Or(
		schemaOf(summary, s.owner.Entries()),
		cmp.Or(summary.Recipe, &chat.RecipeRef{}).Schema,
	); schema != "" {
		tools = tools.With(finalTool(schema))
	}
	notices := slices.Concat(tools.Failures, kit.notices)
	for _, name := range tools.Starting {
		notices = append(
			notices,
			&chat.Problem{Phrase: chat.NewPhrase("problem.extensionStarting", "name", name), Calm: true},
		)
	}
	for _, notice := range notices {
		if err := s.owner.Notice(notice); err != nil {
			return nil, err
		}
	}
	return tools, nil
}

// Notice implements gate.Chat.
func (o *session) Notice(problem *chat.Problem) error {
	told := slices.ContainsFunc(o.Entries(), func(entry chat.Entry) bool {
		return entry.Notice != nil && entry.Notice.Phrase.Key == problem.Phrase.Key &&
			maps.Equal(entry.Notice.Phrase.Values, problem.Phrase.Values)
	})
	if told {
		return nil
	}
	return o.Record(chat.Entry{Notice: problem})
}
