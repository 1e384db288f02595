package completions

import (
	"slices"
	"testing"

	"gander/backend/chat"
)

func TestThinkingAtTheStartIsReasoningHoweverItIsCut(t *testing.T) {
	for text, want := range map[string][2]string{
		"\n<think>1 < 2</think>Yes": {"1 < 2", "Yes"}, "<think>cut": {"cut", ""}, "<thin": {"", "<thin"}, "Use <think>": {"", "Use <think>"},
	} {
		for size := 1; size <= len(text); size++ {
			a := assembly{show: func(chat.Delta) {}}
			for piece := range slices.Chunk([]byte(text), size) {
				a.addDelta(delta{Content: content(piece)})
			}
			if reply := a.whole(chat.Model{}); [2]string{reply.Reasoning, reply.Text} != want {
				t.Errorf("%q in pieces of %d: %q, %q", text, size, reply.Reasoning, reply.Text)
			}
		}
	}
}
