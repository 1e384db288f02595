package tasks

import (
	"context"
	"slices"
	"time"

	"gander/backend/agent/classifier"
	"gander/backend/chat"
	"gander/backend/host/metering"
	"gander/backend/host/session"
	"gander/backend/model/ledger"
	"gander/backend/model/modelservice"
	"gander/backend/model/provider"
	"gander/backend/model/provider/retry"
)

// meter returns the meter of the task that the entry with this Seq opened. A sub-task's parent pays for it.
func (d *Deps) meter(s *session.Session, seq int) modelservice.Meter {
	payer := s
	if parent := s.Parent(); parent != nil {
		payer = parent.Session
		seq = parent.Task.Seq
	}
	account := metering.Account{Task: ledger.Task{Chat: payer.ID(), Seq: seq}, Began: time.Now()}
	if seq > 0 {
		entries := payer.Entries()
		account.Began = entries[seq-1].Time
		account.AfterLimit = lastEnd(entries[:seq-1]).Reason == chat.ReasonSpendLimit
	}
	meter := d.traced(s.ID(), d.Meters.For(account))
	return func(request provider.Request, send func() (chat.Reply, error)) (chat.Reply, error) {
		reply, err := meter(request, send)
		if err != nil {
			return reply, err
		}
		if notice := d.Meters.EstimateNotice(request, reply); notice != nil {
			notify(payer, notice)
		}
		return reply, nil
	}
}

// lastEnd returns how the task before ended, unless a reply has come since.
func lastEnd(entries []chat.Entry) chat.End {
	for _, entry := range slices.Backward(entries) {
		if entry.Reply != nil {
			break
		}
		if entry.End != nil {
			return *entry.End
		}
	}
	return chat.End{}
}

// traced gives each request that a meter lets out a span in a chat's task.
func (d *Deps) traced(chatID string, meter modelservice.Meter) modelservice.Meter {
	return func(request provider.Request, send func() (chat.Reply, error)) (chat.Reply, error) {
		return meter(request, func() (chat.Reply, error) { return d.Tracer.Request(chatID, request, send) })
	}
}

// sampler answers an extension or a classifier with the model that the chat has now,
// which is the one that the user saw when they agreed.
func (d *Deps) sampler(s *session.Session, seq int) classifier.Model {
	return func(ctx context.Context, request provider.Request) (chat.Reply, error) {
		plain, err := d.Models.Provider(ctx, s.Summary().Model, d.meter(s, seq))
		if err != nil {
			return chat.Reply{}, err
		}
		retrying := retry.Wrap(plain, retry.Policy{Attempts: d.Retry.Attempts})
		return retrying.Reply(ctx, request, provider.DiscardDeltas)
	}
}

// SideRequest asks a chat's model something outside of any task. It makes one attempt.
func (r *Runner) SideRequest(ctx context.Context, summary chat.Summary, request provider.Request) (chat.Reply, error) {
	meter := r.deps.traced(summary.ID, r.deps.Meters.New(ledger.Task{Chat: summary.ID}))
	model, err := r.deps.Models.Provider(ctx, summary.Model, meter)
	if err != nil {
		return chat.Reply{}, err
	}
	return model.Reply(ctx, request, provider.DiscardDeltas)
}
