package compact

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

//go:embed digest.md
var digestPrompt string

const (
	batchSize = 10
	// leastResultBytes is the size below which a summary of a result would save nothing.
	leastResultBytes = 200
	// MaxDigestBytes bounds the summary of a batch. It is far more than ten calls need.
	MaxDigestBytes = 4000
)

// A Batch is some older calls whose results are due for a summary.
type Batch struct {
	Calls   []string
	Request provider.Request
}

// A pair is a call with its result.
type pair struct {
	call   chat.Call
	result *chat.Result
}

// Cutoff is how many of the latest calls keep their whole results.
func Cutoff(window int) int { return min(max(3*window/20_000, 10), 500) }

// NextBatch returns the oldest batch that is past the cutoff and before the latest turn, if there is a whole one.
func NextBatch(entries []chat.Entry, window int) (batch Batch, due bool) {
	pairs, beforeTurn := wholeResults(chat.WithoutRewound(entries))
	old := max(min(len(pairs)-Cutoff(window), beforeTurn), 0)
	pairs = slices.DeleteFunc(pairs[:old], func(p pair) bool {
		return p.result == nil || len(p.result.Text) < leastResultBytes && len(p.result.Images) == 0
	})
	if len(pairs) < batchSize {
		return Batch{}, false
	}
	var text strings.Builder
	share := window * BytesPerToken / 2 / batchSize
	for _, p := range pairs[:batchSize] {
		batch.Calls = append(batch.Calls, p.call.ID)
		arguments := chat.Excerpt(string(p.call.Arguments), share/4)
		result := chat.Head(p.result.Text, share)
		fmt.Fprintf(&text, toolFormat, p.call.Tool, p.result.Outcome, arguments, result)
	}
	batch.Request = provider.Question(chat.PurposeSummary, digestPrompt, text.String())
	return batch, true
}

// wholeResults returns the calls that the model still sees, with no result if that has been summarised, and how many
// came before the latest turn.
func wholeResults(entries []chat.Entry) (pairs []pair, beforeTurn int) {
	places := map[string]int{}
	for _, entry := range entries {
		switch {
		case entry.Prompt != "":
			beforeTurn = len(pairs)
		case entry.Compaction != nil:
			pairs = nil
			beforeTurn = 0
			places = map[string]int{}
		case entry.Reply != nil:
			for _, call := range entry.Reply.Calls {
				places[call.ID] = len(pairs)
				pairs = append(pairs, pair{call: call})
			}
		case entry.Result != nil:
			if at, seen := places[entry.Result.CallID]; seen {
				pairs[at].result = entry.Result
			}
		case entry.Digest != nil:
			for _, id := range entry.Digest.Calls {
				if at, seen := places[id]; seen {
					pairs[at].result = nil
				}
			}
		}
	}
	return pairs, beforeTurn
}
