//go:build unix

package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

func readAttributes(path string) (Attributes, error) {
	var stat unix.Stat_t
	if err := unix.Lstat(path, &stat); err != nil {
		return Attributes{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	named, err := readExtended(path)
	if err != nil {
		return Attributes{}, &fs.PathError{Op: "read the tags of", Path: path, Err: err}
	}
	accessList, err := readAccessList(path)
	if err != nil && !isAbsent(err) {
		return Attributes{}, &fs.PathError{Op: "read the access list of", Path: path, Err: err}
	}
	return Attributes{
		Owner:      int(stat.Uid),
		Group:      int(stat.Gid),
		Named:      named,
		AccessList: accessList,
		Flags:      userFlags(&stat),
	}, nil
}

func readExtended(path string) (map[string][]byte, error) {
	list, err := readSized(func(buffer []byte) (int, error) { return unix.Llistxattr(path, buffer) })
	if err != nil && !isAbsent(err) {
		return nil, err
	}
	var named map[string][]byte
	for name := range strings.SplitSeq(string(list), "\x00") {
		if name == "" || slices.Contains(systemAttributes, name) {
			continue
		}
		value, err := readExtendedValue(path, name)
		// What this user may not read belongs to the system, which would not let it be set either.
		if isAbsent(err) || errors.Is(err, fs.ErrPermission) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if named == nil {
			named = map[string][]byte{}
		}
		named[name] = value
	}
	return named, nil
}

func readExtendedValue(path, name string) ([]byte, error) {
	return readSized(func(buffer []byte) (int, error) { return unix.Lgetxattr(path, name, buffer) })
}

// readSized calls a function that tells the size it needs when it is given no buffer.
func readSized(read func(buffer []byte) (int, error)) ([]byte, error) {
	size, err := read(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buffer := make([]byte, size)
	size, err = read(buffer)
	if err != nil {
		return nil, err
	}
	return buffer[:size], nil
}

// isAbsent reports whether an error means that the file lacks an attribute, or that its disk holds none.
func isAbsent(err error) bool {
	return errors.Is(err, errNoAttribute) || errors.Is(err, errors.ErrUnsupported)
}

func (a Attributes) apply(path string) error {
	now, err := readAttributes(path)
	if err != nil {
		return err
	}
	var failures attributeErrors
	// The group is set by itself, since a user may give that where only root may give the owner.
	if now.Group != a.Group {
		failures.add("the group", unix.Lchown(path, -1, a.Group))
	}
	if now.Owner != a.Owner {
		failures.add("the owner", unix.Lchown(path, a.Owner, -1))
	}
	for name, value := range a.Named {
		if present, found := now.Named[name]; !found || !bytes.Equal(present, value) {
			failures.add("the attribute "+name, unix.Lsetxattr(path, name, value, 0))
		}
	}
	if now.Flags != a.Flags {
		failures.add("the flags", setUserFlags(path, a.Flags))
	}
	// The access list comes last, since it may forbid the changes above.
	if !bytes.Equal(now.AccessList, a.AccessList) {
		failures.add("the access list", setAccessList(path, a.AccessList))
	}
	return errors.Join(failures...)
}

func hasForeignOwner(path string) bool {
	var stat unix.Stat_t
	if os.Geteuid() == 0 || unix.Lstat(path, &stat) != nil {
		return false
	}
	// Without the list, only the main group counts as this user's.
	groups, _ := os.Getgroups()
	return int(stat.Uid) != os.Geteuid() || !slices.Contains(append(groups, os.Getegid()), int(stat.Gid))
}
