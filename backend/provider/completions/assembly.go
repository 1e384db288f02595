package completions

import (
	"cmp"
	"encoding/json"
	"strings"

	"gander/backend/chat"
)

// An assembly builds a reply from chunks.
type assembly struct {
	show func(chat.Delta)

	text, reasoning strings.Builder
	think           thinkSplitter
	replay          replay
	calls           callList
	usage           chat.Usage
	finish          string
	failure         *streamError
}

func (a *assembly) add(c chunk) {
	if c.Error.present() {
		a.failure = c.Error
	}
	if c.Usage != nil {
		a.usage = chat.Usage{Input: c.Usage.Prompt, Cached: c.Usage.Details.Cached, Output: c.Usage.Completion}
	}
	if len(c.Choices) == 0 {
		return
	}
	choice := c.Choices[0]
	a.finish = cmp.Or(choice.FinishReason, a.finish)
	a.addDelta(choice.Delta)
	// Some servers repeat the whole message so far beside each delta.
	if a.text.Len() == 0 && a.think == (thinkSplitter{}) && a.reasoning.Len() == 0 && len(a.calls.calls) == 0 {
		a.addDelta(choice.Message)
	}
}

func (a *assembly) addDelta(d delta) {
	text, thought := a.think.split(string(d.Content))
	piece := chat.Delta{Text: text + d.Refusal, Reasoning: cmp.Or(d.ReasoningContent, d.Reasoning) + thought}
	if d.ReasoningContent != "" {
		a.replay.Field = fieldReasoningContent
	} else if d.Reasoning != "" {
		a.replay.Field = fieldReasoning
	}
	a.replay.Details = append(a.replay.Details, d.ReasoningDetails...)
	a.text.WriteString(piece.Text)
	a.reasoning.WriteString(piece.Reasoning)
	if piece != (chat.Delta{}) {
		a.show(piece)
	}
	for _, fragment := range d.ToolCalls {
		a.calls.add(fragment)
	}
}

// words returns what the user has seen so far.
func (a *assembly) words(model chat.Model) chat.Reply {
	return chat.Reply{Model: model, Text: a.text.String() + a.think.rest(), Reasoning: a.reasoning.String(), Usage: a.usage}
}

func (a *assembly) whole(model chat.Model) chat.Reply {
	reply := a.words(model)
	reply.Truncated = a.finish == "length"
	reply.Calls = a.calls.finish(reply.Truncated)
	if a.replay.Field != "" || len(a.replay.Details) > 0 {
		reply.Replay, _ = json.Marshal(a.replay) // its parts were decoded from JSON
	}
	return reply
}
