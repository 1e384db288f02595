package reading

import (
	"errors"
	"fmt"
)

// These errors say why a file cannot be read. Each is a clause about "it", to follow the file's name.
// The error that wraps one says more.
var (
	ErrLocked      = errors.New("it is locked with a password; the user has to open it and save a copy without one")
	ErrDamaged     = errors.New("it is damaged")
	ErrOldFormat   = errors.New("it is in an old format")
	ErrUnsupported = errors.New("it is of a kind that cannot be read")
	ErrTooLarge    = errors.New("it is over a limit")
)

// ErrLockedForGood is an [ErrLocked] whose encryption Gander cannot undo, so that asking for the password is of no use.
var ErrLockedForGood = fmt.Errorf("%w (a password does not open this format here)", ErrLocked)

// RecoverAsDamaged keeps a file that trips a parser from ending the program. Call it with defer.
func RecoverAsDamaged(err *error) {
	if reason := recover(); reason != nil {
		*err = Damaged(fmt.Errorf("%v", reason))
	}
}

// Damaged wraps a parser's error in [ErrDamaged].
func Damaged(reason error) error { return fmt.Errorf("%w (%w)", ErrDamaged, reason) }
