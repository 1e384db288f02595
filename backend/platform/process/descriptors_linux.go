package process

import (
	"os"
	"os/exec"
)

// descriptorsToClose is just under the usual limit,
// since Go needs a few above these while it starts a child.
const descriptorsToClose = 1000

// CloseInherited keeps a child from inheriting descriptors that were not meant for it. Wails sends the window its files
// through such pipes, and a child that held one would keep a page from ever loading.
func CloseInherited(command *exec.Cmd) {
	// Each nil entry closes one descriptor in the child.
	command.ExtraFiles = append(command.ExtraFiles, make([]*os.File, descriptorsToClose)...)
}
