package secret

import (
	"context"
	"crypto/cipher"
	"net/url"
	"slices"
	"strings"
	"sync"

	"gander/backend/chat"
)

// An Inventory is what can be read of the secrets.
type Inventory struct {
	// Values holds the readable secrets by name.
	Values map[string]string
	// Unreadable holds the titles of the others.
	Unreadable []string
	// Locked is set if those are unreadable only until the keychain opens.
	Locked *chat.Problem
}

// Inventory reads every secret that it can, and so hides each from now on.
// One that cannot be decrypted spoils no other.
func (s *Store) Inventory(ctx context.Context) (Inventory, error) {
	file, err := s.read()
	if err != nil {
		return Inventory{}, err
	}
	found := Inventory{Values: map[string]string{}}
	var unreadable []string
	key := sync.OnceValues(func() (cipher.AEAD, error) { return s.key.forOpening(ctx) })
	for name, secret := range file.Secrets {
		value, err := s.reveal(name, secret, key)
		if err == nil {
			found.Values[name] = value
			continue
		}
		unreadable = append(unreadable, name)
		if chat.IsProblem(err, "problem.keychainLocked") {
			found.Locked = chat.AsProblem(err)
		}
	}
	found.Unreadable = titles(unreadable)
	return found, ctx.Err()
}

// All returns every secret that is not lost for good, by its name. It fails while the keychain is locked.
func (s *Store) All(ctx context.Context) (map[string]string, error) {
	found, err := s.Inventory(ctx)
	if err == nil && found.Locked != nil {
		return nil, chat.NewProblem("problem.keysLocked", "names", strings.Join(found.Unreadable, ", ")).
			Because(found.Locked)
	}
	return found.Values, err
}

// Title returns a secret's name as its user would know it: the service, the address or the extension that it is for.
func Title(name string) string {
	kind, rest, _ := strings.Cut(name, "/")
	parts := strings.Split(rest, "/")
	switch {
	case rest == "":
		return name
	case kind == "provider":
		return parts[0]
	case kind == "extension" && len(parts) == 3:
		return parts[1] + " (" + parts[2] + ")"
	// A longer name is that of an extension's sign-in.
	case kind == "extension" && len(parts) > 3:
		return parts[1]
	}
	if _, address, isAddress := strings.Cut(rest, "://"); isAddress {
		if parsed, err := url.Parse("//" + address); err == nil {
			return parsed.Host
		}
	}
	return rest
}

func titles(names []string) (all []string) {
	for _, name := range names {
		all = append(all, Title(name))
	}
	slices.Sort(all)
	return slices.Compact(all)
}
