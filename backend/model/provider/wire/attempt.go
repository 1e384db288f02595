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
	// The exchange sets these.
	Usage  chat.Usage
	Ending Ending
	Memory Memory
	// Why is the server's own account of a reply that it has stopped.
	Why string

	omit, used      Extra
	show            func(chat.Delta)
	text, reasoning strings.Builder
	calls           []*Call
	receipt         receipt
	keepsIDs        bool
}

// An Ending is how a reply has ended.
type Ending int

const (
	Cut Ending = iota // before the server marked its end
	Whole
	Truncated // at the length limit
	Filtered
	Broken // by the server's own account
)

// A Call is one that may still be arriving.
type Call struct {
	ID        string // the server's
	Tool      string
	Arguments []byte
	Replay    json.RawMessage
}

func newAttempt(request provider.Request, omit omissions, show func(chat.Delta)) *Attempt {
	a := &Attempt{Request: request, omit: omit.extras, show: show}
	if len(omit.tools) > 0 {
		a.Tools = slices.DeleteFunc(
			slices.Clone(a.Tools),
			func(tool provider.Tool) bool { return slices.Contains(omit.tools, tool.Name) },
		)
	}
	if !chat.TrueOrUnknown(a.Traits.Sees) {
		a.omit |= Images
	}
	// Only the reply that the user reads is worth the price of thinking, or will be extended.
	if a.Purpose == chat.PurposeReply {
		a.omit |= lessThinking
	} else {
		a.omit |= Thinking | Budget | Caching
	}
	if !chat.TrueOrUnknown(a.Traits.Thinks) {
		a.omit |= Thinking | Budget | lessThinking
	}
	if a.Schema != nil && !a.Use(Format) {
		a.System = Join(a.System, "Answer with nothing but JSON that fits this schema:\n"+string(a.Schema))
		a.Schema = nil
	}
	return a
}

// Use reports whether an extra may go out, and notes that it does.
func (a *Attempt) Use(extra Extra) bool {
	if a.omit&extra != 0 {
		return false
	}
	a.used |= extra
	return true
}

// Tell passes a warning on to the user.
func (a *Attempt) Tell(problem *chat.Problem) {
	if a.Warn != nil {
		a.Warn(problem)
	}
}

// Add takes a piece of the reply's words or reasoning.
func (a *Attempt) Add(piece chat.Delta) {
	a.text.WriteString(piece.Text)
	a.reasoning.WriteString(piece.Reasoning)
	if piece != (chat.Delta{}) {
		a.show(piece)
	}
}

// AddCall begins a call. The exchange may go on adding to its arguments.
func (a *Attempt) AddCall(id, tool string, arguments []byte) *Call {
	call := &Call{ID: id, Tool: tool, Arguments: arguments}
	a.calls = append(a.calls, call)
	return call
}

func (a *Attempt) isSilent() bool { return a.text.Len()+a.reasoning.Len()+len(a.calls) == 0 }

// words returns what the user has seen so far.
func (a *Attempt) words() chat.Reply {
	// What a server counts is not to be trusted with a sum.
	u := a.Usage
	for _, tokens := range []*int{&u.Input, &u.Cached, &u.Stored, &u.StoredLong, &u.Output} {
		*tokens = min(max(*tokens, 0), math.MaxInt32)
	}
	u.Billed = cmp.Or(u.Billed, a.receipt.dollars)
	return chat.Reply{Model: a.Model, Text: a.text.String(), Reasoning: a.reasoning.String(), Usage: u}
}

func (a *Attempt) whole() chat.Reply {
	reply := a.words()
	reply.Truncated = a.Ending == Truncated
	memory := a.Memory
	seen := map[[3]string]bool{} // some servers send a call twice
	for i, arrived := range a.calls {
		identity := [3]string{arrived.ID, arrived.Tool, string(arrived.Arguments)}
		if seen[identity] {
			continue
		}
		seen[identity] = true
		call := chat.Call{ID: chat.NewCallID(), Tool: arrived.Tool, Replay: arrived.Replay}
		call.Arguments, call.Flaw = parseArguments(arrived.Arguments, reply.Truncated && i == len(a.calls)-1)
		if call.Flaw == "" && isBroken(arrived.Arguments) {
			a.tellOfMending()
		}
		reply.Calls = append(reply.Calls, call)
		if a.keepsIDs {
			memory.CallIDs = append(memory.CallIDs, arrived.ID)
		}
	}
	reply.Replay = memory.stored()
	return reply
}

// parseArguments never completes anything: half a command can be a different, valid command.
func parseArguments(text []byte, cutHere bool) (json.RawMessage, chat.Flaw) {
	none := json.RawMessage("{}")
	object, isWhole := arguments.Parse(text)
	bare := string(bytes.TrimSpace(text))
	switch {
	case isWhole:
		return object, ""
	case cutHere:
		return none, chat.FlawTruncated
	case bare == "", bare == "null", bare == `""`:
		return none, ""
	default:
		return none, chat.FlawMalformed
	}
}
