package contract

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/testkit"
)

func TestClaudeIsToldWhereToCache(t *testing.T) {
	d := anthropicMessages
	s := d.serve(t, always(twoCalls))
	s.ask(t, d.request(answered(s.ask(t, d.request()))...))
	for _, path := range []string{"system.0", "messages.0.content.0", "messages.2.content.1"} {
		testkit.Equal(t, gjson.Get(s.last().raw, path+".cache_control.type").Str, "ephemeral")
	}
	testkit.Equal(t, gjson.Get(s.last().raw, "thinking.block_binding.prefix_mismatch_behavior").Str, "drop_block")
}

func TestAnOlderClaudeThinksOnABudgetInTheTurnsThatItBegan(t *testing.T) {
	d := anthropicMessages
	s := d.serve(t, func(h received) script {
		if strings.Contains(h.raw, "adaptive") {
			return script{status: 400, text: "adaptive thinking is not supported on this model"}
		}
		return twoCalls
	})
	reply := s.ask(t, d.request())
	s.ask(t, d.request(answered(reply)...))
	testkit.Equal(t, gjson.Get(s.last().raw, "thinking.type").Str, "enabled")
	reply.Model.Name = "another"
	s.ask(t, d.request(answered(reply)...))
	testkit.Equal(t, s.last().thinks, false)
}

func TestGeminiGetsOnlyTheSchemasThatItTakes(t *testing.T) {
	var explosive strings.Builder
	for i := range 40 {
		fmt.Fprintf(
			&explosive,
			`"d%d":{"properties":{"a":{"$ref":"#/$defs/d%d"},"b":{"allOf":[{"$ref":"#/$defs/d%[2]d"},{"$ref":"#/$defs/d%[2]d"}]}}},`,
			i,
			i+1,
		)
	}
	s := googleGemini.serve(t, always(hello))
	for given, want := range map[string]string{
		`{"type":["null","integer"],"minimum":1,"format":"int"}`: `{"minimum":1,"type":"integer"}`,
		`{"type":"array"}`: `{"items":{"type":"string"},"type":"array"}`,
		`{"type":"string","properties":{"a":{}},"const":"x"}`:             `{"enum":["x"],"type":"string"}`,
		`{"anyOf":[{"type":"number"},{"type":"null"}],"description":"n"}`: `{"description":"n","type":"number"}`,
		`{"oneOf":[{"type":"number"},{"type":"boolean"}]}`:                `{"anyOf":[{"type":"number"},{"type":"boolean"}]}`,
		`{"$ref":"#/$defs/tree"}`:                                         `{"properties":{"child":{"properties":{},"type":"object"}},"required":["child"],"type":"object"}`,
		`{"$ref":"https://elsewhere.test/schema"}`:                        `{"type":"string"}`,
		`true`:                  `{"type":"string"}`,
		`{"$ref":"#/$defs/d0"}`: "",
	} {
		request := googleGemini.request()
		request.Tools = []provider.Tool{
			{
				Name: "t",
				Schema: json.RawMessage(`{"$schema":"x","type":"object","properties":{"p":` + given + `},"$defs":{` +
					explosive.String() + `"tree":{"properties":{"child":{"$ref":"#/$defs/tree"}},"required":["child","absent"]}}}`),
			},
		}
		s.ask(t, request)
		if got := gjson.Get(
			s.last().raw,
			"tools.0.functionDeclarations.0.parametersJsonSchema.properties.p",
		).Raw; want != "" && got != want ||
			len(got) > 100_000 {
			t.Errorf("%s became %.500s", given, got)
		}
	}
}

func TestOllamaIsGivenTheWindowAndCaughtCuttingARequest(t *testing.T) {
	d := ollamaChat
	d.write = func(s stream, _ script) { s.send(`{"message":{"content":"hi"},"done":true,"prompt_eval_count":2050}`) }
	s := d.serve(t, always(hello))
	for words, want := range map[int]string{1600: "", 8000: "problem.requestCut"} {
		request := d.request(chat.Entry{Steer: strings.Repeat("word ", words)})
		warned := ""
		request.Traits.Window = 16_000
		request.Warn = func(problem *chat.Problem) { warned = problem.Phrase.Key }
		s.ask(t, request)
		testkit.Equal(t, warned, want)
		testkit.Equal(t, gjson.Get(s.last().raw, "options.num_ctx").Int(), 16_000)
	}
}

func TestACloudTakesThisComputersSignInOnlyAtItsOwnAddress(t *testing.T) {
	google := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, `{"access_token":"signed-in","expires_in":3600}`)
	}))
	defer google.Close()
	for _, d := range []dialect{geminiOnVertex, claudeOnVertex, bedrockConverse} {
		t.Run(d.name, func(t *testing.T) {
			s := d.serve(t, always(hello))
			connect := func(trusted bool) {
				s.Client = d.connect(provider.Endpoint{BaseURL: s.url + d.base, Trusted: trusted}, &http.Client{})
			}
			connect(true)
			_, err := s.Reply(t.Context(), d.request(), provider.DiscardDeltas)
			testkit.Problem(t, err, "problem.noKey")

			t.Setenv("AWS_ACCESS_KEY_ID", "signed-in")
			t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
			t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", testkit.Write(
				t,
				t.TempDir(),
				"adc.json",
				`{"type":"authorized_user","client_id":"c","client_secret":"s","refresh_token":"r","token_uri":"`+google.URL+`"}`,
			))
			for _, trusted := range []bool{true, false} {
				connect(trusted)
				s.ask(t, d.request())
				testkit.Equal(t, strings.Contains(s.last().key, "signed-in"), trusted)
			}
		})
	}
}

func TestListsSayWhatTheServerKnows(t *testing.T) {
	lists := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, map[string]string{
			"/v1/models":     `{"data":[{"id":"m","max_input_tokens":9000,"capabilities":{"image_input":{"supported":true},"thinking":{"supported":false}}}]}`,
			"/v1beta/models": `{"models":[{"name":"models/m","inputTokenLimit":9000,"supportedGenerationMethods":["generateContent"]},{"name":"models/e"}]}`,
			"/api/tags":      `{"models":[{"name":"m"}]}`,
			"/api/show":      `{"capabilities":["completion","tools"],"model_info":{"general.architecture":"a","a.context_length":9000}}`,
		}[r.URL.Path])
	}))
	defer lists.Close()
	for _, d := range []dialect{anthropicMessages, googleGemini, ollamaChat} {
		listings, err := d.connect(provider.Endpoint{BaseURL: lists.URL + d.base, Key: key}, &http.Client{}).
			Models(t.Context())
		if err != nil || len(listings) != 1 || listings[0].Name != "m" || listings[0].Window != 9000 ||
			chat.TrueOrUnknown(listings[0].Thinks) {
			t.Errorf("%s: got %+v, %v", d.name, listings, err)
		}
	}
}
