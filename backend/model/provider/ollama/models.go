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

type named struct {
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
		return nil, c.link.Unlisted(err)
	} else if tags.Models == nil {
		return nil, c.link.Endpoint.NoList("the answer holds no models")
	}
	var listings []provider.Listing
	for _, model := range *tags.Models {
		// Asking about a hosted one would leave this computer.
		if relay, err := url.Parse(model.Remote); err == nil && relay.Host != "" {
			listings = append(
				listings,
				provider.Listing{Name: model.Name, Traits: chat.Traits{Relay: relay.Hostname()}},
			)
		} else if traits, chats := c.show(ctx, model.Name); chats {
			listings = append(listings, provider.Listing{Name: model.Name, Traits: traits})
		}
	}
	return listings, nil
}

func (c *Client) show(ctx context.Context, name string) (traits chat.Traits, chats bool) {
	var shown struct {
		Abilities []string                   `json:"capabilities"`
		Info      map[string]json.RawMessage `json:"model_info"`
	}
	if c.link.Fetch(ctx, c.link.Endpoint.BaseURL+"/show", named{name}, &shown) != nil || shown.Abilities == nil {
		return traits, true
	}
	can := func(ability string) *bool { return new(slices.Contains(shown.Abilities, ability)) }
	architecture := strings.Trim(string(shown.Info["general.architecture"]), `"`)
	trained, _ := strconv.Atoi(string(shown.Info[architecture+".context_length"])) // then it is not known
	traits = chat.Traits{
		Window: min(trained, UsualWindow),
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
	err := c.stream(ctx, "/pull", named{name}, func(next chunk) bool {
		layers[next.Digest] = next
		var done, total int64
		for _, layer := range layers {
			done = done + layer.Completed
			total = total + layer.Total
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
