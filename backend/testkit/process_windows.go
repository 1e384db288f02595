package testkit

import "golang.org/x/sys/windows"

// Alive reports whether a process runs.
func Alive(pid int) bool {
	handle, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	// The handle was only waited on, so a failure to close it loses nothing.
	defer func() { _ = windows.CloseHandle(handle) }()
	// A failed wait returns WAIT_FAILED, so the process counts as running and the test does not pass by mistake.
	event, _ := windows.WaitForSingleObject(handle, 0)
	return event != windows.WAIT_OBJECT_0
}
