package process

import "golang.org/x/sys/unix"

func childrenByParent() map[int][]int {
	children := map[int][]int{}
	// Without the list of processes, the process group is all that can be found.
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, process := range processes {
		parent := int(process.Eproc.Ppid)
		children[parent] = append(children[parent], int(process.Proc.P_pid))
	}
	return children
}
