//go:build unix

package provenance

import (
	"os"
	"slices"
)

func thisSystem() system {
	return system{
		tempFolders:   []string{os.TempDir(), "/tmp", "/var/tmp", "/dev/shm", "/private/var/folders"},
		systemFolders: []string{"/bin", "/sbin", "/usr/bin", "/usr/sbin"},
		installed:     installed,
	}
}

// anyoneCanChange reports whether every user can replace a program. It makes no exception for a sticky folder
// such as /Users/Shared, since anyone may have been there first.
func anyoneCanChange(lineage []string) bool {
	return slices.ContainsFunc(lineage, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.Mode().Perm()&0o002 != 0
	})
}
