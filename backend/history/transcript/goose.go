package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/text"
)

// ErrNotGoose is for data that is not goose's JSON export.
var ErrNotGoose = errors.New("it is not a chat that goose has exported")

// A GooseMessage is one in goose's export, or a row of its database.
type GooseMessage struct {
	Role string
	// Created is in seconds, or in milliseconds.
	Created           int64
	Content, Metadata json.RawMessage
}

type gooseOutcome struct {
	Status, Error string
	Value         json.RawMessage
}

// FromGooseExport reads goose's JSON export. The extensions and the recipe that it may name are left out.
func FromGooseExport(data []byte, files Files) (Chat, error) {
	var session struct {
		ID, Name, Description string
		WorkingDir            *string `json:"working_dir"`
		CreatedAt             string  `json:"created_at"`
		Conversation          []GooseMessage
	}
	file, err := text.Decode(data)
	if err != nil || !decode([]byte(file.Text), &session) || session.WorkingDir == nil {
		return Chat{}, ErrNotGoose
	}
	header := Header{
		App:     AppGoose,
		ID:      session.ID,
		Title:   cmp.Or(session.Name, session.Description),
		Created: ParseTime(session.CreatedAt),
	}
	return FromGoose(header, session.Conversation, files)
}

// FromGoose makes a chat of goose's messages.
func FromGoose(header Header, messages []GooseMessage, files Files) (Chat, error) {
	b := newBuilder(files)
	b.Header = header
	// After a compaction the model sees nothing earlier, and then messages that the user does not: the summary.
	summary, modelSawAny := "", false
	for _, message := range messages {
		shown := struct{ UserVisible, AgentVisible, TurnContext bool }{UserVisible: true, AgentVisible: true}
		decode(message.Metadata, &shown)
		var content blocks
		if !decode(message.Content, &content) || message.Role != "user" && message.Role != "assistant" {
			b.Unknown++
			continue
		}
		b.setTime(gooseTime(message.Created))
		switch {
		case shown.TurnContext:
		case shown.UserVisible:
			if shown.AgentVisible {
				b.summarise(summary)
				summary = ""
				modelSawAny = true
			}
			b.takeGoose(message.Role, content)
		case shown.AgentVisible && message.Role == "user":
			expanded := summary == "" && b.expand(content.text())
			if !expanded && !modelSawAny {
				summary += content.text() + "\n\n"
			}
		}
	}
	b.summarise(summary)
	return b.finish()
}

func gooseTime(stamp int64) time.Time {
	if stamp > 1e10 {
		return time.UnixMilli(stamp)
	}
	return time.Unix(stamp, 0)
}

func (b *builder) takeGoose(role string, content blocks) {
	var written blocks
	for _, one := range content {
		switch one.Type {
		case "toolRequest", "frontendToolRequest":
			var call block
			decode(one.ToolCall.Value, &call)
			b.call(one.ID, cmp.Or(call.Name, "unreadable_call"), call.Arguments)
		case "toolResponse":
			content, failed := one.ToolResult.read()
			b.result(one.ID, content, failed)
		case "redactedThinking",
			"toolConfirmationRequest",
			"actionRequired",
			"systemNotification",
			"conversationCompacted",
			"error":
		default:
			if role == "user" {
				written = append(written, one)
			} else {
				b.answer(blocks{one})
			}
		}
	}
	b.prompt(written)
}

func (o gooseOutcome) read() (_ blocks, failed bool) {
	var result struct {
		Content blocks
		IsError bool
	}
	if o.Status == "error" {
		return textBlocks(o.Error), true
	}
	if len(o.Value) > 0 && o.Value[0] == '[' {
		result.Content = blocksIn(o.Value)
	} else {
		decode(o.Value, &result)
	}
	// Older tools say everything twice, once for the user.
	return slices.DeleteFunc(result.Content, func(one block) bool {
		return one.Annotations.Audience != nil && !slices.Contains(one.Annotations.Audience, string(chat.RoleAssistant))
	}), result.IsError
}
