package modelservice

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gander/backend/chat"
	"gander/backend/model/local"
	"gander/backend/model/provider"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

const goodKey = "sk-good-0123456789"

// A mock is a model server. It wants its key, if it has one, and has no list if it has no models.
type mock struct {
	url      string
	lastAuth atomic.Value
}

func serve(t *testing.T, key string, models ...string) *mock {
	m := &mock{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.lastAuth.Store(r.Header.Get("Authorization"))
		switch {
		case key != "" && r.Header.Get("Authorization") != "Bearer "+key:
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/v1/chat/completions":
			fmt.Fprint(w, `{"choices":[{"message":{"content":"hi"}}]}`)
		case r.URL.Path == "/v1/models" && len(models) > 0:
			fmt.Fprintf(w, `{"data":[{"context_length":9000,"id":"%s"}]}`, strings.Join(models, `"},{"id":"`))
		case r.URL.Path == "/api/tags" && len(models) > 0:
			fmt.Fprintf(w, `{"models":[{"name":"%s"}]}`, strings.Join(models, `"},{"name":"`))
		case r.URL.Path == "/v1/key":
			w.WriteHeader(http.StatusUnauthorized)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	m.url = server.URL + "/v1"
	return m
}

// newRegistry points every preset at a server that has no models.
func newRegistry(t *testing.T) *Registry {
	t.Setenv("GANDER_PROVIDER", "")
	nothing := serve(t, "")
	for _, p := range presets() {
		t.Setenv(p.variable("BASE_URL"), nothing.url)
		t.Setenv(p.variable("API_KEY"), "")
	}
	folder := t.TempDir()
	client := &http.Client{Transport: &http.Transport{}}
	runner := local.NewRunner(
		filepath.Join(folder, "models"),
		client,
		func(context.Context) ([]string, error) { return nil, nil },
	)
	return NewRegistry(
		settings.NewFile(filepath.Join(folder, "settings.yaml"), func() {}),
		secret.NewStore(
			filepath.Join(folder, "secrets.json"),
			&testkit.Keychain{Err: errors.New("no keychain")},
		),
		client,
		runner,
		filepath.Join(folder, "prices.json"),
	)
}

func unmetered(_ provider.Request, send func() (chat.Reply, error)) (chat.Reply, error) {
	return send()
}

func TestMain(m *testing.M) { testkit.Main(m) }

func connect(t *testing.T, r *Registry, form Form) FoundService {
	t.Helper()
	offer, err := r.Connect(t.Context(), form, unmetered)
	if err != nil {
		t.Fatal(err)
	}
	return offer
}

func connected(r *Registry) []Service {
	return slices.DeleteFunc(r.Services(), func(s Service) bool { return !s.Connected })
}

func TestDetectFindsOnlyLocalPresetsWithChatModels(t *testing.T) {
	r := newRegistry(t)
	t.Setenv("OLLAMA_BASE_URL", serve(t, "", "qwen3:8b", "nomic-embed-text", "gpt-oss:120b-cloud").url)
	t.Setenv("LMSTUDIO_BASE_URL", serve(t, "", "text-embedding-3").url)
	t.Setenv("OPENAI_BASE_URL", serve(t, "", "gpt-5").url)

	offers := r.Detect(t.Context())
	want := []Option{
		{Name: "gpt-oss:120b-cloud", Destination: "ollama.com", Estimate: new(CautiousPrice())},
		{Name: "qwen3:8b"},
	}
	if len(offers) != 1 || offers[0].Service.ID != "ollama" || !reflect.DeepEqual(offers[0].Models, want) ||
		offers[0].Suggested != "qwen3:8b" {
		t.Errorf("offers = %+v", offers)
	}
	if got := connected(r); len(got) > 0 {
		t.Errorf("detecting connected %+v", got)
	}
}

func TestFailedConnectionSavesNothing(t *testing.T) {
	for _, tc := range []struct {
		problem string
		form    Form
		server  *mock
	}{
		{"problem.key", Form{Key: "sk-wrong-0123456789"}, serve(t, goodKey, "m")},
		// OpenRouter's list is public, so the key needs a check of its own.
		{"problem.key", Form{Service: "openrouter", Key: goodKey}, serve(t, "", "m")},
		{"problem.keyCharacters", Form{Key: "sk-go\u200Bod"}, serve(t, "", "m")},
		{"problem.noModels", Form{Key: goodKey}, serve(t, "", "whisper-1")},
		{"problem.notAModelServer", Form{Key: goodKey}, serve(t, "")},
	} {
		r := newRegistry(t)
		tc.form.Address = tc.server.url
		_, err := r.Connect(t.Context(), tc.form, unmetered)
		if files, _ := os.ReadDir(filepath.Dir(r.settings.Path())); !chat.IsProblem(err, tc.problem) || len(files) > 0 {
			t.Errorf("got %v and the files %v; want %s", err, files, tc.problem)
		}
	}
}

func TestKeyIsSavedAndUsedButNeverReturned(t *testing.T) {
	r := newRegistry(t)
	server := serve(t, goodKey, "m")
	offer := connect(t, r, Form{Address: server.url, Key: " " + goodKey + "\n"})
	if _, err := r.Connect(t.Context(), Form{Address: server.url, Key: "sk-wrong-0123456789"}, unmetered); err == nil {
		t.Error("a wrong key was taken")
	}
	// With no key in the form, the saved one is used.
	connect(t, r, Form{Service: offer.Service.ID})

	shown, _ := json.Marshal([]any{offer, r.Services()})
	file, _ := os.ReadFile(r.settings.Path())
	if strings.Contains(string(shown)+string(file), goodKey) {
		t.Errorf("the key is in\n%s\n%s", shown, file)
	}
	if got := connected(r); len(got) != 1 || got[0] != offer.Service || !got[0].HasKey || !got[0].Custom {
		t.Errorf("connected %+v, offered %+v", got, offer.Service)
	}
}

func TestKeysGoOnlyToTheAddressTheyWereGivenFor(t *testing.T) {
	r := newRegistry(t)
	own := serve(t, goodKey, "m")
	other := serve(t, "", "m")
	t.Setenv("OPENAI_BASE_URL", own.url)
	t.Setenv("OPENAI_API_KEY", goodKey)
	connect(t, r, Form{Service: "openai"})
	saved := connect(t, r, Form{Address: own.url, Key: goodKey}).Service.ID

	for _, service := range []string{"", "openai", saved} {
		connect(t, r, Form{Service: service, Address: other.url})
		if other.lastAuth.Load() != "" {
			t.Errorf("service %q sent %q to a typed address", service, other.lastAuth.Load())
		}
	}
	// The typed address is in the settings now.
	t.Setenv("OPENAI_BASE_URL", "")
	for _, service := range []string{"openai", saved} {
		if s, _ := r.service(service); s.BaseURL != other.url || s.HasKey {
			t.Fatalf("service = %+v", s)
		}
		if _, err := r.List(t.Context(), service); err != nil || other.lastAuth.Load() != "" {
			t.Errorf("service %q sent %q to a saved address (%v)", service, other.lastAuth.Load(), err)
		}
	}
}

func TestOwnServiceTakesItsKeyFromTheEnvironment(t *testing.T) {
	r := newRegistry(t)
	t.Setenv("MY_LAB_API_KEY", goodKey)
	if err := r.settings.Apply(
		settings.ProviderKey("my-lab").BaseURL().Set(serve(t, goodKey, "m").url),
	); err != nil {
		t.Fatal(err)
	}
	if _, err := r.List(t.Context(), "my-lab"); err != nil || r.secrets.Redact(goodKey) == goodKey {
		t.Errorf("error %v, redacted as %s", err, r.secrets.Redact(goodKey))
	}
}

func TestProviderSaysWhatIsMissing(t *testing.T) {
	r := newRegistry(t)
	// Making a provider sends nothing to this address.
	t.Setenv("OPENAI_BASE_URL", "https://models.test/v1")
	for id, problem := range map[string]string{"openai": "problem.noKey", "nobody": "problem.unknownProvider"} {
		if _, err := r.Provider(t.Context(), chat.Model{Provider: id}, unmetered); !chat.IsProblem(err, problem) {
			t.Errorf("%s: got %v", id, err)
		}
	}
	if s, _ := r.service("openai"); s.Destination != "models.test" {
		t.Errorf("destination = %q", s.Destination)
	}
}

func TestServerWithoutAListKeepsTheNamedModel(t *testing.T) {
	r := newRegistry(t)
	form := Form{Address: serve(t, goodKey).url, Key: goodKey, Model: " house-model "}
	model := chat.Model{Provider: connect(t, r, form).Service.ID, Name: "house-model"}
	if offer, err := r.List(t.Context(), model.Provider); err != nil || offer.Suggested != model.Name {
		t.Errorf("got %+v, %v", offer, err)
	}
	testkit.EditYAML(t, r.settings.Path(), 777, "providers", model.Provider, "models", model.Name, "window")
	connect(t, r, form)
	if window := r.Facts(model).Window; window != 777 {
		t.Errorf("connecting again left a window of %d", window)
	}
}

func TestDisconnectForgetsKeyAndDefaultModel(t *testing.T) {
	r := newRegistry(t)
	service := connect(t, r, Form{Address: serve(t, goodKey, "m").url, Key: goodKey}).Service
	err := errors.Join(
		r.settings.Apply(settings.ModelProviderKey.Set(service.ID), settings.ModelNameKey.Set("m")),
		r.Disconnect(service.ID),
	)
	current, _ := r.settings.Read()
	if err != nil || len(connected(r)) > 0 || r.secrets.Has(keyName(service)) || current.Model != (chat.Model{}) {
		t.Errorf("error %v, connected %+v, model %v", err, connected(r), current.Model)
	}
}

func TestAddressesAreTakenAsPeoplePasteThem(t *testing.T) {
	for text, want := range map[string]string{
		" models.test ":   "https://models.test/v1",
		"localhost:11434": "http://localhost:11434/v1",
		"[::1]:8080/":     "http://[::1]:8080/v1",
		"192.168.1.5:80":  "http://192.168.1.5:80/v1",
		"https://models.test/api/v2/chat/completions/": "https://models.test/api/v2",
		"https://localhost/v1/":                        "https://localhost/v1",

		"": "", "two words": "", "ftp://models.test": "", "https://me:secret@models.test": "", "models.test/v1?key=secret": "",
	} {
		if got, err := (preset{}).parseAddress(
			text,
			"",
		); got != want ||
			chat.IsProblem(err, "problem.address") != (want == "") {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
}

func TestSuggestionIsTheNewestFavouriteThatStaysAtHome(t *testing.T) {
	for _, tc := range []struct{ service, want, others string }{
		{"openai", "gpt-5.1", "gpt-4.1 gpt-5 gpt-5.1-mini o3"},
		{"openai", "gpt-5.10", "gpt-5.9"},
		{"openrouter", "anthropic/claude-sonnet-4.5", "anthropic/claude-sonnet-4 z-ai/glm"},
		{"anthropic", "claude-sonnet-4-6", "claude-sonnet-4-20250514 claude-opus-5"},
		{"ollama", "llama3.2", "tinyllama qwen3:480b-cloud"},
		{"ollama", "phi4", "gpt-oss:120b-cloud"},
		{"ollama", "qwen3:cloud", "zeta:cloud"},
	} {
		p, _ := presetFor(tc.service)
		var options []Option
		for name := range strings.FieldsSeq(tc.others + " " + tc.want) {
			options = append(options, Option{Name: name, Destination: p.relayOf(p.Address, name, chat.Traits{})})
		}
		if p.suggest(options, "") != tc.want {
			t.Errorf("got %s, want %s", p.suggest(options, ""), tc.want)
		}
	}
}

func TestTwoPathsOfOneHostAreTwoServices(t *testing.T) {
	r := newRegistry(t)
	first, _ := r.serviceFor(Form{Address: "https://models.test/a/v1"})
	second, _ := r.serviceFor(Form{Address: "https://models.test/b/v1"})
	if first.ID == second.ID {
		t.Errorf("both are %q", first.ID)
	}
}
