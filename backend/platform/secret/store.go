// Package secret keeps keys and passwords in an owner-only file, each encrypted
// with a key from the system's keychain where there is one.
package secret

import (
	"context"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"gander/backend/chat"
	"gander/backend/platform/sharedfile"
)

const format = 1

// A Store holds secrets by name. Only values are encrypted, so that asking
// whether a secret exists never raises a keychain prompt.
type Store struct {
	Redactor
	path string
	key  masterKey

	// updating keeps the file and the waiting secrets in step.
	// It is taken before the file's lock, and waitingMu after both.
	updating  sync.Mutex
	waitingMu sync.Mutex
	// waiting holds the secrets that are only in memory, until the keychain answers again.
	waiting map[string]string
}

type contents struct {
	Format  int               `json:"format"`
	Secrets map[string]stored `json:"secrets"`
}

// A stored secret is Plain only if the keychain could not be used when it was saved.
type stored struct {
	Sealed []byte `json:"sealed,omitzero"`
	Plain  string `json:"plain,omitzero"`
	// waits marks a secret that is not in the file yet.
	waits bool
}

// NewStore returns the secrets at path. It touches neither the file nor the keychain.
func NewStore(path string, keychain Keychain) *Store {
	return &Store{path: path, key: masterKey{keychain: keychain}}
}

// Get returns a secret, or "" if there is none of that name.
func (s *Store) Get(ctx context.Context, name string) (string, error) {
	file, err := s.read()
	if err != nil {
		return "", err
	}
	secret := file.Secrets[name]
	key := sync.OnceValues(func() (cipher.AEAD, error) { return s.key.forOpening(ctx) })
	value, err := s.reveal(name, secret, key)
	if err != nil || secret.Sealed == nil {
		return value, err
	}
	// The keychain has just answered, so the other secrets can be hidden and sealed without a prompt.
	for name, other := range file.Secrets {
		// A secret that is lost is reported to whoever asks for it.
		_, _ = s.reveal(name, other, key)
	}
	if file.needsSealing() {
		s.SealQuietly(ctx)
	}
	return value, nil
}

// reveal returns a secret's value. It calls key only for one that is sealed.
func (s *Store) reveal(name string, secret stored, key func() (cipher.AEAD, error)) (string, error) {
	if secret.Sealed == nil {
		return secret.Plain, nil
	}
	aead, err := key()
	if err != nil {
		return "", keyProblem(err)
	}
	value, err := aead.Open(nil, nil, secret.Sealed, []byte(name))
	if err != nil {
		return "", lost(err)
	}
	s.Hide(string(value))
	return string(value), nil
}

func lost(cause error) *chat.Problem {
	return chat.NewProblem("problem.secretLost").Because(cause).Offer(chat.RemedyKey)
}

// keyProblem explains why the key to the secrets could not be had.
func keyProblem(cause error) *chat.Problem {
	if errors.Is(cause, errNoKey) || errors.Is(cause, errDamagedKey) {
		return lost(cause)
	}
	return chat.NewProblem("problem.keychainLocked").Because(cause).Offer(chat.RemedyKey)
}

// Set saves a secret. If the keychain works, it also encrypts any that were saved without it.
//
// If the keychain has served before and fails now, the secret waits in memory; see [Store.Waiting].
// It is written unencrypted only where no keychain is in use.
func (s *Store) Set(ctx context.Context, name, value string) error {
	s.Hide(value)
	return s.update(func(file contents) error {
		// The key is fetched under the file's lock, so that two processes do not each make a first one.
		aead, keyErr := s.key.forSealing(ctx)
		if err := ctx.Err(); err != nil {
			return err
		}
		isTransient := keyErr != nil && !errors.Is(keyErr, errDamagedKey) && file.usesKeychain()
		file.Secrets[name] = stored{Plain: value, waits: isTransient && value != ""}
		if keyErr == nil {
			file.seal(aead)
		}
		return nil
	})
}

// Redact also hides the secrets that lie in the file unencrypted, which a tool could read there.
func (s *Store) Redact(text string) string {
	// An unreadable file counts as empty here, and Get reports it.
	_, _ = s.read()
	return s.Redactor.Redact(text)
}

// Lock keeps out all other processes while a secret is replaced by way of a server, as when a token is renewed.
func (s *Store) Lock(ctx context.Context) (unlock func(), err error) {
	return sharedfile.Lock(ctx, s.path+".renewal")
}

// Has reports whether a secret of that name is saved.
func (s *Store) Has(name string) bool {
	// An unreadable file counts as empty here, and Get reports it.
	file, _ := s.read()
	_, ok := file.Secrets[name]
	return ok
}

// Stamp returns a text that changes when a secret does, without asking the keychain.
func (s *Store) Stamp(name string) string {
	// An unreadable file counts as empty here, and Get reports it.
	file, _ := s.read()
	secret := file.Secrets[name]
	return fmt.Sprintf("%.8x", sha256.Sum256(append(secret.Sealed, secret.Plain...)))
}

// Forget removes every secret whose name starts with prefix.
func (s *Store) Forget(prefix string) error {
	matches := func(name string) bool { return strings.HasPrefix(name, prefix) }
	if file, err := s.read(); err != nil || !slices.ContainsFunc(slices.Collect(maps.Keys(file.Secrets)), matches) {
		return err
	}
	return s.update(func(file contents) error {
		maps.DeleteFunc(file.Secrets, func(name string, _ stored) bool { return matches(name) })
		return nil
	})
}

func (s *Store) read() (contents, error) {
	text, err := sharedfile.Read(s.path)
	if err != nil {
		return contents{}, s.unusable(err)
	}
	file, err := decode(text)
	if err != nil {
		return contents{}, s.unusable(err)
	}
	for _, secret := range file.Secrets {
		s.Hide(secret.Plain)
	}
	s.addWaiting(file)
	return file, nil
}

// update rewrites the file. change sees the waiting secrets too, and those that it leaves waiting are not written.
func (s *Store) update(change func(contents) error) error {
	s.updating.Lock()
	defer s.updating.Unlock()
	var waiting map[string]string
	err := sharedfile.Update(s.path, func(text []byte) ([]byte, error) {
		file, err := decode(text)
		if err != nil {
			return nil, err
		}
		written := maps.Clone(file.Secrets)
		s.addWaiting(file)
		if err := change(file); err != nil {
			return nil, err
		}
		waiting = file.takeWaiting(written)
		// A rewrite keeps the file's mode, which a restored backup may have widened.
		// Narrowing it fails only for a new file, and on disks without modes.
		_ = os.Chmod(s.path, 0o600)
		return json.MarshalIndent(file, "", "  ")
	})
	if err != nil {
		return s.unusable(err)
	}
	s.waitingMu.Lock()
	defer s.waitingMu.Unlock()
	s.waiting = waiting
	return nil
}

func decode(text []byte) (contents, error) {
	file := contents{Format: format}
	if len(text) > 0 {
		if err := json.Unmarshal(text, &file); err != nil {
			return contents{}, err
		}
	}
	if file.Format > format {
		return contents{}, fmt.Errorf("format %d is from a newer Gander", file.Format)
	}
	if file.Secrets == nil {
		file.Secrets = map[string]stored{}
	}
	return file, nil
}

func (s *Store) unusable(err error) error {
	return chat.NewProblem("problem.secretsFile", "path", s.path).Because(err)
}
