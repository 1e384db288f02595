package bedrock

import (
	"encoding/base64"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"

	"gander/backend/chat"
	"gander/backend/model/provider/wire"
)

// An assembler passes events on to an attempt.
type assembler struct {
	*wire.Attempt
	// calls and thoughts are keyed by the index of their content block.
	calls    map[int32]*wire.Call
	thoughts map[int32]*wire.Thought
}

func (a *assembler) add(event types.ConverseStreamOutput) {
	switch event := event.(type) {
	case *types.ConverseStreamOutputMemberContentBlockStart:
		if start, ok := event.Value.Start.(*types.ContentBlockStartMemberToolUse); ok {
			index := aws.ToInt32(event.Value.ContentBlockIndex)
			a.calls[index] = a.AddCall(aws.ToString(start.Value.ToolUseId), aws.ToString(start.Value.Name), nil)
		}
	case *types.ConverseStreamOutputMemberContentBlockDelta:
		a.extend(aws.ToInt32(event.Value.ContentBlockIndex), event.Value.Delta)
	case *types.ConverseStreamOutputMemberMessageStop:
		a.Ending = endingOf(event.Value.StopReason)
	case *types.ConverseStreamOutputMemberMetadata:
		if event.Value.Usage != nil {
			a.Usage = usageOf(event.Value.Usage)
		}
	}
}

// usageOf converts Bedrock's counts, whose input leaves out the cache.
func usageOf(given *types.TokenUsage) chat.Usage {
	count := func(tokens *int32) int { return int(aws.ToInt32(tokens)) }
	usage := chat.Usage{
		Cached: count(given.CacheReadInputTokens),
		Stored: count(given.CacheWriteInputTokens),
		Output: count(given.OutputTokens),
	}
	usage.Input = count(given.InputTokens) + usage.Cached + usage.Stored
	for _, written := range given.CacheDetails {
		if written.Ttl == types.CacheTTLOneHour {
			usage.StoredLong += count(written.InputTokens)
		}
	}
	return usage
}

func (a *assembler) extend(index int32, delta types.ContentBlockDelta) {
	switch delta := delta.(type) {
	case *types.ContentBlockDeltaMemberText:
		a.Add(chat.Delta{Text: delta.Value})
	case *types.ContentBlockDeltaMemberToolUse:
		if call := a.calls[index]; call != nil {
			call.Arguments = append(call.Arguments, aws.ToString(delta.Value.Input)...)
		}
	case *types.ContentBlockDeltaMemberReasoningContent:
		if a.thoughts[index] == nil {
			a.thoughts[index] = a.AddThought(wire.Thought{})
		}
		a.extendThought(a.thoughts[index], delta.Value)
	}
}

func (a *assembler) extendThought(thought *wire.Thought, delta types.ReasoningContentBlockDelta) {
	switch delta := delta.(type) {
	case *types.ReasoningContentBlockDeltaMemberText:
		thought.Extend(delta.Value, "")
		a.Add(chat.Delta{Reasoning: delta.Value})
	case *types.ReasoningContentBlockDeltaMemberSignature:
		thought.Extend("", delta.Value)
	case *types.ReasoningContentBlockDeltaMemberRedactedContent:
		thought.Signature = base64.StdEncoding.EncodeToString(delta.Value)
		thought.Redacted = true
	}
}

func endingOf(reason types.StopReason) wire.Ending {
	switch reason {
	case types.StopReasonMaxTokens, types.StopReasonModelContextWindowExceeded:
		return wire.Truncated
	case types.StopReasonContentFiltered, types.StopReasonGuardrailIntervened:
		return wire.Filtered
	case types.StopReasonMalformedModelOutput, types.StopReasonMalformedToolUse:
		return wire.Failed
	default:
		return wire.Complete
	}
}
