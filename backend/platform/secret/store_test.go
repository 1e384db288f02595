package secret

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"gander/backend/chat"
)

const token = "sk-secret-0123456789"

// A fakeKeychain has the size limit of the one in Windows.
type fakeKeychain struct {
	// If prompt is set, reading waits for it.
	prompt            chan struct{}
	readErr, writeErr error

	mu            sync.Mutex
	key           string
	reads, writes int
}

func (*fakeKeychain) ReadOther(_, _ string) (string, error) { return "", nil }

func (k *fakeKeychain) Read() (string, error) {
	if k.prompt != nil {
		<-k.prompt
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.reads++
	if k.readErr != nil {
		return "", k.readErr
	}
	return k.key, nil
}

func (k *fakeKeychain) Write(key string) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.writes++
	if len(key) > 2560 || k.writeErr != nil {
		return errors.Join(k.writeErr, errors.New("not stored"))
	}
	k.key = key
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// saved returns a store that holds the token under "a".
func saved(t *testing.T, keychain Keychain) *Store {
	t.Helper()
	s := NewStore(filepath.Join(t.TempDir(), "secrets.json"), keychain)
	must(t, s.Set(t.Context(), "a", token))
	return s
}

func expectSecret(t *testing.T, s *Store, name, want string) {
	t.Helper()
	if got, err := s.Get(t.Context(), name); err != nil || got != want {
		t.Errorf("%s = %.40q, %v", name, got, err)
	}
}

func expectProblem(t *testing.T, s *Store, name, key string) {
	t.Helper()
	if got, err := s.Get(t.Context(), name); got != "" || !chat.IsProblem(err, key) {
		t.Errorf("%s = %q, %v; want %s", name, got, err, key)
	}
}

func expectProtection(t *testing.T, s *Store, want bool) {
	t.Helper()
	text, err := os.ReadFile(s.path)
	must(t, err)
	if strings.Contains(string(text), token) == want || s.Unprotected() == want {
		t.Errorf("Unprotected = %v with %.200s", s.Unprotected(), text)
	}
	if info, _ := os.Stat(s.path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode = %v", info.Mode())
	}
}

func TestSecretLargerThanAKeychainItemIsEncrypted(t *testing.T) {
	keychain := &fakeKeychain{}
	large := strings.Repeat(token, 320)
	s := saved(t, keychain)
	must(t, s.Set(t.Context(), "large", large))
	expectProtection(t, s, true)
	expectSecret(t, NewStore(s.path, keychain), "large", large)
}

func TestKeychainIsReadOnceAndOnlyForAValue(t *testing.T) {
	first := &fakeKeychain{}
	path := saved(t, first).path
	keychain := &fakeKeychain{key: first.key}
	s := NewStore(path, keychain)
	expectSecret(t, s, "missing", "")
	if !s.Has("a") || s.Has("missing") || s.Unprotected() || s.Forget("other") != nil || keychain.reads != 0 {
		t.Errorf("looking took %d reads, or gave a wrong answer", keychain.reads)
	}
	var chats sync.WaitGroup
	for range 3 {
		chats.Go(func() { expectSecret(t, s, "a", token) })
	}
	chats.Wait()
	must(t, s.Set(t.Context(), "b", token))
	if keychain.reads != 1 || keychain.writes != 0 {
		t.Errorf("%d reads, %d writes", keychain.reads, keychain.writes)
	}
}

func TestWithoutAKeychainTheFileServesUntilThereIsOne(t *testing.T) {
	for name, keychain := range map[string]*fakeKeychain{
		"absent":      {readErr: errors.New("no service")},
		"read-only":   {writeErr: errors.New("locked")},
		"damaged key": {key: "AAAA"},
		"silent":      {},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				if name == "silent" {
					keychain.prompt = make(chan struct{})
					defer close(keychain.prompt)
				}
				s := saved(t, keychain)
				expectProtection(t, s, false)
				expectSecret(t, s, "a", token)

				s = NewStore(s.path, &fakeKeychain{})
				must(t, s.Set(t.Context(), "b", "other"))
				expectProtection(t, s, true)
				expectSecret(t, s, "a", token)
			})
		})
	}
}

func TestLateAnswerToThePromptStillCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		keychain := &fakeKeychain{}
		s := NewStore(saved(t, keychain).path, keychain)
		keychain.prompt = make(chan struct{})
		expectProblem(t, s, "a", "problem.keychainLocked")

		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if err := s.Set(ctx, "b", token); err == nil || s.Has("b") {
			t.Errorf("a cancelled save went through: %v", err)
		}
		close(keychain.prompt)
		expectSecret(t, s, "a", token)
	})
}

func TestSavingMakesARestoredFileOwnerOnlyAgain(t *testing.T) {
	s := saved(t, &fakeKeychain{readErr: errors.New("no service")})
	must(t, os.Chmod(s.path, 0o644))
	must(t, s.Set(t.Context(), "b", token))
	expectProtection(t, s, false)
}

func TestTamperingAndAChangedKeyAreNoticed(t *testing.T) {
	s := saved(t, &fakeKeychain{})
	expectProblem(t, NewStore(s.path, &fakeKeychain{}), "a", "problem.secretLost")

	file, err := s.read()
	must(t, err)
	sealed := file.Secrets["a"].Sealed
	file.Secrets["moved"], file.Secrets["cut"] = stored{Sealed: sealed}, stored{Sealed: sealed[:3]}
	file.Secrets["a"] = stored{Sealed: append([]byte{^sealed[0]}, sealed[1:]...)}
	text, _ := json.Marshal(file)
	must(t, os.WriteFile(s.path, text, 0o600))
	for name := range file.Secrets {
		expectProblem(t, s, name, "problem.secretLost")
	}
}

func TestUnreadableFileIsNeverOverwritten(t *testing.T) {
	s := saved(t, &fakeKeychain{})
	for _, text := range []string{`{"secrets":`, `{"format":2}`} {
		must(t, os.WriteFile(s.path, []byte(text), 0o600))
		expectProblem(t, s, "a", "problem.secretsFile")
		err := s.Set(t.Context(), "a", token)
		if after, _ := os.ReadFile(s.path); !chat.IsProblem(err, "problem.secretsFile") || string(after) != text {
			t.Errorf("%s became %s (%v)", text, after, err)
		}
	}
}

func TestLaunchesSideBySideShareOneKey(t *testing.T) {
	keychain := &fakeKeychain{}
	path := filepath.Join(t.TempDir(), "secrets.json")
	var launches sync.WaitGroup
	for i := range 5 {
		launches.Go(func() {
			if err := NewStore(path, keychain).Set(t.Context(), fmt.Sprint(i), token); err != nil {
				t.Error(err)
			}
		})
	}
	launches.Wait()
	for i := range 5 {
		expectSecret(t, NewStore(path, keychain), fmt.Sprint(i), token)
	}
}

func TestForgetTakesOnlyItsPrefix(t *testing.T) {
	s := saved(t, &fakeKeychain{})
	must(t, errors.Join(s.Set(t.Context(), "a/1", token), s.Set(t.Context(), "a/2", token), s.Forget("a/")))
	if s.Has("a/1") || s.Has("a/2") || !s.Has("a") {
		t.Error("the wrong secrets are left")
	}
}

func TestSecretsThatWereSeenAreRedacted(t *testing.T) {
	keychain := &fakeKeychain{}
	s := NewStore(saved(t, keychain).path, keychain)
	expectSecret(t, s, "a", token)
	s.Hide(token + "-longer")
	s.Hide("true")
	if got := s.Redact("true " + token + " " + token + "-longer"); got != "true [hidden] [hidden]" {
		t.Errorf("got %q", got)
	}
}
