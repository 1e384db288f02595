package wire

import (
	"github.com/tidwall/gjson"

	"gander/backend/chat"
)

// KeepCallIDs stores the server's call ids with the reply, for [ServerIDs].
func (a *Attempt) KeepCallIDs() { a.keepsIDs = true }

// ServerIDs returns the ids that the server gave the calls of an earlier reply, by Gander's ids.
// It lacks a call that came without one, or from another model.
func ServerIDs(reply chat.Reply) map[string]string {
	stored := gjson.GetBytes(reply.Replay, "callIds").Array()
	if len(stored) != len(reply.Calls) {
		return nil
	}
	ids := map[string]string{}
	for i, id := range stored {
		if id.Str != "" {
			ids[reply.Calls[i].ID] = id.Str
		}
	}
	return ids
}
