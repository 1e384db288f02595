package tasks

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"gander/backend/agent/prompt"
	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/model/provider"
)

const titleTimeout = time.Minute

// generateTitle has the chat's model name a chat that still has its working title. That happens after the first
// task, because a model on this computer answers one request at a time.
func (r *Runner) generateTitle(view chat.View) {
	first := slices.IndexFunc(view.Entries, func(entry chat.Entry) bool { return entry.Prompt != "" })
	if first < 0 || view.Summary.Named || view.Summary.Title != session.WorkingTitle(view.Entries[first].Prompt) {
		return
	}
	title, err := r.askForTitle(view.Summary, view.Entries[first].Prompt)
	if err == nil && title != "" {
		err = r.deps.Chats.With(view.Summary.ID, func(s *session.Session) error {
			return s.Amend(func(summary *chat.Summary) {
				// The user may have named the chat meanwhile.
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

func (r *Runner) askForTitle(summary chat.Summary, firstPrompt string) (string, error) {
	ctx, cancel := context.WithTimeout(r.deps.Jobs.Context(), titleTimeout)
	defer cancel()
	system, err := r.deps.Prompts.Write(prompt.Title, prompt.Facts{Summary: summary})
	if err != nil {
		return "", err
	}
	request := provider.Question(chat.PurposeTitle, system, chat.Excerpt(firstPrompt, 1000))
	reply, err := r.SideRequest(ctx, summary, request)
	if err != nil {
		return "", err
	}
	// Small models answer the message instead, and the working title is better than that.
	title := strings.Trim(reply.Text, "\"'“”*#. \t\r\n")
	if title != chat.Excerpt(title, session.ShortTitleLength) {
		return "", nil
	}
	return title, nil
}
