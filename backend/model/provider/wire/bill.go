package wire

import (
	"context"
	"net/http"
	"strconv"

	"github.com/tidwall/gjson"
)

// ticksPerDollar is xAI's unit.
const ticksPerDollar = 1e10

// Billed returns the dollars that a usage object says were charged, or 0 if it does not tell all of them.
// Gateways add these fields in every protocol that they speak.
func Billed(usage gjson.Result) float64 {
	cost := usage.Get("cost").Float()
	upstream := usage.Get("cost_details.upstream_inference_cost").Float()
	// With the user's own key behind OpenRouter, cost is only the fee. Without one, upstream is a part of cost.
	ownKey := usage.Get("is_byok")
	if ownKey.Bool() || !ownKey.Exists() && upstream > cost {
		if upstream <= 0 {
			return 0
		}
		return plausible(cost + upstream)
	}
	// The other fields are Perplexity's, DeepInfra's and xAI's, in that order.
	return plausible(max(
		cost,
		usage.Get("cost.total_cost").Float(),
		usage.Get("estimated_cost").Float(),
		usage.Get("cost_in_usd_ticks").Float()/ticksPerDollar,
	))
}

// plausible returns 0 for what cannot be the cost of one request.
func plausible(dollars float64) float64 {
	const absurd = 1e6
	if dollars > 0 && dollars < absurd {
		return dollars
	}
	return 0
}

// A responseInfo is what the headers of a successful response have said. The transport fills it in, since not every SDK
// shows headers.
type responseInfo struct {
	// accepted is set once the server has taken the request on, from when it may be charged for.
	accepted bool
	dollars  float64
	// upstream is the address to which a gateway has passed the request on.
	upstream string
}

type responseInfoKey struct{}

// recordResponse marks the request in ctx as accepted, and reads LiteLLM's headers. LiteLLM names a cost only for a
// reply that it does not stream.
func recordResponse(ctx context.Context, header http.Header) {
	r, isWanted := ctx.Value(responseInfoKey{}).(*responseInfo)
	if !isWanted {
		return
	}
	r.accepted = true
	r.upstream = header.Get("X-Litellm-Model-Api-Base")
	if dollars, err := strconv.ParseFloat(header.Get("X-Litellm-Response-Cost"), 64); err == nil {
		r.dollars = plausible(dollars)
	}
}
