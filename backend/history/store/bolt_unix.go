//go:build unix

package store

import (
	"os"
	"syscall"
)

// unlock is needed because a file's memory map keeps its lock alive after it is closed.
func unlock(file *os.File) error { return syscall.Flock(int(file.Fd()), syscall.LOCK_UN) }

// checkFreeList has nothing to do: here a map that is left behind hinders nothing.
func checkFreeList(string) error { return nil }
