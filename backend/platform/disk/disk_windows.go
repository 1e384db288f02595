package disk

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// cloudFlags mark a file whose content is not on this computer.
const cloudFlags = windows.FILE_ATTRIBUTE_OFFLINE |
	windows.FILE_ATTRIBUTE_RECALL_ON_OPEN |
	windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS

// Lstat reads no content, and does not follow the reparse point by which OneDrive would fetch it.
func Lstat(path string) (Stat, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return Stat{}, err
	}
	attributes := info.Sys().(*syscall.Win32FileAttributeData).FileAttributes
	stat := Stat{
		Mode:    info.Mode(),
		Size:    info.Size(),
		MTime:   info.ModTime().UnixNano(),
		InCloud: attributes&cloudFlags != 0,
	}
	// Go calls all of OneDrive's files irregular. A junction stays so.
	if info.IsDir() || attributes&windows.FILE_ATTRIBUTE_DIRECTORY == 0 {
		stat.Mode &^= fs.ModeIrregular
	}

	name, err := windows.UTF16PtrFromString(longForm(path))
	if err != nil {
		return Stat{}, err
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(
		name,
		0,
		shareAll,
		nil,
		windows.OPEN_EXISTING,
		windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OPEN_REPARSE_POINT,
		0,
	)
	if err != nil {
		return Stat{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	// The handle is only read, so a failed close loses nothing.
	defer func() { _ = windows.CloseHandle(handle) }()
	var raw windows.ByHandleFileInformation
	err = windows.GetFileInformationByHandle(handle, &raw)
	// The ID has no birth time: an NTFS number counts its own uses,
	// and a file takes over the time of the name that it replaces.
	stat.ID = ID{
		Device: uint64(raw.VolumeSerialNumber),
		Number: uint64(raw.FileIndexHigh)<<32 | uint64(raw.FileIndexLow),
	}
	stat.Links = raw.NumberOfLinks
	// A copy may bring its change time along, but not the time of its making.
	stat.CTime = max(cmp.Or(changeTime(handle), stat.MTime), raw.CreationTime.Nanoseconds())
	return stat, err
}

// changeTime is 0 on a disk that keeps none.
func changeTime(handle windows.Handle) int64 {
	// This is the layout of FILE_BASIC_INFO.
	var basic struct {
		_, _, _, changed windows.Filetime
		_                uint64
	}
	err := windows.GetFileInformationByHandleEx(
		handle,
		windows.FileBasicInfo,
		(*byte)(unsafe.Pointer(&basic)),
		uint32(unsafe.Sizeof(basic)),
	)
	if err != nil || basic.changed == (windows.Filetime{}) {
		return 0
	}
	return basic.changed.Nanoseconds()
}

// longForm returns a path in the form that lifts the limit of 260 characters.
func longForm(path string) string {
	if share, found := strings.CutPrefix(path, `\\`); found {
		return `\\?\UNC\` + share
	}
	return `\\?\` + path
}

// Free returns how many bytes can still be written to the disk that a folder is on.
func Free(folder string) (int64, error) {
	name, err := windows.UTF16PtrFromString(folder)
	if err != nil {
		return 0, err
	}
	var free uint64
	err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	return int64(free), err
}

// InUse reports whether an error means that another program has the file open.
func InUse(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION) ||
		errors.Is(err, windows.ERROR_USER_MAPPED_FILE)
}

// CheckClosed fails as [InUse] if another program has a file open. It reads nothing.
func CheckClosed(path string) error {
	name, err := windows.UTF16PtrFromString(longForm(path))
	if err != nil {
		return err
	}
	const sharedWithNobody = 0
	handle, err := windows.CreateFile(
		name,
		windows.DELETE,
		sharedWithNobody,
		nil,
		windows.OPEN_EXISTING,
		windows.FILE_FLAG_OPEN_REPARSE_POINT,
		0,
	)
	if InUse(err) {
		return &fs.PathError{Op: "open", Path: path, Err: err}
	}
	if err != nil {
		return nil //nolint:nilerr // whatever else is wrong, it is not that the file is open
	}
	return windows.CloseHandle(handle)
}

// CrossesDisks reports whether a rename has failed because its two names are on different disks.
func CrossesDisks(err error) bool { return errors.Is(err, windows.ERROR_NOT_SAME_DEVICE) }

// Clone is not offered: NTFS has no clones.
func Clone(_, _ string) error { return errors.ErrUnsupported }

// Flush is not offered, since it takes an administrator here.
func Flush(string) error { return errors.ErrUnsupported }
