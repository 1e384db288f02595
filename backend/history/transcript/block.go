package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
)

// A block is one piece of a message. The agents name their kinds differently, and most fields alike.
type block struct {
	Type, Text, Thinking string

	ID, Name         string
	Input, Arguments json.RawMessage
	ToolUseID        string `json:"tool_use_id"`
	IsError          bool   `json:"is_error"`
	Content          json.RawMessage

	Data     string
	Source   struct{ Data string }
	ImageURL string `json:"image_url"`
	Resource struct{ Text string }

	ToolCall, ToolResult gooseOutcome
	Annotations          struct{ Audience []string }
}

// blocks are written as a list, or as plain text.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	var text string
	if data[0] == '"' && json.Unmarshal(data, &text) == nil {
		*b = textBlocks(text)
	} else if !decode(data, (*[]block)(b)) || data[0] == '{' {
		*b = textBlocks(string(data))
	}
	return nil
}

func textBlocks(text string) blocks { return blocks{{Type: "text", Text: text}} }

func blocksIn(data json.RawMessage) (content blocks) {
	decode(data, &content)
	return content
}

// decode reports whether data is JSON. A field of another type than expected stays unset, since these formats change.
func decode[T any](data []byte, into *T) bool {
	err := json.Unmarshal(data, into)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}

func (b block) isText() bool {
	return slices.Contains([]string{"text", "input_text", "output_text", "summary_text", "reasoning_text"}, b.Type) ||
		b.Resource.Text != ""
}

func (b block) isImage() bool { return b.Type == "image" || b.Type == "input_image" }

func (b block) base64() string {
	_, inURL, _ := strings.Cut(b.ImageURL, ";base64,")
	return cmp.Or(b.Data, b.Source.Data, inURL)
}

func (b blocks) text() string {
	var parts []string
	for _, one := range b {
		if one.isText() {
			parts = append(parts, one.Text+one.Resource.Text)
		}
	}
	return strings.Join(parts, "\n")
}

// without leaves out the texts that an agent has put in the user's mouth, which it knows by how they begin.
func (b blocks) without(starts ...string) blocks {
	return slices.DeleteFunc(b, func(one block) bool {
		text := strings.TrimSpace(one.Text)
		return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
	})
}

// ParseTime reads RFC 3339, or SQLite's form in UTC. Anything else is the zero time.
func ParseTime(text string) time.Time {
	text = strings.Replace(text, " ", "T", 1)
	parsed, err := time.Parse(time.RFC3339, text)
	if err != nil {
		// A time that cannot be read stays zero, which means unknown.
		parsed, _ = time.Parse(time.RFC3339, text+"Z")
	}
	return parsed
}
