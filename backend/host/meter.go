package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"gander/backend/chat"
	"gander/backend/model/compact"
	"gander/backend/model/ledger"
	"gander/backend/model/modelservice"
	"gander/backend/model/provider"
)

// Meter returns the meter for a task that began at some time. It holds each request to the limits, and enters it in the ledger.
func (h *Host) Meter(task ledger.Task, began time.Time) modelservice.Meter {
	return h.taskMeter(metering{task: task, began: began})
}

// A metering is the task that a meter counts for.
type metering struct {
	task  ledger.Task
	began time.Time
	// goesOn is set if the user has begun it after a pause at a limit.
	goesOn bool
}

func (h *Host) taskMeter(m metering) modelservice.Meter {
	// A gateway on this computer looks free until it says otherwise, which it may have done to another process.
	var charged atomic.Bool
	var lookBack sync.Once
	return func(request provider.Request, send func() (chat.Reply, error)) (chat.Reply, error) {
		rate := h.Models.RateOf(request.Model, request.Traits.Price)
		looksFree := rate.Price == chat.Price{}
		if looksFree {
			lookBack.Do(func() { charged.CompareAndSwap(false, h.hasCharged(request.Model)) })
		}
		// Someone who has reached a limit must still be able to connect another service.
		if (!looksFree || charged.Load()) && request.Purpose != chat.PurposeTest {
			if err := h.checkLimits(m, request, rate); err != nil {
				return chat.Reply{}, err
			}
		}
		reply, err := send()
		if looksFree {
			// The reply may have shown a gateway.
			if traits := h.Models.Facts(request.Model).Traits; traits.Relay != "" {
				rate = h.Models.RateOf(request.Model, traits.Price)
			}
		}
		if isPaidFor(reply, err) {
			h.Ledger.Add(lineFor(m.task, request, rate, reply, err != nil))
		}
		if reply.Usage.Billed > 0 {
			charged.Store(true)
		}
		return reply, err
	}
}

// hasCharged reports whether a model that looks free has cost something this month.
func (h *Host) hasCharged(model chat.Model) bool {
	sum, _ := h.Ledger.OfModel(model, time.Now()) // a free model works without the ledger
	// A price that the user has entered overrules an earlier estimate, but no bill.
	return sum.Usage.Billed > 0 || sum.Estimated > 0 && h.Models.Facts(model).Own.Price == nil
}

// isPaidFor reports whether a request may be on the bill. A refusal is free, but one that broke off or was stopped is not.
func isPaidFor(reply chat.Reply, err error) bool {
	stopped := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	return err == nil || stopped || provider.IsCharged(err) || reply.Usage != chat.Usage{}
}

// lineFor books what the service says it billed, or else the tokens at the rate. Those that it did not count are guessed.
func lineFor(
	task ledger.Task,
	request provider.Request,
	rate modelservice.Rate,
	reply chat.Reply,
	failed bool,
) ledger.Line {
	line := ledger.Line{
		Time:    time.Now(),
		Task:    task,
		Purpose: request.Purpose,
		Model:   request.Model,
		Usage:   reply.Usage,
	}
	line.Guessed = failed || reply.Usage.Input == 0
	if line.Guessed {
		line.Usage.Output = max(line.Usage.Output, provider.GuessOutput(reply))
	}
	if reply.Usage.Input == 0 {
		line.Usage.Input = compact.Tokens(request)
		line.Usage.Cached = compact.Cached(request)
	}
	line.Dollars = new(cmp.Or(reply.Usage.Billed, rate.Of(line.Usage)))
	line.Estimated = rate.Estimated && reply.Usage.Billed == 0
	return line
}

