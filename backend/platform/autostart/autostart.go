// Package autostart has the system start Gander when the user signs in.
package autostart

import (
	"os"
)

// Flag starts Gander with its window hidden.
const Flag = "--background"

// Set adds or removes this program's login item.
func Set(on bool) error {
	if !on {
		return remove()
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	return add(program)
}
