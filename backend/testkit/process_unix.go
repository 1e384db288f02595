//go:build unix

package testkit

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// Alive reports whether a process runs. One that only waits to be reaped, as orphans in a container may, does not.
func Alive(pid int) bool {
	// Without /proc, as on macOS, the signal alone decides.
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

// StubbornCommand is a command that runs until it is killed, with a child that ignores polite requests.
const StubbornCommand = `(trap '' TERM HUP INT; exec sleep 300) & echo $$ $! > pids.tmp; mv pids.tmp pids; echo started; wait`

// StubbornPIDs waits until [Lingering] runs in folder, and returns the ids of its processes.
func StubbornPIDs(t testing.TB, folder string) []int {
	t.Helper()
	pids := make([]int, 2)
	Eventually(t, "the command runs", func() bool {
		// The file is missing until the command has started, and then the scan fails too.
		data, _ := os.ReadFile(filepath.Join(folder, "pids"))
		_, err := fmt.Sscan(string(data), &pids[0], &pids[1])
		return err == nil
	})
	for i, pid := range pids {
		pids[i] = outerPID(pid, folder)
	}
	return pids
}

// outerPID translates the id that a process in folder has inside a sandbox's namespace into the id that the test sees.
// If there is no such process, as without a sandbox on macOS, it returns the id unchanged.
func outerPID(inner int, folder string) int {
	hasInnerID := regexp.MustCompile(fmt.Sprintf(`NSpid:.*\t%d\n`, inner))
	outer := inner
	for _, name := range Names("/proc") {
		pid, err := strconv.Atoi(name)
		if err != nil {
			continue
		}
		// A process may have ended or belong to another user, and then it is not the one that is sought.
		status, statusErr := os.ReadFile(filepath.Join("/proc", name, "status"))
		workingFolder, linkErr := os.Readlink(filepath.Join("/proc", name, "cwd"))
		if statusErr == nil && linkErr == nil && workingFolder == folder && hasInnerID.Match(status) {
			outer = pid
		}
	}
	return outer
}
