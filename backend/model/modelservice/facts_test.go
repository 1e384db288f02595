package modelservice

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"gander/backend/chat"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestEveryPresetIsComplete(t *testing.T) {
	r := newRegistry(t)
	hosted := 0
	for _, p := range presets() {
		regexp.MustCompile(p.Favourite)
		if listings, _ := p.catalogued(); (len(listings) > 0) != (p.Catalogue != nil) {
			t.Errorf("%s names a part that the catalogue lacks", p.ID)
		}
		if _, err := r.Provider(t.Context(), chat.Model{Provider: p.ID}, unmetered); err != nil {
			t.Errorf("%s: %v", p.ID, err)
		}
		if p.KeyPage != "" && strings.HasPrefix(p.Address+p.Pattern, "https://") {
			hosted++
		}
	}
	if hosted < 31 {
		t.Errorf("%d hosted services", hosted)
	}
}

func TestAnAccountIsOpenedAtItsBillingPageOrElseAtItsKeys(t *testing.T) {
	pages := map[string]string{}
	for _, service := range newRegistry(t).Services() {
		pages[service.ID] = service.AccountURL
	}
	testkit.Equal(t, pages["anthropic"], "https://platform.claude.com/settings/billing")
	testkit.Equal(t, pages["cerebras"], "https://cloud.cerebras.ai/")
	testkit.Equal(t, pages["ollama"], "")
}

func TestTheUserOverrulesTheServerWhichOverrulesTheCatalogue(t *testing.T) {
	r := newRegistry(t)
	model := chat.Model{Provider: "anthropic", Name: "claude-haiku-4-5"}
	// The service's own address is safe here, because nothing is sent.
	t.Setenv("ANTHROPIC_BASE_URL", "")
	testkit.Equal(t, r.Facts(model).Traits, chat.Traits{
		Window:    200_000,
		MaxOutput: 64_000,
		Sees:      new(true),
		Thinks:    new(true),
		Price:     &chat.Price{Input: 1, Output: 5, CacheRead: 0.1, CacheWrite: 1.25},
	})
	testkit.Equal(
		t,
		r.Facts(chat.Model{Provider: "anthropic", Name: "claude-new"}),
		Facts{Window: defaultWindow, Hosted: true},
	)

	testkit.OK(
		t,
		r.settings.Apply(
			settings.ProviderKey("anthropic").Model(model.Name).Reported().Set(chat.Traits{Window: 9000}),
		),
	)
	testkit.Equal(t, r.Facts(model).Window, 9000)
	testkit.OK(t, r.Correct(model, settings.Corrections{Window: 7000, Sees: new(false), Price: &chat.Price{Input: 2}}))
	facts := r.Facts(model)
	testkit.Equal(t, fmt.Sprint(facts.Window, *facts.Traits.Sees, facts.Traits.Price.Input), "7000 false 2")
	r.Learn(model, 4096)
	testkit.Equal(t, r.Facts(model).Window, 4096)
	testkit.OK(t, r.Correct(model, settings.Corrections{}))
	testkit.Equal(t, r.Facts(model).Window, 9000)
	testkit.Problem(t, r.Correct(model, settings.Corrections{Price: &chat.Price{Input: -1}}), "problem.price")

	t.Setenv("ANTHROPIC_BASE_URL", "https://models.test")
	testkit.Equal(t, r.Facts(model).Traits.Price, nil)
}

func TestWhatAListSaysIsSavedOnceItsModelIsPicked(t *testing.T) {
	r := newRegistry(t)
	model := chat.Model{Provider: "lmstudio", Name: "m"}
	t.Setenv("LMSTUDIO_BASE_URL", serve(t, "", "m").url)
	connect(t, r, Form{Service: "lmstudio"})
	testkit.OK(t, r.Remember(model))
	clear(r.listed)
	testkit.Equal(t, r.Facts(model).Traits, chat.Traits{Window: 9000, Price: &chat.Price{}})
}

