//go:build unix

package sandbox

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"gander/backend/testkit"
)

func init() {
	roles["dial"] = func(args []string) error {
		_, err := (&net.Dialer{}).DialContext(context.Background(), args[0], args[1])
		return err
	}
}

func allowAll(context.Context, string, int) error { return nil }

func (f *fixture) listen(network, address string) net.Listener {
	listener, err := (&net.ListenConfig{}).Listen(f.Context(), network, address)
	testkit.OK(f, err)
	f.Cleanup(func() { _ = listener.Close() })
	return listener
}

func (f *fixture) cannotDial(address net.Addr) {
	f.Helper()
	testkit.Contains(
		f,
		f.works(fmt.Sprintf(`"$SELF" dial %s '%s'`, address.Network(), address)),
		"dial dial "+address.Network(),
	)
}

func TestThereIsNoWayAroundTheProxy(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		f.policy.Reach = allowAll
		f.cannotDial(f.listen("tcp", "127.0.0.1:0").Addr())

		folder, err := os.MkdirTemp("", "s") //nolint:usetesting // a socket's path must be short
		testkit.OK(f, err)
		defer os.RemoveAll(folder)
		agent := f.listen("unix", filepath.Join(folder, "agent")).Addr()
		f.cannotDial(agent)
		f.policy.Read = realPaths([]string{folder})
		f.cannotDial(agent)
	})
}

func TestTheProxyAsks(t *testing.T) {
	server := httptest.NewServer(
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "page") }),
	)
	defer server.Close()
	inEachKind(t, func(f *fixture) {
		f.needs("curl")
		if output := f.fails("curl -si " + server.URL); !LooksStopped(output) {
			f.Errorf("this does not look stopped: %s", output)
		}
		testkit.Equal(f, f.refused, []string{"127.0.0.1: this command may not use the network"})

		f.policy.Reach = allowAll
		testkit.Equal(f, f.works("curl -sS "+server.URL+" && curl -sS --proxytunnel "+server.URL), "pagepage")
		testkit.Equal(f, f.refused, nil)
	})
}

func TestAConnectionThatFailsLeavesTheFileAlone(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	inEachKind(t, func(f *fixture) {
		f.needs("curl")
		for _, reach := range []func(context.Context, string, int) error{nil, allowAll} {
			f.policy.Reach = reach
			f.fails(
				"curl -sSL -o notes.txt "+server.URL,
				"curl -sSLO "+server.URL+"/notes.txt",
				"wget -N "+server.URL+"/notes.txt",
			)
			testkit.Equal(f, testkit.Names(f.folder), []string{"notes.txt"})
			testkit.Equal(f, testkit.Read(f, f.folder, "notes.txt"), "notes")
		}
	})
}

func TestGitGoesThroughTheProxy(t *testing.T) {
	for scheme, greeting := range map[string]string{"git": "git-upload-pack", "ssh": "SSH-2.0"} {
		t.Run(scheme, func(t *testing.T) {
			inEachKind(t, func(f *fixture) {
				f.needs("git")
				f.needs(scheme)
				listener := f.listen("tcp", "127.0.0.1:0")
				heard := make(chan string, 1)
				go func() {
					if connection, err := listener.Accept(); err == nil {
						start, _ := io.ReadAll(io.LimitReader(connection, 19))
						heard <- string(start)
						_ = connection.Close()
					}
				}()
				script := fmt.Sprintf("git ls-remote %s://%s/repository", scheme, listener.Addr())
				testkit.Contains(f, f.fails(script), "may not use the network")

				f.policy.Reach = allowAll
				f.policy.GitHosts = []string{"127.0.0.1"}
				f.fails(script)
				testkit.Contains(f, testkit.Receive(f, heard), greeting)
			})
		})
	}
}

func TestKillEndsAWaitingCommand(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		asked := make(chan string, 1)
		withdrawn := make(chan error, 1)
		f.policy.Reach = func(ctx context.Context, host string, _ int) error {
			asked <- host
			<-ctx.Done()
			withdrawn <- ctx.Err()
			return ctx.Err()
		}
		run, _, err := f.start(`"$GIT_PROXY_COMMAND" Shop.TEST. 443`)
		testkit.OK(f, err)
		testkit.Equal(f, testkit.Receive(f, asked), "shop.test")
		run.Kill()
		run.Close()
		testkit.Equal(f, testkit.Receive(f, withdrawn), context.Canceled)
	})
}
