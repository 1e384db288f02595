package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"gander/backend/chat"
	"gander/backend/history/export"
)

// jsonOutput prints a task in the shapes that scripts written for goose read.
type jsonOutput struct {
	stream   bool
	messages []export.GooseMessage
	usage    chat.Usage
}

type gooseTotals struct {
	Total      int `json:"total_tokens"`
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_write_input_tokens"`
}

// gooseMetadata says how a task ended.
type gooseMetadata struct {
	gooseTotals
	Status string `json:"status"`
	Error  string `json:"error,omitzero"`
}

// gooseTranscript is the whole output of the format "json".
type gooseTranscript struct {
	Messages []export.GooseMessage `json:"messages"`
	Metadata gooseMetadata         `json:"metadata"`
}

// streamedMessage and streamedTotals are lines of the format "stream-json".
type (
	streamedMessage struct {
		Type    string              `json:"type"`
		Message export.GooseMessage `json:"message"`
	}
	streamedTotals struct {
		Type string `json:"type"`
		gooseTotals
	}
)

func (o *jsonOutput) take(event chat.Event) {
	if event.Entry == nil {
		return
	}
	entry := *event.Entry
	if entry.Notice != nil {
		fmt.Fprintln(os.Stderr, explain(entry.Notice))
	}
	if entry.Reply != nil {
		o.usage = o.usage.Plus(entry.Reply.Usage)
	} else if entry.Compaction != nil {
		o.usage = o.usage.Plus(entry.Compaction.Usage)
	}
	o.add(event.ChatID, entry)
}

func (o *jsonOutput) add(chatID string, entry chat.Entry) {
	message := export.ToGoose(chatID, entry)
	switch {
	case message.Content == nil:
	case !o.stream:
		o.messages = append(o.messages, message)
	case entry.Prompt == "":
		printJSON(streamedMessage{Type: "message", Message: message})
	}
}

func (o *jsonOutput) finish(end chat.End) {
	totals := gooseTotals{
		Total:      o.usage.Input + o.usage.Output,
		Input:      o.usage.Input,
		Output:     o.usage.Output,
		CacheRead:  o.usage.Cached,
		CacheWrite: o.usage.Stored,
	}
	status := "completed"
	failure := ""
	if end.Problem != nil && end.Reason != chat.ReasonSpendLimit {
		status = "error"
		failure = explain(end.Problem)
		o.add("failure", chat.Entry{Time: time.Now(), End: &end})
	} else if end.Reason != chat.ReasonDone {
		status = "incomplete"
	}

	switch {
	case !o.stream:
		printJSON(gooseTranscript{
			// The list is never nil, since scripts expect [] and not null.
			Messages: append([]export.GooseMessage{}, o.messages...),
			Metadata: gooseMetadata{gooseTotals: totals, Status: status, Error: failure},
		})
	case failure != "":
		// No line of type "complete" follows, since scripts take that for success.
		printJSON(map[string]string{"type": "error", "error": failure})
	default:
		printJSON(streamedTotals{Type: "complete", gooseTotals: totals})
	}
}

func printJSON(value any) {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	// Writing fails when the reader has gone, as with "| head", and the task must still end in order.
	_ = encoder.Encode(value)
}
