package completions

import (
	"cmp"
	"encoding/json"

	"gander/backend/chat"
	"gander/backend/model/provider/wire"
)

// An assembler passes the chunks of a stream on to an attempt.
type assembler struct {
	*wire.Attempt
	begun   bool
	think   thinkSplitter
	calls   callList
	details detailList
	finish  string
	failure *streamError
}

func (a *assembler) add(c chunk) {
	if c.Error.present() {
		a.failure = c.Error
	}
	a.recordUsage(c.Groq.Usage)
	a.recordUsage(c.Usage)
	if len(c.Choices) == 0 {
		return
	}
	choice := c.Choices[0]
	if choice.Error.present() {
		a.failure = choice.Error
	}
	if a.Usage == (chat.Usage{}) {
		a.recordUsage(choice.Usage)
	}
	a.finish = cmp.Or(choice.FinishReason, a.finish)
	a.addDelta(choice.Delta)
	// Some servers repeat the whole message so far beside each delta.
	if !a.begun {
		a.addDelta(choice.Message)
	}
}

// recordUsage takes the totals so far. A later chunk may bring the cost alone, or only zeros.
func (a *assembler) recordUsage(raw json.RawMessage) {
	if len(raw) == 0 {
		return
	}
	latest := usageOf(raw)
	billed := cmp.Or(latest.Billed, a.Usage.Billed)
	if latest.Input+latest.Output > 0 {
		a.Usage = latest
	}
	a.Usage.Billed = billed
}

func (a *assembler) addDelta(d delta) {
	text, thought := a.think.split(d.Content.text)
	piece := chat.Delta{
		Text:      text + d.Refusal,
		Reasoning: cmp.Or(d.ReasoningContent, d.Reasoning, d.Content.thinking) + thought,
	}
	a.begun = a.begun || d.Content.text != "" || piece != (chat.Delta{}) || len(d.ToolCalls) > 0
	if d.ReasoningContent != "" {
		a.ReplayState.Field = fieldReasoningContent
	} else if d.Reasoning != "" {
		a.ReplayState.Field = fieldReasoning
	}
	for _, raw := range d.ReasoningDetails {
		a.details.add(raw)
	}
	a.Add(piece)
	for _, fragment := range d.ToolCalls {
		a.calls.add(fragment)
	}
}

// close passes on what was held back. marked says that the server marked the end of the stream.
func (a *assembler) close(marked bool) {
	a.Add(chat.Delta{Text: a.think.rest()})
	a.ReplayState.Details = a.details.joined()
	a.KeepCallIDs()
	for _, call := range a.calls.calls {
		if arguments := withoutEcho(call.arguments); call.name != "" || len(arguments) > 0 {
			a.AddCall(call.id, call.name, arguments).Replay = call.extra
		}
	}
	switch {
	case a.finish == "length", a.finish == "model_length", a.finish == "model_context_window_exceeded":
		a.Ending = wire.Truncated
	case a.finish == "content_filter", a.finish == "sensitive":
		a.Ending = wire.Filtered
	case a.finish == "error", a.finish == "network_error", a.finish == "insufficient_system_resource":
		a.Ending = wire.Failed
	case a.finish != "" || marked:
		a.Ending = wire.Complete
	}
}
