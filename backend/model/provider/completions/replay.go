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
	return replayer{Attempt: a, sentIDs: map[string]string{}, taken: map[string]bool{}}
}

func (r replayer) assistant(reply chat.Reply) wireMessage {
	message := wireMessage{Role: "assistant", Content: reply.Text}
	state := r.ReplayStateOf(reply)
	serverIDs := wire.ServerIDs(reply)
	for _, call := range reply.Calls {
		sent := wireCall{
			ID:       r.chooseID(call, serverIDs[call.ID]),
			Type:     "function",
			Function: wireInvocation{Name: call.Tool, Arguments: string(call.Arguments)},
		}
		if call.Replay != nil && r.Use(wire.Replay) {
			sent.Extra = call.Replay
		}
		message.ToolCalls = append(message.ToolCalls, sent)
		state.Details = relink(state.Details, serverIDs[call.ID], sent.ID)
	}
	switch {
	case len(state.Details) > 0:
		message.ReasoningDetails = state.Details
	case state.Field == fieldReasoningContent:
		message.ReasoningContent = reply.Reasoning
	case state.Field == fieldReasoning:
		message.Reasoning = reply.Reasoning
	}
	r.addPlaceholder(&message)
	return message
}

// chooseID picks a call's id. Kimi reads its own ids, and Gemini's signatures name theirs,
// so the server's goes back unless it has been used before.
func (r replayer) chooseID(call chat.Call, serverID string) string {
	id := call.ID
	if serverID != "" && !r.taken[serverID] && r.Use(wire.CallIDs) {
		id = serverID
	}
	r.sentIDs[call.ID] = id
	r.taken[id] = true
	return id
}

// relink changes the id in the detail that names a call to the id under which the call goes out.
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

// addPlaceholder gives placeholder reasoning to a reply that has none, such as another model's, once the server has
// demanded some.
func (r replayer) addPlaceholder(message *wireMessage) {
	if !strings.Contains(r.Model.Name, "gemini") {
		if message.ReasoningContent == "" && !r.Use(wire.MissingReasoning) {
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
	case isSigned || r.Use(wire.MissingReasoning):
	// OpenRouter's names for Gemini begin like this.
	case strings.HasPrefix(r.Model.Name, "google/"):
		const entry = `{"type":"reasoning.encrypted","format":"google-gemini-v1","index":0,"id":%s,"data":%q}`
		message.ReasoningDetails = []json.RawMessage{
			fmt.Appendf(nil, entry, jsonString(first.ID), wire.PlaceholderSignature),
		}
	default:
		first.Extra = fmt.Appendf(nil, `{"google":{"thought_signature":%q}}`, wire.PlaceholderSignature)
	}
}
