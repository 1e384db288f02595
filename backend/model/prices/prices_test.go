package prices

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gander/assets"
	"gander/backend/chat"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func moment(t *testing.T, text string) time.Time {
	parsed, err := time.Parse(time.RFC3339, text)
	testkit.OK(t, err)
	return parsed
}

func TestAPriceGoesByTheDayTheHourAndTheLengthOfTheRequest(t *testing.T) {
	for _, c := range []struct {
		service, name, when string
		tokens              int
		want                string
	}{
		{"openai", "gpt-6.1-terra", "2026-12-22T12:00:00Z", 272_000, "1 5 0.05"},
		{"openai", "gpt-6.1-terra", "2026-12-22T12:00:00Z", 272_001, "2 7.5 0.1"},
		{"azure", "GPT-6.1-Terra", "2026-12-22T12:00:00Z", 1, "1 5 0.05"},
		{"anthropic", "claude-haiku-5-5", "2026-12-22T12:00:00Z", 100_001, "0.5 2.5 0.05"},
		{"anthropic", "claude-sonnet-4-6", "2026-03-12T12:00:00Z", 900_000, "6 22.5 0.6"},
		{"anthropic", "claude-sonnet-4-6", "2026-03-13T12:00:00Z", 900_000, "3 15 0.3"},
		{"google", "gemini-3.8-flash", "2026-12-31T23:59:59Z", 1, "0.75 3.75 0.075"},
		{"google", "gemini-3.8-flash", "2026-12-31T19:00:00-05:00", 1, "1.5 7.5 0.15"},
		{"deepseek", "deepseek-v4-pro", "2026-12-22T04:00:00Z", 1, "0.66 1.98 0.022"},
		{"deepseek", "deepseek-v4-pro", "2026-12-22T09:00:00+08:00", 1, "1.32 3.96 0.044"},
	} {
		tariff := shipped().Find(c.service, c.name).Tariff(moment(t, c.when))
		price := tariff.Apply(*cmp.Or(tariff.Price(), &chat.Price{}), c.tokens)
		if got := fmt.Sprintf("%.4g %.4g %.4g", price.Input, price.Output, price.CacheRead); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	testkit.Equal(t, shipped().Find("google", "gemini-3.8-flash-tts").ID, "gemini-3.8-flash-tts")
	testkit.Equal(t, shipped().Find("openai", "unheard-of").Tariff(time.Now()).Price(), nil)
}

func TestHoursMayRunPastMidnightAndAnUnknownConditionNeverHolds(t *testing.T) {
	night := condition{From: "22:00:00Z", Until: "02:00:00Z"}
	testkit.Equal(t, night.holds(moment(t, "2026-12-22T01:00:00Z")), true)
	testkit.Equal(t, night.holds(moment(t, "2026-12-22T12:00:00Z")), false)
	testkit.Equal(t, condition{}.holds(time.Now()), false)
}

// newStore returns a store whose settings name a server that sends *answer, or fails if that is empty.
func newStore(t *testing.T, answer *string) *Store {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if *answer == "" {
			w.WriteHeader(http.StatusBadGateway)
		}
		fmt.Fprint(w, *answer)
	}))
	t.Cleanup(server.Close)
	t.Setenv("GANDER_PRICES_URL", "")
	folder := t.TempDir()
	file := settings.NewFile(testkit.Write(t, folder, "settings.yaml", "prices_url: "+server.URL), func() {})
	store := &Store{Path: filepath.Join(folder, "prices.json"), Settings: file, HTTP: server.Client()}
	if host := store.Status().Host; host != server.Listener.Addr().String() {
		t.Fatalf("the prices would come from %s", host)
	}
	return store
}

// withFirst returns the shipped list with one more entry before Anthropic's.
func withFirst(entry string) string {
	const start = `{"id":"anthropic","models":[`
	return strings.Replace(string(assets.Prices), start, start+entry+",", 1)
}

func entry(name, prices string) string {
	return fmt.Sprintf(`{"id":%q,"match":{"equals":%[1]q},"prices":%s}`, name, prices)
}

func inputPrice(store *Store, name string) float64 {
	return cmp.Or(store.List().Find("anthropic", name).Tariff(time.Now()).Price(), &chat.Price{}).Input
}

