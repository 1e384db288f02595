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

func (c *computer) listen(network, address string) net.Listener {
	listener, err := (&net.ListenConfig{}).Listen(c.Context(), network, address)
	testkit.OK(c, err)
	c.Cleanup(func() { _ = listener.Close() })
	return listener
}

func (c *computer) cannotDial(address net.Addr) {
	c.Helper()
	testkit.Contains(
		c,
		c.works(fmt.Sprintf(`"$SELF" dial %s '%s'`, address.Network(), address)),
		"dial dial "+address.Network(),
	)
}

func TestThereIsNoWayAroundTheProxy(t *testing.T) {
	inEachKind(t, func(c *computer) {
		c.policy.Reach = allowAll
		c.cannotDial(c.listen("tcp", "127.0.0.1:0").Addr())

		folder, err := os.MkdirTemp("", "s") //nolint:usetesting // a socket's path must be short
		testkit.OK(c, err)
		defer os.RemoveAll(folder)
		agent := c.listen("unix", filepath.Join(folder, "agent")).Addr()
		c.cannotDial(agent)
		c.policy.Read = realPaths([]string{folder})
		c.cannotDial(agent)
	})
}

func TestTheProxyAsks(t *testing.T) {
	server := httptest.NewServer(
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "page") }),
	)
	defer server.Close()
	inEachKind(t, func(c *computer) {
		c.needs("curl")
		if output := c.fails("curl -si " + server.URL); !LooksStopped(output) {
			c.Errorf("this does not look stopped: %s", output)
		}
		testkit.Equal(c, c.refused, []string{"127.0.0.1: this command may not use the network"})

		c.policy.Reach = allowAll
		testkit.Equal(c, c.works("curl -sS "+server.URL+" && curl -sS --proxytunnel "+server.URL), "pagepage")
		testkit.Equal(c, c.refused, nil)
	})
}

func TestAConnectionThatFailsLeavesTheFileAlone(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	inEachKind(t, func(c *computer) {
		c.needs("curl")
		for _, reach := range []func(context.Context, string, int) error{nil, allowAll} {
			c.policy.Reach = reach
			c.fails(
				"curl -sSL -o notes.txt "+server.URL,
				"curl -sSLO "+server.URL+"/notes.txt",
				"wget -N "+server.URL+"/notes.txt",
			)
			testkit.Equal(c, testkit.Names(c.folder), []string{"notes.txt"})
			testkit.Equal(c, testkit.Read(c, c.folder, "notes.txt"), "notes")
		}
	})
}

func TestGitGoesThroughTheProxy(t *testing.T) {
	for scheme, greeting := range map[string]string{"git": "git-upload-pack", "ssh": "SSH-2.0"} {
		t.Run(scheme, func(t *testing.T) {
			inEachKind(t, func(c *computer) {
				c.needs("git")
				c.needs(scheme)
				listener := c.listen("tcp", "127.0.0.1:0")
				heard := make(chan string, 1)
				go func() {
					if connection, err := listener.Accept(); err == nil {
						start, _ := io.ReadAll(io.LimitReader(connection, 19))
						heard <- string(start)
						_ = connection.Close()
					}
				}()
				script := fmt.Sprintf("git ls-remote %s://%s/repository", scheme, listener.Addr())
				testkit.Contains(c, c.fails(script), "may not use the network")

				c.policy.Reach = allowAll
				c.policy.GitHosts = []string{"127.0.0.1"}
				c.fails(script)
				testkit.Contains(c, testkit.Receive(c, heard), greeting)
			})
		})
	}
}

func TestKillEndsAWaitingCommand(t *testing.T) {
	inEachKind(t, func(c *computer) {
		asked := make(chan string, 1)
		withdrawn := make(chan error, 1)
		c.policy.Reach = func(ctx context.Context, host string, _ int) error {
			asked <- host
			<-ctx.Done()
			withdrawn <- ctx.Err()
			return ctx.Err()
		}
		run, _, err := c.start(`"$GIT_PROXY_COMMAND" Shop.TEST. 443`)
		testkit.OK(c, err)
		testkit.Equal(c, testkit.Receive(c, asked), "shop.test")
		run.Kill()
		run.Close()
		testkit.Equal(c, testkit.Receive(c, withdrawn), context.Canceled)
	})
}
