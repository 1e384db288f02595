package completions

import (
	"encoding/json"
	"fmt"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/provider/wire"
)

type wireRequest struct {
	Model               string          `json:"model"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	Format              json.RawMessage `json:"response_format,omitempty"`
	Cache               json.RawMessage `json:"cache_control,omitempty"`
	Reasoning           json.RawMessage `json:"reasoning,omitempty"`
	TemplateOptions     json.RawMessage `json:"chat_template_kwargs,omitempty"`
	Temperature         *float64        `json:"temperature,omitempty"`
	Stream              bool            `json:"stream"`
	StreamOptions       *streamOptions  `json:"stream_options,omitempty"`

	// A scribe adds these.
	Messages []wireMessage   `json:"-"`
	Tools    []wire.Function `json:"-"`
}

type streamOptions struct {
	IncludeUsage bool `json:"include_usage"`
}

type wireMessage struct {
	Role             string            `json:"role"`
	Content          any               `json:"content"` // a string, or a list of wirePart
	ToolCalls        []wireCall        `json:"tool_calls,omitempty"`
	ToolCallID       string            `json:"tool_call_id,omitempty"`
	ReasoningContent string            `json:"reasoning_content,omitempty"`
	Reasoning        string            `json:"reasoning,omitempty"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`
}

type wirePart struct {
	Type  string    `json:"type"`
	Text  string    `json:"text,omitempty"`
	Image wireImage `json:"image_url,omitzero"`
}

type wireImage struct {
	URL string `json:"url"`
}

type wireCall struct {
	ID       string          `json:"id"`
	Type     string          `json:"type"`
	Function wireInvocation  `json:"function"`
	Extra    json.RawMessage `json:"extra_content,omitempty"`
}

type wireInvocation struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

func encode(a *wire.Attempt) wireRequest {
	request := wireRequest{Model: a.Model.Name, Tools: a.Functions(), Stream: true, Temperature: a.Heat()}
	if a.Use(wire.Usage) {
		request.StreamOptions = &streamOptions{IncludeUsage: true}
	}
	// OpenAI's reasoning models want it under another name.
	if a.MaxTokens > 0 && a.Use(wire.MaxTokens) {
		request.MaxTokens = a.MaxTokens
	} else {
		request.MaxCompletionTokens = a.MaxTokens
	}
	if a.Schema != nil {
		request.Format = fmt.Appendf(
			nil,
			`{"type":"json_schema","json_schema":{"name":"answer","schema":%s}}`,
			a.Schema,
		)
	}
	// Behind a router too, Claude caches only when it is asked to, and thinks unless it is asked not to.
	isClaude := strings.HasPrefix(a.Model.Name, "anthropic/")
	if isClaude && a.Use(wire.Caching) {
		request.Cache = json.RawMessage(`{"type":"ephemeral"}`)
	}
	if isClaude && a.Use(wire.NoThinking) {
		request.Reasoning = json.RawMessage(`{"enabled":false}`)
	}
	// llama.cpp and vLLM leave thinking to the model's template.
	if a.Traits.OwnWeights && a.Use(wire.NoThinking) {
		request.TemplateOptions = json.RawMessage(`{"enable_thinking":false}`)
	}
	replies := newReplayer(a)
	request.Messages = make([]wireMessage, 0, len(a.Messages)+1)
	if a.System != "" {
		request.Messages = append(request.Messages, wireMessage{Role: "system", Content: a.System})
	}
	for i, message := range a.Messages {
		switch message.Role {
		case chat.RoleUser:
			request.Messages = append(request.Messages, user(a.Written(message)))
		case chat.RoleAssistant:
			request.Messages = append(request.Messages, replies.assistant(message.Reply))
		case chat.RoleTools:
			request.Messages = append(request.Messages, results(a.Results(i), replies.sentIDs)...)
		}
	}
	return request
}

func user(text string, pictures []wire.Picture) wireMessage {
	if pictures == nil {
		return wireMessage{Role: "user", Content: text}
	}
	parts := []wirePart{{Type: "text", Text: text}}
	for _, picture := range pictures {
		parts = append(parts, wirePart{Type: "image_url", Image: wireImage{picture.URL()}})
	}
	return wireMessage{Role: "user", Content: parts}
}

// results writes one tool message for each call. Those take no images, and
// nothing may come between them, so the images follow in a user message.
func results(results []wire.Result, sentIDs map[string]string) (messages []wireMessage) {
	var pictures []wirePart
	for _, result := range results {
		id := sentIDs[result.Call.ID]
		for _, picture := range result.Pictures {
			pictures = append(
				pictures,
				wirePart{Type: "text", Text: "Image from call " + id + ":"},
				wirePart{Type: "image_url", Image: wireImage{picture.URL()}},
			)
		}
		messages = append(messages, wireMessage{Role: "tool", ToolCallID: id, Content: result.Text})
	}
	if len(pictures) > 0 {
		messages = append(messages, wireMessage{Role: "user", Content: pictures})
	}
	return messages
}