func TestFetchedPricesReachEveryProcessUntilANewerGanderBringsItsOwn(t *testing.T) {
	answer := withFirst(entry("claude-new", `{"input_mtok":7,"output_mtok":9,"unheard_of":{}}`))
	store := newStore(t, &answer)
	other := &Store{Path: store.Path}
	testkit.Equal(t, inputPrice(other, "claude-new"), 0)
	testkit.OK(t, store.Refresh(t.Context()))
	testkit.Equal(t, inputPrice(other, "claude-new"), 7)

	// This is the publisher's older form.
	var parts struct{ Providers json.RawMessage }
	testkit.OK(t, json.Unmarshal([]byte(withFirst(entry("claude-new", `{"input_mtok":8.5}`))), &parts))
	answer = string(parts.Providers)
	testkit.OK(t, store.Refresh(t.Context()))
	testkit.Equal(t, inputPrice(store, "claude-new"), 8.5)
	testkit.Equal(t, inputPrice(other, "claude-new"), 8.5)

	older := *store.List()
	older.Date = shipped().Date.Add(-time.Hour)
	data, err := older.encode()
	testkit.OK(t, err)
	for _, content := range [][]byte{data, data[:100]} {
		testkit.OK(t, os.WriteFile(store.Path, content, 0o600))
		testkit.Equal(t, (&Store{Path: store.Path}).List() == shipped(), true)
	}
}

func TestABadOrAbsurdAnswerChangesNothing(t *testing.T) {
	answer := withFirst(entry("claude-new", `{"input_mtok":7}`))
	store := newStore(t, &answer)
	testkit.OK(t, store.Refresh(t.Context()))
	kept := testkit.Read(t, store.Path)

	answer = ""
	testkit.Problem(t, store.Refresh(t.Context()), "problem.pricesUnreachable")
	for name, bad := range map[string]string{
		"a sign-in page": "<html>Welcome to the hotel</html>",
		"cut short":      string(assets.Prices[:len(assets.Prices)/2]),
		"nothing":        "null",
		"no services":    "[]",
		"one model":      `[{"id":"anthropic","models":[` + entry("claude-new", `{"input_mtok":1}`) + `]}]`,
		"other units":    strings.ReplaceAll(string(assets.Prices), "input_mtok", "input_tok"),
		"negative":       withFirst(entry("claude-new", `{"input_mtok":-1}`)),
		"huge":           withFirst(entry("claude-new", `{"input_mtok":1,"output_mtok":1e9}`)),
		"words":          withFirst(entry("claude-new", `{"input_mtok":"free"}`)),
		"a window":       withFirst(`{"id":"claude-new","context_window":-1}`),
		"catches all":    withFirst(`{"id":"all","match":{"contains":"claude"},"prices":{"input_mtok":0.002}}`),
	} {
		t.Run(name, func(t *testing.T) {
			answer = bad
			testkit.Problem(t, store.Refresh(t.Context()), "problem.pricesAbsurd")
			testkit.Equal(t, testkit.Read(t, store.Path) == kept, true)
			testkit.Equal(t, inputPrice(store, "claude-new"), 7)
		})
	}
}

func TestOneUnlikelyOrMissingEntryKeepsItsPriceAndHoldsUpNoOther(t *testing.T) {
	var answer string
	store := newStore(t, &answer)
	const name = "claude-sonnet-5"
	for prices, want := range map[string]float64{
		`{"input_mtok":3,"output_mtok":15}`:                                             3,
		`{"input_mtok":0.000003,"output_mtok":0.000015}`:                                2,
		`{"input_mtok":3000,"output_mtok":15}`:                                          2,
		`{"input_mtok":{"base":3,"tiers":[{"start":5000,"price":0}]},"output_mtok":15}`: 2,
		`{"input_mtok":3}`: 2,
		`{"input_mtok":3,"output_mtok":15,"cache_read_mtok":300}`:                                               2,
		`[{"prices":{"input_mtok":3,"output_mtok":15}},{"constraint":{"start_date":"2999-01-01"},"prices":{}}]`: 2,
	} {
		answer = withFirst(entry(name, prices) + "," + entry("claude-new", `{"input_mtok":7}`))
		testkit.OK(t, store.Refresh(t.Context()))
		testkit.Equal(t, []float64{inputPrice(store, name), inputPrice(store, "claude-new")}, []float64{want, 7})
	}
	answer = strings.ReplaceAll(string(assets.Prices), name, "claude-renamed")
	testkit.OK(t, store.Refresh(t.Context()))
	testkit.Equal(t, inputPrice(store, name), 2)
}

func TestAClockThatIsBehindDoesNotHideAFetchedList(t *testing.T) {
	data, err := prepare(assets.Prices, shipped().Date.AddDate(-1, 0, 0))
	testkit.OK(t, err)
	testkit.Equal(t, string(data) == string(assets.Prices), true)
}
