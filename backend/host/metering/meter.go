// Package metering holds each request to a model to the user's spending limits, and enters it in the ledger.
package metering

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"gander/backend/chat"
	"gander/backend/model/compact"
	"gander/backend/model/ledger"
	"gander/backend/model/modelservice"
	"gander/backend/model/provider"
	"gander/backend/platform/settings"
)

// Meters makes a meter for each task.
type Meters struct {
	Settings *settings.File
	Models   *modelservice.Registry
	Ledger   *ledger.Ledger
}

// An Account is the task that a meter counts for.
type Account struct {
	// Task has no Seq for requests outside of any task, to which only the monthly limit applies.
	Task  ledger.Task
	Began time.Time
	// AfterLimit is set if the user began the task to go on after a pause at a limit.
	AfterLimit bool
}

// New returns the meter for a task that begins now.
func (m Meters) New(task ledger.Task) modelservice.Meter {
	return m.For(Account{Task: task, Began: time.Now()})
}

// For returns the meter for an account.
func (m Meters) For(account Account) modelservice.Meter {
	// A gateway on this computer looks free until it says otherwise, which it may have done to another process.
	var charged atomic.Bool
	var lookBack sync.Once
	return func(request provider.Request, send func() (chat.Reply, error)) (chat.Reply, error) {
		rate := m.Models.RateOf(request.Model, request.Traits.Price)
		looksFree := rate.Price == chat.Price{}
		if looksFree {
			lookBack.Do(func() { charged.CompareAndSwap(false, m.hasCharged(request.Model)) })
		}
		costsMoney := !looksFree || charged.Load()
		// Someone who has reached a limit must still be able to connect another service.
		if costsMoney && request.Purpose != chat.PurposeTest {
			if err := m.checkLimits(account, request, rate); err != nil {
				return chat.Reply{}, err
			}
		}
		reply, err := send()
		if looksFree {
			// The reply may have shown that the service is a gateway.
			if traits := m.Models.Facts(request.Model).Traits; traits.Relay != "" {
				rate = m.Models.RateOf(request.Model, traits.Price)
			}
		}
		if isPaidFor(reply, err) {
			m.Ledger.Add(ledgerLine(account.Task, request, rate, reply, err != nil))
		}
		if reply.Usage.Billed > 0 {
			charged.Store(true)
		}
		return reply, err
	}
}

// hasCharged reports whether a model that looks free has cost something this month.
func (m Meters) hasCharged(model chat.Model) bool {
	// A free model must work even if the ledger cannot be read.
	sum, _ := m.Ledger.OfModel(model, time.Now())
	// A price that the user has entered overrules an earlier estimate, but no bill.
	return sum.Usage.Billed > 0 || sum.Estimated > 0 && m.Models.Facts(model).Own.Price == nil
}

// isPaidFor reports whether a request may be on the bill.
// A refusal is free, but a request that broke off or was stopped is not.
func isPaidFor(reply chat.Reply, err error) bool {
	stopped := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	return err == nil || stopped || provider.IsCharged(err) || reply.Usage != chat.Usage{}
}

// ledgerLine books what the service says it billed, or else the tokens at the rate.
// Tokens that the service did not count are guessed.
func ledgerLine(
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

// EstimateNotice returns the notice that says at which rate a model is reckoned.
// It returns nil if the model's price or the reply's bill is known.
func (m Meters) EstimateNotice(request provider.Request, reply chat.Reply) *chat.Problem {
	if reply.Usage.Billed > 0 || request.Purpose != chat.PurposeReply {
		return nil
	}
	if m.Models.Facts(request.Model).Traits.Price != nil {
		return nil
	}
	rate := m.Models.RateOf(request.Model, nil)
	input, output := money(rate.Input), money(rate.Output)
	phrase := chat.NewPhrase("problem.priceEstimated", "model", request.Model.Name, "input", input, "output", output)
	return &chat.Problem{Phrase: phrase, Calm: true}
}

func money(dollars float64) string { return fmt.Sprintf("$%.2f", dollars) }
