package host

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"gander/backend/agent/prompt"
	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/platform/invisible"
)

const (
	titleLength = 60
	titleLimit  = time.Minute
)

// workingTitle serves until a model has named the chat.
func workingTitle(firstPrompt string) string {
	return chat.Excerpt(invisible.Reveal(firstPrompt), titleLength)
}

// entitle has the chat's model name it. That happens after the first task,
// because a model on this computer answers one request at a time.
func (c *Chats) entitle(view chat.View) {
	first := slices.IndexFunc(view.Entries, func(entry chat.Entry) bool { return entry.Prompt != "" })
	if first < 0 || view.Summary.Named || view.Summary.Title != workingTitle(view.Entries[first].Prompt) {
		return
	}
	title, err := c.askForTitle(view.Summary, view.Entries[first].Prompt)
	if err == nil && title != "" {
		err = c.with(view.Summary.ID, func(o *session) error {
			return o.amend(func(summary *chat.Summary) {
				if !summary.Named {
					summary.Title = title
				}
			})
		})
	}
	if err != nil {
		slog.Debug("the chat keeps its working title", "chat", view.Summary.ID, "error", err)
	}
}

func (c *Chats) askForTitle(summary chat.Summary, firstPrompt string) (string, error) {
	ctx, cancel := context.WithTimeout(c.life, titleLimit)
	defer cancel()
	system, err := c.host.Prompts.Write(prompt.Title, prompt.Facts{Summary: summary})
	if err != nil {
		return "", err
	}
	reply, err := c.aside(ctx, summary, provider.Question(chat.PurposeTitle, system, chat.Excerpt(firstPrompt, 1000)))

	// Small models answer the request instead, and the working title is better than that.
	title := strings.Trim(reply.Text, "\"'“”*#. \t\r\n")
	if title != chat.Excerpt(title, titleLength) {
		return "", err
	}
	return title, err
}
