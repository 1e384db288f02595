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
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

// Lingering is a command that runs until it is killed, with a child that ignores polite requests.
const Lingering = `(trap '' TERM HUP INT; exec sleep 300) & echo $$ $! > pids.tmp; mv pids.tmp pids; echo started; wait`

// Lingerers waits until [Lingering] runs in folder, and returns its processes.
func Lingerers(t testing.TB, folder string) []int {
	t.Helper()
	pids := make([]int, 2)
	Eventually(t, "the command runs", func() bool {
		data, _ := os.ReadFile(filepath.Join(folder, "pids"))
		_, err := fmt.Sscan(string(data), &pids[0], &pids[1])
		return err == nil
	})
	// In a sandbox they know themselves by other numbers.
	for i, inner := range pids {
		for _, name := range Names("/proc") {
			status, _ := os.ReadFile(filepath.Join("/proc", name, "status"))
			place, _ := os.Readlink(filepath.Join("/proc", name, "cwd"))
			if place == folder && regexp.MustCompile(fmt.Sprintf(`NSpid:.*\t%d\n`, inner)).Match(status) {
				pids[i], _ = strconv.Atoi(name)
			}
		}
	}
	return pids
}
