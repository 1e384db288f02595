package modelservice

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestAHostedModelsNameOnThisComputerIsNeitherFreeNorLocal(t *testing.T) {
	r := newRegistry(t)
	for _, id := range []string{"gateway", "lmstudio"} {
		testkit.OK(t, r.settings.Apply(settings.ProviderKey(id).BaseURL().Set("http://localhost:4000/v1")))
	}
	check := func(service, names string, hosted bool) {
		for name := range strings.FieldsSeq(names) {
			facts := r.Facts(chat.Model{Provider: service, Name: name})
			if facts.Hosted != hosted || (facts.Traits.Price == nil) != hosted {
				t.Errorf("%s at %s: %+v", name, service, facts)
			}
		}
	}
	for _, service := range []string{"gateway", "lmstudio"} {
		check(
			service,
			`claude-sonnet-4-5 Claude-Opus-9[1m] us.anthropic.claude-sonnet-4-5-20250929-v1:0 openai/gpt-6.1-terra gpt-4o o3 gemini-3.8-flash
			grok-4.5 deepseek-chat qwen3.7-max qwen-plus groq/llama-3.3-70b openrouter/auto big:cloud`,
			true,
		)
		check(
			service,
			`house my-model openai/gpt-oss-20b gpt-oss qwen3:8b llama3.2 gpt4all gpt2 mistral google/gemma-3-27b-it olmo2
			claude-3.7-sonnet-reasoning-gemma3-12B GLM-4.7-Flash-Q4_K_M.gguf`,
			false,
		)
	}
	check("gateway", "kimi-k2.5 deepseek-v4-pro mistral-large-latest", true)
	check("lmstudio", "kimi-k2.5 zai-org/glm-4.7-flash deepseek-r1", false)
	check(LocalID, "claude-at-home", false)

	r.listed[chat.Model{Provider: "gateway", Name: "gpt-4o"}] = chat.Traits{OwnWeights: true}
	check("gateway", "gpt-4o", false)
}

func TestOllamaOnTheOwnNetworkIsFreeButNotLocal(t *testing.T) {
	r := newRegistry(t)
	// Nothing is sent to this address.
	t.Setenv("OLLAMA_BASE_URL", "http://192.168.1.9:11434")
	facts := r.Facts(chat.Model{Provider: "ollama", Name: "qwen3:8b"})
	testkit.Equal(t, facts.Hosted, true)
	testkit.Equal(t, facts.Traits.Price, &chat.Price{})
}

func TestAGatewayThatShowsItselfIsRemembered(t *testing.T) {
	for _, c := range []struct{ upstream, usage, want string }{
		{upstream: "https://far.test/v1", want: "far.test"},
		{usage: `"cost":0.5`, want: "127.0.0.1"},
		{upstream: "http://host.docker.internal:11434"},
	} {
		gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Litellm-Model-Api-Base", c.upstream)
			fmt.Fprintf(
				w,
				`{"data":[{"id":"smart","context_length":9000}],"choices":[{"message":{"content":"Hi"}}],"usage":{%s}}`,
				c.usage,
			)
		}))
		t.Cleanup(gateway.Close)
		r := newRegistry(t)
		model := chat.Model{Provider: connect(t, r, Form{Address: gateway.URL}).Service.ID, Name: "smart"}
		testkit.Equal(t, r.Facts(model).Hosted, false)
		testkit.Equal(t, r.Facts(model).Unsure, true)
		asked, err := r.Provider(t.Context(), model, unmetered)
		testkit.OK(t, err)
		_, err = asked.Reply(t.Context(), provider.Question(chat.PurposeReply, "", "Hello"), provider.DiscardDeltas)
		testkit.OK(t, err)
		testkit.OK(t, r.Remember(model))

		// A restart forgets what this launch has seen.
		r.relayed.Clear()
		offer, err := r.List(t.Context(), model.Provider)
		testkit.OK(t, err)
		host, _, _ := strings.Cut(offer.Models[0].Destination, ":")
		testkit.Equal(t, host, c.want)
		testkit.Equal(t, offer.Models[0].Unsure, c.want == "")
		testkit.Equal(t, r.Facts(model).Traits.Price == nil, c.want != "")
		testkit.Equal(t, offer.Models[0].Estimate != nil, c.want != "")
	}
}
