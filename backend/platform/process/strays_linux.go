package process

import (
	"os"
	"os/exec"
)

// Just under the usual limit on descriptors, since Go needs a few above these while it starts a child.
const strayRange = 1000

// CloseStrays keeps a child from inheriting descriptors that were not meant for it. Wails sends the window its files
// through such pipes, and a child that held one would keep a page from ever loading.
func CloseStrays(command *exec.Cmd) {
	command.ExtraFiles = append(command.ExtraFiles, make([]*os.File, strayRange)...) // nil closes one
}
