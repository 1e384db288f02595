package trash

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

var shFileOperation = windows.NewLazySystemDLL("shell32.dll").NewProc("SHFileOperationW")

// A fileOperation is SHFILEOPSTRUCTW, as 64-bit Windows lays it out.
type fileOperation struct {
	_        windows.HWND
	function uint32
	from     *uint16
	_        *uint16
	flags    uint16
	aborted  int32
	_        uintptr
	_        *uint16
}

const (
	foDelete          = 0x3
	fofSilent         = 0x4
	fofNoConfirmation = 0x10
	fofAllowUndo      = 0x40
	fofNoErrorUI      = 0x400
	// Without this flag, the folder "page_files" would go along with "page.html".
	fofNoConnectedElements = 0x2000
)

func put(path, origin string) error { return putFrom(path, origin, recycle) }

func recycle(path string) error {
	name, err := windows.UTF16FromString(path)
	if err != nil {
		return err
	}
	// The call takes a list of names, which a second zero ends.
	names := append(name, 0) //nolint:gocritic // name is not used again
	operation := fileOperation{
		function: foDelete,
		from:     &names[0],
		flags:    fofAllowUndo | fofSilent | fofNoConfirmation | fofNoErrorUI | fofNoConnectedElements,
	}
	// The call reports failure in its result, and does not set the last error.
	code, _, _ := shFileOperation.Call(uintptr(unsafe.Pointer(&operation)))
	runtime.KeepAlive(names)
	if code != 0 {
		return fmt.Errorf("the shell answered %#x", code)
	}
	if operation.aborted != 0 {
		return errors.New("the shell gave up")
	}
	return nil
}

// itemsFrom lists the user's Recycle Bin on a file's drive. There a file is named "$R" and some letters, and its info
// file "$I" and the same letters.
func itemsFrom(origin string) (items []item) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil
	}
	folder := filepath.Join(filepath.VolumeName(origin)+`\`, "$Recycle.Bin", user.User.Sid.String())
	// The folder need not exist. TakeBack reports it if the file is not found.
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if rest, isFile := strings.CutPrefix(entry.Name(), "$R"); isFile && filepath.Ext(rest) == filepath.Ext(origin) {
			items = append(
				items,
				item{file: filepath.Join(folder, entry.Name()), info: filepath.Join(folder, "$I"+rest)},
			)
		}
	}
	return items
}
