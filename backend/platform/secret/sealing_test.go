package secret

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gander/backend/chat"
)

func (k *fakeKeychain) fail(err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.readErr = err
}

// duringOutage returns a new launch on a file with the sealed secret "a", whose keychain fails.
func duringOutage(t *testing.T) (*Store, *fakeKeychain) {
	t.Helper()
	keychain := &fakeKeychain{}
	s := NewStore(saved(t, keychain).path, keychain)
	keychain.fail(errors.New("not started yet"))
	return s, keychain
}

func expectWaiting(t *testing.T, s *Store, want ...string) {
	t.Helper()
	if got := s.Waiting(); !slices.Equal(got, want) {
		t.Errorf("waiting: %q, want %q", got, want)
	}
}

func TestKeychainErrorIsNotRememberedForTheLaunch(t *testing.T) {
	s, keychain := duringOutage(t)
	expectProblem(t, s, "a", "problem.keychainLocked")
	keychain.fail(nil)
	must(t, s.Set(t.Context(), "b", token))
	expectProtection(t, s, true)
	expectWaiting(t, s)
	expectSecret(t, s, "a", token)
}

func TestSecretSavedDuringAnOutageWaitsAndIsNeverWrittenUnencrypted(t *testing.T) {
	s, keychain := duringOutage(t)
	for _, name := range []string{"a", "b", "forgotten"} {
		must(t, s.Set(t.Context(), name, token+name))
		expectSecret(t, s, name, token+name)
	}
	must(t, s.Forget("forgotten"))
	expectProtection(t, s, true)
	expectWaiting(t, s, "a", "b")
	if s.SealQuietly(t.Context()) || !chat.IsProblem(s.Seal(t.Context()), "problem.keychainLocked") {
		t.Error("sealing did not fail")
	}

	keychain.fail(nil)
	if !s.SealQuietly(t.Context()) || s.Has("forgotten") {
		t.Error("the wrong secrets were sealed")
	}
	expectWaiting(t, s)
	expectProtection(t, s, true)
	next := NewStore(s.path, keychain)
	expectSecret(t, next, "a", token+"a")
	expectSecret(t, next, "b", token+"b")
}

func TestUserCanDoWithoutAKeychainThatStaysAway(t *testing.T) {
	s, keychain := duringOutage(t)
	must(t, s.Set(t.Context(), "b", token))
	must(t, s.SaveUnsealed())
	must(t, s.Set(t.Context(), "c", token))
	expectWaiting(t, s)
	expectSecret(t, NewStore(s.path, keychain), "c", token)
	expectProtection(t, s, false)

	keychain.fail(nil)
	expectSecret(t, s, "a", token) // Any answer of the keychain seals the rest.
	expectProtection(t, s, true)
}

func TestFirstSecretOutlastsAMomentsFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		keychain := &fakeKeychain{readErr: errors.New("busy")}
		time.AfterFunc(retryPause/2, func() { keychain.fail(nil) })
		expectProtection(t, saved(t, keychain), true)
	})
}

func TestClosedPromptDoesNotComeBackByItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, keychain := duringOutage(t)
		keychain.prompt = make(chan struct{})
		keychain.reads = 0
		time.AfterFunc(3*time.Second, func() { close(keychain.prompt) })
		expectProblem(t, s, "a", "problem.keychainLocked")
		expectProblem(t, s, "a", "problem.keychainLocked")
		must(t, s.Set(t.Context(), "b", token))
		time.Sleep(time.Hour)
		if s.SealQuietly(t.Context()) || keychain.reads != 1 {
			t.Errorf("the user was asked %d times", keychain.reads)
		}
		keychain.fail(nil)
		expectSecret(t, s, "a", token)
		expectWaiting(t, s)
	})
}

func TestReadingNeverReplacesTheKey(t *testing.T) {
	keychain := &fakeKeychain{}
	s := NewStore(saved(t, keychain).path, keychain)
	key := keychain.key
	keychain.key = ""
	expectProblem(t, s, "a", "problem.secretLost")
	if keychain.key != "" {
		t.Error("a read made a new key")
	}
	keychain.key = key
	expectSecret(t, s, "a", token)
}

func TestLostSecretIsNamedAndSpoilsNoOther(t *testing.T) {
	s := saved(t, &fakeKeychain{})
	for _, name := range []string{"provider/openai/https://x.example/v1", "extension/settings/notes/TOKEN", "extension/settings/mail/sign-in/1a", "search/https://s.example/"} {
		must(t, s.Set(t.Context(), name, token))
	}
	s = NewStore(s.path, &fakeKeychain{})
	must(t, s.Set(t.Context(), "a", "entered anew"))
	found, err := s.Inventory(t.Context())
	must(t, err)
	if got := strings.Join(
		found.Unreadable,
		", ",
	); got != "mail, notes (TOKEN), openai, s.example" ||
		found.Locked != nil {
		t.Errorf("unreadable: %s; locked: %v", got, found.Locked)
	}
	if all, err := s.All(t.Context()); err != nil || len(all) != 1 || all["a"] != "entered anew" {
		t.Errorf("all = %v, %v", all, err)
	}
}
