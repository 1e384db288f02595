package network

import (
	"cmp"
	"net/url"

	"github.com/mattn/go-ieproxy"
	"golang.org/x/net/http/httpproxy"
)

func systemProxies() httpproxy.Config {
	static := ieproxy.ReloadConf().Static
	if !static.Active {
		return httpproxy.Config{}
	}
	return httpproxy.Config{
		HTTPProxy:  withScheme(cmp.Or(static.Protocols["http"], static.Protocols[""])),
		HTTPSProxy: withScheme(cmp.Or(static.Protocols["https"], static.Protocols[""])),
		NoProxy:    static.NoProxy,
	}
}

// scriptedProxy returns the host that the system's set-up script picks, if it has one.
func scriptedProxy(target *url.URL) string {
	script := ieproxy.GetConf().Automatic
	return script.FindProxyForURL(target.String())
}

func withScheme(address string) string {
	proxy, err := parseProxy(address)
	if err != nil {
		return ""
	}
	return proxy.String()
}
