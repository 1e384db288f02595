package reading

import "errors"

// NeedsPassword reports whether the right password would open a file that gave this error.
func NeedsPassword(err error) bool {
	return errors.Is(err, ErrLocked) && !errors.Is(err, ErrLockedForGood)
}
