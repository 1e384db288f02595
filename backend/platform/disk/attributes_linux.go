package disk

import "golang.org/x/sys/unix"

const (
	errNoAttribute = unix.ENODATA
	accessListName = "system.posix_acl_access"
)

// systemAttributes are no tags. The access list has a field of its own, and the rest vouch for the old content.
var systemAttributes = []string{accessListName, "security.capability", "security.ima", "security.evm"}

func readAccessList(path string) ([]byte, error) { return readExtendedValue(path, accessListName) }

// setAccessList with an empty list takes away the one that a new file inherits from its folder.
func setAccessList(path string, list []byte) error {
	if len(list) == 0 {
		return unix.Lremovexattr(path, accessListName)
	}
	return unix.Lsetxattr(path, accessListName, list, 0)
}

// userFlags is zero on Linux, where no file manager shows or sets a flag.
func userFlags(*unix.Stat_t) uint32 { return 0 }

// setUserFlags drops the flags of a record that was made on another system.
func setUserFlags(string, uint32) error { return nil }
