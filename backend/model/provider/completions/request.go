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

	// A cachingEncoder adds the messages and tools.
	Messages []wireMessage   `json:"-"`
	Tools    []wire.Function `json:"-"`
}

type streamOptions struct {
	IncludeUsage bool `json:"include_usage"`
}

type wireMessage struct {
	Role string `json:"role"`
	// Content is a string or a []wirePart.
	Content          any               `json:"content"`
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
	request := wireRequest{Model: a.Model.Name, Tools: a.Functions(), Stream: true, Temperature: a.TemperatureToSend()}
	if a.Use(wire.StreamUsage) {
		request.StreamOptions = &streamOptions{IncludeUsage: true}
	}
	// OpenAI's reasoning models want the limit under another name.
	if a.MaxTokens > 0 && a.Use(wire.MaxTokens) {
		request.MaxTokens = a.MaxTokens
	} else {
		request.MaxCompletionTokens = a.MaxTokens
	}
	if a.Schema != nil {
		const format = `{"type":"json_schema","json_schema":{"name":"answer","schema":%s}}`
		request.Format = fmt.Appendf(nil, format, a.Schema)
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
	request.Messages = messages(a)
	return request
}

func messages(a *wire.Attempt) []wireMessage {
	replies := newReplayer(a)
	all := make([]wireMessage, 0, len(a.Messages)+1)
	if a.System != "" {
		all = append(all, wireMessage{Role: "system", Content: a.System})
	}
	for i, message := range a.Messages {
		switch message.Role {
		case chat.RoleUser:
			all = append(all, userMessage(a.UserContent(message)))
		case chat.RoleAssistant:
			all = append(all, replies.assistant(message.Reply))
		case chat.RoleTools:
			all = append(all, resultMessages(a.Results(i), replies.sentIDs)...)
		}
	}
	return all
}

func userMessage(text string, pictures []wire.Picture) wireMessage {
	if pictures == nil {
		return wireMessage{Role: "user", Content: text}
	}
	parts := []wirePart{{Type: "text", Text: text}}
	for _, picture := range pictures {
		parts = append(parts, imagePart(picture))
	}
	return wireMessage{Role: "user", Content: parts}
}

func imagePart(picture wire.Picture) wirePart {
	return wirePart{Type: "image_url", Image: wireImage{URL: picture.URL()}}
}

// resultMessages writes one tool message for each call. Those take no images, and
// nothing may come between them, so the images follow in a user message.
func resultMessages(results []wire.Result, sentIDs map[string]string) (messages []wireMessage) {
	var pictures []wirePart
	for _, result := range results {
		id := sentIDs[result.Call.ID]
		for _, picture := range result.Pictures {
			caption := wirePart{Type: "text", Text: "Image from call " + id + ":"}
			pictures = append(pictures, caption, imagePart(picture))
		}
		messages = append(messages, wireMessage{Role: "tool", ToolCallID: id, Content: result.Text})
	}
	if len(pictures) > 0 {
		messages = append(messages, wireMessage{Role: "user", Content: pictures})
	}
	return messages
}
