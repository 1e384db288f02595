package bedrock

import (
	"encoding/base64"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"

	"gander/backend/chat"
	"gander/backend/model/provider/wire"
)

// An assembly passes events on to an attempt.
type assembly struct {
	*wire.Attempt
	calls    map[int32]*wire.Call // by block
	thoughts map[int32]*wire.Thought
}

func (a *assembly) add(event types.ConverseStreamOutput) {
	switch event := event.(type) {
	case *types.ConverseStreamOutputMemberContentBlockStart:
		if start, ok := event.Value.Start.(*types.ContentBlockStartMemberToolUse); ok {
			a.calls[aws.ToInt32(event.Value.ContentBlockIndex)] = a.AddCall(
				aws.ToString(start.Value.ToolUseId),
				aws.ToString(start.Value.Name),
				nil,
			)
		}
	case *types.ConverseStreamOutputMemberContentBlockDelta:
		a.extend(aws.ToInt32(event.Value.ContentBlockIndex), event.Value.Delta)
	case *types.ConverseStreamOutputMemberMessageStop:
		a.Ending = endingOf(event.Value.StopReason)
	case *types.ConverseStreamOutputMemberMetadata:
		if u := event.Value.Usage; u != nil {
			count := func(tokens *int32) int { return int(aws.ToInt32(tokens)) }
			a.Usage = chat.Usage{
				Cached: count(u.CacheReadInputTokens),
				Stored: count(u.CacheWriteInputTokens),
				Output: count(u.OutputTokens),
			}
			a.Usage.Input = count(u.InputTokens) + a.Usage.Cached + a.Usage.Stored
			for _, written := range u.CacheDetails {
				if written.Ttl == types.CacheTTLOneHour {
					a.Usage.StoredLong += count(written.InputTokens)
				}
			}
		}
	}
}

func (a *assembly) extend(index int32, delta types.ContentBlockDelta) {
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
		a.think(a.thoughts[index], delta.Value)
	}
}

func (a *assembly) think(thought *wire.Thought, delta types.ReasoningContentBlockDelta) {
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
		return wire.Broken
	default:
		return wire.Whole
	}
}
