package wire

import (
	"bytes"
	"encoding/json"
	"slices"

	"gander/backend/chat"
	"gander/backend/model/arguments"
	"gander/backend/model/provider"
)

// hasBrokenUnicode reports whether JSON holds broken Unicode.
func hasBrokenUnicode(text json.RawMessage) bool {
	return !bytes.Equal(arguments.RepairUnicode(text), text)
}

func needsRepair(message chat.Message) bool {
	return hasBrokenUnicode(message.Reply.Replay) ||
		slices.ContainsFunc(message.Reply.Calls, func(call chat.Call) bool {
			return hasBrokenUnicode(call.Arguments) || hasBrokenUnicode(call.Replay)
		})
}

// repairUnicode repairs the JSON that goes into a request as it was stored, and reports whether the history needed it.
// All other text passes through an encoder, which repairs it. The caller's slices are left alone.
func repairUnicode(request *provider.Request) (historyWasBroken bool) {
	request.Schema = arguments.RepairUnicode(request.Schema)
	if slices.ContainsFunc(request.Tools, func(tool provider.Tool) bool { return hasBrokenUnicode(tool.Schema) }) {
		request.Tools = slices.Clone(request.Tools)
		for i, tool := range request.Tools {
			request.Tools[i].Schema = arguments.RepairUnicode(tool.Schema)
		}
	}
	if !slices.ContainsFunc(request.Messages, needsRepair) {
		return false
	}
	request.Messages = slices.Clone(request.Messages)
	for i := range request.Messages {
		reply := &request.Messages[i].Reply
		reply.Replay = arguments.RepairUnicode(reply.Replay)
		reply.Calls = slices.Clone(reply.Calls)
		for n, call := range reply.Calls {
			reply.Calls[n].Arguments = arguments.RepairUnicode(call.Arguments)
			reply.Calls[n].Replay = arguments.RepairUnicode(call.Replay)
		}
	}
	return true
}

// notifyOfRepair tells the user that a character has been replaced.
func (a *Attempt) notifyOfRepair() {
	a.Notify(&chat.Problem{Phrase: chat.NewPhrase("problem.unicodeMended"), Calm: true})
}
