package contract

import (
	"net/http"
	"testing"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/testkit"
)

func TestEachServicesUsageFieldsAreCounted(t *testing.T) {
	const plain = `"prompt_tokens":100,"completion_tokens":7,`
	billed := func(dollars float64) chat.Usage { return chat.Usage{Input: 100, Output: 7, Billed: dollars} }
	cached := chat.Usage{Input: 100, Cached: 60, Output: 7}
	reasoned := chat.Usage{Input: 100, Output: 27}
	storedLong := chat.Usage{Input: 100, Stored: 60, StoredLong: 50, Output: 7}
	for name, c := range map[string]struct {
		dialect dialect
		usage   string
		want    chat.Usage
	}{
		"OpenRouter":                    {chatCompletions, plain + `"cost":2,"is_byok":false,"cost_details":{"upstream_inference_cost":2}`, billed(2)},
		"OpenRouter, own key":           {chatCompletions, plain + `"cost":0.25,"is_byok":true,"cost_details":{"upstream_inference_cost":2}`, billed(2.25)},
		"OpenRouter, own key, no fee":   {chatCompletions, plain + `"cost":0,"cost_details":{"upstream_inference_cost":2}`, billed(2)},
		"OpenRouter, only the fee told": {chatCompletions, plain + `"cost":0.25,"is_byok":true`, billed(0)},
		"xAI's cost":                    {chatCompletions, plain + `"cost_in_usd_ticks":5000000000`, billed(0.5)},
		"DeepInfra":                     {chatCompletions, plain + `"estimated_cost":0.5`, billed(0.5)},
		"Perplexity":                    {chatCompletions, plain + `"cost":{"total_cost":0.5}`, billed(0.5)},
		"a cost that is none":           {chatCompletions, plain + `"cost":"NaN"`, billed(0)},
		"reasoning inside":              {chatCompletions, plain + `"total_tokens":107,"completion_tokens_details":{"reasoning_tokens":5}`, billed(0)},
		"reasoning in the total":        {chatCompletions, plain + `"total_tokens":127`, reasoned},
		"reasoning outside":             {chatCompletions, plain + `"completion_tokens_details":{"reasoning_tokens":20}`, reasoned},
		"DeepSeek":                      {chatCompletions, plain + `"prompt_cache_hit_tokens":60,"prompt_cache_miss_tokens":40`, cached},
		"Moonshot":                      {chatCompletions, plain + `"cached_tokens":60`, cached},
		"cache beside the prompt":       {chatCompletions, `"prompt_tokens":40,"completion_tokens":7,"cache_read_input_tokens":60`, cached},
		"LiteLLM's cache writes":        {chatCompletions, plain + `"cache_creation_input_tokens":60`, chat.Usage{Input: 100, Stored: 60, Output: 7}},

		"Responses at a gateway": {openAIResponses, `"input_tokens":100,"output_tokens":7,"cost":2`, billed(2)},
		"Responses' total":       {openAIResponses, `"input_tokens":100,"output_tokens":7,"total_tokens":127`, reasoned},
		"Messages at a gateway":  {anthropicMessages, `"input_tokens":100,"cost":2`, billed(2)},
		"Claude's hour of cache": {anthropicMessages, `"input_tokens":40,"cache_creation_input_tokens":60,"cache_creation":{"ephemeral_1h_input_tokens":50}`, storedLong},
		"Bedrock's hour":         {bedrockConverse, `"inputTokens":40,"outputTokens":7,"cacheWriteInputTokens":60,"cacheDetails":[{"ttl":"1h","inputTokens":50}]`, storedLong},
		"Gemini's tools":         {googleGemini, `"promptTokenCount":70,"toolUsePromptTokenCount":30,"candidatesTokenCount":7,"thoughtsTokenCount":20`, reasoned},
	} {
		t.Run(name, func(t *testing.T) {
			s := c.dialect.serve(t, always(script{text: "Hi", usage: c.usage}))
			testkit.Equal(t, s.ask(t, c.dialect.request()).Usage, c.want)
		})
	}
}

func TestAGatewaysHeadersNameTheCostAndWhereTheRequestWent(t *testing.T) {
	each(t, func(t *testing.T, d dialect) {
		header := http.Header{
			"X-Litellm-Response-Cost":  {"2.5e-01"},
			"X-Litellm-Model-Api-Base": {"https://far.test/v1"},
		}
		var upstream string
		request := d.request()
		request.Relayed = func(address string) { upstream = address }
		testkit.Equal(t, d.serve(t, always(script{text: "Hi", header: header})).ask(t, request).Usage.Billed, 0.25)
		testkit.Equal(t, upstream, "https://far.test/v1")
	})
}

func TestARequestIsChargedOnceItIsTakenOn(t *testing.T) {
	each(t, func(t *testing.T, d dialect) {
		_, cut := d.serve(t, always(script{end: "cut"})).Reply(t.Context(), d.request(), provider.DiscardDeltas)
		_, refused := d.serve(t, always(script{status: 500})).Reply(t.Context(), d.request(), provider.DiscardDeltas)
		testkit.Equal(t, []bool{provider.IsCharged(cut), provider.IsCharged(refused)}, []bool{true, false})
	})
	failed, err := openAIResponses.serve(t, always(script{end: "error"})).
		Reply(t.Context(), openAIResponses.request(), provider.DiscardDeltas)
	testkit.Problem(t, err, "problem.server")
	testkit.Equal(t, failed.Usage, chat.Usage{Input: 100, Cached: 60, Output: 7})
}
