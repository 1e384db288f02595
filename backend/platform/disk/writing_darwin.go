package disk

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"
)

// MayBeWriting reports whether a program has a file open for writing, or that cannot be told.
func MayBeWriting(path string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	// It prints a line with each opener's access, and exits with 1 if there is none.
	output, err := exec.CommandContext(ctx, "/usr/sbin/lsof", "-F", "a", "--", path).Output()
	if exit, exited := errors.AsType[*exec.ExitError](err); err != nil && (!exited || exit.ExitCode() != 1) {
		return true
	}
	return strings.Contains(string(output), "\naw") || strings.Contains(string(output), "\nau")
}
