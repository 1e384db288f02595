package provider_test

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/completions"
	"gander/backend/platform/network"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
)

func expect(t *testing.T, err error, problem string, kind provider.FailureKind) {
	t.Helper()
	failure, _ := errors.AsType[*provider.Failure](err)
	if failure == nil || !chat.IsProblem(err, problem) || failure.Kind != kind {
		t.Errorf("got %v; want %s with kind %d", err, problem, kind)
	}
}

func TestRefusalsAreReadFromStatusAndBody(t *testing.T) {
	for _, tc := range []struct {
		status        int
		body, problem string
		kind          provider.FailureKind
	}{
		{401, "", "problem.key", provider.Permanent},
		{400, "API key not valid", "problem.key", provider.Permanent},
		{402, "", "problem.credit", provider.Permanent},
		{429, `{"code":"insufficient_quota"}`, "problem.credit", provider.Permanent},
		{429, "too many tokens per minute", "problem.busy", provider.Transient},
		{400, "maximum context length is 8192", "problem.tooLong", provider.Permanent},
		{413, "", "problem.tooLong", provider.Permanent},
		{400, `{"code":"content_filter"}`, "problem.filtered", provider.Permanent},
		{400, "Invalid prompt: your prompt was flagged as potentially violating our usage policy", "problem.filtered", provider.Permanent},
		{400, "Content Exists Risk", "problem.filtered", provider.Permanent},
		{400, `{"code":"DataInspectionFailed"}`, "problem.filtered", provider.Permanent},
		{403, "It requires moderation. Your input was flagged", "problem.filtered", provider.Permanent},
		{500, "input new_sensitive (1026)", "problem.filtered", provider.Permanent},
		{503, "the content filter is down", "problem.server", provider.Transient},
		{403, "Content-Security-Policy", "problem.forbidden", provider.Permanent},
		{400, "gemma does not support tools", "problem.noTools", provider.Permanent},
		{500, "tools param requires --jinja flag", "problem.noTools", provider.Permanent},
		{403, "", "problem.forbidden", provider.Permanent},
		{404, "", "problem.modelNotFound", provider.Permanent},
		{407, "", "problem.proxyRefused", provider.Permanent},
		{408, "", "problem.server", provider.Transient},
		{529, "", "problem.server", provider.Transient},
		{400, "", "problem.refused", provider.Permanent},
	} {
		expect(t, provider.Endpoint{Key: "a-key"}.Refused(tc.status, nil, tc.body), tc.problem, tc.kind)
	}
}

func TestOddRetryAfterIsHarmless(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"1.5": 1500 * time.Millisecond, "1e30": 1e6 * time.Second, "-5": 0, "NaN": 0, "soon": 0, "Mon, 01 Jan 2001 00:00:00 GMT": 0,
	} {
		if got := (provider.Endpoint{}).Refused(429, http.Header{"Retry-After": {value}}, "").RetryAfter; got != want {
			t.Errorf("%s: got %v, want %v", value, got, want)
		}
	}
}

// listen starts a server that answers every request with a status, and returns its address.
func listen(t *testing.T, start func(*httptest.Server), status int) string {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if status == 0 {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(status)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	start(server)
	t.Cleanup(server.Close)
	return server.URL
}

func TestConnectionFailuresAreToldApart(t *testing.T) {
	// This address is only ever named to a proxy of the test's own.
	const remote = "https://models.test"
	plain := (*httptest.Server).Start
	secure := (*httptest.Server).StartTLS
	gone := func(server *httptest.Server) { server.Start(); server.Close() }
	for _, tc := range []struct {
		name  string
		start func(*httptest.Server)
		// A status of 0 makes the proxy hang up.
		status  int
		asProxy bool
		problem string
		kind    provider.FailureKind
	}{
		{"wrong key", plain, 401, false, "problem.key", provider.Permanent},
		{"unknown certificate", secure, 200, false, "problem.certificate", provider.Permanent},
		{"server that is not running", gone, 200, false, "problem.notRunning", provider.Unreachable},
		{"server that hangs up", plain, 0, false, "problem.cut", provider.Transient},
		{"proxy that wants a password", plain, 407, true, "problem.proxyRefused", provider.Permanent},
		{"proxy that forbids", plain, 403, true, "problem.proxyRefused", provider.Permanent},
		{"proxy that cannot get through", plain, 502, true, "problem.proxy", provider.Unreachable},
		{"proxy that is not running", gone, 200, true, "problem.proxy", provider.Unreachable},
		{"https to a plain server", func(server *httptest.Server) {
			server.Start()
			server.URL = strings.Replace(server.URL, "http", "https", 1)
		}, 200, false, "problem.notHTTPS", provider.Permanent},
	} {
		t.Run(tc.name, func(t *testing.T) {
			folder := t.TempDir()
			address := listen(t, tc.start, tc.status)
			n := network.New(
				settings.NewFile(filepath.Join(folder, "settings"), func() {}),
				secret.NewStore(filepath.Join(folder, "secrets"), nil),
			)
			if tc.asProxy {
				if err := n.SetOverride(t.Context(), settings.Network{Proxy: address}); err != nil {
					t.Fatal(err)
				}
				address = remote
			}
			_, err := completions.New(provider.Endpoint{BaseURL: address, Key: "a-key"}, n.Client()).Models(t.Context())
			expect(t, err, tc.problem, tc.kind)
		})
	}
}

func TestNameThatDoesNotResolveMeansOffline(t *testing.T) {
	client := &http.Client{
		Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
			return nil, &net.OpError{Op: "dial", Err: &net.DNSError{Err: "no such host"}}
		}},
	}
	_, err := completions.New(provider.Endpoint{BaseURL: "https://models.test"}, client).Models(t.Context())
	expect(t, err, "problem.offline", provider.Unreachable)
}

func TestNoKeyIsNotCalledAWrongOne(t *testing.T) {
	expect(t, provider.Endpoint{}.Refused(401, nil, ""), "problem.noKey", provider.Permanent)
}

func TestARefusalForSizeTellsTheWindow(t *testing.T) {
	for body, want := range map[string]int{
		"This model's maximum context length is 8192 tokens. However, you requested 9000":         8192,
		"prompt is too long: 210000 tokens > 200000 maximum":                                      200000,
		`{"message":"exceeds the available context size","n_prompt_tokens":5000,"n_ctx":4096}`:    4096,
		"The input token count (2000000) exceeds the maximum number of tokens allowed (1048576).": 1048576,
		"the context window is exceeded":                                                          0,
	} {
		if err := (provider.Endpoint{}).Refused(
			400,
			nil,
			body,
		); !provider.IsTooLong(err) ||
			provider.WindowIn(err) != want {
			t.Errorf("%s: %d", body, provider.WindowIn(err))
		}
	}
}

func TestAWrongClockIsNamed(t *testing.T) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	client := server.Client()
	client.Transport.(*http.Transport).TLSClientConfig.Time = func() time.Time { return time.Now().AddDate(100, 0, 0) }
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	response, err := client.Do(request)
	if err == nil {
		_ = response.Body.Close()
	}
	if key := (provider.Endpoint{}).ConnectionFailure(err).Problem.Phrase.Key; key != "problem.clock" {
		t.Errorf("%v is reported as %s", err, key)
	}
}
