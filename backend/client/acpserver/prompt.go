package acpserver

import (
	"context"
	"os"
	"sync"

	acp "github.com/coder/acp-go-sdk"

	"gander/backend/chat"
	"gander/backend/host"
)

// An inbox holds a prompt's events, however slowly the editor reads: a listener must never wait.
type inbox struct {
	events []chat.Event // guarded by the server's lock
	filled chan struct{}
	left   chan struct{} // closed when its prompt has ended
}

func (s *server) deliver(event chat.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, box := range s.inboxes {
		// A result may be that of a sub-task's call, about which the editor was asked.
		if event.ChatID == id || event.Entry != nil && event.Entry.Result != nil {
			box.events = append(box.events, event)
			select {
			case box.filled <- struct{}{}:
			default:
			}
		}
	}
}

// listen waits for the session's last prompt, which the library has cancelled, to end.
func (s *server) listen(id string) (_ *inbox, leave func()) {
	box := &inbox{filled: make(chan struct{}, 1), left: make(chan struct{})}
	s.mu.Lock()
	defer s.mu.Unlock()
	for earlier := s.inboxes[id]; earlier != nil; earlier = s.inboxes[id] {
		s.mu.Unlock()
		<-earlier.left
		s.mu.Lock()
	}
	s.inboxes[id] = box
	return box, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.inboxes, id)
		close(box.left)
	}
}

func (s *server) take(box *inbox) (events []chat.Event) {
	<-box.filled
	s.mu.Lock()
	defer s.mu.Unlock()
	events, box.events = box.events, nil
	return events
}

func (s *server) Prompt(ctx context.Context, request acp.PromptRequest) (acp.PromptResponse, error) {
	box, leave := s.listen(string(request.SessionId))
	defer leave()
	summary, err := s.begin(ctx, request)
	if err != nil {
		return acp.PromptResponse{}, inWords(err)
	}
	stopped := make(chan struct{})
	unwatch := context.AfterFunc(ctx, func() { s.host.Chats.Stop(summary.ID); close(stopped) })
	defer func() {
		if !unwatch() {
			<-stopped // or it could stop the next prompt
		}
	}()

	// The editor still hears how the calls ended after it has cancelled.
	to := s.tellerFor(context.WithoutCancel(ctx), summary)
	var dialogs sync.WaitGroup
	defer dialogs.Wait()
	waiting, withdraw := context.WithCancel(ctx)
	defer withdraw()
	for begun := false; ; {
		for _, event := range s.take(box) {
			switch entry := event.Entry; {
			case event.Asked != nil:
				asked := to.prepare(*event.Asked)
				dialogs.Go(func() { s.host.Router.Answer(event.Asked.ID, asked(waiting)) })
			case entry != nil && entry.Prompt != "":
				begun = true
			case !begun: // the end of a task that was interrupted earlier
			case entry != nil && entry.End != nil:
				return responseTo(*entry.End)
			default:
				to.tell(event)
			}
		}
	}
}

func (s *server) begin(ctx context.Context, request acp.PromptRequest) (chat.Summary, error) {
	chats := s.host.Chats
	id := string(request.SessionId)
	held, err := os.MkdirTemp("", "gander-")
	if err != nil {
		return chat.Summary{}, err
	}
	defer os.RemoveAll(held) // the chat keeps copies
	task, err := taskFor(request.Prompt, held)
	if err != nil {
		return chat.Summary{}, err
	}
	s.mu.Lock()
	unborn := s.unborn[request.SessionId]
	delete(s.unborn, request.SessionId)
	s.mu.Unlock()
	if unborn == nil {
		summary, err := chats.Summary(id)
		if err != nil {
			return summary, err
		}
		return summary, chats.Send(id, task)
	}
	summary, err := s.start(ctx, *unborn, task)
	if summary.ID == "" {
		_ = chats.Forget(id) // at worst a secret stays in the secrets
		s.mu.Lock()
		defer s.mu.Unlock()
		s.unborn[request.SessionId] = unborn
	}
	return summary, err
}

func (s *server) start(ctx context.Context, unborn draft, task host.UserMessage) (_ chat.Summary, err error) {
	setup := unborn.setup
	setup.Extensions, err = s.borrow(
		context.WithoutCancel(ctx),
		chat.Summary{ID: setup.ID, Folder: setup.Folder},
		unborn.servers,
	)
	if err != nil {
		return chat.Summary{}, err
	}
	return s.host.Chats.Start(setup, task)
}

func responseTo(end chat.End) (acp.PromptResponse, error) {
	switch end.Reason {
	case chat.ReasonDone:
		return acp.PromptResponse{StopReason: acp.StopReasonEndTurn}, nil
	case chat.ReasonStopped, chat.ReasonInterrupted:
		return acp.PromptResponse{StopReason: acp.StopReasonCancelled}, nil
	case chat.ReasonTruncated:
		return acp.PromptResponse{StopReason: acp.StopReasonMaxTokens}, nil
	case chat.ReasonTurnLimit, chat.ReasonRepeating:
		return acp.PromptResponse{StopReason: acp.StopReasonMaxTurnRequests}, nil
	default:
		return acp.PromptResponse{}, inWords(end.Problem)
	}
}
