package network

import (
	"context"
	"errors"
	"net/url"
	"testing"
	"testing/synctest"
	"time"

	"gander/backend/testkit"
)

func TestTheSetUpScriptIsAskedOnceForAServerAndHoldsUpNoStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var asked []string
		script := &proxyScript{ask: func(server *url.URL) string {
			asked = append(asked, server.String())
			time.Sleep(10 * time.Second)
			return "proxy.test:8080"
		}}
		stopped, stop := context.WithCancel(t.Context())
		stop()
		_, err := script.proxyFor(stopped, &url.URL{Scheme: "https", Host: "a.test"})
		testkit.Equal(t, errors.Is(err, context.Canceled), true)

		use := func(host, path string) {
			proxy, err := script.proxyFor(t.Context(), &url.URL{Scheme: "https", Host: host, Path: path})
			testkit.OK(t, err)
			testkit.Equal(t, proxy, "proxy.test:8080")
		}
		use("a.test", "/one")
		use("a.test", "/two")
		use("b.test", "/one")
		time.Sleep(scriptLifetime)
		use("a.test", "/three")
		testkit.Equal(t, asked, []string{"https://a.test/", "https://b.test/", "https://a.test/"})
	})
}
