package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/arguments"
	"gander/backend/model/provider"
)

// An Attempt is one request as it goes out, and its reply as it comes in.
type Attempt struct {
	provider.Request

	// The protocol's client sets the next four fields as the reply arrives.
	Usage       chat.Usage
	Ending      Ending
	ReplayState ReplayState
	// StopDetail is the server's own explanation of a reply that it has stopped.
	StopDetail string

	// omit holds the features that must not go out, and used those that have.
	omit, used      Feature
	show            func(chat.Delta)
	text, reasoning strings.Builder
	calls           []*Call
	response        responseInfo
	keepsIDs        bool
}

// An Ending is how a reply has ended.
type Ending int

const (
	// Interrupted means that the stream ended before the server marked its end.
	Interrupted Ending = iota
	// Complete means that the model finished its reply.
	Complete
	// Truncated means that the reply reached the length limit.
	Truncated
	// Filtered means that a content filter stopped the reply.
	Filtered
	// Failed means that the server reported a fault of its own.
	Failed
)

// A Call is a tool call that may still be arriving.
type Call struct {
	// ID is the id that the server gave the call.
	ID        string
	Tool      string
	Arguments []byte
	Replay    json.RawMessage
}

func newAttempt(request provider.Request, omit omissions, show func(chat.Delta)) *Attempt {
	a := &Attempt{Request: request, omit: omit.features, show: show}
	if len(omit.tools) > 0 {
		isRefused := func(tool provider.Tool) bool { return slices.Contains(omit.tools, tool.Name) }
		a.Tools = slices.DeleteFunc(slices.Clone(a.Tools), isRefused)
	}
	if !chat.TrueOrUnknown(a.Traits.Sees) {
		a.omit |= Images
	}
	// Only the reply that the user reads is worth the price of thinking, and only its history is sent again and worth
	// caching.
	if a.Purpose == chat.PurposeReply {
		a.omit |= lessThinking
	} else {
		a.omit |= Thinking | ThinkingBudget | Caching
	}
	if !chat.TrueOrUnknown(a.Traits.Thinks) {
		a.omit |= Thinking | ThinkingBudget | lessThinking
	}
	if a.Schema != nil && !a.Use(Format) {
		a.System = JoinParagraphs(a.System, "Answer with nothing but JSON that fits this schema:\n"+string(a.Schema))
		a.Schema = nil
	}
	return a
}

// Use reports whether a feature may go out, and notes that it does.
func (a *Attempt) Use(feature Feature) bool {
	if a.omit&feature != 0 {
		return false
	}
	a.used |= feature
	return true
}

// Notify passes a warning on to the user.
func (a *Attempt) Notify(problem *chat.Problem) {
	if a.Warn != nil {
		a.Warn(problem)
	}
}

// Add takes a piece of the reply's text or reasoning, and shows it.
func (a *Attempt) Add(piece chat.Delta) {
	a.text.WriteString(piece.Text)
	a.reasoning.WriteString(piece.Reasoning)
	if piece != (chat.Delta{}) {
		a.show(piece)
	}
}

// AddCall begins a call. The caller may go on adding to its arguments.
func (a *Attempt) AddCall(id, tool string, arguments []byte) *Call {
	call := &Call{ID: id, Tool: tool, Arguments: arguments}
	a.calls = append(a.calls, call)
	return call
}

// isEmpty reports whether nothing of a reply has arrived.
func (a *Attempt) isEmpty() bool { return a.text.Len()+a.reasoning.Len()+len(a.calls) == 0 }

// partialReply returns what the user has seen so far, without any call.
func (a *Attempt) partialReply() chat.Reply {
	// The counts are clamped, because a faulty server could make a sum of them overflow.
	u := a.Usage
	for _, tokens := range []*int{&u.Input, &u.Cached, &u.Stored, &u.StoredLong, &u.Output} {
		*tokens = min(max(*tokens, 0), math.MaxInt32)
	}
	u.Billed = cmp.Or(u.Billed, a.response.dollars)
	return chat.Reply{Model: a.Model, Text: a.text.String(), Reasoning: a.reasoning.String(), Usage: u}
}

// completeReply returns the reply with its calls, and with what has to be replayed.
func (a *Attempt) completeReply() chat.Reply {
	reply := a.partialReply()
	reply.Truncated = a.Ending == Truncated
	state := a.ReplayState
	// Some servers send a call twice.
	seen := map[[3]string]bool{}
	for i, arrived := range a.calls {
		identity := [3]string{arrived.ID, arrived.Tool, string(arrived.Arguments)}
		if seen[identity] {
			continue
		}
		seen[identity] = true
		call := chat.Call{ID: chat.NewCallID(), Tool: arrived.Tool, Replay: arrived.Replay}
		isCutOff := reply.Truncated && i == len(a.calls)-1
		call.Arguments, call.Flaw = parseArguments(arrived.Arguments, isCutOff)
		if call.Flaw == "" && hasBrokenUnicode(arrived.Arguments) {
			a.notifyOfRepair()
		}
		reply.Calls = append(reply.Calls, call)
		if a.keepsIDs {
			state.CallIDs = append(state.CallIDs, arrived.ID)
		}
	}
	reply.Replay = state.encode()
	return reply
}

// parseArguments returns a call's arguments, or an empty object and the flaw. It never completes anything, because half
// a command can be a different, valid command.
func parseArguments(text []byte, isCutOff bool) (json.RawMessage, chat.Flaw) {
	none := json.RawMessage("{}")
	object, isWhole := arguments.Parse(text)
	bare := string(bytes.TrimSpace(text))
	switch {
	case isWhole:
		return object, ""
	case isCutOff:
		return none, chat.FlawTruncated
	case bare == "", bare == "null", bare == `""`:
		return none, ""
	default:
		return none, chat.FlawMalformed
	}
}
