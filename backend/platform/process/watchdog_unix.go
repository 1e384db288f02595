//go:build unix

package process

import (
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

const reapVariable = "GANDER_REAP_SESSION"

// watchScript waits for a line. It gets the end of input instead only if Gander
// has died, and then runs Gander's program to end the tree. A shell does the
// waiting because it takes a fraction of the memory.
const watchScript = `read -r line || { "$0"; kill -9 "-$` + reapVariable + `"; }`

// Reaping happens in init, so that every program that can start a tree can also reap one, tests included.
func init() {
	if leader, err := strconv.Atoi(os.Getenv(reapVariable)); err == nil && leader > 1 {
		killSession(leader)
		os.Exit(0)
	}
}

// A watchdog ends a tree if Gander dies without doing so, as it does from kill -9.
type watchdog struct {
	command *exec.Cmd
	input   io.WriteCloser
}

func watch(leader int) (*watchdog, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.Command("/bin/sh", "-c", watchScript, self) //nolint:noctx // it must outlive everything
	command.Env = CleanEnv(reapVariable + "=" + strconv.Itoa(leader))
	// A session of its own is out of reach of the terminal's Ctrl+C.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	CloseInherited(command)
	input, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	return &watchdog{command: command, input: input}, command.Start()
}

func (w *watchdog) stop() {
	// Both steps fail only if the watchdog has gone already.
	_, _ = io.WriteString(w.input, "\n")
	_ = w.command.Wait()
}
