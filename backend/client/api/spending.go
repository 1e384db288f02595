package api

import (
	"context"
	"time"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/model/ledger"
	"gander/backend/model/modelservice"
	"gander/backend/model/prices"
	"gander/backend/platform/settings"
)

// Spending shows what models have cost, and limits it.
type Spending struct{ host *host.Host }

// OfChat returns what a chat has cost.
func (s Spending) OfChat(id string) (ledger.Sum, error) { return s.host.Usage.Cost(id) }

// Statement returns the costs of a month such as "2026-12", or of this month if none is named.
func (s Spending) Statement(month string) (ledger.Statement, error) {
	return s.host.Ledger.Statement(month, time.Now())
}

// CautiousPrice returns what Gander reckons with for a model that it knows nothing of.
func (Spending) CautiousPrice() chat.Price { return modelservice.CautiousPrice() }

// Estimate returns what Gander reckons with for a model, as long as its price is not known.
func (s Spending) Estimate(model chat.Model) chat.Price {
	return s.host.Models.RateOf(model, nil).Price
}

// Prices says how old the list of prices is.
func (s Spending) Prices() prices.Status { return s.host.Prices.Status() }

// RefreshPrices fetches the newest list. It holds from the next request on.
func (s Spending) RefreshPrices(ctx context.Context) error { return s.host.Prices.Refresh(ctx) }

// SetLimits sets the limits, from the next request on.
func (s Spending) SetLimits(limits settings.Limits) error {
	if !limits.Valid() {
		return chat.NewProblem("problem.price")
	}
	return s.host.Settings.Apply(settings.LimitsKey.Set(limits))
}
