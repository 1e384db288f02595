package extension

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/invisible"
)

// maxPrompts ends a list that is too long to be of use, or goes round in a circle.
const maxPrompts = 500

// A Prompt is a message that an extension writes for the user, who calls it up as "/extension:name".
type Prompt struct {
	Extension string       `json:"extension"` // its key
	Source    string       `json:"source"`    // its title
	Name      string       `json:"name"`
	Title     string       `json:"title"`
	About     string       `json:"about"`
	Inputs    []chat.Input `json:"inputs"`
}

// listPrompts returns what it could get in a moment, since tools matter more.
func (c *connection) listPrompts(ctx context.Context) []*mcp.Prompt {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	var prompts []*mcp.Prompt
	for prompt, err := range c.session.Prompts(ctx, nil) {
		if err != nil || prompt == nil || len(prompts) == maxPrompts {
			break
		}
		prompts = append(prompts, prompt)
	}
	return prompts
}

// Prompts returns those of a chat's extensions that are known so far.
func (m *Manager) Prompts(summary chat.Summary) ([]Prompt, error) {
	configs, err := m.configsOf(summary)
	var prompts []Prompt
	for _, c := range configs {
		for _, listed := range m.server(c, summary.Folder).status().prompts {
			prompt := Prompt{
				Extension: c.Key,
				Source:    c.title(),
				Name:      listed.Name,
				Title:     cmp.Or(listed.Title, chat.Humanise(listed.Name)),
				About:     listed.Description,
			}
			for _, argument := range listed.Arguments {
				prompt.Inputs = append(prompt.Inputs, chat.Input{
					Name:     argument.Name,
					Kind:     chat.InputText,
					Label:    cmp.Or(argument.Title, chat.Humanise(argument.Name)),
					Hint:     argument.Description,
					Required: argument.Required,
				})
			}
			prompts = append(prompts, prompt)
		}
	}
	return prompts, err
}

// WritePrompt has an extension write one of its prompts, and returns the text.
func (m *Manager) WritePrompt(
	ctx context.Context,
	summary chat.Summary,
	key, name string,
	values map[string]string,
) (string, error) {
	s, err := m.serverOf(summary, key)
	if err != nil {
		return "", err
	}
	output, err := s.call(ctx, getPrompt(name, values), unattended(summary))
	if err == nil && strings.TrimSpace(output.Text) == "" {
		err = errors.New("it holds no text")
	}
	if err != nil {
		return "", m.refusal("problem.prompt", s.config, err)
	}
	return invisible.Reveal(m.secrets.Redact(output.Text)), nil
}

func getPrompt(name string, values map[string]string) operation {
	return func(ctx context.Context, session *mcp.ClientSession, meta mcp.Meta, _ json.RawMessage) (*mcp.CallToolResult, error) {
		written, err := session.GetPrompt(ctx, &mcp.GetPromptParams{Meta: meta, Name: name, Arguments: values})
		if err != nil {
			return nil, err
		}
		result := &mcp.CallToolResult{}
		for _, message := range written.Messages {
			result.Content = append(result.Content, message.Content)
		}
		return result, nil
	}
}

// unattended is for a request that is no step of a chat, and so has no row and no dialog.
func unattended(summary chat.Summary) tool.Invocation {
	return tool.Invocation{
		ChatID: summary.ID, CallID: chat.NewCallID(), Folder: summary.Folder, Progress: func(string) {},
		Ask: func(context.Context, chat.Request) (chat.Answer, error) {
			return chat.Answer{}, errors.New("the user can be asked only during a tool call")
		},
	}
}

func (m *Manager) refusal(key string, c config, cause error) *chat.Problem {
	problem := chat.NewProblem(key, "name", c.title())
	problem.Detail = m.secrets.Redact(cause.Error())
	return problem
}
