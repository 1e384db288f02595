package wire

import (
	"encoding/json"
	"slices"
	"strings"

	"gander/backend/chat"
)

// A ReplayState is what a provider wants sent back with an earlier reply. It is stored as [chat.Reply.Replay].
type ReplayState struct {
	Thoughts []*Thought `json:"thoughts,omitempty"`
	// Phase is the Responses protocol's label for the text.
	Phase string `json:"phase,omitempty"`
	// In Chat Completions, reasoning goes back in the Field that it came in, or as Details.
	Field   string            `json:"field,omitempty"`
	Details []json.RawMessage `json:"details,omitempty"`
	// CallIDs holds the server's id of each call, in order.
	CallIDs []string `json:"callIds,omitempty"`
}

// PlaceholderSignature is what Google asks for in place of a signature, on a call that another model made.
const PlaceholderSignature = "skip_thought_signature_validator"

// A Thought is reasoning that its provider has signed. It must go back untouched, where it stood.
type Thought struct {
	ID        string `json:"id,omitempty"`
	Text      string `json:"text,omitempty"`
	Signature string `json:"signature"`
	// Redacted marks a thought whose Signature is all there is.
	Redacted bool `json:"redacted,omitempty"`
	// TextBytes and Calls count the bytes of text and the calls that came before the thought.
	TextBytes int `json:"words,omitempty"`
	Calls     int `json:"calls,omitempty"`

	arrived *strings.Builder
}

// Extend adds to a thought that is still arriving.
func (t *Thought) Extend(text, signature string) {
	t.arrived.WriteString(text)
	t.Text = t.arrived.String()
	t.Signature += signature
}

// AddThought begins a thought. The caller may go on adding to it; one that is never signed is dropped.
func (a *Attempt) AddThought(thought Thought) *Thought {
	thought.TextBytes = a.text.Len()
	thought.Calls = len(a.calls)
	thought.arrived = &strings.Builder{}
	thought.arrived.WriteString(thought.Text)
	a.ReplayState.Thoughts = append(a.ReplayState.Thoughts, &thought)
	return &thought
}

// encode returns the state as it is stored, without unsigned thoughts, or nil if it is empty.
func (m ReplayState) encode() json.RawMessage {
	m.Thoughts = slices.DeleteFunc(m.Thoughts, func(thought *Thought) bool { return thought.Signature == "" })
	if strings.Join(m.CallIDs, "") == "" {
		m.CallIDs = nil
	}
	if data, err := json.Marshal(m); err == nil && string(data) != "{}" {
		return data
	}
	return nil
}

// ReplayStateOf returns what is to go back with an earlier reply. It is empty if the server has refused replays.
func (a *Attempt) ReplayStateOf(reply chat.Reply) (state ReplayState) {
	if reply.Replay == nil || json.Unmarshal(reply.Replay, &state) != nil || !a.Use(Replay) {
		return ReplayState{}
	}
	state.Thoughts = slices.DeleteFunc(state.Thoughts, func(thought *Thought) bool { return thought == nil })
	return state
}

// A Part is a piece of an earlier reply. Exactly one field is set.
type Part struct {
	Thought *Thought
	Text    string
	Call    *chat.Call
}

// Parts returns an earlier reply with each of its thoughts in its place.
func (a *Attempt) Parts(reply chat.Reply) (parts []Part) {
	textBytes, calls := 0, 0
	appendUpTo := func(textEnd, callsEnd int) {
		// The toolshim may have shortened the text.
		text := chat.Head(reply.Text[textBytes:], max(textEnd-textBytes, 0))
		if strings.TrimSpace(text) != "" {
			parts = append(parts, Part{Text: text})
			textBytes += len(text)
		}
		for ; calls < min(callsEnd, len(reply.Calls)); calls++ {
			parts = append(parts, Part{Call: &reply.Calls[calls]})
		}
	}
	for _, thought := range a.ReplayStateOf(reply).Thoughts {
		appendUpTo(thought.TextBytes, thought.Calls)
		parts = append(parts, Part{Thought: thought})
	}
	appendUpTo(len(reply.Text), len(reply.Calls))
	return parts
}
