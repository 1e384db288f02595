package completions

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

type wireModel struct {
	ID    string `json:"id"`
	Owner string `json:"owned_by"`
	// Each server has its own name for the window: OpenRouter and Together use context_length, Groq context_window, and
	// vLLM max_model_len.
	ContextLength int `json:"context_length"`
	ContextWindow int `json:"context_window"`
	MaxContext    int `json:"max_context_length"`
	MaxModelLen   int `json:"max_model_len"`
	// Only llama.cpp sends Meta.
	Meta *struct {
		Context int `json:"n_ctx"`
	} `json:"meta"`

	// The rest is OpenRouter's. Its prices are for one token.
	Parameters   []string `json:"supported_parameters"`
	Architecture struct {
		Inputs []string `json:"input_modalities"`
	} `json:"architecture"`
	Pricing struct {
		Prompt     json.Number `json:"prompt"`
		Completion json.Number `json:"completion"`
		Read       json.Number `json:"input_cache_read"`
		Write      json.Number `json:"input_cache_write"`
	} `json:"pricing"`
}

type wireList struct {
	Data  []wireModel  `json:"data"`
	Error *streamError `json:"error"`
}

// UnmarshalJSON takes the bare list of Together too, and leaves a field of an odd type unset.
func (l *wireList) UnmarshalJSON(data []byte) error {
	type wrapped wireList
	var entries []json.RawMessage
	if json.Unmarshal(data, &entries) != nil {
		outer := struct {
			*wrapped
			Data *[]json.RawMessage `json:"data"`
		}{wrapped: (*wrapped)(l), Data: &entries}
		if err := json.Unmarshal(data, &outer); !isUsable(err) {
			return err
		}
	}
	l.Data = make([]wireModel, len(entries))
	for i, entry := range entries {
		// An entry with a field of an odd type keeps the fields that could be read.
		_ = json.Unmarshal(entry, &l.Data[i])
	}
	return nil
}

// Models implements [provider.Client].
func (c *Client) Models(ctx context.Context) ([]provider.Listing, error) {
	var list wireList
	if err := c.link.Fetch(ctx, c.link.Endpoint.BaseURL+"/models", nil, &list); err != nil {
		return nil, c.link.ListFailure(err)
	}
	if list.Error.present() {
		// LM Studio answers a wrong path with 200.
		return nil, c.link.Endpoint.NoList(list.Error.raw)
	}
	var listings []provider.Listing
	for _, model := range list.Data {
		if model.ID == "" {
			continue
		}
		traits := model.traits()
		if model.Meta != nil && len(list.Data) == 1 {
			traits = c.loadedModel(ctx).Or(traits)
		}
		listings = append(listings, provider.Listing{Name: model.ID, Traits: traits})
	}
	return listings, nil
}

func (m wireModel) traits() chat.Traits {
	traits := chat.Traits{Window: cmp.Or(m.ContextLength, m.ContextWindow, m.MaxContext, m.MaxModelLen)}
	// LM Studio and vLLM name these owners for the models that they run.
	traits.OwnWeights = m.Meta != nil || m.Owner == "organization_owner" || m.Owner == "vllm"
	if m.Meta != nil {
		traits.Window = m.Meta.Context
	}
	if m.Architecture.Inputs != nil {
		traits.Sees = new(slices.Contains(m.Architecture.Inputs, "image"))
	}
	if m.Parameters == nil {
		return traits
	}
	traits.Calls = new(slices.Contains(m.Parameters, "tools"))
	price := chat.Price{
		Input:      perMillion(m.Pricing.Prompt),
		Output:     perMillion(m.Pricing.Completion),
		CacheRead:  perMillion(m.Pricing.Read),
		CacheWrite: perMillion(m.Pricing.Write),
	}
	// A model that routes to others has the price -1, which is not valid.
	if m.Pricing.Prompt != "" && price.Valid() {
		traits.Price = &price
	}
	return traits
}

// perMillion turns the price of one token into that of a million.
func perMillion(perToken json.Number) float64 {
	// A price that is missing counts as 0.
	dollars, _ := perToken.Float64()
	return dollars * 1e6
}

// loadedModel asks llama.cpp what its model can do. The server does not refuse tools that the model's template has no
// place for, so a request would not tell.
func (c *Client) loadedModel(ctx context.Context) chat.Traits {
	var props struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Modalities struct{ Vision *bool }
		Template   struct {
			Tools *bool `json:"supports_tools"`
			Calls *bool `json:"supports_tool_calls"`
		} `json:"chat_template_caps"`
	}
	address := strings.TrimSuffix(c.link.Endpoint.BaseURL, "/v1") + "/props"
	// If the server does not answer, the traits stay unknown.
	_ = c.link.Fetch(ctx, address, nil, &props)
	traits := chat.Traits{Window: props.Settings.Context, Sees: props.Modalities.Vision, Calls: props.Template.Tools}
	// SmolLM3's template lists tools but never writes a call. From such a one llama.cpp cannot learn to read calls.
	if !chat.TrueOrUnknown(props.Template.Calls) {
		traits.Calls = props.Template.Calls
	}
	return traits
}