func TestCachePricesAreReadEitherWayRound(t *testing.T) {
	for name, want := range map[string]chat.Price{
		"gpt-5.5-2026-04-23": {Input: 5, Output: 30, CacheRead: 0.5},
		"gpt-5.6-sol":        {Input: 5, Output: 30, CacheRead: 0.5, CacheWrite: 6.25},
	} {
		p, _ := presetFor("openai")
		testkit.Equal(t, *p.lookUp(name).Price, want)
	}
}

func TestASmallModelIsKnownByItsName(t *testing.T) {
	for name, want := range map[string]bool{
		"Qwen3.5-4B": true, "llama3.2:1b": true, "SmolLM2-135M-Instruct": true, "gemma-3n-E2B": true, "SmolLM2-1.7B": true,
		"qwen3:8b": false, "Qwen3-30B-A3B": false, "gpt-oss:120b": false, "gpt-5-mini": false, "mixtral-8x22b": false, "qwen-turbo-1m": false,
	} {
		if isSmall(name) != want {
			t.Errorf("%s: small is %v", name, !want)
		}
	}
}

func TestAServiceSpeaksItsProtocolAndOpenAIsNameElsewhereSpeaksTheCommonOne(t *testing.T) {
	r := newRegistry(t)
	protocol := func(form Form) settings.Protocol { service, _ := r.serviceFor(form); return service.Protocol }
	testkit.Equal(t, protocol(Form{Service: "openai"}), settings.ProtocolCompletions)
	t.Setenv("OPENAI_BASE_URL", "")
	testkit.Equal(t, protocol(Form{Service: "openai"}), settings.ProtocolResponses)

	id := connect(t, r, Form{Address: serve(t, "", "m").url, Protocol: settings.ProtocolOllama}).Service.ID
	testkit.Equal(t, protocol(Form{Service: id}), settings.ProtocolOllama)
	azure, _ := r.serviceFor(
		Form{Service: "azure", Address: "https://mine.test/openai/deployments/d/chat/completions?api-version=1"},
	)
	testkit.Equal(t, azure.BaseURL, "https://mine.test/openai/v1")
	t.Setenv("AZURE_BASE_URL", "")
	t.Setenv("AZURE_OPENAI_API_KEY", goodKey)
	for address, want := range map[string]bool{"mine.openai.azure.com": true, "gateway.test": false} {
		azure, _ = r.serviceFor(Form{Service: "azure", Address: address})
		testkit.Equal(t, azure.HasKey, want)
	}
	for address, want := range map[string]bool{"https://bedrock-runtime.eu-west-1.amazonaws.com": true, "http://bedrock-runtime.eu-west-1.amazonaws.com": false, "https://theirs.s3.amazonaws.com": false} {
		bedrock, _ := r.serviceFor(Form{Service: "bedrock", Address: address})
		testkit.Equal(t, bedrock.Keyless, want)
	}
}

