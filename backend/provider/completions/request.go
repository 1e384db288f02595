package completions

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"

	"gander/backend/chat"
	"gander/backend/provider"
)

type wireRequest struct {
	Model               string          `json:"model"`
	Messages            []wireMessage   `json:"messages"`
	Tools               []wireTool      `json:"tools,omitempty"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	Format              json.RawMessage `json:"response_format,omitempty"`
	Stream              bool            `json:"stream"`
	StreamOptions       *streamOptions  `json:"stream_options,omitempty"`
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

type wireTool struct {
	Type     string       `json:"type"`
	Function wireFunction `json:"function"`
}

type wireFunction struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
}

// replay is this protocol's [chat.Reply.Replay]: reasoning goes back the way it came.
type replay struct {
	Field   string            `json:"field,omitempty"`
	Details []json.RawMessage `json:"details,omitempty"`
}

const (
	fieldReasoningContent = "reasoning_content"
	fieldReasoning        = "reasoning"
)

// An encoder writes one request, and notes which extras went into it.
type encoder struct {
	files fs.FS
	omit  extras
	used  extras
}

func (e *encoder) use(extra extras) bool {
	if e.omit&extra != 0 {
		return false
	}
	e.used |= extra
	return true
}

func (e *encoder) request(request provider.Request) wireRequest {
	wire := wireRequest{Model: request.Model.Name, Stream: true}
	if e.use(extraUsage) {
		wire.StreamOptions = &streamOptions{IncludeUsage: true}
	}
	if request.MaxTokens > 0 && e.use(extraMaxTokens) {
		wire.MaxTokens = request.MaxTokens
	} else {
		wire.MaxCompletionTokens = request.MaxTokens
	}
	if request.Schema != nil {
		wire.Format = fmt.Appendf(nil, `{"type":"json_schema","json_schema":{"name":"answer","schema":%s}}`, request.Schema)
	}
	for _, tool := range request.Tools {
		wire.Tools = append(wire.Tools, wireTool{"function", wireFunction{tool.Name, tool.Description, tool.Schema}})
	}
	if request.System != "" {
		wire.Messages = append(wire.Messages, wireMessage{Role: "system", Content: request.System})
	}
	for _, message := range request.Messages {
		switch message.Role {
		case chat.RoleUser:
			wire.Messages = append(wire.Messages, wireMessage{Role: "user", Content: join(message.Text, message.Context)})
		case chat.RoleAssistant:
			wire.Messages = append(wire.Messages, e.assistant(message.Reply))
		case chat.RoleTools:
			wire.Messages = append(wire.Messages, e.results(message)...)
		}
	}
	return wire
}

func (e *encoder) assistant(reply chat.Reply) wireMessage {
	message := wireMessage{Role: "assistant", Content: reply.Text}
	for _, call := range reply.Calls {
		invocation := wireInvocation{call.Tool, string(call.Arguments)}
		message.ToolCalls = append(message.ToolCalls, wireCall{call.ID, "function", invocation, call.Replay})
	}
	var replay replay
	if reply.Replay == nil || json.Unmarshal(reply.Replay, &replay) != nil || !e.use(extraReasoning) {
		return message
	}
	switch {
	case len(replay.Details) > 0:
		message.ReasoningDetails = replay.Details
	case replay.Field == fieldReasoningContent:
		message.ReasoningContent = reply.Reasoning
	case replay.Field == fieldReasoning:
		message.Reasoning = reply.Reasoning
	}
	return message
}

// results writes one tool message for each call. Those take no images, and
// nothing may come between them, so the images follow in a user message.
func (e *encoder) results(message chat.Message) []wireMessage {
	var messages []wireMessage
	var pictures []wirePart
	for i, result := range message.Results {
		text := result.Text
		for _, image := range result.Images {
			url, note := e.image(image)
			text = join(text, note)
			if url != "" {
				pictures = append(pictures,
					wirePart{Type: "text", Text: "Image from call " + result.CallID + ":"},
					wirePart{Type: "image_url", Image: wireImage{url}})
			}
		}
		text = cmp.Or(text, "(no output)")
		if i == len(message.Results)-1 {
			text = join(text, message.Context)
		}
		messages = append(messages, wireMessage{Role: "tool", ToolCallID: result.CallID, Content: text})
	}
	if len(pictures) > 0 {
		messages = append(messages, wireMessage{Role: "user", Content: pictures})
	}
	return messages
}

func (e *encoder) image(image chat.Image) (url, note string) {
	if !e.use(extraImages) {
		return "", "(An image is left out here, because you cannot be shown it.)"
	}
	data, err := fs.ReadFile(e.files, image.File)
	if err != nil {
		return "", "(An image was here, but its file is gone.)"
	}
	return "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(data), "(An image follows.)"
}

func join(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}
