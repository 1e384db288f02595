package testkit

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Request is what a model was sent.
type Request struct {
	Key         string `json:"-"`
	Model       string
	Temperature *float64
	Messages    []Message
	Tools       []struct {
		Function struct {
			Name, Description string
			Parameters        map[string]any
		}
	}
}

// A Message is one message of a request.
type Message struct {
	Role string
	// Content is a text, or a list of parts.
	Content any
	CallID  string `json:"tool_call_id"`
	Calls   []struct {
		ID       string
		Function Call
	} `json:"tool_calls"`
	// Raw is the message as it was sent.
	Raw string `json:"-"`
}

// UnmarshalJSON decodes a message, and keeps its bytes in Raw.
func (m *Message) UnmarshalJSON(data []byte) error {
	type plain Message
	m.Raw = string(data)
	return json.Unmarshal(data, (*plain)(m))
}

// Text returns the content, or nothing if that is a list of parts.
func (m Message) Text() string {
	text, _ := m.Content.(string)
	return text
}

// System returns the system prompt.
func (r Request) System() string { return r.Messages[0].Text() }

// Texts returns what was said in one role, without the turn context.
func (r Request) Texts(role string) []string {
	var texts []string
	for _, message := range r.Messages {
		if message.Role == role {
			text, _, _ := strings.Cut(message.Text(), "\n\n<turn-context>")
			texts = append(texts, text)
		}
	}
	return texts
}

// ToolNames returns the names of the tools on offer.
func (r Request) ToolNames() []string {
	var names []string
	for _, tool := range r.Tools {
		names = append(names, tool.Function.Name)
	}
	return names
}

var (
	legalName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)
	legalID   = regexp.MustCompile(`^[A-Za-z0-9_-]{1,40}$`)
	// ownID is the form in which the scripted model gives ids, as Kimi does. A server takes its own back.
	ownID = regexp.MustCompile(`^functions\..*:\d+$`)
)

// Check returns the reason for which a strict provider would refuse the request.
func (r Request) Check() error {
	if r.Model == "" || len(r.Messages) == 0 || r.Messages[len(r.Messages)-1].Role == "assistant" {
		return errors.New("there is no model, or nothing to answer")
	}
	for i, tool := range r.Tools {
		name := tool.Function.Name
		schema := tool.Function.Parameters
		if !legalName.MatchString(name) || slices.Index(r.ToolNames(), name) != i {
			return fmt.Errorf("the tool name %q is illegal or stands twice", name)
		}
		if _, ok := schema["properties"].(map[string]any); !ok || schema["type"] != "object" {
			return fmt.Errorf("the schema of %s is not an object with properties", name)
		}
	}
	return checkHistory(r.Messages)
}

func checkHistory(messages []Message) error {
	seen := map[string]bool{}
	waiting := map[string]bool{}
	for _, message := range messages {
		parts, _ := message.Content.([]any)
		switch {
		case strings.TrimSpace(message.Text()) == "" && len(parts) == 0 && len(message.Calls) == 0:
			return fmt.Errorf("a message is empty: %s", message.Raw)
		case message.Role == "tool" && !waiting[message.CallID]:
			return fmt.Errorf("a result answers no waiting call: %s", message.Raw)
		case message.Role != "tool" && len(waiting) > 0:
			return fmt.Errorf("calls are unanswered: %v", waiting)
		}
		delete(waiting, message.CallID)
		for _, call := range message.Calls {
			var arguments map[string]any
			isLegalID := legalID.MatchString(call.ID) || ownID.MatchString(call.ID)
			switch {
			case !isLegalID || seen[call.ID]:
				return fmt.Errorf("the call id %q is illegal or stands twice", call.ID)
			case !legalName.MatchString(call.Function.Name):
				return fmt.Errorf("the called name %q is illegal", call.Function.Name)
			case json.Unmarshal([]byte(call.Function.Arguments), &arguments) != nil || arguments == nil:
				return fmt.Errorf("the arguments %q are not a JSON object", call.Function.Arguments)
			}
			seen[call.ID] = true
			waiting[call.ID] = true
		}
	}
	if len(waiting) > 0 {
		return fmt.Errorf("calls are unanswered: %v", waiting)
	}
	return nil
}
