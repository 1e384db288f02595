package modelservice

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"charm.land/catwalk/pkg/catwalk"
	"charm.land/catwalk/pkg/embedded"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

// catalogue says what models can do. Its prices count only where the list of prices has none. It is read when a hosted
// model is first used.
var catalogue = sync.OnceValue(func() map[string]catwalk.Provider {
	parts := map[string]catwalk.Provider{}
	for _, part := range embedded.GetAll() {
		parts[string(part.ID)] = part
	}
	return parts
})

var dateInName = regexp.MustCompile(`[-@]20\d\d-?\d\d-?\d\d\b`)

func undated(name string) string { return dateInName.ReplaceAllString(name, "") }

// catalogued returns the service's models as of this release, and the one that most people pick.
func (p preset) catalogued() (listings []provider.Listing, usual string) {
	for _, id := range slices.Backward(p.Catalogue) {
		usual = catalogue()[id].DefaultLargeModelID
		for _, model := range catalogue()[id].Models {
			listings = append(listings, provider.Listing{Name: model.ID, Traits: traitsOf(model)})
		}
	}
	return listings, usual
}

// lookUp finds a model by its name, or else by that without its date.
func (p preset) lookUp(name string) (traits chat.Traits) {
	plain := undated(name)
	for _, id := range slices.Backward(p.Catalogue) {
		for _, model := range catalogue()[id].Models {
			if model.ID == name {
				traits = traitsOf(model)
				break
			}
			if strings.HasPrefix(model.ID, plain) && undated(model.ID) == plain {
				traits = traitsOf(model)
			}
		}
	}
	return traits
}

func traitsOf(model catwalk.Model) chat.Traits {
	traits := chat.Traits{
		Window:    int(model.ContextWindow),
		MaxOutput: int(model.DefaultMaxTokens),
		Sees:      &model.SupportsImages,
		Thinks:    &model.CanReason,
	}
	// The catalogue has 0 for a price that it does not know.
	if model.CostPer1MIn <= 0 {
		return traits
	}
	traits.Price = &chat.Price{Input: model.CostPer1MIn, Output: model.CostPer1MOut}
	// The catalogue's two prices for the cache are used both ways round, but reading is always the cheap one.
	for _, price := range []float64{model.CostPer1MInCached, model.CostPer1MOutCached} {
		if price > 0 && price < model.CostPer1MIn && (traits.Price.CacheRead == 0 || price < traits.Price.CacheRead) {
			traits.Price.CacheRead = price
		}
	}
	if model.CostPer1MInCached > model.CostPer1MIn {
		traits.Price.CacheWrite = model.CostPer1MInCached
	}
	return traits
}
