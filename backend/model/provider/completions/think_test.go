package completions

import (
	"fmt"
	"slices"
	"testing"

	"gander/backend/model/provider"
)

func TestThinkingAtTheStartIsReasoningHoweverItIsCut(t *testing.T) {
	for text, want := range map[string][2]string{
		"\n<think>1 < 2</think>Yes": {"1 < 2", "Yes"}, "<think>cut": {"cut", ""}, "<thin": {"", "<thin"}, "Use <think>": {"", "Use <think>"},
	} {
		for size := 1; size <= len(text); size++ {
			var body string
			for piece := range slices.Chunk([]byte(text), size) {
				body += event(fmt.Sprintf(`{"choices":[{"delta":{"content":%q}}]}`, piece))
			}
			if reply := mustReply(
				t,
				serve(t, always(200, body+end("length"))),
				provider.Request{},
			); [2]string{
				reply.Reasoning,
				reply.Text,
			} != want {
				t.Errorf("%q in pieces of %d: %q, %q", text, size, reply.Reasoning, reply.Text)
			}
		}
	}
}
