package docread

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"gander/backend/office/compound"
	"gander/backend/office/reading"
)

// little returns numbers of fixed sizes as little-endian bytes.
func little(numbers ...any) string {
	var data []byte
	for _, number := range numbers {
		// The only error is for a type of no fixed size, which would show in the test's result.
		data, _ = binary.Append(data, binary.LittleEndian, number)
	}
	return string(data)
}

func wide(text string) string { return little(utf16.Encode([]rune(text))) }

func padded(data string, size int) string { return data + strings.Repeat("\x00", -len(data)&(size-1)) }

const endOfChain, noEntry = -2, -1

// sectors is data with the table that chains its sectors.
type sectors struct {
	size  int
	data  string
	chain []int32
}

// add returns the first sector of the data.
func (s *sectors) add(data string) int32 {
	if data == "" {
		return endOfChain
	}
	first := int32(len(s.chain))
	s.data += padded(data, s.size)
	for len(s.chain) < len(s.data)/s.size {
		s.chain = append(s.chain, int32(len(s.chain)+1))
	}
	s.chain[len(s.chain)-1] = endOfChain
	return first
}

type directoryEntry struct {
	name               string
	kind               uint8
	next, child, start int32
	size               int
}

// compoundFile returns a container with streams, which are given by their paths.
func compoundFile(streams map[string]string) string {
	const storage, stream, root, smallest = 1, 2, 5, 4096
	large, small := &sectors{size: 512}, &sectors{size: 64}
	entries := []*directoryEntry{{name: "Root Entry", kind: root, next: noEntry, child: noEntry}}
	byPath := map[string]*directoryEntry{}
	for _, path := range slices.Sorted(maps.Keys(streams)) {
		entry, walked := entries[0], ""
		for name := range strings.SplitSeq(path, "/") {
			walked += "/" + name
			if byPath[walked] == nil {
				byPath[walked] = &directoryEntry{name: name, kind: storage, next: entry.child, child: noEntry}
				entry.child = int32(len(entries))
				entries = append(entries, byPath[walked])
			}
			entry = byPath[walked]
		}
		entry.kind, entry.size = stream, len(streams[path])
		entry.start = map[bool]*sectors{true: small, false: large}[entry.size < smallest].add(streams[path])
	}
	entries[0].start, entries[0].size = large.add(small.data), len(small.data)
	directory := ""
	for _, e := range entries {
		directory += padded(
			wide(e.name),
			64,
		) + little(
			uint16(2*len(e.name)+2),
			e.kind,
			uint8(1),
			int32(noEntry),
			e.next,
			e.child,
			[36]byte{},
			e.start,
			uint64(e.size),
		)
	}
	smallChain, firstEntry := large.add(little(small.chain)), large.add(directory)
	table := padded(little(large.chain), 512)
	header := compound.Signature + "\xA1\xB1\x1A\xE1" + little(
		[16]byte{},
		[]uint16{0x3E, 3, 0xFFFE, 9, 6, 0, 0, 0},
		[]int32{
			0,
			int32(len(table) / 512),
			firstEntry,
			0,
			smallest,
			smallChain,
			int32(len(small.chain)+127) / 128,
			endOfChain,
			0,
		},
	)
	for i := range len(table) / 512 {
		header += little(int32(len(large.chain) + i))
	}
	return padded(header, 512) + large.data + table
}

func TestOldFilesThatCannotBeReadSayWhy(t *testing.T) {
	record := func(kind uint16, data string) string { return little(kind, uint16(len(data))) + data }
	start := record(0x809, "\x00\x06")
	for _, test := range []struct {
		stream, data string
		want         error
	}{
		{"WordDocument", little([]uint16{0xA5EC, 0xC1, 0, 0, 0, 0x100}), reading.ErrLockedForGood},
		{"WordDocument", little([]uint16{0xA5DC, 0x68}), reading.ErrOldFormat},
		{"WordDocument", little([]uint16{0xA5EC, 0xC1}), reading.ErrDamaged},
		{"Workbook", start + record(0x2F, "\x01\x00") + record(0x0A, ""), reading.ErrLockedForGood},
		{"Workbook", start, reading.ErrDamaged},
		{"Book", record(0x809, "\x00\x05"), reading.ErrOldFormat},
		{"PowerPoint Document", "x", reading.ErrDamaged},
		{"EncryptedPackage", "x", reading.ErrLocked},
		{"VisioDocument", "x", reading.ErrUnsupported},
	} {
		refused(t, "a", compoundFile(map[string]string{test.stream: test.data}), test.want)
	}
	user := little([]uint32{0, 0, 0, 0xF3D1C4DF})
	refused(
		t,
		"a",
		compoundFile(map[string]string{"PowerPoint Document": "x", "Current User": user}),
		reading.ErrLockedForGood,
	)
}
