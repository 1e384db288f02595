package host

import (
	"context"
	"errors"
	"slices"
	"time"

	"gander/backend/agent"
	"gander/backend/agent/acpclient"
	"gander/backend/agent/gate"
	"gander/backend/agent/prompt"
	"gander/backend/builtin/developer"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/model/modelservice"
	"gander/backend/model/provider"
)

// A visit is one step in which an outside agent does the whole of the work. To the loop it is a model that calls nothing.
type visit struct {
	*session
	steps   *stepper
	agent   modelservice.Agent
	summary chat.Summary
	gate    gate.ForAgent
	// unprotect ends the watch on the folders. Only one dialog at a time touches it.
	unprotect func()
	fail      context.CancelCauseFunc
}

func (s *stepper) visit(
	ctx context.Context,
	guest modelservice.Agent,
	summary chat.Summary,
	turnsLeft int,
) (agent.Step, error) {
	if _, err := existingFolder(summary.Folder); err != nil {
		return agent.Step{}, err
	}
	entries := s.owner.Entries()
	tools := s.host.Extensions.Builtin(developer.Key).Tools
	shell := &tools[slices.IndexFunc(tools, func(shell tool.Tool) bool { return shell.Reach == tool.ReachSandbox })]
	v := &visit{
		session: s.owner,
		steps:   s,
		agent:   guest,
		summary: summary,
		gate:    gate.ForAgent{Gate: s.host.gate(s.witness(), summary, s.set, nil), Shell: shell},
	}
	if s.owner.lead == nil {
		s.witness().hear(ctx, entries[s.heard:])
		s.heard = len(entries)
	} else if err := v.gate.Admit(ctx, guest.ID, guest.Title, chat.LatestRequest(entries)); err != nil {
		return agent.Step{}, err
	}
	turn := prompt.Turn{
		Now:       time.Now(),
		Folder:    summary.Folder,
		TurnsLeft: turnsLeft,
		Window:    s.host.Models.Facts(summary.Model).Window,
		Planning:  chat.Planning(entries),
	}
	return agent.Step{
		Provider: v,
		Request:  provider.Request{Model: summary.Model},
		Context:  turn.Context(),
		Tools:    v,
	}, nil
}

// Describe implements agent.Toolbox.
func (*visit) Describe(call chat.Call) chat.Action { return call.Action }

// Run implements agent.Toolbox. The agent has run its calls itself.
func (*visit) Run(context.Context, []chat.Call, func(chat.Result) error) error { return nil }

// Reply implements provider.Provider.
func (v *visit) Reply(ctx context.Context, request provider.Request, _ func(chat.Delta)) (chat.Reply, error) {
	ctx, v.fail = context.WithCancelCause(ctx)
	defer v.fail(nil)
	v.whenModelLeft(request.Model, func() { v.fail(agent.ErrOutdated) })
	reply, err := v.work(ctx, request)
	if err != nil && errors.Is(context.Cause(ctx), agent.ErrOutdated) {
		err = agent.ErrOutdated
	}
	return reply, v.steps.host.redacted(err)
}

func (v *visit) work(ctx context.Context, request provider.Request) (chat.Reply, error) {
	if err := v.protect(ctx); err != nil {
		return chat.Reply{}, err
	}
	defer func() { v.unprotect() }() // once nothing of the agent is left to write
	running, err := v.steps.host.startAgent(ctx, v.agent, v.summary.Folder)
	if err != nil {
		return chat.Reply{}, err
	}
	defer running.Close()
	opened, err := v.openSession(ctx, running)
	if err != nil {
		return chat.Reply{}, err
	}
	v.steps.unfolder.needed = v.summary.Mode == chat.ModeChat
	messages := v.steps.unfold(ctx, request.Messages, "")
	lead := ""
	if opened.Resumed {
		messages = acpclient.Unknown(messages, request.Model)
	} else if v.summary.Instructions != "" {
		lead = "<instructions>\n" + v.summary.Instructions + "\n</instructions>\n\n"
	}
	text, images := acpclient.Handover(messages)
	return running.Prompt(ctx, acpclient.Prompt{
		Text: lead + text, Images: images, Files: v.file.Attachments(), Folder: v.summary.Folder, Model: request.Model,
		Mark: acpclient.Bookmark{Session: opened.Session, Chat: v.id},
	}, v)
}

func (v *visit) openSession(ctx context.Context, running *acpclient.Agent) (opened acpclient.Opened, err error) {
	setup := acpclient.Setup{
		Folder:   v.summary.Folder,
		Session:  acpclient.SessionOf(v.id, v.Entries(), v.summary.Model),
		Mode:     v.summary.Mode,
		Planning: chat.Planning(v.gate.Chat.Entries()),
	}
	var notices []*chat.Problem
	if setup.Mode != chat.ModeChat {
		setup.Servers, notices, err = v.steps.host.Extensions.ExportServers(
			ctx,
			v.steps.witness().kit.withServers(v.summary),
		)
		if err != nil {
			return opened, err
		}
	}
	opened, err = running.Open(ctx, setup)
	for _, name := range opened.Left {
		notices = append(notices, &chat.Problem{Phrase: chat.NewPhrase("problem.agentLacks", "name", name), Calm: true})
	}
	for _, notice := range notices {
		_ = v.Notice(notice) // if the disk is failing, storing the reply will say so
	}
	return opened, err
}

func (v *visit) protect(ctx context.Context) error {
	end, err := v.gate.Protect(ctx)
	if err == nil {
		v.unprotect = func() { end(v.Entries()) }
	}
	return err
}

// Permit implements outside.Chat.
func (v *visit) Permit(ctx context.Context, ask acpclient.PermissionRequest) chat.Result {
	asking := v.gate
	asking.Ask = func(ctx context.Context, request chat.Request) (answer chat.Answer, err error) {
		// A dialog can wait for hours. Other chats get the folder meanwhile, and what the user saves is not taken for the agent's work.
		if ask.Alone {
			v.unprotect()
			v.unprotect = func() {}
		}
		answer, err = v.ask(ctx, request)
		if ask.Alone {
			// Not under ctx: an agent may withdraw its question and work on.
			if failure := v.protect(v.currentTask().life); failure != nil {
				v.fail(failure)
				return answer, failure
			}
		}
		// The protocol has no place for a note, so it follows as a message.
		if err == nil && answer.Choice == chat.ChoiceNo && answer.Text != "" {
			err = v.Record(chat.Entry{Steer: answer.Text})
		}
		return answer, err
	}
	return asking.Permit(ctx, ask.Preview, ask.OnlyReads)
}

// Trim implements outside.Chat.
func (v *visit) Trim(result chat.Result, output tool.Output) chat.Result {
	return v.gate.Trim(result, output)
}

// Redact implements outside.Chat.
func (v *visit) Redact(text string) string { return v.gate.Secrets.Redact(text) }
