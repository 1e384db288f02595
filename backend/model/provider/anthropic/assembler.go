package anthropic

import (
	"cmp"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/tidwall/gjson"

	"gander/backend/chat"
	"gander/backend/model/provider/wire"
)

// An assembler passes events on to an attempt. The SDK's accumulator would fail on a call that is cut short.
type assembler struct {
	*wire.Attempt
	// calls and thoughts are keyed by the index of their content block.
	calls    map[int64]*wire.Call
	thoughts map[int64]*wire.Thought
}

func (a *assembler) add(event sdk.MessageStreamEventUnion) {
	switch event.Type {
	case "message_start":
		a.recordUsage(event.Message.Usage.RawJSON())
	case "content_block_start":
		a.begin(event.Index, event.ContentBlock)
	case "content_block_delta":
		a.extend(event.Index, event.Delta)
	case "message_delta":
		a.recordUsage(event.Usage.RawJSON())
		a.Ending = endingOf(event.Delta.StopReason)
		a.StopDetail = event.Delta.StopDetails.Explanation
	}
}

// recordUsage takes totals so far, any of which may be missing. Anthropic's input leaves out the cache.
func (a *assembler) recordUsage(raw string) {
	given := gjson.Parse(raw)
	latest := func(path string, earlier int) int { return cmp.Or(int(given.Get(path).Int()), earlier) }
	old := a.Usage
	a.Usage = chat.Usage{
		Cached:     latest("cache_read_input_tokens", old.Cached),
		Stored:     latest("cache_creation_input_tokens", old.Stored),
		StoredLong: latest("cache_creation.ephemeral_1h_input_tokens", old.StoredLong),
		Output:     latest("output_tokens", old.Output),
		Billed:     cmp.Or(wire.Billed(given), old.Billed),
	}
	a.Usage.Input = latest("input_tokens", old.Input-old.Cached-old.Stored) + a.Usage.Cached + a.Usage.Stored
}

func (a *assembler) begin(index int64, block sdk.ContentBlockStartEventContentBlockUnion) {
	switch block.Type {
	case "tool_use":
		a.calls[index] = a.AddCall(block.ID, block.Name, nil)
	case "thinking":
		a.thoughts[index] = a.AddThought(wire.Thought{Text: block.Thinking, Signature: block.Signature})
	case "redacted_thinking":
		a.AddThought(wire.Thought{Signature: block.Data, Redacted: true})
	}
	a.Add(chat.Delta{Text: block.Text, Reasoning: block.Thinking})
}

func (a *assembler) extend(index int64, delta sdk.MessageStreamEventUnionDelta) {
	if call := a.calls[index]; call != nil {
		call.Arguments = append(call.Arguments, delta.PartialJSON...)
	} else if thought := a.thoughts[index]; thought != nil {
		thought.Extend(delta.Thinking, delta.Signature)
	}
	a.Add(chat.Delta{Text: delta.Text, Reasoning: delta.Thinking})
}

func endingOf(reason sdk.StopReason) wire.Ending {
	switch reason {
	case sdk.StopReasonMaxTokens, sdk.StopReasonModelContextWindowExceeded:
		return wire.Truncated
	case sdk.StopReasonRefusal:
		return wire.Filtered
	default:
		return wire.Complete
	}
}
