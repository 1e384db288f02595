package completions

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"gander/backend/chat"
	"gander/backend/model/provider/wire"
)

// usageOf reads a usage object. Each server has its own names for the cache.
func usageOf(raw json.RawMessage) chat.Usage {
	given := gjson.ParseBytes(raw)
	count := func(paths ...string) int {
		for _, path := range paths {
			if tokens := given.Get(path).Int(); tokens > 0 {
				return int(tokens)
			}
		}
		return 0
	}
	usage := chat.Usage{
		Input:  count("prompt_tokens", "input_tokens"),
		Output: count("completion_tokens", "output_tokens"),
		// The names after the first are those of DeepSeek, Moonshot and gateways to Claude.
		Cached: count(
			"prompt_tokens_details.cached_tokens",
			"prompt_cache_hit_tokens",
			"cached_tokens",
			"cache_read_input_tokens",
		),
		// The names after the first are those of LiteLLM, Alibaba and gateways to Claude.
		Stored: count(
			"prompt_tokens_details.cache_write_tokens",
			"prompt_tokens_details.cache_creation_tokens",
			"prompt_tokens_details.cache_creation_input_tokens",
			"cache_creation_input_tokens",
		),
		Billed: wire.Billed(given),
	}
	// Some gateways to Claude count as Anthropic does, with the cache beside the prompt.
	cache := usage.Cached + usage.Stored
	total := count("total_tokens")
	if cache > usage.Input || total == usage.Input+cache+usage.Output {
		usage.Input += cache
	}
	// xAI and Gemini count reasoning outside of the completion, and only the total tells.
	if usage.Input > 0 {
		usage.Output = max(usage.Output, total-usage.Input)
	}
	if reasoning := count("completion_tokens_details.reasoning_tokens", "reasoning_tokens"); reasoning > usage.Output {
		usage.Output += reasoning
	}
	return usage
}
