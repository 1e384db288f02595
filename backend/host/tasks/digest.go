package tasks

import (
	"context"
	"log/slog"
	"strings"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/model/compact"
)

// digestOldResults summarises the results of older calls while the chat is idle. ctx ends when it no longer is.
func (r *Runner) digestOldResults(ctx context.Context, view chat.View) {
	model := view.Summary.Model
	entries := view.Entries
	for ctx.Err() == nil {
		current, err := r.deps.Settings.Read()
		facts := r.deps.Models.Facts(model)
		batch, due := compact.NextBatch(chat.WithoutSetAside(entries, model), facts.Window)
		if err != nil || !current.SummariseCalls || facts.Own.OwnContext || !due {
			return
		}
		reply, err := r.SideRequest(ctx, view.Summary, batch.Request)
		summary := chat.Head(strings.TrimSpace(reply.Text), compact.MaxDigestBytes)
		if err != nil || summary == "" || reply.Truncated {
			slog.Debug("older results stay whole", "chat", view.Summary.ID, "error", err)
			return
		}
		err = r.deps.Chats.With(view.Summary.ID, func(s *session.Session) error {
			// The user may have gone back, or left this model, meanwhile.
			if len(s.Entries()) != len(entries) {
				return context.Canceled
			}
			err := s.Record(chat.Entry{Digest: &chat.Digest{Calls: batch.Calls, Summary: summary}})
			entries = s.Entries()
			return err
		})
		if err != nil {
			return
		}
	}
}
