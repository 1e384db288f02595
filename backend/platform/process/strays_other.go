//go:build !linux

package process

import "os/exec"

// CloseStrays has nothing to do: here the window's files do not travel through pipes.
func CloseStrays(*exec.Cmd) {}
