package testkit

import (
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"gander/backend/chat"
)

// Patience is how long a test waits for what must happen. Only a failing test waits it out.
const Patience = 30 * time.Second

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
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		upper := strings.ToUpper(name)
		if strings.HasPrefix(upper, "GANDER_") || strings.HasPrefix(upper, "XDG_") || strings.HasPrefix(upper, "AWS_") || strings.HasPrefix(upper, "GOOGLE_") ||
			strings.HasPrefix(upper, "OTEL_") ||
			strings.HasPrefix(upper, "LANGFUSE_") ||
			strings.HasSuffix(upper, "_API_KEY") ||
			strings.HasSuffix(upper, "_BASE_URL") ||
			strings.HasSuffix(upper, "_PROXY") {
			_ = os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"HOME": home, "SHELL": "", "LC_ALL": "C.UTF-8", "LANGUAGE": "", "OSV_ENDPOINT": nowhere, "GANDER_REGISTRY_URL": nowhere,
		"HF_ENDPOINT": nowhere, "GANDER_LLAMA_RELEASE": nowhere, "GANDER_NODE_MIRROR": nowhere, "GANDER_UV_MIRROR": nowhere, "GANDER_CONTAINER_ENGINE": "no-engine",
		"GANDER_PRICES_URL": nowhere, "GANDER_VERSIONS_URL": nowhere,
		"CHATGPT_ISSUER_URL": nowhere, "CHATGPT_CALLBACK_PORT": "",
		"USERPROFILE": home, "GANDER_HOME": filepath.Join(home, "gander"),
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=" + filepath.Join(home, "no-bus"),
	} {
		_ = os.Setenv(name, value)
	}
	slog.SetLogLoggerLevel(slog.LevelWarn) // or a failure is lost among the lines
	m.Run()
}

// A Keychain lives in memory. The zero value is empty and works.
type Keychain struct {
	// Err makes it a keychain that is absent or locked.
	Err error

	mu  sync.Mutex
	key string
}

// Read implements secret.Keychain.
func (k *Keychain) Read() (string, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.key, k.Err
}

// Write implements secret.Keychain.
func (k *Keychain) Write(key string) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.key = key
	return k.Err
}

// ReadOther implements secret.Keychain. It holds no other app's items.
func (*Keychain) ReadOther(_, _ string) (string, error) { return "", nil }

// Eventually waits until the condition holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Receive waits for a value from a channel.
func Receive[T any](t testing.TB, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(Patience):
		t.Fatalf("gave up waiting for a %T", value)
	}
	return value
}

// Gone waits until the processes have ended.
func Gone(t testing.TB, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		Eventually(t, "the process is gone", func() bool { return !Alive(pid) })
	}
}

// OK ends the test if there is an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test unless the values are deeply equal.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

// Contains fails the test unless text holds every part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

// Lacks fails the test if text holds any of the parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q must not be in:\n%.3000s", part, text)
		}
	}
}

// Problem fails the test unless err is the problem with this key.
func Problem(t testing.TB, err error, key string) {
	t.Helper()
	if !chat.IsProblem(err, key) {
		t.Errorf("got the error %v, want %s", err, key)
	}
}

// Write makes a file and its folders, and returns its path.
func Write(t testing.TB, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	OK(t, os.MkdirAll(filepath.Dir(path), 0o700))
	OK(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Read returns what is in a file.
func Read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	OK(t, err)
	return string(data)
}

// Names returns what is in a folder, which may be missing.
func Names(path ...string) []string {
	entries, _ := os.ReadDir(filepath.Join(path...))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
