// Package compact makes room in a model's window, by putting a summary in the place of a chat's history.
package compact

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

//go:embed summary.md
var summaryPrompt string

const (
	introduction = "The earlier part of this chat has been replaced by your notes on it. The user still sees all of it.\n" +
		"<notes>\n%s\n</notes>\n\n"
	// One of the next three notes tells the model where the chat stands after the summary.
	afterManual  = "The user asked for that. Their next message follows."
	beforeAnswer = "Answer the user's latest message, which follows, without mentioning the notes."
	duringTask   = "You were in the middle of the user's request, which follows. " +
		"Go on from where the notes end, and repeat nothing that is done."

	toolFormat = "<tool name=%q outcome=%q>\n%s\n%s\n</tool>\n"

	// leastPieceBytes is the smallest piece of a transcript. Below it, it is not the size that a model objects to.
	leastPieceBytes = 1000
)

// A Summariser asks one model for summaries.
type Summariser struct {
	// Ask answers a request that offers no tools.
	Ask func(context.Context, provider.Request) (chat.Reply, error)
	// Window is asked anew after each refusal, which may have corrected it.
	Window func() int

	usage chat.Usage
}

// Compact returns what is to stand for these messages. request is the user's latest, or "" if they asked for the
// summary.
func (s *Summariser) Compact(ctx context.Context, messages []chat.Message, request string) (chat.Compaction, error) {
	note := duringTask
	switch last := messages[len(messages)-1]; {
	case request == "":
		note = afterManual
	case last.Role == chat.RoleUser && strings.HasSuffix(request, last.Text):
		note = beforeAnswer
		messages = messages[:len(messages)-1]
	}
	summary, err := s.summarise(ctx, messages)
	told := strings.TrimSpace(fmt.Sprintf(introduction, summary) + note + "\n\n" + request)
	return chat.Compaction{Summary: summary, Told: told, Usage: s.usage}, err
}

// maxTranscriptBytes is how much of a transcript one request may hold, leaving the rest of the window for the answer.
func (s *Summariser) maxTranscriptBytes() int { return s.Window() * BytesPerToken * 7 / 10 }

// summarise leaves out more and more of the results until the transcript fits, and else works through it in pieces.
func (s *Summariser) summarise(ctx context.Context, messages []chat.Message) (string, error) {
	var text, refused string
	for _, percent := range []int{0, 10, 20, 50, 100} {
		text = transcript(messages, percent)
		if len(text) > s.maxTranscriptBytes() || text == refused {
			continue
		}
		summary, err := s.ask(ctx, text)
		if !provider.IsTooLong(err) {
			return summary, err
		}
		refused = text
	}
	return s.inPieces(ctx, text)
}

// inPieces summarises a text that is too long for one request. It carries its notes from each piece to the next.
func (s *Summariser) inPieces(ctx context.Context, text string) (notes string, _ error) {
	size := min(s.maxTranscriptBytes(), len(text)) / 2
	for text != "" {
		piece := chat.Head(text, max(size, leastPieceBytes))
		before := ""
		if notes != "" {
			before = "Notes on what came before:\n" + notes + "\n\n"
		}
		next, err := s.ask(ctx, before+piece)
		switch {
		case err == nil:
			notes = next
			text = text[len(piece):]
		case provider.IsTooLong(err) && size > leastPieceBytes:
			size /= 2
		default:
			return "", err
		}
	}
	return notes, nil
}

func (s *Summariser) ask(ctx context.Context, text string) (string, error) {
	reply, err := s.Ask(ctx, provider.Question(chat.PurposeSummary, summaryPrompt, text))
	s.usage = s.usage.Plus(reply.Usage)
	if err == nil && strings.TrimSpace(reply.Text) == "" {
		err = chat.NewProblem("problem.noSummary").Offer(chat.RemedyModel)
	}
	return chat.Head(strings.TrimSpace(reply.Text), s.maxTranscriptBytes()/3), err
}

// transcript writes messages as text, without a share of the results. Those in the middle go first,
// since the earliest set the scene and the latest are being worked on.
func transcript(messages []chat.Message, percent int) string {
	count := 0
	for _, message := range messages {
		count += len(message.Results)
	}
	dropped := (count*percent + 99) / 100
	first := (count - dropped) / 2
	seen := 0

	var text strings.Builder
	for i, message := range messages {
		if message.Text != "" {
			fmt.Fprintf(&text, "<user>\n%s\n</user>\n", message.Text)
		} else if message.Reply.Text != "" {
			fmt.Fprintf(&text, "<assistant>\n%s\n</assistant>\n", message.Reply.Text)
		}
		for _, result := range message.Results {
			calls := messages[i-1].Reply.Calls
			call := calls[slices.IndexFunc(calls, func(call chat.Call) bool { return call.ID == result.CallID })]
			seen++
			if seen > first && seen <= first+dropped {
				result.Text = "(left out)"
				call.Arguments = []byte(chat.Excerpt(string(call.Arguments), 500))
			}
			fmt.Fprintf(&text, toolFormat, call.Tool, result.Outcome, call.Arguments, result.Text)
		}
	}
	return strings.ToValidUTF8(text.String(), "")
}

// From returns a compaction with a summary that another agent has written.
func From(summary string) *chat.Compaction {
	return &chat.Compaction{Summary: summary, Told: strings.TrimSpace(fmt.Sprintf(introduction, summary))}
}
