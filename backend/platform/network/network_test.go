package network

import (
	"encoding/base64"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

const remote = "http://models.test/"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newNetwork returns a network that knows of no proxy, whatever this computer has.
func newNetwork(t *testing.T) *Network {
	for name := range strings.FieldsSeq("HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy") {
		t.Setenv(name, "")
	}
	folder := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		// These variables set each system's cache folder.
		t.Setenv(name, folder)
	}
	n := New(
		settings.NewFile(filepath.Join(folder, "settings.yaml"), func() {}),
		secret.NewStore(filepath.Join(folder, "secrets.json"), &testkit.Keychain{Err: errors.New("no keychain")}),
	)
	n.systemRead = time.Now().Add(time.Hour)
	t.Cleanup(n.Close)
	return n
}

// listen starts a server or proxy that answers with its name and the sign-in that it got.
func listen(t *testing.T, name string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		signIn, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(r.Header.Get("Proxy-Authorization"), "Basic "))
		_, _ = io.WriteString(w, strings.TrimSpace(name+" "+string(signIn)))
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// get returns the answer or the error. A request that would leave this computer fails the test instead.
func get(t *testing.T, n *Network, address string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	must(t, err)
	if proxy, _ := n.proxyFor(request); address == remote && (proxy == nil || !IsLocal(proxy.String())) {
		t.Fatalf("the proxy is %v", proxy)
	}
	response, err := n.Client().Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func expectAnswer(t *testing.T, n *Network, address, want string) {
	t.Helper()
	if got := get(t, n, address); got != want {
		t.Errorf("the answer was %q, want %q", got, want)
	}
}

func childEnv(t *testing.T, n *Network) []string {
	t.Helper()
	env, err := n.ChildEnv(t.Context())
	must(t, err)
	return env
}

func TestOverrideBeatsEnvironmentBeatsSystem(t *testing.T) {
	n := newNetwork(t)
	n.system.HTTPProxy = listen(t, "system")
	expectAnswer(t, n, remote, "system")
	t.Setenv("HTTP_PROXY", listen(t, "environment"))
	expectAnswer(t, n, remote, "environment")
	must(t, n.SetOverride(t.Context(), settings.Network{Proxy: " " + listen(t, "override") + " "}))
	expectAnswer(t, n, remote, "override")
	expectAnswer(t, n, "http://"+listen(t, "direct"), "direct")
	must(t, n.SetOverride(t.Context(), settings.Network{}))
	expectAnswer(t, n, remote, "environment")
}

func TestProxyPasswordIsASecretOfThatProxyAlone(t *testing.T) {
	n := newNetwork(t)
	first := listen(t, "first")
	must(t, n.SetOverride(t.Context(), settings.Network{Proxy: "ann:open%20sesame@" + first}))
	current, err := n.settings.Read()
	if err != nil || current.Network.Proxy != "http://ann@"+first {
		t.Fatalf("saved %q, %v", current.Network.Proxy, err)
	}
	// The form sends back what it was shown.
	must(t, n.SetOverride(t.Context(), current.Network))
	expectAnswer(t, n, remote, "first ann:open sesame")
	must(t, n.SetOverride(t.Context(), settings.Network{Proxy: "ann@" + listen(t, "second")}))
	expectAnswer(t, n, remote, "second ann:")
}

func TestPasswordThatChildrenInheritIsRedacted(t *testing.T) {
	const proxy = "http://ann:open%20sesame@proxy.test:8080"
	for name, set := range map[string]func(*Network){
		"override":    func(n *Network) { must(t, n.SetOverride(t.Context(), settings.Network{Proxy: proxy})) },
		"by hand":     func(n *Network) { must(t, n.settings.Apply(settings.ProxyKey.Set(proxy))) },
		"environment": func(*Network) { t.Setenv("HTTPS_PROXY", proxy) },
	} {
		n := newNetwork(t)
		set(n)
		env := childEnv(t, n)
		if shown := n.secrets.Redact(
			strings.Join(env, " "),
		); !slices.Contains(env, "HTTPS_PROXY="+proxy) ||
			strings.Contains(shown, "sesame") {
			t.Errorf("%s: %s", name, shown)
		}
	}
}

func TestBadProxyIsRefusedAndItsPasswordNeverShown(t *testing.T) {
	n := newNetwork(t)
	for _, address := range []string{"ftp://ann:sesame@proxy.test", "ann:sesame@", "ann:sesame%@proxy.test", "ann:12/sesame@proxy.test", "ann:12#sesame@proxy.test"} {
		override := settings.Network{Proxy: address}
		err := n.SetOverride(t.Context(), override)
		if !chat.IsProblem(err, "problem.proxyAddress") || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s: got %v", address, err)
		}
		if shown := WithoutPassword(override).Proxy; strings.Contains(shown, "sesame") {
			t.Errorf("shown as %s", shown)
		}
	}
	if got := WithoutPassword(
		settings.Network{Proxy: "ann:sesame@proxy.test/"},
	).Proxy; got != "http://ann@proxy.test/" {
		t.Errorf("shown as %s", got)
	}
}

func TestCertificateFileIsCheckedTrustedAndInherited(t *testing.T) {
	server := httptest.NewUnstartedServer(
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "trusted") }),
	)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	n := newNetwork(t)
	if got := get(t, n, server.URL); !strings.Contains(got, "certificate") {
		t.Errorf("without the file: %s", got)
	}

	t.Chdir(t.TempDir())
	must(t, os.WriteFile("notes.txt", []byte("no certificate"), 0o600))
	must(
		t,
		os.WriteFile(
			"ca.pem",
			pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
			0o600,
		),
	)
	for _, path := range []string{"missing.pem", "notes.txt"} {
		if err := n.SetOverride(
			t.Context(),
			settings.Network{Certificates: path},
		); !chat.IsProblem(
			err,
			"problem.certificateFile",
		) {
			t.Errorf("%s: got %v", path, err)
		}
	}
	must(t, n.SetOverride(t.Context(), settings.Network{Certificates: "ca.pem"}))
	expectAnswer(t, n, server.URL, "trusted")
	// Children run in other folders.
	if path, _ := filepath.Abs("ca.pem"); !slices.Contains(childEnv(t, n), "NODE_EXTRA_CA_CERTS="+path) {
		t.Errorf("children get %v", childEnv(t, n))
	}
}

func TestChildrenGetTheProxyAndBypassItForThisComputer(t *testing.T) {
	n := newNetwork(t)
	if env := childEnv(t, n); strings.Contains(strings.Join(env, " "), "PROXY") {
		t.Errorf("without a proxy: %v", env)
	}
	t.Setenv("HTTPS_PROXY", "http://proxy.test:1")
	t.Setenv("NO_PROXY", "intranet.test")
	for _, want := range []string{"https_proxy=http://proxy.test:1", "NO_PROXY=intranet.test,localhost,127.0.0.1,::1", "NODE_USE_ENV_PROXY=1"} {
		if env := childEnv(t, n); !slices.Contains(env, want) {
			t.Errorf("%v lacks %s", env, want)
		}
	}
}

func TestIsLocal(t *testing.T) {
	for address, want := range map[string]bool{
		"http://LOCALHOST:1": true, "http://127.0.0.2": true, "http://[::1]:1": true, "http://0.0.0.0:1": true,
		"http://localhost.models.test": false, "http://localhost@models.test": false, "http://192.168.1.5": false, "%": false,
	} {
		if IsLocal(address) != want {
			t.Errorf("IsLocal(%s) = %v", address, !want)
		}
	}
}
