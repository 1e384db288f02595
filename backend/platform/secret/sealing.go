package secret

import (
	"context"
	"crypto/cipher"
	"maps"
	"slices"
)

// Unprotected reports whether any secret had to be saved without the keychain.
func (s *Store) Unprotected() bool {
	// An unreadable file counts as empty here, and Get reports it.
	file, _ := s.read()
	return file.has(stored.isExposed)
}

// Waiting returns the titles of the secrets that are only in memory, because the keychain failed when they were saved.
// They work for this launch, and [Store.Seal] writes them once the keychain answers.
func (s *Store) Waiting() []string {
	s.waitingMu.Lock()
	defer s.waitingMu.Unlock()
	return titles(slices.Collect(maps.Keys(s.waiting)))
}

// Seal asks the keychain now, and encrypts the secrets that wait for it or were saved without it.
func (s *Store) Seal(ctx context.Context) error {
	s.key.forgetRefusal()
	_, err := s.sealAll(ctx)
	return err
}

// SealQuietly is [Store.Seal] for a job in the background, and reports whether it has sealed anything.
// It asks the keychain only if there is something to seal, and not after the user has closed its prompt.
func (s *Store) SealQuietly(ctx context.Context) bool {
	// An unreadable file counts as empty here, and Get reports it.
	file, _ := s.read()
	if !file.needsSealing() || s.key.wouldPromptAgain() {
		return false
	}
	// A computer with no keychain fails here each time, and the window says so.
	sealed, _ := s.sealAll(ctx)
	return sealed
}

func (s *Store) sealAll(ctx context.Context) (sealed bool, _ error) {
	var keyErr error
	err := s.update(func(file contents) error {
		var aead cipher.AEAD
		aead, keyErr = s.key.forSealing(ctx)
		if keyErr == nil {
			file.seal(aead)
		}
		return nil
	})
	if keyErr != nil {
		return false, keyProblem(keyErr)
	}
	return err == nil, err
}

// SaveUnsealed writes the waiting secrets unencrypted, for a user whose keychain stays away.
func (s *Store) SaveUnsealed() error {
	return s.update(func(file contents) error {
		for name, secret := range file.Secrets {
			secret.waits = false
			file.Secrets[name] = secret
		}
		return nil
	})
}

func (s *Store) addWaiting(file contents) {
	s.waitingMu.Lock()
	defer s.waitingMu.Unlock()
	for name, value := range s.waiting {
		file.Secrets[name] = stored{Plain: value, waits: true}
	}
}

// takeWaiting returns the waiting secrets, and puts back what had been written under their names.
func (c contents) takeWaiting(written map[string]stored) map[string]string {
	waiting := map[string]string{}
	for name, secret := range c.Secrets {
		if !secret.waits {
			continue
		}
		waiting[name] = secret.Plain
		if old, wasWritten := written[name]; wasWritten {
			c.Secrets[name] = old
		} else {
			delete(c.Secrets, name)
		}
	}
	return waiting
}

func (s stored) isExposed() bool { return s.Plain != "" && !s.waits }

func (c contents) has(matches func(stored) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(c.Secrets)), matches)
}

func (c contents) needsSealing() bool {
	return c.has(func(secret stored) bool { return secret.Plain != "" })
}

// usesKeychain reports whether the keychain has served these secrets, so that its failure is likely to pass.
func (c contents) usesKeychain() bool {
	return !c.has(stored.isExposed) && c.has(func(secret stored) bool { return secret.Sealed != nil || secret.waits })
}

func (c contents) seal(aead cipher.AEAD) {
	for name, secret := range c.Secrets {
		if secret.Plain != "" {
			c.Secrets[name] = stored{Sealed: aead.Seal(nil, nil, []byte(secret.Plain), []byte(name))}
		}
	}
}
