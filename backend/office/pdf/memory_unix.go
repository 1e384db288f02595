//go:build unix

package pdf

import "golang.org/x/sys/unix"

// reserve returns address space that cannot be used yet, or nil if there is none.
func reserve(size int) []byte {
	space, err := unix.Mmap(-1, 0, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil
	}
	return space
}

func commit(space []byte) error  { return unix.Mprotect(space, unix.PROT_READ|unix.PROT_WRITE) }
func release(space []byte) error { return unix.Munmap(space) }
