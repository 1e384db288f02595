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
		printJSON(struct {
			Type    string              `json:"type"`
			Message export.GooseMessage `json:"message"`
		}{"message", message})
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
	status, failure := "completed", ""
	if end.Problem != nil && end.Reason != chat.ReasonSpendLimit {
		status = "error"
		failure = explain(end.Problem)
		o.add("failure", chat.Entry{Time: time.Now(), End: &end})
	} else if end.Reason != chat.ReasonDone {
		status = "incomplete"
	}

	if o.stream {
		if failure != "" {
			printJSON(map[string]string{"type": "error", "error": failure})
			return // scripts take "complete" for success
		}
		printJSON(struct {
			Type string `json:"type"`
			gooseTotals
		}{"complete", totals})
		return
	}
	type metadata struct {
		gooseTotals
		Status string `json:"status"`
		Error  string `json:"error,omitzero"`
	}
	printJSON(struct {
		Messages []export.GooseMessage `json:"messages"`
		Metadata metadata              `json:"metadata"`
	}{append([]export.GooseMessage{}, o.messages...), metadata{totals, status, failure}})
}

func printJSON(value any) {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // nobody is left to tell if standard output is gone
}