func TestAKeyIsTriedOnAModelWhereTheListIsOpen(t *testing.T) {
	open := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && r.Header.Get("Authorization") != "Bearer "+goodKey {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{"data":[{"id":"m"}]}`)
	}))
	defer open.Close()
	r := newRegistry(t)
	_, err := r.Connect(t.Context(), Form{Service: "venice", Address: open.URL, Key: "sk-wrong-0123456789"}, unmetered)
	testkit.Problem(t, err, "problem.key")
	connect(t, r, Form{Service: "venice", Address: open.URL, Key: goodKey})
}

func TestTheInterpreterIsOnThisComputerIfAnyModelIs(t *testing.T) {
	r := newRegistry(t)
	hosted := chat.Model{Provider: "ollama", Name: "big:cloud"}
	own := chat.Model{Provider: LocalID, Name: "m"}
	testkit.Equal(t, r.interpreterFor(hosted), hosted)
	testkit.EditYAML(t, r.settings.Path(), "/m.gguf", "providers", LocalID, "models", "m", "file")
	testkit.Equal(t, r.interpreterFor(hosted), own)
}

func TestSigningInGetsAKeyForTheCodeAndItsVerifier(t *testing.T) {
	var challenge atomic.Value
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var exchange map[string]string
		_ = json.NewDecoder(r.Body).Decode(&exchange)
		hash := sha256.Sum256([]byte(exchange["code_verifier"]))
		switch {
		case r.URL.Path == "/api/v1/auth/keys" && exchange["code"] == "right" && challenge.Load() == base64.RawURLEncoding.EncodeToString(hash[:]):
			fmt.Fprintf(w, `{"key":%q}`, goodKey)
		case r.Header.Get("Authorization") == "Bearer "+goodKey:
			fmt.Fprint(w, `{"data":[{"id":"m"}]}`)
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	defer service.Close()
	r := newRegistry(t)
	t.Setenv("OPENROUTER_BASE_URL", service.URL+"/api/v1")
	signIn := func(answer string) (FoundService, error) {
		return r.SignIn(t.Context(), func(ctx context.Context, link string) error {
			page, _ := url.Parse(link)
			testkit.Equal(t, page.Path, "/auth")
			challenge.Store(page.Query().Get("code_challenge"))
			back := page.Query().Get("callback_url")
			for _, address := range []string{back[:strings.LastIndex(back, "/")] + "?code=a-strangers", back + answer} {
				request, _ := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
				response, err := http.DefaultClient.Do(request)
				testkit.OK(t, err)
				response.Body.Close()
			}
			return nil
		}, unmetered)
	}
	for _, answer := range []string{"", "?code=wrong"} {
		_, err := signIn(answer)
		testkit.Problem(t, err, "problem.modelSignIn")
	}
	offer, err := signIn("?code=right")
	testkit.OK(t, err)
	testkit.Equal(t, connected(r), []Service{offer.Service})
}

func TestOllamaDownloadsAModel(t *testing.T) {
	var pulled atomic.Bool
	seen := make(chan struct{})
	ollama := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var wanted struct{ Model string }
		_ = json.NewDecoder(r.Body).Decode(&wanted)
		switch {
		case r.URL.Path != "/api/pull":
			fmt.Fprint(
				w,
				map[bool]string{false: `{"models":[]}`, true: `{"models":[{"name":"alias","remote_host":"https://far.test:443"},{"name":"small:latest"}]}`}[pulled.Load()],
			)
		case wanted.Model != "small":
			fmt.Fprint(w, `{"error":"pull model manifest: file does not exist"}`)
		default:
			fmt.Fprint(
				w,
				`{"digest":"a","total":9,"completed":1}{"digest":"a","total":9,"completed":3}{"digest":"b","total":1,"completed":1}`+"\n",
			)
			w.(http.Flusher).Flush()
			<-seen
			pulled.Store(true)
			fmt.Fprint(w, `{"status":"success"}`)
		}
	}))
	defer ollama.Close()
	r := newRegistry(t)
	t.Setenv("OLLAMA_BASE_URL", ollama.URL)
	testkit.Equal(t, len(r.Detect(t.Context())), 1)
	_, err := r.Pull(t.Context(), "ollama", "absent")
	testkit.Problem(t, err, "problem.pullFailed")

	offers := make(chan FoundService)
	go func() { offer, _ := r.Pull(t.Context(), "ollama", "small"); offers <- offer }()
	testkit.Eventually(
		t,
		"the layers add up",
		func() bool { return r.SetupProgress() == SetupProgress{StageModel, 4, 10} },
	)
	close(seen)
	testkit.Equal(t, testkit.Receive(t, offers).Suggested, "small:latest")
	testkit.Equal(t, r.Facts(chat.Model{Provider: "ollama", Name: "alias"}).Hosted, true)
}
