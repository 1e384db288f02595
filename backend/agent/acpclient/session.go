package acpclient

import (
	"context"
	"maps"
	"slices"
	"time"

	acp "github.com/coder/acp-go-sdk"

	"gander/backend/chat"
	"gander/backend/extension"
)

// A Setup is what a session works with.
type Setup struct {
	Folder string
	// Session is one to go on with, if the agent still has it.
	Session  string
	Mode     chat.Mode
	Planning bool
	Servers  []extension.ServerSpec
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
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	servers := []acp.McpServer{}
	for _, loan := range setup.Servers {
		if loan.Address == "" || loan.SSE && a.capabilities.McpCapabilities.Sse ||
			!loan.SSE && a.capabilities.McpCapabilities.Http {
			servers = append(servers, serverFor(loan))
		} else {
			opened.Left = append(opened.Left, loan.Name)
		}
	}
	var modes *acp.SessionModeState
	a.session = acp.SessionId(setup.Session)
	if a.session != "" && a.capabilities.LoadSession {
		loaded, err := a.peer.LoadSession(
			ctx,
			acp.LoadSessionRequest{SessionId: a.session, Cwd: setup.Folder, McpServers: servers},
		)
		modes = loaded.Modes
		opened.Resumed = err == nil
		// A replay that ran on after the answer would pass for the reply to the prompt.
		for seen := int64(-1); seen != a.dropped.Load() && ctx.Err() == nil; time.Sleep(quiet) {
			seen = a.dropped.Load()
		}
	}
	if !opened.Resumed {
		made, err := a.peer.NewSession(ctx, acp.NewSessionRequest{Cwd: setup.Folder, McpServers: servers})
		if err != nil {
			return opened, a.problem(err)
		}
		modes, a.session = made.Modes, made.SessionId
	}
	opened.Session = string(a.session)
	mode := setup.modeAmong(modes)
	if mode == "" && (setup.Mode == chat.ModeChat || setup.Planning) { // Both promise that nothing changes.
		return opened, chat.NewProblem("problem.agentUnbound", "name", a.title).Offer(chat.RemedyModel)
	}
	if mode != "" && mode != modes.CurrentModeId {
		if _, err := a.peer.SetSessionMode(
			ctx,
			acp.SetSessionModeRequest{SessionId: a.session, ModeId: mode},
		); err != nil {
			return opened, a.problem(err)
		}
	}
	return opened, nil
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

func serverFor(loan extension.ServerSpec) acp.McpServer {
	variables := []acp.EnvVariable{}
	headers := []acp.HttpHeader{}
	for _, name := range slices.Sorted(maps.Keys(loan.Variables)) {
		variables = append(variables, acp.EnvVariable{Name: name, Value: loan.Variables[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(loan.Headers)) {
		headers = append(headers, acp.HttpHeader{Name: name, Value: loan.Headers[name]})
	}
	switch {
	case loan.Address == "":
		return acp.McpServer{
			Stdio: &acp.McpServerStdio{
				Name:    loan.Name,
				Command: loan.Command,
				Args:    append([]string{}, loan.Args...),
				Env:     variables,
			},
		}
	case loan.SSE:
		return acp.McpServer{
			Sse: &acp.McpServerSseInline{Type: "sse", Name: loan.Name, Url: loan.Address, Headers: headers},
		}
	default:
		return acp.McpServer{
			Http: &acp.McpServerHttpInline{Type: "http", Name: loan.Name, Url: loan.Address, Headers: headers},
		}
	}
}
