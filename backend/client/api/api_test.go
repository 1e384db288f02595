package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/extension"
	"gander/backend/extension/proposal"
	"gander/backend/host"
	"gander/backend/host/session"
	"gander/backend/model/modelservice"
	"gander/backend/platform/profile"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// A page calls the services in JSON, as the interface does, and keeps all that it is told.
type page struct {
	t        *testing.T
	services *API
	host     *host.Host
	model    *testkit.Model
	told     strings.Builder
	seq      int64
}

func newPage(t *testing.T, keychain *testkit.Keychain, native Native) *page {
	p := &page{t: t, model: testkit.NewModel(t)}
	p.host = host.New(host.Options{Profile: profile.Under(t.TempDir()), Keychain: keychain, Audience: host.Window})
	t.Cleanup(p.host.Close)
	p.services = New(p.host, native)
	return p
}

// connected returns a page whose first run is done.
func connected(t *testing.T, script ...testkit.Reply) *page {
	p := newPage(t, &testkit.Keychain{}, nil)
	p.model.Script(script...)
	offer := get[modelservice.FoundService](
		p,
		"Models.Connect",
		modelservice.Form{Address: p.model.URL, Key: "a-secret-key"},
	)
	get[any](p, "Preferences.SetModel", chat.Model{Provider: offer.Service.ID, Name: offer.Suggested})
	return p
}

type reply struct {
	Value   json.RawMessage
	Problem *chat.Problem
}

func (p *page) send(method, arguments string) (answer reply) {
	p.t.Helper()
	data := p.services.Call(p.t.Context(), method, []byte(arguments))
	p.told.Write(data)
	testkit.OK(p.t, json.Unmarshal(data, &answer))
	return answer
}

func (p *page) call(method string, arguments ...any) reply {
	p.t.Helper()
	list, err := json.Marshal(append([]any{}, arguments...))
	testkit.OK(p.t, err)
	return p.send(method, string(list))
}

func get[T any](p *page, method string, arguments ...any) (value T) {
	p.t.Helper()
	answer := p.call(method, arguments...)
	if answer.Problem != nil {
		p.t.Fatalf("%s: %v", method, answer.Problem)
	}
	if answer.Value != nil {
		testkit.OK(p.t, json.Unmarshal(answer.Value, &value))
	}
	return value
}

func (p *page) refused(key, method string, arguments ...any) {
	p.t.Helper()
	if problem := p.call(method, arguments...).Problem; problem == nil || problem.Phrase.Key != key {
		p.t.Errorf("%s%v gave the problem %v, want %s", method, arguments, problem, key)
	}
}

// until follows the events, which must have no gap, up to one that matches.
func (p *page) until(matches func(chat.Event) bool) (found chat.Event) {
	p.t.Helper()
	testkit.Eventually(p.t, "the event has come", func() bool {
		for _, found = range get[[]chat.Event](p, "Session.Events", p.seq) {
			p.seq++
			testkit.Equal(p.t, found.Seq, p.seq)
			if matches(found) {
				return true
			}
		}
		return false
	})
	return found
}

func ended(event chat.Event) bool { return event.Entry != nil && event.Entry.End != nil }

func TestAReloadedPageFindsWhatWaitsAndAnswersIt(t *testing.T) {
	p := connected(t, testkit.Use(testkit.Tool("write_file", "path", "a", "content", "text")), testkit.Say("Done."))
	summary := get[chat.Summary](p, "Chats.Start", session.ChatOptions{Mode: chat.ModeApprove}, "Write", []string{})
	asked := *p.until(func(event chat.Event) bool { return event.Asked != nil }).Asked

	snapshot := get[Snapshot](p, "Session.Snapshot")
	testkit.Equal(t, snapshot.Requests, []chat.Request{asked})
	testkit.Equal(t, snapshot.Chats[0].State, chat.StateWorking)
	for _, first := range []string{"true", "false"} {
		testkit.Equal(t, string(p.call("Session.Answer", asked.ID, chat.Answer{Choice: chat.ChoiceYes}).Value), first)
	}
	testkit.Equal(t, p.until(ended).Entry.End.Reason, chat.ReasonDone)
	testkit.Equal(t, testkit.Read(t, summary.Folder, "a"), "text")
}

func TestWhateverAModelSendsCanBeShown(t *testing.T) {
	p := connected(
		t,
		testkit.Use(testkit.Call{Name: "list_files", Arguments: `{"path":"a","path":"\ud800"}`}),
		testkit.Say("Done."),
	)
	id := get[chat.Summary](p, "Chats.Start", session.ChatOptions{}, "Look", []string{}).ID
	p.until(ended)
	entries := get[chat.View](p, "Chats.View", id).Entries
	testkit.Equal(t, len(entries), 8)
	testkit.Equal(t, entries[2].Notice.Phrase.Key, "problem.unicodeMended")
}

type brokenWindow struct{ Native }

func TestEveryCallIsAnswered(t *testing.T) {
	p := newPage(t, &testkit.Keychain{}, brokenWindow{})
	for _, test := range []struct{ method, arguments, detail string }{
		{"", "[]", "no method"},
		{"Chats", "[]", "no method"},
		{"Chats.Missing", "[]", "no method"},
		{"Desktop.fetch", `["x"]`, "no method"},
		{"Chats.View", "[]", "too many or too few"},
		{"Chats.View", `["a","b"]`, "too many or too few"},
		{"Chats.View", "[7]", "the arguments of Chats.View"},
		{"Chats.View", "[", "the arguments of Chats.View"},
		{"Desktop.Copy", `["text"]`, "nil pointer"},
	} {
		testkit.Contains(t, fmt.Sprint(p.send(test.method, test.arguments).Problem), "problem.unexpected", test.detail)
	}
	p.refused("problem.chatNotFound", "Chats.View", "../settings")
	testkit.Equal(t, p.call("Chats.Stop", "absent"), reply{})
}

