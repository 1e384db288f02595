package extension

import (
	"context"
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/platform/invisible"
)

// sample lets a server ask the chat's model, once the user has seen the request.
// The model is shown nothing of the chat, and gets no tools.
func (c *connection) sample(ctx context.Context, asked *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
	params := asked.Params
	ctx, call, done, err := c.calls.pauseForUser(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	params.SystemPrompt = invisible.Reveal(c.server.redact(params.SystemPrompt))
	request := provider.Request{
		Purpose:   chat.PurposeSampling,
		System:    params.SystemPrompt,
		MaxTokens: int(params.MaxTokens),
	}
	texts := []string{params.SystemPrompt}
	for _, message := range params.Messages {
		content, isText := message.Content.(*mcp.TextContent)
		if !isText {
			return nil, errors.New("only text can be sampled")
		}
		content.Text = invisible.Reveal(c.server.redact(content.Text))
		switch message.Role {
		case "assistant":
			said := chat.Message{Role: chat.RoleAssistant, Reply: chat.Reply{Text: content.Text}}
			request.Messages = append(request.Messages, said)
		default:
			request.Messages = append(request.Messages, chat.Message{Role: chat.RoleUser, Text: content.Text})
		}
		texts = append(texts, content.Text)
	}

	consent := chat.Sampling{Source: c.server.entry.Title(), Text: strings.TrimSpace(strings.Join(texts, "\n\n"))}
	answer, err := call.Ask(ctx, chat.Request{ChatID: call.ChatID, Sampling: &consent})
	if err != nil {
		return nil, err
	}
	if answer.Choice == chat.ChoiceNo {
		return nil, errors.New("the user declined")
	}
	reply, err := call.Sample(ctx, request)
	if err != nil {
		// The model's address and the cause are not the server's business.
		return nil, errors.New("the model gave no answer")
	}
	result := &mcp.CreateMessageResult{
		Role:       "assistant",
		Model:      reply.Model.Name,
		Content:    &mcp.TextContent{Text: reply.Text},
		StopReason: "endTurn",
	}
	if reply.Truncated {
		result.StopReason = "maxTokens"
	}
	return result, nil
}
