package appframe

import (
	"context"
	"io"
	"net/http"
	"testing"

	"gander/backend/testkit"
)

func TestOnlyWellFormedHostsGetIntoThePolicy(t *testing.T) {
	declared := Domains{ConnectDomains: []string{
		"https://api.example.test",
		"wss://*.live.example.test:8443",
		"http://127.0.0.1:4000",
		"*",
		"https:",
		"https://*",
		"https://*.com",
		"http://plain.test",
		"http://127.0.0.1",
		"http://127.0.0.1:*",
		"https://10.0.0.1",
		"wails://wails",
		"https://wails.localhost",
		"'unsafe-eval'",
		"https://a.test; script-src *",
		"https://a.test\r\nX: y",
		"https://a.test\n",
	}}
	testkit.Equal(t, declared.Hosts(), []string{"*.live.example.test", "127.0.0.1:4000", "api.example.test"})
	testkit.Contains(
		t,
		declared.policy(),
		"sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline';",
		"frame-src 'none'",
		"connect-src https://api.example.test wss://*.live.example.test:8443 http://127.0.0.1:4000;",
	)
}

func TestAPageIsServedUnderItsPolicyUntilItIsClosed(t *testing.T) {
	var server Server
	t.Cleanup(server.Close)
	ctx, closePage := context.WithCancel(t.Context())
	address, err := server.Serve(ctx, Page{HTML: "<p>Hello"})
	testkit.OK(t, err)
	get := func(address string) string {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
		response, err := http.DefaultClient.Do(request)
		testkit.OK(t, err)
		defer response.Body.Close()
		testkit.Contains(
			t,
			response.Header.Get("Content-Security-Policy"),
			"sandbox allow-scripts;",
			"connect-src 'none'",
		)
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}
	testkit.Equal(t, get(address), "<p>Hello"+holdDrops)
	testkit.Equal(t, get(server.origin+"/"), "")
	closePage()
	testkit.Eventually(t, "it is gone", func() bool { return get(address) == "" })
}