func TestEmptyListsAreNeverNull(t *testing.T) {
	p := newPage(t, &testkit.Keychain{}, nil)
	testkit.Equal(t, string(p.call("Session.Snapshot").Value), `{"seq":0,"chats":[],"next":"","requests":[]}`)
	testkit.Contains(t, string(p.call("Preferences.Get").Value), `"problems":[]`)
	testkit.Contains(t, string(p.call("Extensions.List").Value), `"command":""`)
	testkit.Lacks(t, p.told.String(), "null")
}

func TestNoSecretComesOut(t *testing.T) {
	p := connected(t, testkit.Reply{Status: http.StatusUnauthorized, Text: "The key a-secret-key is wrong."})
	pasted := proposal.Query{
		Place: proposal.PlaceText,
		Text:  "TOKEN=a-secret-token " + testkit.ServerCommand("exits") + " --api-key a-secret-flag",
	}
	get[any](
		p,
		"Proposals.Accept",
		pasted,
		proposal.Acceptance{ID: get[proposal.Found](p, "Proposals.Find", pasted).Proposals[0].ID},
	)
	// The page was shown what it had just sent.
	p.told.Reset()
	get[any](p, "Preferences.SetNetwork", settings.Network{Proxy: "http://ann:a-secret-password@proxy.invalid:8080"})
	summary := get[chat.Summary](p, "Chats.Start", session.ChatOptions{}, "Hi", []string{})
	testkit.Problem(t, p.until(ended).Entry.End.Problem, "problem.key")
	testkit.Equal(t, p.model.Last().Key, "a-secret-key")

	get[any](p, "Chats.View", summary.ID)
	get[any](p, "Models.List", summary.Model.Provider)
	for _, method := range []string{"Preferences.Get", "Extensions.List", "Session.Snapshot"} {
		get[any](p, method)
	}
	testkit.Contains(t, p.told.String(), `"hasKey":true`, "proxy.invalid", "the token is refused")
	testkit.Lacks(t, p.told.String(), "a-secret")
}

func TestPreferencesAreCheckedAndKept(t *testing.T) {
	p := newPage(t, &testkit.Keychain{}, nil)
	get[any](p, "Preferences.SetMode", "AUTO")
	get[any](p, "Preferences.SetTheme", "dark")
	p.refused("problem.unknownMode", "Preferences.SetMode", "reckless")
	p.refused("problem.unexpected", "Preferences.SetTheme", "pink")
	prefs := get[Prefs](p, "Preferences.Get")
	testkit.Equal(t, []any{prefs.Mode, prefs.Theme}, []any{chat.ModeAuto, settings.ThemeDark})
	p.until(func(event chat.Event) bool { return event.Signal == chat.SignalSettingsChanged })

	testkit.Write(t, p.host.Profile.Config, "settings.yaml", "mode: [")
	testkit.Problem(t, &get[Prefs](p, "Preferences.Get").Problems[0], "problem.settingsUnreadable")
}

func TestAMissingKeychainIsMentionedOnce(t *testing.T) {
	p := newPage(t, &testkit.Keychain{Err: context.DeadlineExceeded}, nil)
	state := func() []bool {
		prefs := get[Prefs](p, "Preferences.Get")
		return []bool{prefs.Unprotected, prefs.KeychainNotice}
	}
	testkit.Equal(t, state(), []bool{false, false})
	get[any](p, "Models.Connect", modelservice.Form{Address: p.model.URL, Key: "a-secret-key"})
	testkit.Equal(t, state(), []bool{true, true})
	get[any](p, "Preferences.DismissKeychainNotice")
	testkit.Equal(t, state(), []bool{true, false})
}

func TestAToolsRuleShowsOnItsCard(t *testing.T) {
	p := newPage(t, &testkit.Keychain{}, nil)
	card := func() extension.ToolCard { return get[[]extension.Card](p, "Extensions.List")[1].Tools[0] }
	for _, rule := range []settings.Rule{settings.RuleNever, settings.RuleByMode} {
		get[any](p, "Extensions.SetRule", card().Name, rule)
		p.refused("problem.unexpected", "Extensions.SetRule", card().Name, "sometimes")
		testkit.Equal(t, card().Rule, rule)
	}
}

func TestBrowseListsWhatIsVisible(t *testing.T) {
	p := newPage(t, &testkit.Keychain{}, nil)
	root := t.TempDir()
	for _, name := range []string{"file", "shown/file", ".hidden/file"} {
		testkit.Write(t, root, name, "")
	}
	testkit.Equal(
		t,
		get[Folder](p, "Desktop.Browse", root),
		Folder{root, filepath.Dir(root), []string{filepath.Join(root, "shown")}, []string{filepath.Join(root, "file")}},
	)
	p.refused("problem.folderMissing", "Desktop.Browse", filepath.Join(root, "absent"))
}

func TestOnlyImagesAreFetched(t *testing.T) {
	p := newPage(t, &testkit.Keychain{}, nil)
	root := t.TempDir()
	testkit.Write(t, root, "image", testkit.PNG)
	testkit.Write(t, root, "page.png", "<html>")
	testkit.Write(t, root, "huge", testkit.PNG+strings.Repeat("x", maxImageBytes))
	server := httptest.NewServer(http.FileServer(http.Dir(root)))
	defer server.Close()
	testkit.Contains(t, get[string](p, "Desktop.FetchImage", server.URL+"/image"), "data:image/png;base64,iVBOR")
	for _, name := range []string{"/page.png", "/huge", "/absent"} {
		p.refused("problem.image", "Desktop.FetchImage", server.URL+name)
	}
}
