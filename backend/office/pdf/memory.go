package pdf

import "github.com/tetratelabs/wazero/experimental"

// A linearMemory is an instance's memory, outside Go's heap. An instance starts with 18 MB, of which a small file
// touches a few. On the heap, all of it would be zeroed for each file and counted twice by the collector, which came
// to over 1 GB on 16 cores.
type linearMemory struct {
	// reserved is address space for the most that it may grow to. It is nil if the system refused.
	reserved []byte
}

func newLinearMemory(_, most uint64) experimental.LinearMemory {
	return &linearMemory{reserved: reserve(int(most))}
}

// Reallocate returns the first bytes of the memory, or nil if the system has too few.
func (m *linearMemory) Reallocate(size uint64) []byte {
	if size > uint64(len(m.reserved)) || commit(m.reserved[:size]) != nil {
		return nil
	}
	return m.reserved[:size:size]
}

// Free gives the memory back to the system.
func (m *linearMemory) Free() {
	if m.reserved != nil {
		// Releasing fails only for an address that was never reserved.
		_ = release(m.reserved)
		m.reserved = nil
	}
}
