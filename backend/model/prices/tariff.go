package prices

import (
	"time"

	"gander/backend/chat"
)

// A Tariff is what a model costs at one time, for requests of any length. The zero value has no price.
type Tariff struct{ figures figures }

// Tariff returns what the model costs at some time.
func (m Model) Tariff(now time.Time) Tariff { return Tariff{figures: m.Prices.at(now)} }

// Tiered returns a tariff that only says by which factors a request of more than so many tokens is dearer.
func Tiered(above int, input, output float64) Tariff {
	return Tariff{figures: figures{
		Input:  figure{Base: 1, Tiers: []tier{{Start: above, Price: input}}},
		Output: figure{Base: 1, Tiers: []tier{{Start: above, Price: output}}},
	}}
}

// Price returns the price of a short request, or nil if it is not known.
// The list has none for a free model, but also for one that is paid by the second or the picture.
func (t Tariff) Price() *chat.Price {
	f := t.figures
	if f.Input.Base < leastPrice {
		return nil
	}
	return &chat.Price{
		Input:      f.Input.Base,
		Output:     f.Output.Base,
		CacheRead:  f.CacheRead.Base,
		CacheWrite: f.CacheWrite.Base,
	}
}

// Apply turns the price of a short request into that of one which reads so many tokens.
// The price need not be the list's: a user's own rises by the same factors.
func (t Tariff) Apply(price chat.Price, tokens int) chat.Price {
	factor := func(f figure, otherwise float64) float64 {
		if f.Base == 0 {
			return otherwise
		}
		return f.at(tokens) / f.Base
	}
	input := factor(t.figures.Input, 1)
	price.Input *= input
	price.Output *= factor(t.figures.Output, 1)
	price.CacheRead *= factor(t.figures.CacheRead, input)
	price.CacheWrite *= factor(t.figures.CacheWrite, input)
	return price
}
