package modelservice

import (
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func TestAnUnknownPriceIsTheListsOrElseACautiousOne(t *testing.T) {
	r := newRegistry(t)
	for name, input := range map[string]float64{
		"anthropic/claude-sonnet-4.5": 3, "eu.anthropic.claude-haiku-4-5-20251001-v1:0": 1, "brand-new": 10, "gpt-9-pro": 30,
		"openai/gpt-6.1-terra": 1, "anthropic/claude-opus-5.5": 4, "gpt-5.6-luna": 0.2,
	} {
		if rate := r.RateOf(chat.Model{Name: name}, nil); !rate.Estimated || rate.Input != input {
			t.Errorf("%s: %+v", name, rate)
		}
	}
	testkit.Equal(t, r.RateOf(chat.Model{Name: "brand-new"}, &chat.Price{}).Estimated, false)
}

func TestLongRequestsAndLongCachingCostMore(t *testing.T) {
	r := newRegistry(t)
	price := &chat.Price{Input: 2, Output: 10, CacheRead: 1, CacheWrite: 2.5}
	long := chat.Usage{Input: 1e6, Cached: 5e5, Output: 1e5}
	for name, want := range map[string]float64{
		"gpt-5.6-terra": 4.5, "google/gemini-3.1-pro-preview": 4.5, "grok-4.5": 5, "gpt-4.1": 2.5, "claude-sonnet-5": 2.5,
		"claude-haiku-5-5": 12.5, "gpt-5.4-mini": 2.5, "gpt-9": 4.5,
	} {
		testkit.Equal(t, r.RateOf(chat.Model{Name: name}, price).Of(long), want)
	}
	testkit.Equal(t, r.RateOf(chat.Model{Name: "gpt-5.6-terra"}, price).Of(chat.Usage{Input: 250_000}), 0.5)
	testkit.Equal(
		t,
		r.RateOf(chat.Model{Name: "m"}, price).Of(chat.Usage{Input: 2e6, Stored: 2e6, StoredLong: 1e6}),
		6.5,
	)
}