func (h *Host) checkLimits(m metering, request provider.Request, rate modelservice.Rate) error {
	current, err := h.Settings.Read()
	if err != nil {
		return err
	}
	limits := current.Limits
	if limits.Month == 0 && limits.Task == 0 && limits.Tokens == 0 {
		return nil
	}
	month, spent, err := h.Ledger.Spent(m.task, m.began, time.Now())
	if err != nil {
		return err
	}
	tokens := compact.Tokens(request)
	dollars := rate.Of(chat.Usage{Input: tokens, Cached: compact.Cached(request)})
	// After a pause the first request goes out, or one that is dearer than the limit could never be made.
	isHeld := m.task.Seq != 0 && (spent.Requests > 0 || !m.goesOn)
	passesMonth := limits.Month > 0 && month.Dollars+dollars > limits.Month
	passesTask := isHeld && limits.Task > 0 && spent.Dollars+dollars > limits.Task
	switch {
	case passesMonth && (month.Estimated > 0 || rate.Estimated && month.Dollars <= limits.Month):
		return reached("problem.monthLimitEstimated", money(limits.Month))
	case passesMonth:
		return reached("problem.monthLimit", money(limits.Month))
	case passesTask && (spent.Estimated > 0 || rate.Estimated):
		return reached("problem.taskLimitEstimated", money(limits.Task))
	case passesTask:
		return reached("problem.taskLimit", money(limits.Task))
	case isHeld && limits.Tokens > 0 && spent.EstimatedTokens > 0 && rate.Estimated && spent.EstimatedTokens+tokens > limits.Tokens:
		return reached("problem.tokenLimit", strconv.FormatFloat(float64(limits.Tokens)/1e6, 'f', -1, 64))
	}
	return nil
}

// tellOfEstimate says once in a chat at which rate a model is reckoned, if neither its price nor a reply's bill is known.
func (o *session) tellOfEstimate(request provider.Request, reply chat.Reply) {
	if reply.Usage.Billed > 0 || request.Purpose != chat.PurposeReply ||
		o.chats.host.Models.Facts(request.Model).Traits.Price != nil {
		return
	}
	rate := o.chats.host.Models.RateOf(request.Model, nil)
	phrase := chat.NewPhrase(
		"problem.priceEstimated",
		"model",
		request.Model.Name,
		"input",
		money(rate.Input),
		"output",
		money(rate.Output),
	)
	_ = o.Notice(&chat.Problem{Phrase: phrase, Calm: true}) // if the disk is failing, storing the reply will say so
}

func reached(key, limit string) error {
	return &chat.Problem{Phrase: chat.NewPhrase(key, "limit", limit), Remedy: chat.RemedyLimits, Calm: true}
}

func money(dollars float64) string { return fmt.Sprintf("$%.2f", dollars) }

// Cost returns what a chat's requests have come to.
func (c *Chats) Cost(id string) (ledger.Sum, error) {
	summary, err := c.Summary(id)
	if err != nil {
		return ledger.Sum{}, err
	}
	return c.host.Ledger.OfChat(id, summary.Created)
}

// meter returns that of the task which the entry with this Seq opened.
func (o *session) meter(seq int) modelservice.Meter {
	payer := o
	if o.lead != nil {
		payer, seq = o.lead.owner, o.lead.task.seq
	}
	m := metering{task: ledger.Task{Chat: payer.id, Seq: seq}, began: time.Now()}
	if seq > 0 {
		entries := payer.Entries()
		m.began = entries[seq-1].Time
		m.goesOn = lastEnd(entries[:seq-1]).Reason == chat.ReasonSpendLimit
	}
	meter := o.chats.host.traced(o.id, o.chats.host.taskMeter(m))
	return func(request provider.Request, send func() (chat.Reply, error)) (chat.Reply, error) {
		reply, err := meter(request, send)
		if err == nil {
			payer.tellOfEstimate(request, reply)
		}
		return reply, err
	}
}

// traced gives each request that a meter lets out a span in a chat's task.
func (h *Host) traced(chatID string, meter modelservice.Meter) modelservice.Meter {
	return func(request provider.Request, send func() (chat.Reply, error)) (chat.Reply, error) {
		return meter(request, func() (chat.Reply, error) { return h.tracer.Request(chatID, request, send) })
	}
}

// aside asks a chat's model something outside of any task, once.
func (c *Chats) aside(ctx context.Context, summary chat.Summary, request provider.Request) (chat.Reply, error) {
	model, err := c.host.Models.Provider(
		ctx,
		summary.Model,
		c.host.traced(summary.ID, c.host.Meter(ledger.Task{Chat: summary.ID}, time.Now())),
	)
	if err != nil {
		return chat.Reply{}, err
	}
	return model.Reply(ctx, request, provider.DiscardDeltas)
}
