// Package acpserver serves Gander to editors over the Agent Client Protocol: one more client of the host.
package acpserver

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"path/filepath"
	"sync"

	acp "github.com/coder/acp-go-sdk"

	"gander/backend/chat"
	"gander/backend/extension"
	"gander/backend/host"
	"gander/backend/platform/locale"
	"gander/backend/platform/profile"
)

// A server is the agent that one editor talks to. A session's id is that of its chat.
type server struct {
	host  *host.Host
	peer  *acp.AgentSideConnection
	ready chan struct{} // closed once peer is set

	mu      sync.Mutex
	unborn  map[acp.SessionId]*draft // sessions without a prompt, which have no chat yet
	inboxes map[string]*inbox        // of the chats at work
}

type draft struct {
	setup   host.ChatOptions
	servers []acp.McpServer
}

// Serve returns when the editor hangs up, or ctx ends.
func Serve(ctx context.Context, h *host.Host, in io.Reader, out io.Writer) {
	s := &server{host: h, ready: make(chan struct{}), unborn: map[acp.SessionId]*draft{}, inboxes: map[string]*inbox{}}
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
	_, mode, err := s.host.Defaults()
	if err = cmp.Or(err, checkFolder(request.Cwd)); err != nil {
		return acp.NewSessionResponse{}, inWords(err)
	}
	id := chat.NewID()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unborn[acp.SessionId(id)] = &draft{host.ChatOptions{ID: id, Folder: request.Cwd, Mode: mode}, request.McpServers}
	return acp.NewSessionResponse{SessionId: acp.SessionId(id), Modes: modes(mode)}, nil
}

func (s *server) LoadSession(ctx context.Context, request acp.LoadSessionRequest) (acp.LoadSessionResponse, error) {
	chats := s.host.Chats
	id := string(request.SessionId)
	if err := checkFolder(request.Cwd); err != nil {
		return acp.LoadSessionResponse{}, err
	} else if err := chats.Change(id, chat.SettingsChange{Folder: request.Cwd}); err != nil {
		return acp.LoadSessionResponse{}, inWords(err)
	}
	extensions, err := s.borrow(ctx, chat.Summary{ID: id, Folder: request.Cwd}, request.McpServers)
	if err == nil {
		err = chats.ApplyExtensions(id, host.ChatOptions{Extensions: extensions})
	}
	view, viewErr := chats.View(id)
	if err = cmp.Or(err, viewErr); err != nil {
		return acp.LoadSessionResponse{}, inWords(err)
	}
	to := s.tellerFor(ctx, view.Summary)
	for _, entry := range chat.WithoutRewound(view.Entries) {
		to.replay(entry)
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
		mode(
			chat.ModeSmart,
			"dialog.modeSmart",
		),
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
		return acp.SetSessionModeResponse{}, inWords(err)
	}
	s.mu.Lock()
	unborn := s.unborn[request.SessionId]
	if unborn != nil {
		unborn.setup.Mode = mode
	}
	s.mu.Unlock()
	if unborn == nil {
		err = s.host.Chats.Change(string(request.SessionId), chat.SettingsChange{Mode: mode})
	}
	return acp.SetSessionModeResponse{}, inWords(err)
}

// borrow makes the editor's MCP servers extensions of one chat.
func (s *server) borrow(
	ctx context.Context,
	summary chat.Summary,
	servers []acp.McpServer,
) (extensions []chat.OwnExtension, _ error) {
	for _, server := range servers {
		loan := extension.ServerSpec{Variables: map[string]string{}, Headers: map[string]string{}}
		var headers []acp.HttpHeader
		switch {
		case server.Stdio != nil:
			loan.Name = server.Stdio.Name
			loan.Command = server.Stdio.Command
			loan.Args = server.Stdio.Args
			for _, variable := range server.Stdio.Env {
				loan.Variables[variable.Name] = variable.Value
			}
		case server.Http != nil:
			loan.Name = server.Http.Name
			loan.Address = server.Http.Url
			headers = server.Http.Headers
		case server.Sse != nil:
			loan.Name = server.Sse.Name
			loan.Address = server.Sse.Url
			headers = server.Sse.Headers
			loan.SSE = true
		default:
			continue
		}
		for _, header := range headers {
			loan.Headers[header.Name] = header.Value
		}
		own, err := s.host.Extensions.ImportServer(ctx, summary, loan)
		if err != nil {
			return nil, err
		}
		extensions = append(extensions, own)
	}
	return extensions, nil
}

// inWords gives the editor a sentence to show, with the cause as its data.
func inWords(err error) error {
	const internalError = -32603
	if _, ready := errors.AsType[*acp.RequestError](err); ready || err == nil {
		return err
	}
	problem := chat.AsProblem(err)
	return acp.NewRequestError(internalError, locale.Text(problem.Phrase), problem.Detail)
}

// Cancel has nothing to add: the library ends the context of the session's prompt.
func (*server) Cancel(context.Context, acp.CancelNotification) error { return nil }
