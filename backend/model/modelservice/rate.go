package modelservice

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"gander/backend/chat"
	"gander/backend/model/prices"
)

// CautiousPrice is assumed for a model that no catalogue knows. It is that of the dearest models in everyday use.
func CautiousPrice() chat.Price {
	return chat.Price{Input: 10, Output: 50, CacheRead: 1, CacheWrite: 12.5}
}

// proModel matches OpenAI's models that cost several times the cautious price.
var proModel = regexp.MustCompile(`^(gpt-|o)\d.*-pro\b`)

// A Rate turns a model's tokens into dollars.
type Rate struct {
	chat.Price
	// Estimated is set if the price stands in for one that is not known.
	Estimated bool

	// tariff says how much dearer a long request is.
	tariff prices.Tariff
}

// RateOf returns the rate of a model, whose price is nil if it is not known.
func (r *Registry) RateOf(model chat.Model, price *chat.Price) Rate {
	if price != nil && *price == (chat.Price{}) {
		return Rate{}
	}
	p, _ := presetFor(model.Provider)
	now := time.Now()
	atMaker := r.pricedAtMaker(model.Name).Tariff(now)
	rate := Rate{Estimated: price == nil, tariff: r.priced(p, model.Name).Tariff(now)}
	if rate.tariff.Price() == nil {
		rate.tariff = atMaker
	}
	if rate.tariff.Price() == nil {
		rate.tariff = defaultTariff(model.Name)
	}
	if price == nil {
		price = cmp.Or(atMaker.Price(), cataloguedPrice(model.Name), new(cautiousPriceOf(model.Name)))
	}
	rate.Price = *price
	return rate
}

// Of returns what one request costs, in dollars.
func (r Rate) Of(usage chat.Usage) float64 { return r.tariff.Apply(r.Price, usage.Input).Of(usage) }

func cautiousPriceOf(name string) chat.Price {
	if proModel.MatchString(plainName(name)) {
		return chat.Price{Input: 30, Output: 180}
	}
	return CautiousPrice()
}

var (
	longGPT    = regexp.MustCompile(`^gpt-(5-[4-9]|[6-9])`)
	longGemini = regexp.MustCompile(`^gemini-.*pro`)
)

// defaultTariff takes a model that is newer than the list to have the surcharge of its forerunners.
func defaultTariff(name string) prices.Tariff {
	name = plainName(name)
	switch {
	case longGPT.MatchString(name):
		return prices.Tiered(272_000, 2, 1.5)
	case longGemini.MatchString(name):
		return prices.Tiered(200_000, 2, 1.5)
	case strings.HasPrefix(name, "grok-"):
		return prices.Tiered(200_000, 2, 2)
	default:
		return prices.Tariff{}
	}
}

// priced returns a model's entry in its service's part of the list of prices.
func (r *Registry) priced(p preset, name string) prices.Model {
	if p.Prices == "" {
		return prices.Model{}
	}
	return r.Prices.List().Find(p.Prices, name)
}

// makers are the services whose own models others pass on.
var makers = []string{"anthropic", "openai", "gemini", "xai"}

// pricedAtMaker returns the maker's entry for a model, whichever service names it.
func (r *Registry) pricedAtMaker(name string) prices.Model {
	// The maker of open weights does not set their price.
	if !closedName.MatchString(plainName(name)) {
		return prices.Model{}
	}
	for _, spelling := range []string{bareName(name), plainName(name)} {
		for _, id := range makers {
			p, _ := presetFor(id)
			if model := r.priced(p, spelling); model.ID != "" {
				return model
			}
		}
	}
	return prices.Model{}
}

// nameAffixes are what services add to a maker's name: Bedrock's region, maker and version, and a tag.
var nameAffixes = regexp.MustCompile(`^([a-z]+\.)?(anthropic|amazon|openai)\.|-v\d+:\d+$|[-:]latest$|\[1m\]$`)

// bareName returns a model's name without what a service has added to it.
func bareName(name string) string {
	name = strings.ToLower(name)
	return nameAffixes.ReplaceAllString(name[strings.LastIndex(name, "/")+1:], "")
}

// plainName returns one spelling for a model, whichever service names it.
func plainName(name string) string { return strings.ReplaceAll(undated(bareName(name)), ".", "-") }

// cataloguedPrice returns what the catalogue has for a model of this name at its maker, or else at the dearest service,
// or nil.
func cataloguedPrice(name string) *chat.Price { return cataloguedPrices()[plainName(name)] }

var cataloguedPrices = sync.OnceValue(func() map[string]*chat.Price {
	all := map[string]*chat.Price{}
	atMakers := map[string]*chat.Price{}
	for id, part := range catalogue() {
		into := all
		if slices.Contains(makers, id) {
			into = atMakers
		}
		for _, model := range part.Models {
			name := plainName(model.ID)
			price := traitsOf(model).Price
			if price != nil && (into[name] == nil || isDearer(*price, *into[name])) {
				into[name] = price
			}
		}
	}
	maps.Copy(all, atMakers)
	return all
})

// isDearer orders all prices, so that the choice among them is the same in each launch.
func isDearer(a, b chat.Price) bool {
	figures := func(p chat.Price) []float64 { return []float64{p.Input, p.Output, p.CacheRead, p.CacheWrite} }
	return slices.Compare(figures(a), figures(b)) > 0
}
