// Package outsideagents connects and starts the other agents that can take a model's place, such as Claude Code.
// Package acpclient talks to them.
package outsideagents

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"gander/backend/agent/acpclient"
	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/launch"
	"gander/backend/model/modelservice"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/locale"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
)

// An agent's variables are kept like those of a chat's own extension. This is the name of that extension.
const extensionName = "agent"

// secretsOwner stands in for the id of the chat that such an extension would belong to.
func secretsOwner(agentID string) string { return "provider-" + agentID }

// Agents connects and starts outside agents.
type Agents struct {
	Models          *modelservice.Registry
	ExtensionConfig *config.Store
	Launcher        *launch.Launcher
	Secrets         *secret.Store
	// UndoFolder tells an agent that is itself a Gander where this one keeps its locks on folders.
	UndoFolder string
}

// Connect tests the command of an outside agent, and saves it if that works. service is empty for a new agent.
func (a Agents) Connect(ctx context.Context, service, command string) (modelservice.FoundService, error) {
	line, err := cmdline.Parse(command)
	if err != nil {
		return modelservice.FoundService{}, err
	}
	folder, err := os.MkdirTemp("", "gander-")
	if err != nil {
		return modelservice.FoundService{}, err
	}
	defer os.RemoveAll(folder)
	agent := a.Models.NewAgent(service, line)
	old, known := a.Models.Agent(agent.ID)
	owner := chat.Summary{ID: secretsOwner(agent.ID), Folder: folder}
	own, err := a.ExtensionConfig.ParseForChat(ctx, owner, extensionName+":"+command, nil)
	if err != nil {
		return modelservice.FoundService{}, err
	}
	agent.Agent = settings.Agent{Cmd: own.Command, Args: own.Args, EnvKeys: own.EnvKeys, SHA256: own.SHA256}
	// The form never shows the variables again, so the same command keeps them. They go to no other command.
	if len(own.EnvKeys) == 0 && old.Cmd == own.Command && slices.Equal(old.Args, own.Args) {
		agent.EnvKeys = old.EnvKeys
	}
	err = a.try(ctx, agent, folder)
	if err == nil {
		return a.Models.SaveAgent(agent)
	}
	if !known {
		err = errors.Join(err, a.ExtensionConfig.ForgetChats(owner.ID))
	}
	return modelservice.FoundService{}, a.Redact(err)
}

// try starts an agent and opens a session with it.
func (a Agents) try(ctx context.Context, agent modelservice.Agent, folder string) error {
	running, err := a.Start(ctx, agent, folder)
	if err != nil {
		return err
	}
	defer running.Close()
	_, err = running.Open(ctx, acpclient.Setup{Folder: folder})
	return err
}

// Disconnect forgets an agent, or any other service, with its secrets.
func (a Agents) Disconnect(service string) error {
	return errors.Join(a.Models.Disconnect(service), a.ExtensionConfig.ForgetChats(secretsOwner(service)))
}

// Start starts an agent in a folder, once its program has passed the checks that an extension's has to.
func (a Agents) Start(ctx context.Context, agent modelservice.Agent, folder string) (*acpclient.Agent, error) {
	program := chat.OwnExtension{
		Name:    extensionName,
		Command: agent.Cmd,
		Args:    agent.Args,
		EnvKeys: agent.EnvKeys,
		SHA256:  agent.SHA256,
	}
	command, err := a.Launcher.VettedCommand(ctx, secretsOwner(agent.ID), program, folder)
	switch {
	case chat.IsProblem(err, "problem.extensionMissing"), chat.IsProblem(err, "problem.extensionRuntime"):
		missing := chat.NewProblem("problem.agentMissing", "name", agent.Title, "program", agent.Cmd)
		return nil, missing.Offer(chat.RemedyModel)
	case err != nil:
		cause := chat.AsProblem(err)
		why := errors.New(strings.TrimSpace(locale.Text(cause.Phrase) + "\n" + cause.Detail))
		return nil, chat.NewProblem("problem.agentUnsafe", "name", agent.Title).Because(why).Offer(chat.RemedyModel)
	}
	command.Env = append(command.Env, acpclient.DriverVariable+"="+a.UndoFolder)
	return acpclient.Start(ctx, agent.Title, command)
}

// Redact takes the secrets out of an error that holds what an agent has printed.
func (a Agents) Redact(err error) error {
	if problem, ok := errors.AsType[*chat.Problem](err); ok {
		problem.Detail = a.Secrets.Redact(problem.Detail)
	}
	return err
}
