package acpclient

import (
	"context"
	"maps"
	"slices"
	"time"

	acp "github.com/coder/acp-go-sdk"

	"gander/backend/chat"
	"gander/backend/extension/config"
)

// A Setup is what a session works with.
type Setup struct {
	Folder string
	// Session is the id of a session to go on with, if the agent still has it.
	Session  string
	Mode     chat.Mode
	Planning bool
	Servers  []config.ServerSpec
}

// An Opened session is ready for a prompt.
type Opened struct {
	Session string
	Resumed bool
	// Left names the servers of a kind that the agent cannot reach.
	Left []string
}

// Open begins or resumes a session.
func (a *Agent) Open(ctx context.Context, setup Setup) (opened Opened, _ error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	servers := []acp.McpServer{}
	for _, server := range setup.Servers {
		if a.canReach(server) {
			servers = append(servers, serverFor(server))
		} else {
			opened.Left = append(opened.Left, server.Name)
		}
	}
	var modes *acp.SessionModeState
	a.session = acp.SessionId(setup.Session)
	if a.session != "" && a.capabilities.LoadSession {
		request := acp.LoadSessionRequest{SessionId: a.session, Cwd: setup.Folder, McpServers: servers}
		loaded, err := a.peer.LoadSession(ctx, request)
		modes = loaded.Modes
		opened.Resumed = err == nil
		a.awaitReplay(ctx)
	}
	if !opened.Resumed {
		made, err := a.peer.NewSession(ctx, acp.NewSessionRequest{Cwd: setup.Folder, McpServers: servers})
		if err != nil {
			return opened, a.problem(err)
		}
		modes = made.Modes
		a.session = made.SessionId
	}
	opened.Session = string(a.session)
	mode := setup.modeAmong(modes)
	// "Chat only" and planning both promise that nothing changes, which takes a mode of the agent's.
	if mode == "" && (setup.Mode == chat.ModeChat || setup.Planning) {
		return opened, chat.NewProblem("problem.agentUnbound", "name", a.title).Offer(chat.RemedyModel)
	}
	if mode != "" && mode != modes.CurrentModeId {
		request := acp.SetSessionModeRequest{SessionId: a.session, ModeId: mode}
		if _, err := a.peer.SetSessionMode(ctx, request); err != nil {
			return opened, a.problem(err)
		}
	}
	return opened, nil
}

// canReach reports whether the agent speaks a server's transport. Every agent can start a local one.
func (a *Agent) canReach(server config.ServerSpec) bool {
	switch {
	case server.Address == "":
		return true
	case server.SSE:
		return a.capabilities.McpCapabilities.Sse
	default:
		return a.capabilities.McpCapabilities.Http
	}
}

// awaitReplay waits until a loaded session has stopped replaying its history. Updates that came later would pass for
// the reply to the prompt.
func (a *Agent) awaitReplay(ctx context.Context) {
	seen := int64(-1)
	for seen != a.dropped.Load() && ctx.Err() == nil {
		seen = a.dropped.Load()
		time.Sleep(replayQuiet)
	}
}

// modeAmong picks the agent's nearest mode. Even "Don't ask" takes one that asks, so that a stricter mode takes hold at
// once.
func (s Setup) modeAmong(modes *acp.SessionModeState) acp.SessionModeId {
	wanted := []acp.SessionModeId{"approve", "default", "read-only"}
	switch {
	case modes == nil:
		return ""
	case s.Mode == chat.ModeChat:
		wanted = append([]acp.SessionModeId{"chat", "plan"}, wanted...)
	case s.Planning:
		wanted = append([]acp.SessionModeId{"plan"}, wanted...)
	case s.Mode == chat.ModeSmart:
		wanted = append([]acp.SessionModeId{"smart_approve"}, wanted...)
	}
	for _, id := range wanted {
		if slices.ContainsFunc(modes.AvailableModes, func(mode acp.SessionMode) bool { return mode.Id == id }) {
			return id
		}
	}
	return ""
}

func serverFor(server config.ServerSpec) acp.McpServer {
	variables := []acp.EnvVariable{}
	headers := []acp.HttpHeader{}
	for _, name := range slices.Sorted(maps.Keys(server.Variables)) {
		variables = append(variables, acp.EnvVariable{Name: name, Value: server.Variables[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(server.Headers)) {
		headers = append(headers, acp.HttpHeader{Name: name, Value: server.Headers[name]})
	}
	switch {
	case server.Address == "":
		return acp.McpServer{
			Stdio: &acp.McpServerStdio{
				Name:    server.Name,
				Command: server.Command,
				Args:    append([]string{}, server.Args...),
				Env:     variables,
			},
		}
	case server.SSE:
		return acp.McpServer{
			Sse: &acp.McpServerSseInline{Type: "sse", Name: server.Name, Url: server.Address, Headers: headers},
		}
	default:
		return acp.McpServer{
			Http: &acp.McpServerHttpInline{Type: "http", Name: server.Name, Url: server.Address, Headers: headers},
		}
	}
}
