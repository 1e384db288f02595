//go:build unix

package process

import (
	"errors"
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// A group is a session of its own, which also keeps the child from reading the user's terminal.
type group struct {
	mu sync.Mutex
	// leader is the child's id. It is 0 once the group is released, since the id may then be reused.
	leader   int
	watchdog *watchdog
}

func (g *group) start(command *exec.Cmd) (err error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	CloseInherited(command)
	if err := command.Start(); err != nil {
		return err
	}
	g.leader = command.Process.Pid
	g.watchdog, err = watch(g.leader)
	if err != nil {
		killSession(g.leader)
		return errors.Join(err, command.Wait())
	}
	return nil
}

func (g *group) kill() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.leader != 0 {
		killSession(g.leader)
	}
}

func (g *group) release() {
	g.mu.Lock()
	defer g.mu.Unlock()
	killSession(g.leader)
	g.watchdog.stop()
	g.leader = 0
}

func killSession(leader int) {
	// Frozen, the group starts nothing new while we look for those who left it.
	// Signals fail only for processes that are gone already.
	_ = syscall.Kill(-leader, syscall.SIGSTOP)
	for _, pid := range sessionProcesses(leader) {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	_ = syscall.Kill(-leader, syscall.SIGKILL)
}

// sessionProcesses returns a session's processes, which include orphans and background
// jobs, and their descendants, which include those with sessions of their own.
func sessionProcesses(session int) []int {
	children := childrenByParent()
	var found []int
	for _, pids := range children {
		for _, pid := range pids {
			if id, err := unix.Getsid(pid); err == nil && id == session {
				found = append(found, pid)
			}
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
		delete(children, found[i])
	}
	return found
}
