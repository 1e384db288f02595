// Package acpserver serves Gander to editors over the Agent Client Protocol: one more client of the host.
package acpserver

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"path/filepath"
	"sync"

	acp "github.com/coder/acp-go-sdk"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/host"
	"gander/backend/host/session"
	"gander/backend/platform/locale"
	"gander/backend/platform/profile"
)

// A server is the agent that one editor talks to. A session's id is that of its chat.
type server struct {
	host *host.Host
	peer *acp.AgentSideConnection
	// ready is closed once peer is set.
	ready chan struct{}

	mu sync.Mutex
	// drafts holds the sessions that have had no prompt, and so have no chat yet.
	drafts map[acp.SessionId]*draft
	// inboxes holds an inbox for each chat that is at work.
	inboxes map[string]*inbox
}

// A draft is what a chat will be made from when its first prompt comes.
type draft struct {
	setup   session.ChatOptions
	servers []acp.McpServer
}

// Serve returns when the editor hangs up, or ctx ends.
func Serve(ctx context.Context, h *host.Host, in io.Reader, out io.Writer) {
	s := &server{host: h, ready: make(chan struct{}), drafts: map[acp.SessionId]*draft{}, inboxes: map[string]*inbox{}}
	h.Events.Listen(s.deliver)
	s.peer = acp.NewAgentSideConnection(s, out, in)
	s.peer.SetLogger(slog.New(slog.DiscardHandler))
	close(s.ready)
	select {
	case <-s.peer.Done():
	case <-ctx.Done():
	}
}

func (s *server) Initialize(context.Context, acp.InitializeRequest) (acp.InitializeResponse, error) {
	return acp.InitializeResponse{
		ProtocolVersion: acp.ProtocolVersionNumber,
		AgentInfo:       &acp.Implementation{Name: "gander", Title: new("Gander"), Version: profile.Version},
		AgentCapabilities: acp.AgentCapabilities{
			LoadSession:        true,
			McpCapabilities:    acp.McpCapabilities{Http: true, Sse: true},
			PromptCapabilities: acp.PromptCapabilities{Image: true, EmbeddedContext: true},
		},
	}, nil
}

func (s *server) NewSession(_ context.Context, request acp.NewSessionRequest) (acp.NewSessionResponse, error) {
	_, mode, err := s.host.Defaults.Get()
	if err == nil {
		err = checkFolder(request.Cwd)
	}
	if err != nil {
		return acp.NewSessionResponse{}, asRequestError(err)
	}
	id := chat.NewID()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drafts[acp.SessionId(id)] = &draft{
		setup:   session.ChatOptions{ID: id, Folder: request.Cwd, Mode: mode},
		servers: request.McpServers,
	}
	return acp.NewSessionResponse{SessionId: acp.SessionId(id), Modes: modes(mode)}, nil
}

func (s *server) LoadSession(ctx context.Context, request acp.LoadSessionRequest) (acp.LoadSessionResponse, error) {
	id := string(request.SessionId)
	if err := checkFolder(request.Cwd); err != nil {
		return acp.LoadSessionResponse{}, err
	}
	if err := s.host.ChatEditor.Change(id, chat.SettingsChange{Folder: request.Cwd}); err != nil {
		return acp.LoadSessionResponse{}, asRequestError(err)
	}
	extensions, err := s.importServers(ctx, chat.Summary{ID: id, Folder: request.Cwd}, request.McpServers)
	if err != nil {
		return acp.LoadSessionResponse{}, asRequestError(err)
	}
	if err := s.host.ChatExtensions.Apply(id, session.ChatOptions{Extensions: extensions}); err != nil {
		return acp.LoadSessionResponse{}, asRequestError(err)
	}
	view, err := s.host.Chats.View(id)
	if err != nil {
		return acp.LoadSessionResponse{}, asRequestError(err)
	}
	reporter := s.newReporter(ctx, view.Summary)
	for _, entry := range chat.WithoutRewound(view.Entries) {
		reporter.replay(entry)
	}
	return acp.LoadSessionResponse{Modes: modes(view.Summary.Mode)}, nil
}

func checkFolder(path string) error {
	if !filepath.IsAbs(path) {
		return acp.NewInvalidParams("cwd has to be an absolute path")
	}
	return nil
}

func modes(current chat.Mode) *acp.SessionModeState {
	mode := func(id chat.Mode, key string) acp.SessionMode {
		return acp.SessionMode{Id: acp.SessionModeId(id), Name: locale.Text(chat.NewPhrase(key))}
	}
	return &acp.SessionModeState{CurrentModeId: acp.SessionModeId(current), AvailableModes: []acp.SessionMode{
		mode(chat.ModeSmart, "dialog.modeSmart"),
		mode(chat.ModeApprove, "dialog.modeApprove"),
		mode(chat.ModeAuto, "dialog.modeAuto"),
		mode(chat.ModeChat, "dialog.modeChat"),
	}}
}

func (s *server) SetSessionMode(
	_ context.Context,
	request acp.SetSessionModeRequest,
) (acp.SetSessionModeResponse, error) {
	mode, err := chat.ParseMode(string(request.ModeId))
	if err != nil {
		return acp.SetSessionModeResponse{}, asRequestError(err)
	}
	s.mu.Lock()
	pending := s.drafts[request.SessionId]
	if pending != nil {
		pending.setup.Mode = mode
	}
	s.mu.Unlock()
	if pending == nil {
		err = s.host.ChatEditor.Change(string(request.SessionId), chat.SettingsChange{Mode: mode})
	}
	return acp.SetSessionModeResponse{}, asRequestError(err)
}

// importServers makes the editor's MCP servers extensions of one chat.
func (s *server) importServers(
	ctx context.Context,
	summary chat.Summary,
	servers []acp.McpServer,
) (extensions []chat.OwnExtension, _ error) {
	for _, server := range servers {
		spec := config.ServerSpec{Variables: map[string]string{}, Headers: map[string]string{}}
		var headers []acp.HttpHeader
		switch {
		case server.Stdio != nil:
			spec.Name = server.Stdio.Name
			spec.Command = server.Stdio.Command
			spec.Args = server.Stdio.Args
			for _, variable := range server.Stdio.Env {
				spec.Variables[variable.Name] = variable.Value
			}
		case server.Http != nil:
			spec.Name = server.Http.Name
			spec.Address = server.Http.Url
			headers = server.Http.Headers
		case server.Sse != nil:
			spec.Name = server.Sse.Name
			spec.Address = server.Sse.Url
			headers = server.Sse.Headers
			spec.SSE = true
		default:
			continue
		}
		for _, header := range headers {
			spec.Headers[header.Name] = header.Value
		}
		own, err := s.host.ExtensionConfig.ImportServer(ctx, summary, spec)
		if err != nil {
			return nil, err
		}
		extensions = append(extensions, own)
	}
	return extensions, nil
}

// asRequestError gives the editor a sentence to show, with the cause as its data.
func asRequestError(err error) error {
	const internalError = -32603
	if _, ready := errors.AsType[*acp.RequestError](err); ready || err == nil {
		return err
	}
	problem := chat.AsProblem(err)
	return acp.NewRequestError(internalError, locale.Text(problem.Phrase), problem.Detail)
}

// Cancel has nothing to add: the library ends the context of the session's prompt.
func (*server) Cancel(context.Context, acp.CancelNotification) error { return nil }
