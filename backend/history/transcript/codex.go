package transcript

import (
	"cmp"
	"encoding/json"
)

type codexRecord struct {
	Type, Timestamp string
	Payload         codexItem
}

type codexItem struct {
	Type, ID, Cwd, Role, Message string
	Content, Summary, Output     blocks
	Name, Arguments, Input       string
	CallID                       string `json:"call_id"`
	Action                       json.RawMessage
}

func (b *builder) takeCodex(line []byte) bool {
	var record codexRecord
	if !decode(line, &record) {
		return false
	}
	b.setTime(ParseTime(record.Timestamp))
	switch record.Type {
	case "session_meta":
		b.ID = cmp.Or(b.ID, record.Payload.ID)
		b.Folder = cmp.Or(b.Folder, record.Payload.Cwd)
	case "response_item":
		return b.takeCodexItem(record.Payload)
	case "compacted":
		b.summarise(record.Payload.Message)
	case "event_msg", "turn_context", "world_state", "token_usage_record":
		// These repeat the items, or describe the computer.
	default:
		return false
	}
	return true
}

func (b *builder) takeCodexItem(item codexItem) bool {
	switch item.Type {
	case "message":
		switch item.Role {
		case "user":
			b.prompt(item.Content.without(
				"<environment_context>",
				"<app-context>",
				"<permissions instructions>",
				"<user_instructions>",
				"<turn_aborted>",
				"# AGENTS.md",
			))
		case "assistant":
			b.answer(item.Content)
		}
	case "reasoning":
		b.think(cmp.Or(item.Summary.text(), item.Content.text()))
	case "function_call", "custom_tool_call":
		b.call(item.CallID, item.Name, json.RawMessage(item.Arguments+item.Input))
	case "local_shell_call":
		b.call(item.CallID, "shell", item.Action)
	case "function_call_output", "custom_tool_call_output":
		b.result(item.CallID, item.Output, false)
	case "web_search_call":
		b.call(item.ID, "web_search", item.Action)
		b.result(item.ID, textBlocks("(Codex does not record what a search found.)"), false)
	default:
		return false
	}
	return true
}
