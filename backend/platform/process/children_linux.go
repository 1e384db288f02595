package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
)

func childrenByParent() map[int][]int {
	children := map[int][]int{}
	// Without the list of processes, the process group is all that can be found.
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// The file is missing if the process has gone, and the scan below then fails.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		// The line reads "pid (name) state parent ...", and the name may hold anything.
		var state string
		var parent int
		afterName := string(stat[bytes.LastIndexByte(stat, ')')+1:])
		if _, err := fmt.Sscan(afterName, &state, &parent); err == nil {
			children[parent] = append(children[parent], pid)
		}
	}
	return children
}
