package wire

import (
	"bytes"
	"encoding/json"
	"slices"

	"gander/backend/chat"
	"gander/backend/model/arguments"
	"gander/backend/model/provider"
)

// isBroken reports whether JSON holds broken Unicode.
func isBroken(text json.RawMessage) bool { return !bytes.Equal(arguments.MendUnicode(text), text) }

func hasBroken(message chat.Message) bool {
	return isBroken(message.Reply.Replay) || slices.ContainsFunc(message.Reply.Calls, func(call chat.Call) bool {
		return isBroken(call.Arguments) || isBroken(call.Replay)
	})
}

// mendUnicode mends the JSON that goes into a request as it was stored, and reports whether the history needed it.
// All other text passes through an encoder, which mends it. The caller's slices are left alone.
func mendUnicode(request *provider.Request) (mendedHistory bool) {
	request.Schema = arguments.MendUnicode(request.Schema)
	if slices.ContainsFunc(request.Tools, func(tool provider.Tool) bool { return isBroken(tool.Schema) }) {
		request.Tools = slices.Clone(request.Tools)
		for i, tool := range request.Tools {
			request.Tools[i].Schema = arguments.MendUnicode(tool.Schema)
		}
	}
	if !slices.ContainsFunc(request.Messages, hasBroken) {
		return false
	}
	request.Messages = slices.Clone(request.Messages)
	for i := range request.Messages {
		reply := &request.Messages[i].Reply
		reply.Replay = arguments.MendUnicode(reply.Replay)
		reply.Calls = slices.Clone(reply.Calls)
		for n, call := range reply.Calls {
			reply.Calls[n].Arguments = arguments.MendUnicode(call.Arguments)
			reply.Calls[n].Replay = arguments.MendUnicode(call.Replay)
		}
	}
	return true
}

// tellOfMending tells the user that a character has been replaced.
func (a *Attempt) tellOfMending() {
	a.Tell(&chat.Problem{Phrase: chat.NewPhrase("problem.unicodeMended"), Calm: true})
}
