package doctor

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"gander/backend/chat"
)

const (
	checkKeychain = "keychain"
	// The item has a service of its own, so it cannot be mistaken for the key to the user's secrets.
	keychainService = "Gander check"
	// This leaves time to type a password into the keychain's prompt.
	keychainTimeout = time.Minute
)

// Items are a keychain's entries, by service and account.
type Items interface {
	WriteOther(service, account, value string) error
	ReadOther(service, account string) (string, error)
	DeleteOther(service, account string) error
}

// A Keychain checks the system's keychain. Its Items are nil if there is none.
type Keychain struct{ Items Items }

// Step saves an item, reads it back and deletes it.
func (k Keychain) Step() Step {
	return Step{Doing: chat.NewPhrase("doctor.tryingKeychain"), Try: k.try}
}

func (k Keychain) try(ctx context.Context) []Finding {
	// A keychain cannot be interrupted, so it is left to finish, and to delete the item, by itself.
	ended := make(chan error, 1)
	go func() { ended <- k.roundTrip() }()
	var err error
	select {
	case err = <-ended:
	case <-time.After(keychainTimeout):
		err = fmt.Errorf("the keychain did not answer within %v", keychainTimeout)
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		return []Finding{failed(checkKeychain, chat.NewProblem("doctor.keychainFailed").Because(err))}
	}
	return []Finding{works(checkKeychain, chat.NewPhrase("doctor.keychain"))}
}

func (k Keychain) roundTrip() error {
	if k.Items == nil {
		return errors.New("there is no keychain")
	}
	account := chat.NewID()
	value := rand.Text()
	if err := k.Items.WriteOther(keychainService, account, value); err != nil {
		return err
	}
	read, err := k.Items.ReadOther(keychainService, account)
	if err == nil && read != value {
		err = errors.New("the keychain did not give back what was saved")
	}
	return errors.Join(err, k.Items.DeleteOther(keychainService, account))
}
