package ollama

import (
	"cmp"
	"encoding/json"

	"gander/backend/chat"
	"gander/backend/model/provider/wire"
)

// DefaultWindow is the most that is asked for, unless the user sets more: a window takes memory whether it is used or
// not.
const DefaultWindow = 32_768

type wireRequest struct {
	Model    string          `json:"model"`
	Messages []wireMessage   `json:"messages"`
	Tools    []wire.Function `json:"tools,omitempty"`
	Format   json.RawMessage `json:"format,omitempty"`
	Think    *bool           `json:"think,omitempty"`
	// Unless these are false, Ollama drops the start of a long request and says nothing.
	Truncate bool `json:"truncate"`
	Shift    bool `json:"shift"`
	Options  struct {
		Window      int      `json:"num_ctx"`
		MaxTokens   int      `json:"num_predict,omitempty"`
		Temperature *float64 `json:"temperature,omitempty"`
	} `json:"options"`
}

type wireMessage struct {
	Role     string     `json:"role"`
	Content  string     `json:"content"`
	Thinking string     `json:"thinking,omitempty"`
	Images   [][]byte   `json:"images,omitempty"`
	Calls    []wireCall `json:"tool_calls,omitempty"`
	Tool     string     `json:"tool_name,omitempty"`
	CallID   string     `json:"tool_call_id,omitempty"`
}

type wireCall struct {
	ID       string         `json:"id"`
	Function wireInvocation `json:"function"`
}

type wireInvocation struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

func encode(a *wire.Attempt) wireRequest {
	request := wireRequest{Model: a.Model.Name, Tools: a.Functions(), Format: a.Schema}
	request.Options.Window = cmp.Or(a.Traits.Window, DefaultWindow)
	request.Options.MaxTokens = a.MaxTokens
	request.Options.Temperature = a.TemperatureToSend()
	// A model that can think does so unless it is told not to.
	if a.Use(wire.NoThinking) {
		request.Think = new(false)
	}
	add := func(message wireMessage) { request.Messages = append(request.Messages, message) }
	if a.System != "" {
		add(wireMessage{Role: "system", Content: a.System})
	}
	for i, message := range a.Messages {
		switch message.Role {
		case chat.RoleUser:
			text, pictures := a.UserContent(message)
			add(wireMessage{Role: "user", Content: text, Images: bytesOf(pictures)})
		case chat.RoleAssistant:
			reply := wireMessage{Role: "assistant", Content: message.Reply.Text, Thinking: message.Reply.Reasoning}
			for _, call := range message.Reply.Calls {
				function := wireInvocation{Name: call.Tool, Arguments: call.Arguments}
				reply.Calls = append(reply.Calls, wireCall{ID: call.ID, Function: function})
			}
			add(reply)
		case chat.RoleTools:
			for _, result := range a.Results(i) {
				add(wireMessage{
					Role:    "tool",
					Content: result.Text,
					Images:  bytesOf(result.Pictures),
					Tool:    result.Call.Tool,
					CallID:  result.Call.ID,
				})
			}
		}
	}
	return request
}

func bytesOf(pictures []wire.Picture) (images [][]byte) {
	for _, picture := range pictures {
		images = append(images, picture.Data)
	}
	return images
}

// wasCut reports whether Ollama dropped a part of the request. It compares what was sent with what was counted, for the
// versions that ignore Truncate.
func (r wireRequest) wasCut(counted int) bool {
	// No ordinary text takes so many bytes for a token, and none is cut to less than the least window.
	const mostBytes, leastWindow = 8, 2000
	sent := 0
	for _, message := range r.Messages {
		sent += len(message.Content)
	}
	return counted >= leastWindow && sent > counted*mostBytes
}
