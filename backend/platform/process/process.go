// Package process starts child processes so that they can be ended with all
// their descendants, and inherit no secret.
package process

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// pipeGrace is how long Wait is held up by a descendant that keeps the output pipes open.
const pipeGrace = 200 * time.Millisecond

// A Tree is a running child and everything that it starts.
type Tree struct {
	group  group
	exited chan struct{}
	err    error
}

// Start runs the command. When the child exits, whatever it left behind is killed.
func Start(command *exec.Cmd) (*Tree, error) {
	command.WaitDelay = pipeGrace
	tree := &Tree{exited: make(chan struct{})}
	if err := tree.group.start(command); err != nil {
		return nil, err
	}
	go func() {
		tree.err = command.Wait()
		if command.ProcessState != nil && command.ProcessState.Success() {
			// The child has succeeded, so the error can only be that pipeGrace ran out.
			tree.err = nil
		}
		tree.group.release()
		close(tree.exited)
	}()
	return tree, nil
}

// Exited is closed once the child is gone.
func (t *Tree) Exited() <-chan struct{} { return t.exited }

// Wait returns the child's exit error, once it is gone.
func (t *Tree) Wait() error {
	<-t.exited
	return t.err
}

// Kill ends the whole tree at once, and waits for the child to be gone.
func (t *Tree) Kill() {
	t.group.kill()
	<-t.exited
}

// inherited names what programs need in order to run, find the desktop and
// trust the network. A list of what to keep, unlike one of what to drop, cannot miss a key.
var inherited = strings.Fields(`
	PATH HOME USER LOGNAME SHELL TERM TMPDIR TZ LANG LANGUAGE
	DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS BROWSER
	SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE
	PATHEXT SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC TEMP TMP OS PROCESSOR_ARCHITECTURE NUMBER_OF_PROCESSORS
	USERNAME USERDOMAIN USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA ONEDRIVE
	PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 PSMODULEPATH`)

// CleanEnv returns the harmless part of Gander's environment, followed by extra.
func CleanEnv(extra ...string) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return !slices.Contains(inherited, name) && !strings.HasPrefix(name, "LC_") && !strings.HasPrefix(name, "XDG_")
	})
	return append(env, extra...)
}
