package shellscan

import (
	"os"
	"syscall"
)

// isHidden reports whether PowerShell's wildcards pass over a file unless they are forced.
func isHidden(path string) bool {
	info, err := os.Lstat(path)
	if err != nil {
		return false
	}
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	return ok && data.FileAttributes&syscall.FILE_ATTRIBUTE_HIDDEN != 0
}
