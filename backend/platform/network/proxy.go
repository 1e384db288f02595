package network

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"gander/backend/chat"
	"gander/backend/platform/settings"
)

// SetOverride checks and saves the user's proxy and certificates. A password in
// the proxy's address goes to the secrets instead of the settings.
func (n *Network) SetOverride(ctx context.Context, override settings.Network) error {
	if path, err := filepath.Abs(override.Certificates); err == nil && override.Certificates != "" {
		// The path is made absolute, since children run in other folders.
		override.Certificates = path
	}
	if _, err := loadRoots(override.Certificates); err != nil {
		return err
	}
	override.Proxy = strings.TrimSpace(override.Proxy)
	if override.Proxy != "" {
		proxy, err := parseProxy(override.Proxy)
		if err != nil {
			return err
		}
		if password, given := proxy.User.Password(); given {
			proxy.User = url.User(proxy.User.Username())
			if err := n.secrets.Set(ctx, passwordName(proxy), password); err != nil {
				return err
			}
		}
		override.Proxy = proxy.String()
	}
	return n.settings.Apply(settings.ProxyKey.Set(override.Proxy), settings.CertificatesKey.Set(override.Certificates))
}

// WithoutPassword returns an override fit to show, even if someone wrote a password into the settings file.
func WithoutPassword(override settings.Network) settings.Network {
	if proxy, err := parseProxy(override.Proxy); err == nil && proxy.User != nil {
		proxy.User = url.User(proxy.User.Username())
		override.Proxy = proxy.String()
	} else if err != nil {
		override.Proxy = override.Proxy[strings.LastIndexByte(override.Proxy, '@')+1:]
	}
	return override
}

// ChildEnv returns the variables that put a child process on the same network.
func (n *Network) ChildEnv(ctx context.Context) ([]string, error) {
	current, err := n.settings.Read()
	if err != nil {
		return nil, err
	}
	proxies, _, err := n.proxies(ctx)
	if err != nil {
		return nil, err
	}
	for _, address := range []string{proxies.HTTPProxy, proxies.HTTPSProxy} {
		// A child may print its environment, and the model would read the password there.
		if proxy, err := parseProxy(address); err == nil && strings.Contains(proxy.User.String(), ":") {
			n.secrets.Hide(proxy.User.String())
		}
	}
	env := []string{"NODE_USE_SYSTEM_CA=1"}
	if proxies.HTTPProxy != "" || proxies.HTTPSProxy != "" {
		bypass := strings.Trim(proxies.NoProxy+",localhost,127.0.0.1,::1", ",")
		// Programs disagree on the letter case that they read.
		env = append(env, "NODE_USE_ENV_PROXY=1",
			"HTTP_PROXY="+proxies.HTTPProxy, "http_proxy="+proxies.HTTPProxy,
			"HTTPS_PROXY="+proxies.HTTPSProxy, "https_proxy="+proxies.HTTPSProxy,
			"NO_PROXY="+bypass, "no_proxy="+bypass)
	}
	if path := current.Network.Certificates; path != "" {
		// Node adds its file to its own roots.
		// Python and OpenSSL use theirs alone, so that must hold the usual ones too.
		bundle, err := bundleWith(path)
		if err != nil {
			slog.Warn("programs get the user's certificates without the usual ones", "error", err)
			bundle = path
		}
		env = append(env, "NODE_EXTRA_CA_CERTS="+path, "SSL_CERT_FILE="+bundle, "REQUESTS_CA_BUNDLE="+bundle)
	}
	return env, nil
}

// ProxyFor returns the proxy for an address, or nil if it is reached directly.
func (n *Network) ProxyFor(address *url.URL) (*url.URL, error) {
	return n.proxyFor(&http.Request{URL: address})
}

func (n *Network) proxyFor(request *http.Request) (*url.URL, error) {
	if IsLocal(request.URL.String()) {
		return nil, nil
	}
	proxies, fromSystem, err := n.proxies(request.Context())
	if err != nil {
		return nil, err
	}
	if fromSystem {
		host, err := n.script.proxyFor(request.Context(), request.URL)
		if err != nil {
			return nil, err
		}
		if host != "" {
			return &url.URL{Scheme: "http", Host: host}, nil
		}
	}
	return proxies.ProxyFunc()(request.URL)
}

func (n *Network) proxies(ctx context.Context) (config httpproxy.Config, fromSystem bool, err error) {
	current, err := n.settings.Read()
	if err != nil {
		return config, false, err
	}
	if current.Network.Proxy != "" {
		address, err := n.withPassword(ctx, current.Network.Proxy)
		return httpproxy.Config{HTTPProxy: address, HTTPSProxy: address}, false, err
	}
	if env := httpproxy.FromEnvironment(); env.HTTPProxy != "" || env.HTTPSProxy != "" {
		return *env, false, nil
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if time.Since(n.systemRead) > systemProxyLifetime {
		n.system = systemProxies()
		n.systemRead = time.Now()
	}
	return n.system, true, nil
}

func (n *Network) withPassword(ctx context.Context, address string) (string, error) {
	proxy, err := parseProxy(address)
	if err != nil {
		return "", err
	}
	password, err := n.secrets.Get(ctx, passwordName(proxy))
	if password != "" {
		proxy.User = url.UserPassword(proxy.User.Username(), password)
	}
	return proxy.String(), err
}

// passwordName ties a password to its proxy, so that no other is ever sent it.
func passwordName(proxy *url.URL) string {
	return proxyPassword + "/" + proxy.User.Username() + "@" + proxy.Host
}

func parseProxy(address string) (*url.URL, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	proxy, err := url.Parse(address)
	if err != nil || !isUsableProxy(proxy) {
		// The parser's own error would quote the address, password and all.
		return nil, chat.NewProblem("problem.proxyAddress").Offer(chat.RemedyNetwork)
	}
	return proxy, nil
}

func isUsableProxy(proxy *url.URL) bool {
	// An "@" after the host means that a "/", "?" or "#" in the password was taken for the host's end.
	isCutInPassword := strings.Contains(proxy.Path+proxy.RawQuery+proxy.Fragment, "@")
	hasKnownScheme := slices.Contains([]string{"http", "https", "socks5"}, proxy.Scheme)
	return proxy.Hostname() != "" && hasKnownScheme && !isCutInPassword
}
