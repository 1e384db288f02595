package pdf

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// reserve returns address space that cannot be used yet, or nil if there is none.
func reserve(size int) []byte {
	address, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return nil
	}
	// The address lies outside Go's heap, so it may be taken for a pointer.
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
}

// commit leaves the pages as they are that are committed already.
func commit(space []byte) error {
	_, err := windows.VirtualAlloc(addressOf(space), uintptr(len(space)), windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return err
}

func release(space []byte) error {
	return windows.VirtualFree(addressOf(space), 0, windows.MEM_RELEASE)
}

func addressOf(space []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(space))) }
