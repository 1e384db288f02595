package secret

import (
	"errors"

	"github.com/zalando/go-keyring"
)

// A Keychain holds the one key that the secrets are encrypted with. One item is
// all that works everywhere: Windows refuses large ones, and macOS prompts for each.
type Keychain interface {
	// Read returns "" if there is no key yet.
	Read() (string, error)
	Write(key string) error
	// ReadOther returns another app's item, or "" if there is none.
	ReadOther(service, account string) (string, error)
}

// SystemKeychain is the operating system's keychain.
type SystemKeychain struct{}

const (
	service = "Gander"
	account = "secrets-key"
)

// Read implements [Keychain].
func (k SystemKeychain) Read() (string, error) { return k.ReadOther(service, account) }

// Write implements [Keychain].
func (SystemKeychain) Write(key string) error { return keyring.Set(service, account, key) }

// ReadOther implements [Keychain].
func (SystemKeychain) ReadOther(service, account string) (string, error) {
	value, err := keyring.Get(service, account)
	if errors.Is(err, keyring.ErrNotFound) {
		return "", nil
	}
	return value, err
}

// WriteOther saves an item that is not the key to the secrets.
func (SystemKeychain) WriteOther(service, account, value string) error {
	return keyring.Set(service, account, value)
}

// DeleteOther removes an item that WriteOther has saved.
func (SystemKeychain) DeleteOther(service, account string) error {
	return keyring.Delete(service, account)
}

// OtherApps returns another app's item in the keychain, which takes the user's yes. It is "" if there is none.
func (s *Store) OtherApps(service, account string) (string, error) {
	return s.key.keychain.ReadOther(service, account)
}
