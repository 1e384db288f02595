package acpserver

import (
	"context"
	"os"
	"sync"

	acp "github.com/coder/acp-go-sdk"

	"gander/backend/chat"
	"gander/backend/host/tasks"
)

// An inbox holds a prompt's events, however slowly the editor reads: a listener must never wait.
type inbox struct {
	// events is guarded by the server's lock.
	events []chat.Event
	// filled gets a signal after events have been added.
	filled chan struct{}
	// ended is closed when the inbox's prompt has ended.
	ended chan struct{}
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

// listen opens an inbox for a session.
// It first waits for the session's last prompt, which the library has cancelled, to end.
func (s *server) listen(id string) (_ *inbox, leave func()) {
	box := &inbox{filled: make(chan struct{}, 1), ended: make(chan struct{})}
	s.mu.Lock()
	defer s.mu.Unlock()
	for earlier := s.inboxes[id]; earlier != nil; earlier = s.inboxes[id] {
		s.mu.Unlock()
		<-earlier.ended
		s.mu.Lock()
	}
	s.inboxes[id] = box
	return box, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.inboxes, id)
		close(box.ended)
	}
}

// take waits for events, and empties the inbox.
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
		return acp.PromptResponse{}, asRequestError(err)
	}
	stopped := make(chan struct{})
	unwatch := context.AfterFunc(ctx, func() {
		s.host.Chats.Stop(summary.ID)
		close(stopped)
	})
	defer func() {
		if !unwatch() {
			// A stop that is still on its way could hit the next prompt.
			<-stopped
		}
	}()

	// The editor still hears how the calls ended after it has cancelled.
	reporter := s.newReporter(context.WithoutCancel(ctx), summary)
	var dialogs sync.WaitGroup
	defer dialogs.Wait()
	waiting, withdraw := context.WithCancel(ctx)
	defer withdraw()
	for begun := false; ; {
		for _, event := range s.take(box) {
			switch entry := event.Entry; {
			case event.Asked != nil:
				asked := reporter.prepare(*event.Asked)
				dialogs.Go(func() { s.host.Router.Answer(event.Asked.ID, asked(waiting)) })
			case entry != nil && entry.Prompt != "":
				begun = true
			case !begun:
				// What comes before the prompt is the end of a task that was interrupted earlier.
			case entry != nil && entry.End != nil:
				return responseTo(*entry.End)
			default:
				reporter.report(event)
			}
		}
	}
}

// begin sends a prompt to the session's chat, which the first prompt creates.
func (s *server) begin(ctx context.Context, request acp.PromptRequest) (chat.Summary, error) {
	id := string(request.SessionId)
	tempFolder, err := os.MkdirTemp("", "gander-")
	if err != nil {
		return chat.Summary{}, err
	}
	// The chat keeps copies of the attachments.
	defer os.RemoveAll(tempFolder)
	message, err := messageFor(request.Prompt, tempFolder)
	if err != nil {
		return chat.Summary{}, err
	}
	s.mu.Lock()
	pending := s.drafts[request.SessionId]
	delete(s.drafts, request.SessionId)
	s.mu.Unlock()
	if pending == nil {
		summary, err := s.host.Chats.Summary(id)
		if err != nil {
			return summary, err
		}
		return summary, s.host.Tasks.Send(id, message)
	}
	summary, err := s.start(ctx, *pending, message)
	if summary.ID == "" {
		// If forgetting fails, at worst a secret of the chat stays behind.
		_ = s.host.Trash.Forget(id)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.drafts[request.SessionId] = pending
	}
	return summary, err
}

func (s *server) start(ctx context.Context, pending draft, message tasks.UserMessage) (_ chat.Summary, err error) {
	setup := pending.setup
	summary := chat.Summary{ID: setup.ID, Folder: setup.Folder}
	setup.Extensions, err = s.importServers(context.WithoutCancel(ctx), summary, pending.servers)
	if err != nil {
		return chat.Summary{}, err
	}
	return s.host.Tasks.Start(setup, message)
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
		return acp.PromptResponse{}, asRequestError(end.Problem)
	}
}
