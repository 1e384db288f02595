package webserver

import (
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"gander/backend/client/api"
	"gander/backend/host"
	"gander/backend/platform/profile"
	"gander/backend/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func serve(t *testing.T) (*Server, *host.Host) {
	h := host.New(
		host.Options{Profile: profile.Under(t.TempDir()), Keychain: &testkit.Keychain{}, Audience: host.Window},
	)
	server, err := Listen(t.Context(), 0)
	testkit.OK(t, err)
	ended := make(chan error)
	go func() {
		ended <- server.Serve(t.Context(), api.New(h, nil), fstest.MapFS{"index.html": {Data: []byte("the page")}})
	}()
	t.Cleanup(func() {
		testkit.OK(t, testkit.Receive(t, ended))
		h.Close()
	})
	return server, h
}

type answer struct {
	status int
	header http.Header
	body   string
}

// ask always connects to the test's own server, whatever the headers claim.
func ask(t *testing.T, server *Server, method, path string, headers map[string]string) answer {
	t.Helper()
	request, err := http.NewRequestWithContext(
		t.Context(),
		method,
		"http://"+server.listener.Addr().String()+path,
		strings.NewReader(`["auto"]`),
	)
	testkit.OK(t, err)
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	request.Host = headers["Host"]
	response, err := http.DefaultClient.Do(request)
	testkit.OK(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	testkit.OK(t, err)
	return answer{response.StatusCode, response.Header, string(body)}
}

func TestOnlyItsOwnPageCanCallTheServices(t *testing.T) {
	server, h := serve(t)
	other, _ := serve(t)
	origin, token, _ := strings.Cut(server.URL(), "/#token=")
	_, port, _ := net.SplitHostPort(server.listener.Addr().String())
	bearer := "Bearer " + token
	const path = "/api/Preferences.SetMode"

	for _, test := range []struct {
		headers map[string]string
		status  int
	}{
		{nil, http.StatusUnauthorized},
		{map[string]string{"Authorization": "Bearer "}, http.StatusUnauthorized},
		{map[string]string{"Authorization": "Bearer " + other.token}, http.StatusUnauthorized},
		{map[string]string{"Cookie": "token=" + token}, http.StatusUnauthorized},
		{map[string]string{"Authorization": bearer, "Origin": "https://example.invalid"}, http.StatusForbidden},
		{map[string]string{"Authorization": bearer, "Origin": "http://" + other.hosts[0]}, http.StatusForbidden},
		{map[string]string{"Authorization": bearer, "Origin": "null"}, http.StatusForbidden},
		{map[string]string{"Authorization": bearer, "Host": "example.invalid:" + port, "Origin": "http://example.invalid:" + port}, http.StatusForbidden},
	} {
		if got := ask(t, server, http.MethodPost, path, test.headers); got.status != test.status {
			t.Errorf("%v got %d, want %d", test.headers, got.status, test.status)
		}
	}
	testkit.Equal(
		t,
		ask(t, server, http.MethodGet, path, map[string]string{"Authorization": bearer}).status,
		http.StatusNotFound,
	)
	testkit.Equal(t, testkit.Names(h.Profile.Config), nil)

	for _, headers := range []map[string]string{
		{"Authorization": bearer, "Origin": origin},
		{"Authorization": bearer, "Host": "localhost:" + port, "Origin": "http://localhost:" + port},
	} {
		testkit.Equal(t, ask(t, server, http.MethodPost, path, headers).body, "{}")
	}
	testkit.Contains(t, testkit.Read(t, h.Settings.Path()), "mode: auto")
}

func TestThePageNeedsNoTokenAndCannotBeFramed(t *testing.T) {
	server, _ := serve(t)
	page := ask(t, server, http.MethodGet, "/", nil)
	testkit.Equal(t, page.body, "the page")
	testkit.Equal(t, page.header.Get("Content-Security-Policy"), "frame-ancestors 'none'")
	testkit.Equal(
		t,
		ask(t, server, http.MethodGet, "/", map[string]string{"Host": "example.invalid"}).status,
		http.StatusForbidden,
	)
}

func TestItListensOnLoopbackAndExplainsATakenPort(t *testing.T) {
	server, _ := serve(t)
	address := server.listener.Addr().(*net.TCPAddr)
	testkit.Equal(t, address.IP.IsLoopback(), true)
	testkit.Contains(t, server.URL(), "http://127.0.0.1:"+strconv.Itoa(address.Port)+"/#token=")
	_, err := Listen(t.Context(), address.Port)
	testkit.Problem(t, err, "problem.port")
}
