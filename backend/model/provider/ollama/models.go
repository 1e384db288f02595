package ollama

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

type modelRequest struct {
	Model string `json:"model"`
}

// Models implements [provider.Client].
func (c *Client) Models(ctx context.Context) ([]provider.Listing, error) {
	var tags struct {
		Models *[]struct {
			Name   string `json:"name"`
			Remote string `json:"remote_host"`
		} `json:"models"`
	}
	if err := c.link.Fetch(ctx, c.link.Endpoint.BaseURL+"/tags", nil, &tags); err != nil {
		return nil, c.link.ListFailure(err)
	}
	if tags.Models == nil {
		return nil, c.link.Endpoint.NoList("the answer holds no models")
	}
	var listings []provider.Listing
	for _, model := range *tags.Models {
		// Asking about a hosted model would leave this computer.
		if relay, err := url.Parse(model.Remote); err == nil && relay.Host != "" {
			traits := chat.Traits{Relay: relay.Hostname()}
			listings = append(listings, provider.Listing{Name: model.Name, Traits: traits})
			continue
		}
		traits, canChat := c.show(ctx, model.Name)
		if canChat {
			listings = append(listings, provider.Listing{Name: model.Name, Traits: traits})
		}
	}
	return listings, nil
}

// show asks what a model can do. A model of which Ollama says nothing is taken to be one for chats.
func (c *Client) show(ctx context.Context, name string) (traits chat.Traits, canChat bool) {
	var shown struct {
		Abilities []string                   `json:"capabilities"`
		Info      map[string]json.RawMessage `json:"model_info"`
	}
	err := c.link.Fetch(ctx, c.link.Endpoint.BaseURL+"/show", modelRequest{Model: name}, &shown)
	if err != nil || shown.Abilities == nil {
		return traits, true
	}
	can := func(ability string) *bool { return new(slices.Contains(shown.Abilities, ability)) }
	architecture := strings.Trim(string(shown.Info["general.architecture"]), `"`)
	// A window that is missing counts as 0, which means unknown.
	trained, _ := strconv.Atoi(string(shown.Info[architecture+".context_length"]))
	traits = chat.Traits{
		Window: min(trained, DefaultWindow),
		Sees:   can("vision"),
		Thinks: can("thinking"),
		Calls:  can("tools"),
	}
	// A gateway that imitates Ollama makes an architecture up, but counts no layers.
	traits.OwnWeights = shown.Info[architecture+".block_count"] != nil
	return traits, *can("completion")
}

// Pull has Ollama download a model. It goes on from what an earlier call has fetched.
func (c *Client) Pull(ctx context.Context, name string, progress func(done, total int64)) error {
	layers := map[string]chunk{}
	err := c.stream(ctx, "/pull", modelRequest{Model: name}, func(next chunk) bool {
		layers[next.Digest] = next
		var done, total int64
		for _, layer := range layers {
			done += layer.Completed
			total += layer.Total
		}
		progress(done, total)
		return next.Status == "success"
	})
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	problem := chat.NewProblem("problem.pullFailed", "name", name)
	problem.Detail = chat.AsProblem(err).Detail
	return problem
}
