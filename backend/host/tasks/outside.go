package tasks

import (
	"context"
	"errors"
	"slices"

	"gander/backend/agent"
	"gander/backend/agent/acpclient"
	"gander/backend/agent/gate"
	"gander/backend/builtin/developer"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/host/session"
	"gander/backend/host/userfile"
	"gander/backend/model/modelservice"
	"gander/backend/model/provider"
)

// An outsideStep is one step in which an outside agent does the whole of the work.
// To the loop it is a model that calls nothing, and to package acpclient it is the chat.
type outsideStep struct {
	*session.Session
	steps   *stepper
	agent   modelservice.Agent
	summary chat.Summary
	gate    gate.ForAgent
	// unprotect ends the watch that undo keeps on the folders. Only one dialog at a time touches it.
	unprotect func()
	// fail ends the step with a cause.
	fail context.CancelCauseFunc
}

func (s *stepper) prepareOutside(
	ctx context.Context,
	outside modelservice.Agent,
	summary chat.Summary,
	turnsLeft int,
) (agent.Step, error) {
	if _, err := userfile.ExistingFolder(summary.Folder); err != nil {
		return agent.Step{}, err
	}
	entries := s.session.Entries()
	tools := s.ExtensionConfig.Builtin(developer.Key).Tools
	shell := slices.IndexFunc(tools, func(one tool.Tool) bool { return one.Reach == tool.ReachSandbox })
	step := &outsideStep{
		Session: s.session,
		steps:   s,
		agent:   outside,
		summary: summary,
		gate:    gate.ForAgent{Gate: s.gate(summary, nil), Shell: &tools[shell]},
	}
	s.tellHooks(ctx, entries)
	// For a sub-task, it may be a model that picked the agent, and not the user.
	if s.session.Parent() != nil {
		if err := step.gate.Admit(ctx, outside.ID, outside.Title, chat.LatestRequest(entries)); err != nil {
			return agent.Step{}, err
		}
	}
	return agent.Step{
		Provider: step,
		Request:  provider.Request{Model: summary.Model},
		Context:  turnContext(summary, entries, turnsLeft, s.Models.Facts(summary.Model).Window),
		Tools:    step,
	}, nil
}

// Describe returns the words that the agent's call came with.
func (*outsideStep) Describe(call chat.Call) chat.Action { return call.Action }

// Run does nothing, since the agent has run its calls itself.
func (*outsideStep) Run(context.Context, []chat.Call, func(chat.Result) error) error { return nil }

// Reply has the agent do the work, and returns its closing words.
func (o *outsideStep) Reply(ctx context.Context, request provider.Request, _ func(chat.Delta)) (chat.Reply, error) {
	ctx, o.fail = context.WithCancelCause(ctx)
	defer o.fail(nil)
	o.WhenModelLeft(request.Model, func() { o.fail(agent.ErrOutdated) })
	reply, err := o.work(ctx, request)
	if err != nil && errors.Is(context.Cause(ctx), agent.ErrOutdated) {
		err = agent.ErrOutdated
	}
	return reply, o.steps.Agents.Redact(err)
}

func (o *outsideStep) work(ctx context.Context, request provider.Request) (chat.Reply, error) {
	if err := o.protect(ctx); err != nil {
		return chat.Reply{}, err
	}
	// The watch ends last, when no process of the agent's is left to write. A dialog may have replaced the function.
	defer func() { o.unprotect() }()
	running, err := o.steps.Agents.Start(ctx, o.agent, o.summary.Folder)
	if err != nil {
		return chat.Reply{}, err
	}
	defer running.Close()
	opened, err := o.openAgentSession(ctx, running)
	if err != nil {
		return chat.Reply{}, err
	}
	o.steps.unfolder.needed = o.summary.Mode == chat.ModeChat
	messages := o.steps.unfold(ctx, request.Messages, "")
	instructions := ""
	if opened.Resumed {
		messages = acpclient.Unknown(messages, request.Model)
	} else if o.summary.Instructions != "" {
		instructions = "<instructions>\n" + o.summary.Instructions + "\n</instructions>\n\n"
	}
	text, images := acpclient.Handover(messages)
	return running.Prompt(ctx, acpclient.Prompt{
		Text:   instructions + text,
		Images: images,
		Files:  o.Files(),
		Folder: o.summary.Folder,
		Model:  request.Model,
		Mark:   acpclient.Bookmark{Session: opened.Session, Chat: o.ID()},
	}, o)
}

// openAgentSession opens or resumes the agent's own session, and gives it the chat's extensions.
func (o *outsideStep) openAgentSession(ctx context.Context, running *acpclient.Agent) (acpclient.Opened, error) {
	setup := acpclient.Setup{
		Folder:   o.summary.Folder,
		Session:  acpclient.SessionOf(o.ID(), o.Entries(), o.summary.Model),
		Mode:     o.summary.Mode,
		Planning: chat.Planning(o.gate.Chat.Entries()),
	}
	var notices []*chat.Problem
	if setup.Mode != chat.ModeChat {
		var err error
		summary := o.steps.folderContext().WithServers(o.summary)
		setup.Servers, notices, err = o.steps.Launcher.ExportServers(ctx, summary)
		if err != nil {
			return acpclient.Opened{}, err
		}
	}
	opened, err := running.Open(ctx, setup)
	for _, name := range opened.Left {
		notices = append(notices, &chat.Problem{Phrase: chat.NewPhrase("problem.agentLacks", "name", name), Calm: true})
	}
	for _, notice := range notices {
		notify(o.Session, notice)
	}
	return opened, err
}

// protect begins to watch the folders, so that what the agent changes can be undone.
func (o *outsideStep) protect(ctx context.Context) error {
	end, err := o.gate.Protect(ctx)
	if err != nil {
		return err
	}
	o.unprotect = func() { end(o.Entries()) }
	return nil
}

// Permit puts a call that the agent asks about before the gate.
func (o *outsideStep) Permit(ctx context.Context, permission acpclient.PermissionRequest) chat.Result {
	asking := o.gate
	asking.Ask = func(ctx context.Context, request chat.Request) (chat.Answer, error) {
		return o.askUser(ctx, request, permission.Alone)
	}
	return asking.Permit(ctx, permission.Preview, permission.OnlyReads)
}

// askUser shows a dialog. alone is set if the agent does nothing else meanwhile.
func (o *outsideStep) askUser(ctx context.Context, request chat.Request, alone bool) (chat.Answer, error) {
	// A dialog can wait for hours. Other chats get the folder meanwhile, and what the user saves is not taken for
	// the agent's work.
	if alone {
		o.unprotect()
		o.unprotect = func() {}
	}
	answer, err := o.Ask(ctx, request)
	if alone {
		// The watch does not depend on ctx, since an agent may withdraw its question and work on.
		if err := o.protect(o.steps.task.Context()); err != nil {
			o.fail(err)
			return answer, err
		}
	}
	// The protocol has no place for the user's note, so it follows as a message.
	if err == nil && answer.Choice == chat.ChoiceNo && answer.Text != "" {
		err = o.Record(chat.Entry{Steer: answer.Text})
	}
	return answer, err
}

// Trim fills a result with as much of an output as a chat keeps.
func (o *outsideStep) Trim(result chat.Result, output tool.Output) chat.Result {
	return o.gate.Trim(result, output)
}

// Redact takes the secrets out of a text.
func (o *outsideStep) Redact(text string) string { return o.steps.Secrets.Redact(text) }
