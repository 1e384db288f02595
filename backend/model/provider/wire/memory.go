package wire

import (
	"encoding/json"
	"slices"
	"strings"

	"gander/backend/chat"
)

// A Memory is what a provider wants back with a reply. It is stored as [chat.Reply.Replay].
type Memory struct {
	Thoughts []*Thought `json:"thoughts,omitempty"`
	// Phase is the Responses protocol's label for the words.
	Phase string `json:"phase,omitempty"`
	// In Chat Completions, reasoning goes back in the Field that it came in, or as Details.
	Field   string            `json:"field,omitempty"`
	Details []json.RawMessage `json:"details,omitempty"`
	// CallIDs holds the server's id of each call, in order.
	CallIDs []string `json:"callIds,omitempty"`
}

// Unsigned is what Google asks for in place of a signature, on a call that another model made.
const Unsigned = "skip_thought_signature_validator"

// A Thought is reasoning that its provider has signed. It must go back untouched, where it stood.
type Thought struct {
	ID        string `json:"id,omitempty"`
	Text      string `json:"text,omitempty"`
	Signature string `json:"signature"`
	// Redacted marks one whose Signature is all there is.
	Redacted bool `json:"redacted,omitempty"`
	// So many bytes of the words, and so many calls, came before it.
	Words int `json:"words,omitempty"`
	Calls int `json:"calls,omitempty"`

	arrived *strings.Builder
}

// Extend adds to a thought that is still arriving.
func (t *Thought) Extend(text, signature string) {
	t.arrived.WriteString(text)
	t.Text = t.arrived.String()
	t.Signature = t.Signature + signature
}

// AddThought begins a thought. The exchange may go on adding to it; one that is never signed is dropped.
func (a *Attempt) AddThought(thought Thought) *Thought {
	thought.Words = a.text.Len()
	thought.Calls = len(a.calls)
	thought.arrived = &strings.Builder{}
	thought.arrived.WriteString(thought.Text)
	a.Memory.Thoughts = append(a.Memory.Thoughts, &thought)
	return &thought
}

func (m Memory) stored() json.RawMessage {
	m.Thoughts = slices.DeleteFunc(m.Thoughts, func(thought *Thought) bool { return thought.Signature == "" })
	if strings.Join(m.CallIDs, "") == "" {
		m.CallIDs = nil
	}
	if data, err := json.Marshal(m); err == nil && string(data) != "{}" {
		return data
	}
	return nil
}

// Recall returns what is to go back with an earlier reply.
func (a *Attempt) Recall(reply chat.Reply) (memory Memory) {
	if reply.Replay == nil || json.Unmarshal(reply.Replay, &memory) != nil || !a.Use(Replay) {
		return Memory{}
	}
	memory.Thoughts = slices.DeleteFunc(memory.Thoughts, func(thought *Thought) bool { return thought == nil })
	return memory
}

// A Part is a piece of an earlier reply. Exactly one field is set.
type Part struct {
	Thought *Thought
	Text    string
	Call    *chat.Call
}

// Parts returns an earlier reply with each of its thoughts in its place.
func (a *Attempt) Parts(reply chat.Reply) (parts []Part) {
	words, calls := 0, 0
	upTo := func(laterWords, laterCalls int) {
		// The toolshim may have shortened the words.
		if text := chat.Head(reply.Text[words:], max(laterWords-words, 0)); strings.TrimSpace(text) != "" {
			parts = append(parts, Part{Text: text})
			words = words + len(text)
		}
		for ; calls < min(laterCalls, len(reply.Calls)); calls++ {
			parts = append(parts, Part{Call: &reply.Calls[calls]})
		}
	}
	for _, thought := range a.Recall(reply).Thoughts {
		upTo(thought.Words, thought.Calls)
		parts = append(parts, Part{Thought: thought})
	}
	upTo(len(reply.Text), len(reply.Calls))
	return parts
}
