package disk

import "golang.org/x/sys/windows"

// MayBeWriting reports whether a program has a file open for writing, or that cannot be told.
func MayBeWriting(path string) bool {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return true
	}
	// Opening a file without sharing it with writers fails if there is one.
	handle, err := windows.CreateFile(
		name,
		windows.GENERIC_READ,
		windows.FILE_SHARE_READ|windows.FILE_SHARE_DELETE,
		nil,
		windows.OPEN_EXISTING,
		0,
		0,
	)
	if err != nil {
		return true
	}
	// Nothing was written, so a failed close loses nothing.
	_ = windows.CloseHandle(handle)
	return false
}
