package secret

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// Saving can do without the keychain, so it gives up sooner than reading,
	// which leaves time to type a password into the keychain's prompt.
	saveTimeout = 15 * time.Second
	readTimeout = time.Minute

	// A keychain that takes this long to fail has shown a prompt, which the user has closed.
	promptTime = time.Second
	// After such a refusal the keychain is left alone for so long, since several secrets are often read together.
	refusalCooldown = 10 * time.Second
	// The first failure of a launch is tried again after this pause.
	retryPause = 250 * time.Millisecond
)

var (
	errNoKey      = errors.New("the keychain holds no key of Gander's")
	errDamagedKey = errors.New("the key in the keychain is damaged")
)

// A masterKey is the key that all secrets are sealed with.
// Once fetched it is kept for the launch, and a failure is not.
type masterKey struct {
	keychain Keychain

	mu     sync.Mutex
	latest *attempt
}

// An attempt is one request to the keychain. Such a request cannot be cancelled and may sit behind a prompt,
// so it runs on its own: a caller can give up on it, and a later one still finds the answer.
type attempt struct {
	done chan struct{}
	// These are set once done is closed.
	aead      cipher.AEAD
	err       error
	refusedAt time.Time
}

func (a *attempt) hasEnded() bool {
	select {
	case <-a.done:
		return true
	default:
		return false
	}
}

// isRetryDue reports whether the attempt has failed, and another is due.
func (a *attempt) isRetryDue() bool {
	return a.hasEnded() && a.err != nil && time.Since(a.refusedAt) >= refusalCooldown
}

// forOpening returns the key, and never makes one.
// A keychain that is still starting may say that it has none, and a new one would replace the real one.
func (m *masterKey) forOpening(ctx context.Context) (cipher.AEAD, error) {
	return m.begin(readKey).wait(ctx, readTimeout)
}

// forSealing returns the key, and makes one if the keychain says that it has none.
func (m *masterKey) forSealing(ctx context.Context) (cipher.AEAD, error) {
	aead, err := m.begin(readOrMakeKey).wait(ctx, saveTimeout)
	if errors.Is(err, errNoKey) {
		// The call has joined a reader's attempt, which makes no key.
		return m.begin(readOrMakeKey).wait(ctx, saveTimeout)
	}
	return aead, err
}

// wouldPromptAgain reports whether the keychain's prompt is open, or was closed by the user the last time.
func (m *masterKey) wouldPromptAgain() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.latest != nil && (!m.latest.hasEnded() || !m.latest.refusedAt.IsZero())
}

// forgetRefusal lets the next attempt begin at once.
func (m *masterKey) forgetRefusal() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.latest != nil && m.latest.hasEnded() && m.latest.err != nil {
		m.latest = nil
	}
}

// begin returns the attempt that counts now, which is a new one if the last has failed.
func (m *masterKey) begin(fetch func(Keychain) (cipher.AEAD, error)) *attempt {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.latest != nil && !m.latest.isRetryDue() {
		return m.latest
	}
	isFirst := m.latest == nil
	next := &attempt{done: make(chan struct{})}
	m.latest = next
	go func() {
		defer close(next.done)
		next.run(m.keychain, fetch)
		if isFirst && next.err != nil && next.refusedAt.IsZero() {
			time.Sleep(retryPause)
			next.run(m.keychain, fetch)
		}
	}()
	return next
}

func (a *attempt) run(keychain Keychain, fetch func(Keychain) (cipher.AEAD, error)) {
	began := time.Now()
	a.aead, a.err = fetch(keychain)
	if a.err != nil && !errors.Is(a.err, errNoKey) && time.Since(began) >= promptTime {
		a.refusedAt = time.Now()
	}
}

func (a *attempt) wait(ctx context.Context, timeout time.Duration) (cipher.AEAD, error) {
	select {
	case <-a.done:
		return a.aead, a.err
	case <-time.After(timeout):
		return nil, fmt.Errorf("the keychain did not answer within %v", timeout)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func readKey(keychain Keychain) (cipher.AEAD, error) {
	text, err := keychain.Read()
	if err != nil {
		return nil, err
	}
	if text == "" {
		return nil, errNoKey
	}
	return cipherOf(text)
}

// readOrMakeKey makes a key only when the keychain says it has none. After a denial the stored one must survive.
func readOrMakeKey(keychain Keychain) (cipher.AEAD, error) {
	aead, err := readKey(keychain)
	if !errors.Is(err, errNoKey) {
		return aead, err
	}
	key := make([]byte, 32)
	rand.Read(key)
	text := base64.StdEncoding.EncodeToString(key)
	if err := keychain.Write(text); err != nil {
		return nil, err
	}
	return cipherOf(text)
}

func cipherOf(text string) (cipher.AEAD, error) {
	key, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamagedKey, err)
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamagedKey, err)
	}
	return cipher.NewGCMWithRandomNonce(block)
}
