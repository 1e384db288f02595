//go:build !linux

package process

import "os/exec"

// CloseInherited has nothing to do: here the window's files do not travel through pipes.
func CloseInherited(*exec.Cmd) {}
