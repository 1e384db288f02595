// Package compound opens the container of Office's binary formats, which is a small file system, and reads the
// numbers and texts in its streams.
package compound

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/richardlehane/mscfb"

	"gander/backend/office/reading"
)

// Signature begins every compound file.
const Signature = "\xD0\xCF\x11\xE0"

// A Storage is a folder of streams and other storages. Names match in any letter case. A nil one is empty.
type Storage struct {
	streams  map[string]Bytes
	storages map[string]*Storage
}

func newStorage() *Storage {
	return &Storage{streams: map[string]Bytes{}, storages: map[string]*Storage{}}
}

// Open reads all streams of a file, and returns its top storage.
func Open(data []byte) (*Storage, error) {
	container, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return nil, reading.Damaged(err)
	}
	top := newStorage()
	// Streams are not compressed, so together they cannot be larger than the file.
	room := int64(len(data))
	for _, entry := range container.File {
		if entry.FileInfo().IsDir() {
			continue
		}
		if entry.Size < 0 || entry.Size > room {
			return nil, CutShort(fmt.Sprintf("stream %q", entry.Name))
		}
		room -= entry.Size
		stream := make(Bytes, entry.Size)
		if _, err := io.ReadFull(entry, stream); err != nil {
			return nil, reading.Damaged(err)
		}
		top.make(entry.Path).streams[strings.ToUpper(entry.Name)] = stream
	}
	return top, nil
}

// make returns the storage at a path, and adds it if it is new.
func (s *Storage) make(path []string) *Storage {
	for _, name := range path {
		name = strings.ToUpper(name)
		if s.storages[name] == nil {
			s.storages[name] = newStorage()
		}
		s = s.storages[name]
	}
	return s
}

// Stream returns nil if there is no stream of the name.
func (s *Storage) Stream(name string) Bytes {
	if s == nil {
		return nil
	}
	return s.streams[strings.ToUpper(name)]
}

// Storages returns the storages whose names begin with a prefix, in the order of their names.
func (s *Storage) Storages(prefix string) (found []*Storage) {
	if s == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.storages)) {
		if strings.HasPrefix(name, strings.ToUpper(prefix)) {
			found = append(found, s.storages[name])
		}
	}
	return found
}

// CutShort is the error for a part of a file that ends before it should.
func CutShort(part string) error {
	return fmt.Errorf("%w: its %s is cut short", reading.ErrDamaged, part)
}
