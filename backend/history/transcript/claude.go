package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// claudeBookkeeping names the records that hold nothing of the conversation.
const claudeBookkeeping = `summary system attachment progress queue-operation file-history-snapshot last-prompt mode permission-mode
	cost-state tools-used atis-latch api-request api-request-route api-request-shape api-request-blob`

type claudeRecord struct {
	Type, SessionID, Cwd, Timestamp       string
	AITitle, CustomTitle                  string
	IsSidechain, IsMeta, IsCompactSummary bool
	Message                               struct{ Content blocks }
}

func (b *builder) takeClaude(line []byte) bool {
	var record claudeRecord
	if !decode(line, &record) {
		return false
	}
	b.ID = cmp.Or(b.ID, record.SessionID)
	b.Folder = cmp.Or(b.Folder, record.Cwd)
	b.setTime(ParseTime(record.Timestamp))
	switch content := record.Message.Content; {
	// A sub-agent's records are left out.
	case record.IsSidechain:
		// These are the app's own words, and not the user's.
	case record.IsMeta:
		b.expand(content.text())
	case record.Type == "user" && strings.HasPrefix(content.text(), "<command-message>"):
		command := inside(content.text(), "command-name") + " " + inside(content.text(), "command-args")
		b.prompt(textBlocks(command))
	case record.IsCompactSummary:
		b.summarise(content.text())
	case record.Type == "user":
		var written blocks
		for _, one := range content {
			if one.Type == "tool_result" {
				b.result(one.ToolUseID, blocksIn(one.Content), one.IsError)
			} else {
				written = append(written, one)
			}
		}
		b.prompt(written.without(
			"<system-reminder>",
			"<command-name>",
			"<command-message>",
			"<local-command-",
			"[Request interrupted by user",
		))
	case record.Type == "assistant":
		b.answer(content)
	case record.Type == "ai-title", record.Type == "custom-title":
		b.Title = cmp.Or(record.CustomTitle, b.Title, record.AITitle)
	default:
		return slices.Contains(strings.Fields(claudeBookkeeping), record.Type)
	}
	return true
}

func inside(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return inner
}
