package agent

import (
	"context"
	"errors"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/testkit"
)

// A fakeChat is the chat, the model and the tools in one. It logs what the loop does with each.
type fakeChat struct {
	replies []chat.Reply
	// askErr comes with the last reply.
	askErr error
	// full is the kind of entry that cannot be stored.
	full    string
	entries []chat.Entry
	log     []string
}

func (s *fakeChat) run(ctx context.Context, maxTurns int) (chat.Reason, string) {
	prepare := func(context.Context, int) (Step, error) { return Step{Provider: s, Tools: s, Context: "now"}, nil }
	return Agent{Chat: s, Prepare: prepare, MaxTurns: maxTurns}.Run(ctx).Reason, strings.Join(s.log, " ")
}

func (s *fakeChat) Entries() []chat.Entry        { return s.entries }
func (*fakeChat) Show(chat.Delta)                {}
func (*fakeChat) Describe(chat.Call) chat.Action { return chat.Action{} }

func (s *fakeChat) Record(entries ...chat.Entry) error {
	kind := "context"
	if entries[0].Reply != nil {
		kind = "reply"
	} else if entries[0].Result != nil {
		kind = "result"
	}
	if kind == s.full {
		return errors.New("the disk is full")
	}
	s.entries = append(s.entries, entries...)
	s.log = append(s.log, kind)
	return nil
}

func (s *fakeChat) Reply(context.Context, provider.Request, func(chat.Delta)) (chat.Reply, error) {
	reply := s.replies[0]
	s.replies = s.replies[1:]
	s.log = append(s.log, "ASK")
	if len(s.replies) == 0 {
		return reply, s.askErr
	}
	return reply, nil
}

func (s *fakeChat) Run(_ context.Context, calls []chat.Call, record func(chat.Result) error) error {
	for _, call := range calls {
		s.log = append(s.log, "RUN")
		if err := record(chat.Result{CallID: call.ID}); err != nil {
			return err
		}
	}
	return nil
}

func TestTheLoopStoresBeforeItActsAndSaysWhyItEnded(t *testing.T) {
	call := chat.Reply{Calls: []chat.Call{{ID: "a"}}}
	words := chat.Reply{Text: "Done."}
	const step = "context ASK reply RUN result "
	broken := errors.New("broken")
	for name, test := range map[string]struct {
		stage  fakeChat
		reason chat.Reason
		log    string
	}{
		"closing words":        {fakeChat{replies: []chat.Reply{call, words}}, chat.ReasonDone, step + "context ASK reply"},
		"the cap":              {fakeChat{replies: []chat.Reply{call, call, call}}, chat.ReasonTurnLimit, strings.TrimSpace(step + step)},
		"the length limit":     {fakeChat{replies: []chat.Reply{{Text: "Cut", Truncated: true}}}, chat.ReasonTruncated, "context ASK reply"},
		"no reply":             {fakeChat{replies: []chat.Reply{{}}, askErr: broken}, chat.ReasonFailed, "context ASK"},
		"half a reply is kept": {fakeChat{replies: []chat.Reply{words}, askErr: broken}, chat.ReasonFailed, "context ASK reply"},
		"an unsaved call":      {fakeChat{replies: []chat.Reply{call}, full: "reply"}, chat.ReasonFailed, "context ASK"},
		"an unsaved result":    {fakeChat{replies: []chat.Reply{call}, full: "result"}, chat.ReasonFailed, "context ASK reply RUN"},
	} {
		t.Run(name, func(t *testing.T) {
			reason, log := test.stage.run(t.Context(), 2)
			testkit.Equal(t, reason, test.reason)
			testkit.Equal(t, log, test.log)
		})
	}
}

func TestStopIsNoFailure(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	reason, _ := (&fakeChat{replies: []chat.Reply{{}}, askErr: ctx.Err()}).run(ctx, 2)
	testkit.Equal(t, reason, chat.ReasonStopped)
}
