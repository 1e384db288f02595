package testkit

import "sync"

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
