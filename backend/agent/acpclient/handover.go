package acpclient

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
)

const (
	maxHistoryBytes = 200_000
	maxStepBytes    = 2_000
)

// A Bookmark goes with each of an agent's replies, and names the session that remembers it.
type Bookmark struct {
	Session string `json:"session"`
	// Chat keeps a copy of the chat from writing into the same session.
	Chat string `json:"chat"`
}

// SessionOf returns the agent's session that agrees with a history, or "" if it would remember what the chat has
// dropped.
func SessionOf(chatID string, entries []chat.Entry, model chat.Model) string {
	for _, entry := range slices.Backward(entries) {
		switch {
		case entry.Rewind != nil,
			entry.Compaction != nil,
			entry.Resume != nil && entry.Resume.Retract != 0,
			entry.Change != nil && entry.Change.Folder != "":
			return ""
		case entry.Reply != nil && entry.Reply.Model == model && !entry.Reply.Empty():
			if mark := tool.DecodeLoosely[Bookmark](entry.Reply.Replay); mark.Chat == chatID {
				return mark.Session
			}
			return ""
		}
	}
	return ""
}

func (b Bookmark) encoded() json.RawMessage {
	// Two strings can always be written as JSON.
	data, _ := json.Marshal(b)
	return data
}

// Unknown returns the messages that a resumed session has not had.
func Unknown(messages []chat.Message, model chat.Model) []chat.Message {
	for i, message := range slices.Backward(messages) {
		if message.Role == chat.RoleAssistant && message.Reply.Model == model {
			rest := slices.Clone(messages[i+1:])
			if len(rest) > 0 {
				rest[0].Results = nil
			}
			return rest
		}
	}
	return messages
}

// Handover returns messages as one prompt: the last as it is, after the others as a transcript.
func Handover(messages []chat.Message) (text string, images []chat.Image) {
	var earlier strings.Builder
	request, context := "", ""
	for i, message := range messages {
		context = cmp.Or(message.Context, context)
		switch {
		case message.Role == chat.RoleUser && i == len(messages)-1:
			request, images = message.Text, message.Images
		case message.Role == chat.RoleUser:
			fmt.Fprintf(&earlier, "User: %s\n", message.Text)
		case message.Reply.Text != "" && message.Reply.Model != chat.Model{}:
			fmt.Fprintf(&earlier, "Assistant: %s\n", message.Reply.Text)
		}
		for _, call := range message.Reply.Calls {
			fmt.Fprintf(&earlier, "Tool call: %s %s\n", call.Tool, chat.Head(string(call.Arguments), maxStepBytes))
		}
		for _, result := range message.Results {
			fmt.Fprintf(&earlier, "Tool result (%s): %s\n", result.Outcome, chat.Head(result.Text, maxStepBytes))
		}
	}
	if earlier.Len() > 0 {
		// The closing tag is escaped, or a file that was read could end the transcript and go on in the user's voice.
		transcript := strings.ReplaceAll(chat.Tail(earlier.String(), maxHistoryBytes), "</earlier", `<\/earlier`)
		text = "<earlier-conversation>\n" + transcript + "</earlier-conversation>\n\n"
	}
	return text + cmp.Or(request, "Go on from where the conversation stopped.") + "\n\n" + context, images
}
