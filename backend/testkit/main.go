package testkit

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// nowhere is an address on loopback that refuses every connection.
const nowhere = "http://127.0.0.1:0"

// StartingEnv is the environment from before [Main], for running Go's own tools.
var StartingEnv = os.Environ()

// Main is the body of a TestMain. It keeps the tests from the user's home, keychain
// and settings, and lets the test binary stand in for an extension; see [Server].
func Main(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == serveFlag {
		serve(os.Args[2:])
	}
	home, err := os.MkdirTemp("", "gander-test-")
	must(err)
	defer os.RemoveAll(home)
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if isUserSetting(name) {
			must(os.Unsetenv(name))
		}
	}
	for name, value := range isolatedEnv(home) {
		must(os.Setenv(name, value))
	}
	// A failure would be lost among the lines of the lower levels.
	slog.SetLogLoggerLevel(slog.LevelWarn)
	m.Run()
}

// isUserSetting reports whether a variable could give the tests the user's folders, keys, services or proxy.
func isUserSetting(name string) bool {
	name = strings.ToUpper(name)
	prefixes := []string{"GANDER_", "XDG_", "AWS_", "GOOGLE_", "OTEL_", "LANGFUSE_"}
	suffixes := []string{"_API_KEY", "_BASE_URL", "_PROXY"}
	hasPrefix := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	hasSuffix := slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	return hasPrefix || hasSuffix
}

// isolatedEnv returns the variables that put Gander in a new home folder, with every outside address on loopback.
func isolatedEnv(home string) map[string]string {
	return map[string]string{
		"HOME":        home,
		"USERPROFILE": home,
		"GANDER_HOME": filepath.Join(home, "gander"),
		"SHELL":       "",
		"LC_ALL":      "C.UTF-8",
		"LANGUAGE":    "",

		"DBUS_SESSION_BUS_ADDRESS": "unix:path=" + filepath.Join(home, "no-bus"),
		"GANDER_CONTAINER_ENGINE":  "no-engine",
		"CHATGPT_CALLBACK_PORT":    "",

		"CHATGPT_ISSUER_URL":   nowhere,
		"GANDER_LLAMA_RELEASE": nowhere,
		"GANDER_NODE_MIRROR":   nowhere,
		"GANDER_PRICES_URL":    nowhere,
		"GANDER_REGISTRY_URL":  nowhere,
		"GANDER_UV_MIRROR":     nowhere,
		"GANDER_VERSIONS_URL":  nowhere,
		"HF_ENDPOINT":          nowhere,
		"OSV_ENDPOINT":         nowhere,
	}
}

// must panics on an error in a place that has no test to fail.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
