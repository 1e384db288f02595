package transcript

import (
	"cmp"
	"slices"

	"gander/backend/chat"
	"gander/backend/model/compact"
)

type piRecord struct {
	Type, ID, Cwd, Timestamp, Name string
	Summary, FirstKeptEntryID      string
	Message                        piMessage
}

type piMessage struct {
	Role, ToolCallID, Summary string
	Content                   blocks
	IsError                   bool
	Command, Output           string
	ExitCode                  int
}

func (b *builder) takePi(line []byte) bool {
	var record piRecord
	if !decode(line, &record) {
		return false
	}
	b.setTime(ParseTime(record.Timestamp))
	b.startsAt[record.ID] = len(b.Entries)
	switch record.Type {
	case "session":
		b.ID = cmp.Or(b.ID, record.ID)
		b.Folder = cmp.Or(b.Folder, record.Cwd)
	case "session_info":
		b.Title = record.Name
	case "message":
		return b.takePiMessage(record.ID, record.Message)
	case "compaction":
		b.summariseBefore(record.FirstKeptEntryID, record.Summary)
	case "branch_summary":
		b.say(record.Summary)
	case "model_change", "thinking_level_change", "label", "custom":
	default:
		return false
	}
	return true
}

func (b *builder) takePiMessage(id string, message piMessage) bool {
	switch message.Role {
	case "user":
		b.prompt(message.Content)
	case "assistant":
		b.answer(message.Content)
	case "toolResult":
		b.result(message.ToolCallID, message.Content, message.IsError)
	case "system":
	case "bashExecution":
		b.call(id, "bash", oneArgument("command", message.Command))
		b.result(id, textBlocks(message.Output), message.ExitCode != 0)
	default:
		b.say(message.Summary)
		return message.Summary != ""
	}
	return true
}

// summariseBefore is for a summary that leaves the latest messages standing.
func (b *builder) summariseBefore(keptID, summary string) {
	at := b.startsAt[keptID]
	if at == 0 || summary == "" {
		b.summarise(summary)
		return
	}
	b.Entries = slices.Insert(b.Entries, at, chat.Entry{Time: b.Entries[at-1].Time, Compaction: compact.From(summary)})
	for id, start := range b.startsAt {
		if start >= at {
			b.startsAt[id]++
		}
	}
}
