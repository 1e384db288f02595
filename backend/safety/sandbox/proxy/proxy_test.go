package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"gander/backend/testkit"
)

// A fixture is a proxy in a made-up world, where every connection ends at one server of the test's own.
type fixture struct {
	*testing.T
	*Proxy
	address *url.URL

	mu    sync.Mutex
	steps []string
}

var names = map[string]string{
	"shop.test":   "203.0.113.7",
	"forge.test":  "2001:db8::8 203.0.113.8",
	"loop.test":   "127.0.0.1",
	"lan.test":    "192.168.7.7",
	"link.test":   "169.254.7.7",
	"vpn.test":    "100.64.7.7",
	"zero.test":   "0.0.0.0",
	"mixed.test":  "203.0.113.7 10.7.7.7",
	"mapped.test": "::ffff:10.7.7.7",
	"six.test":    "fd00::7",
	"nat.test":    "64:ff9b::a07:707",
}

func newFixture(t *testing.T, rules Rules) *fixture {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Host, r.RequestURI, r.Header.Get("X-Forwarded-For"), r.Header.Get("Proxy-Authorization"))
	}))
	t.Cleanup(server.Close)
	f := &fixture{T: t}
	if reach := rules.Reach; reach != nil {
		rules.Reach = func(ctx context.Context, host string, port int) error {
			f.note("ask %s %d", host, port)
			return reach(ctx, host, port)
		}
	}
	f.Proxy = New(rules)
	t.Cleanup(f.Close)
	f.lookUp = func(_ context.Context, _, host string) (found []netip.Addr, err error) {
		f.note("look up %s", host)
		for address := range strings.FieldsSeq(names[host]) {
			found = append(found, netip.MustParseAddr(address))
		}
		if found == nil {
			err = errors.New("no such host")
		}
		return found, err
	}
	f.dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		f.note("dial %s", address)
		return (&net.Dialer{}).DialContext(ctx, network, server.Listener.Addr().String())
	}
	port, err := f.Listen()
	testkit.OK(t, err)
	f.address = &url.URL{Scheme: "http", Host: fmt.Sprint("127.0.0.1:", port)}
	return f
}

func allowAll(context.Context, string, int) error { return nil }

func (f *fixture) note(format string, values ...any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.steps = append(f.steps, fmt.Sprintf(format, values...))
}

// did checks the steps since it was last called.
func (f *fixture) did(steps ...string) {
	f.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	testkit.Equal(f, f.steps, steps)
	f.steps = nil
}

// send writes a request as it is, and returns the whole answer.
func (f *fixture) send(request string) string {
	connection, err := (&net.Dialer{}).DialContext(f.Context(), "tcp", f.address.Host)
	testkit.OK(f, err)
	defer connection.Close()
	fmt.Fprint(connection, request)
	answer, _ := io.ReadAll(connection)
	return string(answer)
}

func (f *fixture) get(address string) string {
	return f.send(
		"GET " + address + " HTTP/1.1\r\nHost: other.test\r\nProxy-Authorization: mine\r\nConnection: close\r\n\r\n",
	)
}

// through sends text into a tunnel, and returns the answer or why there is no tunnel.
func (f *fixture) through(address, text string) string {
	tunnel, err := Tunnel(f.Context(), f.address, address)
	if err != nil {
		return err.Error()
	}
	defer tunnel.Close()
	CopyAndClose(tunnel, strings.NewReader(text))
	answer, _ := io.ReadAll(tunnel)
	return string(answer)
}

const hello = "GET /hello HTTP/1.0\r\n\r\n"

func TestItAsksThenLooksUpThenDialsWhatItChecked(t *testing.T) {
	f := newFixture(t, Rules{Reach: allowAll})
	answer := f.get("http://Shop.TEST./a?b;c")
	testkit.Contains(t, answer, "200 OK", "shop.test/a?b;c")
	testkit.Lacks(t, answer, "other.test", "mine", "127.0.0.1")
	f.did("ask shop.test 80", "look up shop.test", "dial 203.0.113.7:80")

	testkit.Contains(t, f.through("forge.test:443", hello), "/hello")
	f.did("ask forge.test 443", "look up forge.test", "dial 203.0.113.8:443")

	testkit.Contains(t, f.get("http://bücher.test/"), "502 Bad Gateway", "no such host")
	f.did("ask xn--bcher-kva.test 80", "look up xn--bcher-kva.test")
	testkit.Equal(t, f.Refused(), nil)
}

func TestARefusalSaysWhyAndLooksNothingUp(t *testing.T) {
	f := newFixture(t, Rules{Reach: func(context.Context, string, int) error { return errors.New("the user said no") }})
	testkit.Contains(t, f.get("http://shop.test/"), "403 Forbidden", "shop.test: the user said no")
	testkit.Contains(t, f.through("shop.test:443", hello), "403 Forbidden", "shop.test: the user said no")
	f.did("ask shop.test 80", "ask shop.test 443")
	testkit.Equal(t, f.Refused(), []string{"shop.test: the user said no"})

	testkit.Contains(t, newFixture(t, Rules{}).get("http://shop.test/"), "403 Forbidden", errNoNetwork.Error())
}

func TestOnlyALiteralLeadsToAPrivateAddress(t *testing.T) {
	f := newFixture(t, Rules{Reach: allowAll})
	for name := range strings.FieldsSeq("loop lan link vpn zero mixed mapped six nat") {
		testkit.Contains(t, f.get("http://"+name+".test/"), "403 Forbidden", errPrivate.Error())
		f.did("ask "+name+".test 80", "look up "+name+".test")
	}
	f.get("http://LOCALHOST:81/")
	f.did("ask localhost 81", "dial 127.0.0.1:81")
	f.get("http://[::ffff:192.168.7.7]/")
	f.did("ask 192.168.7.7 80", "dial 192.168.7.7:80")
}

