//go:build !windows

package network

import (
	"strings"
	"testing"

	"golang.org/x/net/http/httpproxy"
)

const scutil = `<dictionary> {
  ExceptionsList : <array> {
    0 : *.local
    1 : intranet.test
  }
  HTTPEnable : 0
  HTTPPort : 1
  HTTPProxy : old.test
  HTTPSEnable : 1
  HTTPSPort : 8443
  HTTPSProxy : proxy.test
  __SCOPED__ : <dictionary> {
    en1 : <dictionary> {
      HTTPSProxy : other.test
    }
  }
}`

const gnome = `org.gnome.system.proxy ignore-hosts ['*.local', 'intranet.test']
org.gnome.system.proxy mode 'manual'
org.gnome.system.proxy.http host ''
org.gnome.system.proxy.http port 8080
org.gnome.system.proxy.https host 'proxy.test'
org.gnome.system.proxy.https port 8443
`

func TestSystemProxySettingsAreRead(t *testing.T) {
	want := httpproxy.Config{HTTPSProxy: "http://proxy.test:8443", NoProxy: "*.local,intranet.test"}
	for name, tc := range map[string]struct{ got, want httpproxy.Config }{
		"macOS":                {parseScutil(scutil), want},
		"macOS, no output":     {got: parseScutil("")},
		"GNOME":                {parseGnome(gnome), want},
		"GNOME, switched off":  {got: parseGnome(strings.Replace(gnome, "manual", "none", 1))},
		"GNOME, no exceptions": {got: parseGnome("org.gnome.system.proxy ignore-hosts @as []\norg.gnome.system.proxy mode 'manual'")},
	} {
		if tc.got != tc.want {
			t.Errorf("%s: got %+v", name, tc.got)
		}
	}
}
