package host

import (
	"context"
	"log/slog"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/compact"
)

// digest summarises the results of older calls while the chat is idle. ctx ends when it no longer is.
func (c *Chats) digest(ctx context.Context, view chat.View) {
	model, entries := view.Summary.Model, view.Entries
	for ctx.Err() == nil {
		current, err := c.host.Settings.Read()
		facts := c.host.Models.Facts(model)
		batch, due := compact.NextBatch(chat.WithoutSetAside(entries, model), facts.Window)
		if err != nil || !current.SummariseCalls || facts.Own.OwnContext || !due {
			return
		}
		reply, err := c.aside(ctx, view.Summary, batch.Request)
		summary := chat.Head(strings.TrimSpace(reply.Text), compact.MaxDigestBytes)
		if err != nil || summary == "" || reply.Truncated {
			slog.Debug("older results stay whole", "chat", view.Summary.ID, "error", err)
			return
		}
		err = c.with(view.Summary.ID, func(o *session) error {
			// The user may have gone back, or left this model, meanwhile.
			if len(o.Entries()) != len(entries) {
				return context.Canceled
			}
			err := o.Record(chat.Entry{Digest: &chat.Digest{Calls: batch.Calls, Summary: summary}})
			entries = o.Entries()
			return err
		})
		if err != nil {
			return
		}
	}
}

// whileIdle runs a job that gives way to the chat's next task, because a model on this computer answers one request at a time.
func (c *Chats) whileIdle(id string, job func(context.Context)) {
	ctx, cancel := context.WithCancel(c.life)
	defer cancel()
	if _, taken := c.idlers.LoadOrStore(id, cancel); !taken {
		defer c.idlers.Delete(id)
		job(ctx)
	}
}

func (c *Chats) wake(id string) {
	if cancel, idling := c.idlers.Load(id); idling {
		cancel.(context.CancelFunc)()
	}
}