func TestOddAddressesGoNowhere(t *testing.T) {
	f := newFixture(t, Rules{Reach: allowAll})
	for _, address := range []string{
		"/path", "ftp://shop.test/", "http://shop.test:0/", "http://shop.test:65558/", "http://0x7f.1/", "http://2130706433/",
		"http://shop..test/", "http://shop.test../", "http://a,b.test/", "http://./", "http://[fe80::1%25lo]/",
	} {
		testkit.Contains(t, f.get(address), "400 Bad Request")
	}
	f.did()
}

func TestTheBlockedListIsFollowedAsItChanges(t *testing.T) {
	folder := t.TempDir()
	f := newFixture(t, Rules{Reach: allowAll, BlockedFile: filepath.Join(folder, "blocked")})
	testkit.Contains(t, f.get("http://shop.test/"), "200 OK")
	testkit.Write(t, folder, "blocked", "ship.test")
	testkit.Contains(t, f.get("http://shop.test/"), "200 OK")
	f.steps = nil

	testkit.Write(t, folder, "blocked", "shop.test")
	testkit.Contains(t, f.get("http://www.SHOP.test./"), "403 Forbidden", errBlocked.Error())
	testkit.OK(t, os.Remove(f.rules.BlockedFile))
	testkit.OK(t, os.Mkdir(f.rules.BlockedFile, 0o700))
	testkit.Contains(t, f.get("http://forge.test/"), "403 Forbidden", "cannot be read")
	f.did()
}

func TestTheBlockedListInItsManyForms(t *testing.T) {
	const text = "First.TEST.\r\n# comment.test\r\n127.0.0.1 localhost\n0.0.0.0\ta.test b.test # why\n*.star.test\nhttps://pasted.test/page\nbücher.test\n203.0.113.9"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, content := range []string{text, "\uFEFF" + text, wide} {
		list := Blocklist{Path: testkit.Write(t, t.TempDir(), "blocked", content)}
		for host := range strings.FieldsSeq("first.test x.y.first.test a.test b.test star.test pasted.test xn--bcher-kva.test 203.0.113.9") {
			testkit.Equal(t, list.Check(host), errBlocked)
		}
		for host := range strings.FieldsSeq("notfirst.test test comment.test why localhost 127.0.0.1") {
			testkit.OK(t, list.Check(host))
		}
	}
}

func TestSSHAndGitGoOnlyToTheirHosts(t *testing.T) {
	f := newFixture(t, Rules{Reach: allowAll, GitHosts: []string{"Forge.test"}})
	for _, address := range []string{"shop.test:22", "shop.test:9418", "sub.forge.test:2222"} {
		testkit.Contains(t, f.through(address, hello), "403 Forbidden", errNotGitHost.Error())
	}
	f.did()
	testkit.Contains(t, f.through("forge.test:22", hello), "/hello")
	f.did("ask forge.test 22", "look up forge.test", "dial 203.0.113.8:22")

	testkit.Equal(t, f.through("shop.test:443", "SSH-2.0-test\r\n"), "")
	// This answer comes from the server, so the greeting got there.
	testkit.Contains(t, f.through("forge.test:443", "SSH-2.0-test\r\n"), "400 Bad Request")
}

func TestItGoesThroughTheUsersProxy(t *testing.T) {
	theirs := newFixture(t, Rules{Reach: allowAll})
	f := newFixture(
		t,
		Rules{Reach: allowAll, Upstream: func(*url.URL) (*url.URL, error) { return theirs.address, nil }},
	)
	testkit.Contains(t, f.get("http://Shop.test./a"), "shop.test/a")
	testkit.Contains(t, f.through("shop.test:443", hello), "/hello")
	f.did("ask shop.test 80", "look up shop.test", "ask shop.test 443", "look up shop.test")
	theirs.did(
		"ask shop.test 80",
		"look up shop.test",
		"dial 203.0.113.7:80",
		"ask shop.test 443",
		"look up shop.test",
		"dial 203.0.113.7:443",
	)

	testkit.Contains(t, f.get("http://lan.test/"), "403 Forbidden")
	testkit.Contains(t, f.get("http://localhost/"), "200 OK")
	f.get("http://unknown.test/")
	theirs.did("ask unknown.test 80", "look up unknown.test")
}

func TestATunnelSignsInToTheProxy(t *testing.T) {
	theirs := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.Header.Get("Proxy-Authorization"), http.StatusProxyAuthRequired)
	}))
	defer theirs.Close()
	_, err := Tunnel(
		t.Context(),
		&url.URL{Scheme: "http", Host: theirs.Listener.Addr().String(), User: url.UserPassword("a", "b")},
		"shop.test:443",
	)
	testkit.Contains(t, fmt.Sprint(err), "407", "Basic YTpi")
}

func TestCloseEndsOpenTunnels(t *testing.T) {
	f := newFixture(t, Rules{Reach: allowAll})
	tunnel, err := Tunnel(t.Context(), f.address, "shop.test:443")
	testkit.OK(t, err)
	defer tunnel.Close()
	ended := make(chan error)
	go func() { _, err := tunnel.Read(make([]byte, 1)); ended <- err }()
	f.Close()
	if testkit.Receive(t, ended) == nil {
		t.Error("the tunnel is still open")
	}
}
