//go:build !windows

package network

import (
	"context"
	"net"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"gander/backend/platform/process"
)

func systemProxies() httpproxy.Config {
	switch {
	case runtime.GOOS == "darwin":
		return parseScutil(output("/usr/sbin/scutil", "--proxy"))
	case os.Getenv("XDG_CURRENT_DESKTOP") != "":
		return parseGnome(output("gsettings", "list-recursively", "org.gnome.system.proxy"))
	default:
		return httpproxy.Config{}
	}
}

// scriptedProxy is empty here: only Windows runs proxy set-up scripts for other programs.
func scriptedProxy(*url.URL) string { return "" }

// output returns what a program prints.
func output(program string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.Env = process.CleanEnv()
	// A program that is missing or fails prints nothing, which means no proxy.
	text, _ := command.Output()
	return string(text)
}

var scutilExceptions = regexp.MustCompile(`(?s)ExceptionsList : <array> \{(.*?)\}`)

// parseScutil reads lines such as "HTTPSProxy : proxy.example".
func parseScutil(text string) httpproxy.Config {
	values := map[string]string{}
	// What follows this mark repeats the keys for each interface.
	global, _, _ := strings.Cut(text, "__SCOPED__")
	for line := range strings.Lines(global) {
		if key, value, ok := strings.Cut(strings.TrimSpace(line), " : "); ok {
			values[key] = value
		}
	}
	proxy := func(kind string) string {
		if values[kind+"Enable"] != "1" {
			return ""
		}
		return "http://" + net.JoinHostPort(values[kind+"Proxy"], values[kind+"Port"])
	}
	var bypass []string
	if list := scutilExceptions.FindStringSubmatch(global); list != nil {
		for line := range strings.Lines(list[1]) {
			if _, host, ok := strings.Cut(strings.TrimSpace(line), " : "); ok {
				bypass = append(bypass, host)
			}
		}
	}
	return httpproxy.Config{HTTPProxy: proxy("HTTP"), HTTPSProxy: proxy("HTTPS"), NoProxy: strings.Join(bypass, ",")}
}

// parseGnome reads lines such as "org.gnome.system.proxy.https host 'proxy.example'".
func parseGnome(text string) httpproxy.Config {
	values := map[string]string{}
	bare := strings.NewReplacer("@as", "", "'", "", "[", "", "]", "", " ", "")
	for line := range strings.Lines(text) {
		if fields := strings.SplitN(strings.TrimSpace(line), " ", 3); len(fields) == 3 {
			values[strings.TrimPrefix(fields[0], "org.gnome.system.proxy")+"."+fields[1]] = bare.Replace(fields[2])
		}
	}
	if values[".mode"] != "manual" {
		return httpproxy.Config{}
	}
	proxy := func(kind string) string {
		if values[kind+".host"] == "" {
			return ""
		}
		return "http://" + net.JoinHostPort(values[kind+".host"], values[kind+".port"])
	}
	return httpproxy.Config{HTTPProxy: proxy(".http"), HTTPSProxy: proxy(".https"), NoProxy: values[".ignore-hosts"]}
}
