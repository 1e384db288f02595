package host

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"gander/backend/agent/acpclient"
	"gander/backend/chat"
	"gander/backend/model/modelservice"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/locale"
	"gander/backend/platform/settings"
)

// An agent's variables are kept like those of a chat's own extension, under this name.
const agentName = "agent"

func agentOwner(id string) string { return "provider-" + id }

// ConnectAgent tests the command of an outside agent, and saves it if that works. service is empty for a new one.
func (h *Host) ConnectAgent(ctx context.Context, service, command string) (modelservice.FoundService, error) {
	line, err := cmdline.Parse(command)
	if err != nil {
		return modelservice.FoundService{}, err
	}
	folder, err := os.MkdirTemp("", "gander-")
	if err != nil {
		return modelservice.FoundService{}, err
	}
	defer os.RemoveAll(folder)
	agent := h.Models.NewAgent(service, line)
	old, known := h.Models.Agent(agent.ID)
	own, err := h.Extensions.ParseForChat(
		ctx,
		chat.Summary{ID: agentOwner(agent.ID), Folder: folder},
		agentName+":"+command,
		nil,
	)
	if err != nil {
		return modelservice.FoundService{}, err
	}
	agent.Agent = settings.Agent{Cmd: own.Command, Args: own.Args, EnvKeys: own.EnvKeys, SHA256: own.SHA256}
	// The form never shows the variables again. They go to no other command.
	if len(own.EnvKeys) == 0 && old.Cmd == own.Command && slices.Equal(old.Args, own.Args) {
		agent.EnvKeys = old.EnvKeys
	}
	running, err := h.startAgent(ctx, agent, folder)
	if err == nil {
		_, err = running.Open(ctx, acpclient.Setup{Folder: folder})
		running.Close()
	}
	if err == nil {
		return h.Models.SaveAgent(agent)
	} else if !known {
		err = errors.Join(err, h.Extensions.ForgetChats(agentOwner(agent.ID)))
	}
	return modelservice.FoundService{}, h.redacted(err)
}

// Disconnect forgets a service or an agent, with its secrets.
func (h *Host) Disconnect(service string) error {
	return errors.Join(h.Models.Disconnect(service), h.Extensions.ForgetChats(agentOwner(service)))
}

func (h *Host) startAgent(ctx context.Context, agent modelservice.Agent, folder string) (*acpclient.Agent, error) {
	program := chat.OwnExtension{
		Name:    agentName,
		Command: agent.Cmd,
		Args:    agent.Args,
		EnvKeys: agent.EnvKeys,
		SHA256:  agent.SHA256,
	}
	command, err := h.Extensions.Vetted(ctx, agentOwner(agent.ID), program, folder)
	switch {
	case chat.IsProblem(err, "problem.extensionMissing"), chat.IsProblem(err, "problem.extensionRuntime"):
		return nil, chat.NewProblem("problem.agentMissing", "name", agent.Title, "program", agent.Cmd).
			Offer(chat.RemedyModel)
	case err != nil:
		cause := chat.AsProblem(err)
		why := strings.TrimSpace(locale.Text(cause.Phrase) + "\n" + cause.Detail)
		return nil, chat.NewProblem("problem.agentUnsafe", "name", agent.Title).
			Because(errors.New(why)).
			Offer(chat.RemedyModel)
	}
	command.Env = append(command.Env, acpclient.DriverVariable+"="+h.Profile.Undo)
	return acpclient.Start(ctx, agent.Title, command)
}

// redacted takes the secrets out of what an agent has printed.
func (h *Host) redacted(err error) error {
	if problem, ok := errors.AsType[*chat.Problem](err); ok {
		problem.Detail = h.Secrets.Redact(problem.Detail)
	}
	return err
}
