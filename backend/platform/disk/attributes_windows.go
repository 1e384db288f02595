package disk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	// Read-only is left out, since it is the file's mode to Go.
	keptFlags = windows.FILE_ATTRIBUTE_HIDDEN | windows.FILE_ATTRIBUTE_SYSTEM | windows.FILE_ATTRIBUTE_NOT_CONTENT_INDEXED
	// A FILE_STREAM_INFO is the distance to the next one, the name's length, two sizes, and then the name.
	streamNameOffset = 24
	streamListBytes  = 64 << 10
)

func readAttributes(path string) (Attributes, error) {
	name, err := windows.UTF16PtrFromString(longForm(path))
	if err != nil {
		return Attributes{}, err
	}
	flags, err := windows.GetFileAttributes(name)
	if err != nil {
		return Attributes{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	attributes := Attributes{Flags: flags & keptFlags}
	// Reading on would follow a link, or download a placeholder.
	if _, err := os.Readlink(path); err == nil || flags&cloudFlags != 0 {
		return attributes, nil
	}
	attributes.Named, err = readStreams(path, name)
	if err != nil && !isAbsent(err) {
		return Attributes{}, &fs.PathError{Op: "read the streams of", Path: path, Err: err}
	}
	descriptor, err := windows.GetNamedSecurityInfo(
		longForm(path),
		windows.SE_FILE_OBJECT,
		windows.DACL_SECURITY_INFORMATION,
	)
	if err != nil && !isAbsent(err) {
		return Attributes{}, &fs.PathError{Op: "read the access list of", Path: path, Err: err}
	}
	if descriptor != nil {
		attributes.AccessList = []byte(descriptor.String())
	}
	return attributes, nil
}

// isAbsent reports whether an error means that the file has no streams,
// or that its disk lacks the feature, as FAT does.
func isAbsent(err error) bool {
	return errors.Is(err, windows.ERROR_HANDLE_EOF) || errors.Is(err, windows.ERROR_INVALID_PARAMETER) ||
		errors.Is(err, windows.ERROR_INVALID_FUNCTION) || errors.Is(err, errors.ErrUnsupported)
}

func readStreams(path string, name *uint16) (map[string][]byte, error) {
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(
		name,
		0,
		shareAll,
		nil,
		windows.OPEN_EXISTING,
		windows.FILE_FLAG_BACKUP_SEMANTICS,
		0,
	)
	if err != nil {
		return nil, err
	}
	// The handle is only read, so a failed close loses nothing.
	defer func() { _ = windows.CloseHandle(handle) }()
	list := make([]byte, streamListBytes)
	if err := windows.GetFileInformationByHandleEx(
		handle,
		windows.FileStreamInfo,
		&list[0],
		streamListBytes,
	); err != nil {
		return nil, err
	}
	streams := map[string][]byte{}
	for {
		letters := unsafe.Slice(
			(*uint16)(unsafe.Pointer(&list[streamNameOffset])),
			binary.LittleEndian.Uint32(list[4:])/2,
		)
		// A name reads ":Zone.Identifier:$DATA". The file's own content is "::$DATA".
		stream := strings.TrimPrefix(strings.TrimSuffix(windows.UTF16ToString(letters), ":$DATA"), ":")
		if stream != "" {
			streams[stream], err = os.ReadFile(path + ":" + stream)
			if err != nil {
				return nil, err
			}
		}
		next := binary.LittleEndian.Uint32(list)
		if next == 0 {
			return streams, nil
		}
		list = list[next:]
	}
}

func (a Attributes) apply(path string) error {
	now, err := readAttributes(path)
	if err != nil {
		return err
	}
	var failures attributeErrors
	for stream, content := range a.Named {
		if present, found := now.Named[stream]; !found || !bytes.Equal(present, content) {
			failures.add("the stream "+stream, os.WriteFile(path+":"+stream, content, 0o600))
		}
	}
	if now.Flags != a.Flags {
		failures.add("the flags", setFlags(path, a.Flags))
	}
	// The access list comes last, since it may forbid the changes above.
	if len(a.AccessList) > 0 && !bytes.Equal(now.AccessList, a.AccessList) {
		failures.add("the access list", setAccessList(path, string(a.AccessList)))
	}
	return errors.Join(failures...)
}

func setFlags(path string, flags uint32) error {
	name, err := windows.UTF16PtrFromString(longForm(path))
	if err != nil {
		return err
	}
	present, err := windows.GetFileAttributes(name)
	if err != nil {
		return err
	}
	return windows.SetFileAttributes(name, present&^keptFlags|flags&keptFlags)
}

// setAccessList takes a list in SDDL. The file goes on inheriting from its folder only if it did before.
func setAccessList(path, list string) error {
	descriptor, err := windows.SecurityDescriptorFromString(list)
	if err != nil {
		return err
	}
	entries, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	control, _, err := descriptor.Control()
	if err != nil {
		return err
	}
	var inheritance windows.SECURITY_INFORMATION = windows.UNPROTECTED_DACL_SECURITY_INFORMATION
	if control&windows.SE_DACL_PROTECTED != 0 {
		inheritance = windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	return windows.SetNamedSecurityInfo(
		longForm(path),
		windows.SE_FILE_OBJECT,
		windows.DACL_SECURITY_INFORMATION|inheritance,
		nil,
		nil,
		entries,
		nil,
	)
}

// hasForeignOwner is false on Windows, where the access list and not the owner says who may use a file.
func hasForeignOwner(string) bool { return false }
