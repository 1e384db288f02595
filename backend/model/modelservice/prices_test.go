package modelservice

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"gander/assets"
	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/testkit"
)

// listAt returns what a service would offer at one of its own addresses, or at its usual one. Nothing is sent.
// With no names, the service has no list.
func listAt(t *testing.T, r *Registry, id, address string, names ...string) (offered []string, suggested string) {
	p, _ := presetFor(id)
	t.Setenv(p.variable("BASE_URL"), address)
	service, err := r.service(id)
	testkit.OK(t, err)
	var listings []provider.Listing
	for _, name := range names {
		listings = append(listings, provider.Listing{Name: name})
	}
	if names == nil {
		listings = r.fallbackListings(service, "")
	}
	options := r.options(service, listings)
	for _, option := range options {
		offered = append(offered, option.Name)
		if names == nil && option.Price == nil {
			t.Errorf("%s has no price", option.Name)
		}
	}
	if options == nil {
		return nil, ""
	}
	return offered, p.suggest(options, "")
}

func TestEveryPartOfTheListOfPricesThatAServiceNamesIsThere(t *testing.T) {
	list := newRegistry(t).Prices.List()
	for _, p := range presets() {
		if p.Prices != "" && len(list.Current(p.Prices)) == 0 {
			t.Errorf("%s names a part that the list lacks", p.ID)
		}
	}
}

func TestTheNewestModelWithAPriceIsPreselected(t *testing.T) {
	r := newRegistry(t)
	for id, names := range map[string][]string{
		"openai":    {"gpt-6.1-terra", "gpt-5.6-terra", "gpt-6.2-astra", "gpt-99"},
		"anthropic": {"claude-sonnet-5-6", "claude-sonnet-5", "claude-opus-5-6"},
		"gemini":    {"gemini-3.8-flash", "gemini-3.7-flash"},
	} {
		_, suggested := listAt(t, r, id, "", names...)
		testkit.Equal(t, suggested, names[0])
	}
}

func TestServicesWithNoListOfferCurrentModelsThatTheirRegionCanServe(t *testing.T) {
	r := newRegistry(t)
	offered, suggested := listAt(t, r, "vertex", "")
	testkit.Equal(t, suggested, "gemini-3.8-flash")
	testkit.Equal(t, slices.Contains(offered, "claude-sonnet-5-5"), true)

	for region, area := range map[string]string{"us-east-1": "us.", "eu-west-1": "eu.", "ap-northeast-1": "global.", "ca-central-1": "global."} {
		offered, suggested = listAt(t, r, "bedrock", "https://bedrock-runtime."+region+".amazonaws.com")
		testkit.Equal(t, suggested, area+"anthropic.claude-sonnet-5-6")
		testkit.Equal(t, slices.Contains(offered, area+"anthropic.claude-haiku-4-5-20251001-v1:0"), true)
		testkit.Equal(
			t,
			slices.ContainsFunc(offered, func(name string) bool { return !strings.HasPrefix(name, area) }),
			false,
		)
	}
	offered, _ = listAt(t, r, "bedrock", "https://bedrock-runtime.us-gov-west-1.amazonaws.com")
	testkit.Equal(t, offered, nil)
}

func TestFetchedPricesBringANewModelWithItsWindowAndItsTier(t *testing.T) {
	const start = `{"id":"anthropic","models":[`
	const newModel = `{"id":"claude-sonnet-9","match":{"equals":"claude-sonnet-9"},"context_window":3000000,
		"prices":{"input_mtok":{"base":2,"tiers":[{"start":500000,"price":6}]},"output_mtok":10}},`
	publisher := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, strings.Replace(string(assets.Prices), start, start+newModel, 1))
	}))
	defer publisher.Close()
	t.Setenv("GANDER_PRICES_URL", publisher.URL)
	r := newRegistry(t)
	model := chat.Model{Provider: "anthropic", Name: "claude-sonnet-9"}
	_, suggested := listAt(t, r, "anthropic", "", "claude-sonnet-5", model.Name)
	testkit.Equal(t, suggested, "claude-sonnet-5")

	testkit.OK(t, r.Prices.Refresh(t.Context()))
	_, suggested = listAt(t, r, "anthropic", "", "claude-sonnet-5", model.Name)
	testkit.Equal(t, suggested, model.Name)
	facts := r.Facts(model)
	testkit.Equal(t, facts.Window, 3_000_000)
	rate := r.RateOf(model, facts.Traits.Price)
	testkit.Equal(t, rate.Estimated, false)
	testkit.Equal(t, rate.Of(chat.Usage{Input: 500_000, Output: 100_000}), 2)
	testkit.Equal(t, rate.Of(chat.Usage{Input: 1_000_000, Output: 100_000}), 7)
}
