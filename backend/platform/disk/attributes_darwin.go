package disk

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	errNoAttribute = unix.ENOATTR
	keptFlags      = unix.UF_HIDDEN | unix.UF_NODUMP

	// An attrreference_t is the distance from itself to its data, and then the data's length.
	referenceSize = 8
	// A kauth_filesec without entries is a magic number, two ids, a count and flags.
	emptyListSize  = 44
	listMagic      = 0x012cc16d
	maxAttrsBuffer = 8192
)

// systemAttributes are set by macOS alone, or describe how the old content was stored.
var systemAttributes = []string{"com.apple.decmpfs", "com.apple.macl", "com.apple.provenance", "com.apple.rootless"}

func accessListRequest() *unix.Attrlist {
	return &unix.Attrlist{Bitmapcount: unix.ATTR_BIT_MAP_COUNT, Commonattr: unix.ATTR_CMN_EXTENDED_SECURITY}
}

// readAccessList returns the kernel's kauth_filesec, which setattrlist takes back as it is.
func readAccessList(path string) ([]byte, error) {
	name, err := unix.BytePtrFromString(path)
	if err != nil {
		return nil, err
	}
	buffer := make([]byte, maxAttrsBuffer)
	//nolint:staticcheck // x/sys wraps setattrlist, but not getattrlist
	_, _, errno := unix.Syscall6(
		unix.SYS_GETATTRLIST,
		uintptr(unsafe.Pointer(name)),
		uintptr(unsafe.Pointer(accessListRequest())),
		uintptr(unsafe.Pointer(&buffer[0])),
		uintptr(len(buffer)),
		unix.FSOPT_NOFOLLOW,
		0,
	)
	if errno == unix.EINVAL {
		// The disk has no access lists.
		return nil, nil
	}
	if errno != 0 {
		return nil, errno
	}
	// The answer starts with its own length.
	reference := buffer[4:]
	start := int(binary.NativeEndian.Uint32(reference))
	length := int(binary.NativeEndian.Uint32(reference[4:]))
	if length <= emptyListSize || start+length > len(reference) {
		return nil, nil
	}
	return append([]byte(nil), reference[start:start+length]...), nil
}

// setAccessList with an empty list takes away the one that a new file inherits from its folder.
func setAccessList(path string, list []byte) error {
	if len(list) == 0 {
		list = make([]byte, emptyListSize)
		binary.NativeEndian.PutUint32(list, listMagic)
	}
	buffer := binary.NativeEndian.AppendUint32(nil, referenceSize)
	buffer = binary.NativeEndian.AppendUint32(buffer, uint32(len(list)))
	return unix.Setattrlist(path, accessListRequest(), append(buffer, list...), unix.FSOPT_NOFOLLOW)
}

func userFlags(stat *unix.Stat_t) uint32 { return stat.Flags & keptFlags }

func setUserFlags(path string, flags uint32) error {
	var stat unix.Stat_t
	if err := unix.Lstat(path, &stat); err != nil {
		return err
	}
	request := &unix.Attrlist{Bitmapcount: unix.ATTR_BIT_MAP_COUNT, Commonattr: unix.ATTR_CMN_FLAGS}
	value := binary.NativeEndian.AppendUint32(nil, stat.Flags&^keptFlags|flags&keptFlags)
	return unix.Setattrlist(path, request, value, unix.FSOPT_NOFOLLOW)
}
