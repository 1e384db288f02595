package compact

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/testkit"
)

func work(request string, results int) []chat.Message {
	messages := []chat.Message{{Role: chat.RoleUser, Text: request}}
	for i := range results {
		id := fmt.Sprint(i)
		messages = append(
			messages,
			chat.Message{Role: chat.RoleAssistant, Reply: chat.Reply{Calls: []chat.Call{{ID: id, Tool: "read"}}}},
			chat.Message{
				Role:    chat.RoleTools,
				Results: []chat.Result{{CallID: id, Text: "result-" + id + strings.Repeat("x", 1000)}},
			},
		)
	}
	return messages
}

// refusing returns a summariser whose model takes far less than is thought, and all that it is sent.
func refusing(limit int) (*Summariser, *[]string) {
	var sent []string
	return &Summariser{
		Window: func() int { return 100_000 },
		Ask: func(_ context.Context, request provider.Request) (chat.Reply, error) {
			sent = append(sent, request.Messages[0].Text)
			if len(request.Messages[0].Text) > limit {
				return chat.Reply{}, chat.NewProblem("problem.tooLong")
			}
			return chat.Reply{Text: fmt.Sprint("notes ", len(sent)), Usage: chat.Usage{Input: 1}}, nil
		},
	}, &sent
}

func TestResultsAreDroppedFromTheMiddleOutward(t *testing.T) {
	s, sent := refusing(6000)
	_, err := s.Compact(t.Context(), work("Count", 10), "Count")
	testkit.OK(t, err)
	var kept []string
	for _, text := range *sent {
		numbers := ""
		for _, rest := range strings.Split(text, "result-")[1:] {
			numbers += rest[:1]
		}
		kept = append(kept, numbers)
	}
	testkit.Equal(t, kept, []string{"0123456789", "012356789", "01236789", "01789"})
}

func TestWhatIsStillTooLargeIsSummarisedInPiecesThatMissNothing(t *testing.T) {
	s, sent := refusing(3000)
	compaction, err := s.Compact(t.Context(), work(strings.Repeat("€", 9000), 1), "")
	testkit.OK(t, err)
	taken := ""
	for _, text := range *sent {
		if len(text) <= 3000 {
			taken += text
		}
	}
	testkit.Equal(t, strings.Count(taken, "€"), 9000)
	testkit.Contains(t, (*sent)[len(*sent)-1], fmt.Sprint("notes ", len(*sent)-1))
	testkit.Equal(t, compaction.Usage.Input, strings.Count(taken, "Notes on what")+1)

	s, _ = refusing(0)
	_, err = s.Compact(t.Context(), work("Count", 3), "")
	testkit.Problem(t, err, "problem.tooLong")
}

func TestTheNoteFitsTheCase(t *testing.T) {
	talk := append(
		work("Hello", 0),
		chat.Message{Role: chat.RoleAssistant, Reply: chat.Reply{Text: "Hi"}},
		chat.Message{Role: chat.RoleUser, Text: "Count"},
	)
	for ending, c := range map[string]struct {
		messages []chat.Message
		request  string
	}{duringTask + "\n\nCount": {work("Count", 1), "Count"}, beforeAnswer + "\n\nCount": {talk, "Count"}, afterManual: {talk, ""}} {
		s, _ := refusing(6000)
		compaction, err := s.Compact(t.Context(), c.messages, c.request)
		testkit.OK(t, err)
		testkit.Equal(t, strings.HasSuffix(compaction.Told, "notes 1\n</notes>\n\n"+ending), true)
	}
}

func TestWhatTheModelCountedSetsAFloor(t *testing.T) {
	model := chat.Model{Name: "m"}
	messages := work("Count", 1)
	messages[1].Reply.Model, messages[1].Reply.Usage.Input = model, 5000
	testkit.Equal(
		t,
		[]int{
			Tokens(provider.Request{Model: model, Messages: messages}) / 100,
			Tokens(provider.Request{Messages: messages}) / 100,
		},
		[]int{52, 3},
	)
}
