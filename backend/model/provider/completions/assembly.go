package completions

import (
	"cmp"
	"encoding/json"

	"gander/backend/chat"
	"gander/backend/model/provider/wire"
)

// An assembly passes chunks on to an attempt.
type assembly struct {
	*wire.Attempt
	begun   bool
	think   thinkSplitter
	calls   callList
	details detailList
	finish  string
	failure *streamError
}

func (a *assembly) add(c chunk) {
	if c.Error.present() {
		a.failure = c.Error
	}
	a.count(c.Groq.Usage)
	a.count(c.Usage)
	if len(c.Choices) == 0 {
		return
	}
	choice := c.Choices[0]
	if choice.Error.present() {
		a.failure = choice.Error
	}
	if a.Usage == (chat.Usage{}) {
		a.count(choice.Usage)
	}
	a.finish = cmp.Or(choice.FinishReason, a.finish)
	a.addDelta(choice.Delta)
	// Some servers repeat the whole message so far beside each delta.
	if !a.begun {
		a.addDelta(choice.Message)
	}
}

// count takes the totals so far. A later chunk may bring the cost alone, or only zeros.
func (a *assembly) count(raw json.RawMessage) {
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

func (a *assembly) addDelta(d delta) {
	text, thought := a.think.split(d.Content.text)
	piece := chat.Delta{
		Text:      text + d.Refusal,
		Reasoning: cmp.Or(d.ReasoningContent, d.Reasoning, d.Content.thinking) + thought,
	}
	a.begun = a.begun || d.Content.text != "" || piece != (chat.Delta{}) || len(d.ToolCalls) > 0
	if d.ReasoningContent != "" {
		a.Memory.Field = fieldReasoningContent
	} else if d.Reasoning != "" {
		a.Memory.Field = fieldReasoning
	}
	for _, piece := range d.ReasoningDetails {
		a.details.add(piece)
	}
	a.Add(piece)
	for _, fragment := range d.ToolCalls {
		a.calls.add(fragment)
	}
}

// close passes on what was held back. marked says that the server marked the end of the stream.
func (a *assembly) close(marked bool) {
	a.Add(chat.Delta{Text: a.think.rest()})
	a.Memory.Details = a.details.joined()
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
		a.Ending = wire.Broken
	case a.finish != "" || marked:
		a.Ending = wire.Whole
	}
}
