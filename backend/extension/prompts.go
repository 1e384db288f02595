package extension

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/platform/invisible"
)

// maxPrompts ends a list that is too long to be of use, or goes round in a circle.
const maxPrompts = 500

// A Prompt is a message that an extension writes for the user, who calls it up as "/extension:name".
type Prompt struct {
	// Extension is the extension's key, and Source its title.
	Extension string       `json:"extension"`
	Source    string       `json:"source"`
	Name      string       `json:"name"`
	Title     string       `json:"title"`
	About     string       `json:"about"`
	Inputs    []chat.Input `json:"inputs"`
}

// listPrompts returns the prompts that it can get in a moment, since tools matter more.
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

// Prompts returns the prompts of a chat's extensions that are known so far.
func (m *Manager) Prompts(summary chat.Summary) ([]Prompt, error) {
	entries, err := m.config.UsedBy(summary)
	var prompts []Prompt
	for _, e := range entries {
		for _, listed := range m.server(e, summary.Folder).status().prompts {
			prompt := Prompt{
				Extension: e.Key,
				Source:    e.Title(),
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
		return "", s.problem("problem.prompt", err)
	}
	return invisible.Reveal(m.config.Secrets.Redact(output.Text)), nil
}

func getPrompt(name string, values map[string]string) operation {
	return func(ctx context.Context, r request) (*mcp.CallToolResult, error) {
		written, err := r.session.GetPrompt(ctx, &mcp.GetPromptParams{Meta: r.meta, Name: name, Arguments: values})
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
