package completions

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gander/backend/chat"
	"gander/backend/model/provider/wire"
)

// Reasoning goes back in the field that it came in.
const (
	fieldReasoningContent = "reasoning_content"
	fieldReasoning        = "reasoning"
)

// A replayer writes the earlier replies of one request, with their reasoning and their calls' ids.
type replayer struct {
	*wire.Attempt
	// sentIDs holds the id under which each call goes out, by Gander's own.
	sentIDs map[string]string
	taken   map[string]bool
}

func newReplayer(a *wire.Attempt) replayer {
	return replayer{a, map[string]string{}, map[string]bool{}}
}

func (r replayer) assistant(reply chat.Reply) wireMessage {
	message := wireMessage{Role: "assistant", Content: reply.Text}
	memory := r.Recall(reply)
	serverIDs := wire.ServerIDs(reply)
	for _, call := range reply.Calls {
		sent := wireCall{
			ID:       r.name(call, serverIDs[call.ID]),
			Type:     "function",
			Function: wireInvocation{call.Tool, string(call.Arguments)},
		}
		if call.Replay != nil && r.Use(wire.Replay) {
			sent.Extra = call.Replay
		}
		message.ToolCalls = append(message.ToolCalls, sent)
		memory.Details = relink(memory.Details, serverIDs[call.ID], sent.ID)
	}
	switch {
	case len(memory.Details) > 0:
		message.ReasoningDetails = memory.Details
	case memory.Field == fieldReasoningContent:
		message.ReasoningContent = reply.Reasoning
	case memory.Field == fieldReasoning:
		message.Reasoning = reply.Reasoning
	}
	r.fillGap(&message)
	return message
}

// name picks a call's id. Kimi reads its own ids, and Gemini's signatures name theirs,
// so the server's goes back unless it has been used before.
func (r replayer) name(call chat.Call, serverID string) string {
	id := call.ID
	if serverID != "" && !r.taken[serverID] && r.Use(wire.CallIDs) {
		id = serverID
	}
	r.sentIDs[call.ID] = id
	r.taken[id] = true
	return id
}

// relink has the details that name a call follow it to the id under which it goes out.
func relink(details []json.RawMessage, serverID, sentID string) []json.RawMessage {
	if serverID == "" || serverID == sentID {
		return details
	}
	if i := slices.IndexFunc(details, namesCall(serverID)); i >= 0 {
		details[i] = withID(details[i], sentID)
	}
	return details
}

func namesCall(id string) func(json.RawMessage) bool {
	return func(entry json.RawMessage) bool { return gjson.GetBytes(entry, "id").Str == id }
}

// fillGap puts a stand-in where a reply has no reasoning, as another model's has not, once the server has demanded some.
func (r replayer) fillGap(message *wireMessage) {
	if !strings.Contains(r.Model.Name, "gemini") {
		if message.ReasoningContent == "" && !r.Use(wire.Gaps) {
			// DeepSeek and Moonshot take any text, but not all of their hosts take an empty one.
			message.ReasoningContent = cmp.Or(message.Reasoning, " ")
		}
		return
	}
	if len(message.ToolCalls) == 0 {
		return
	}
	first := &message.ToolCalls[0]
	isSigned := first.Extra != nil || slices.ContainsFunc(message.ReasoningDetails, namesCall(first.ID))
	switch {
	case isSigned || r.Use(wire.Gaps):
	case strings.HasPrefix(r.Model.Name, "google/"): // as OpenRouter names it
		const entry = `{"type":"reasoning.encrypted","format":"google-gemini-v1","index":0,"id":%s,"data":%q}`
		id, _ := json.Marshal(first.ID) // Any text can be written.
		message.ReasoningDetails = []json.RawMessage{fmt.Appendf(nil, entry, id, wire.Unsigned)}
	default:
		first.Extra = fmt.Appendf(nil, `{"google":{"thought_signature":%q}}`, wire.Unsigned)
	}
}
