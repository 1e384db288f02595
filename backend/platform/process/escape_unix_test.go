//go:build unix

package process

import (
	"os/signal"
	"syscall"
)

// escape takes one of the ways in which a process avoids being ended with its parent.
func escape(way string) {
	switch way {
	case "deaf":
		signal.Ignore(syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT)
	case "group":
		_ = syscall.Setpgid(0, 0)
	case "session":
		_, _ = syscall.Setsid()
	}
}
