package docsearch

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"syscall"

	"gander/backend/office/reading"
)

// An entry is a file of fields, each after its length and the checksum of all fields up to it. They are the stamp, the
// path, the summary, each view's folded text and line lengths, and last each view's source, which most searches skip.
//
// The checksums are why an entry needs no lock and no flush. One that is half written, or that two processes have
// written at once, is only a file that has to be read again.
const (
	fieldHeaderBytes = 8
	// readAheadBytes lets one read bring all of a short entry.
	readAheadBytes = 16 << 10
)

var (
	checksumTable   = crc32.MakeTable(crc32.Castagnoli)
	errDamagedEntry = errors.New("the entry is damaged")
)

// A summary is the part of an entry that is not text.
type summary struct {
	Kinds  []reading.Kind `json:"kinds,omitempty"`
	Gaps   []Gap          `json:"gaps,omitempty"`
	Scans  []int          `json:"scans,omitempty"`
	Digest string         `json:"digest,omitempty"`
}

// entryFields returns the fields that store a document.
func entryFields(file File, doc *document) ([][]byte, error) {
	about := summary{Gaps: doc.gaps, Scans: doc.scans, Digest: doc.digest}
	var folded, sources [][]byte
	for _, v := range doc.views {
		about.Kinds = append(about.Kinds, v.kind)
		folded = append(folded, v.folded, v.lineLengths)
		sources = append(sources, v.source)
	}
	encoded, err := json.Marshal(about)
	return slices.Concat([][]byte{stampOf(file.Stat), []byte(file.Path), encoded}, folded, sources), err
}

func entrySize(fields [][]byte) (size int64) {
	for _, field := range fields {
		size += fieldHeaderBytes + int64(len(field))
	}
	return size
}

func writeFields(to io.Writer, fields [][]byte) error {
	var checksum uint32
	for _, field := range fields {
		checksum = crc32.Update(checksum, checksumTable, field)
		header := binary.LittleEndian.AppendUint32(nil, uint32(len(field)))
		if _, err := to.Write(binary.LittleEndian.AppendUint32(header, checksum)); err != nil {
			return err
		}
		if _, err := to.Write(field); err != nil {
			return err
		}
	}
	return nil
}

// An entryReader reads one entry after another into the same buffer. What it returns lasts until the next is opened.
type entryReader struct {
	file *os.File
	size int
	// buffer holds the start of the entry, of which used bytes have been returned.
	buffer   []byte
	used     int
	checksum uint32
	// err is the first failure. All fields after it are empty.
	err error
}

// open reads as far as an entry's stamp and path. The caller must call close, even after an error.
func (r *entryReader) open(name string) (stamp, path []byte, _ error) {
	*r = entryReader{buffer: r.buffer[:0]}
	// The flag changes nothing for an ordinary file, and spares four system calls with which Go sets and clears it.
	r.file, r.err = os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if r.err != nil {
		return nil, nil, r.err
	}
	info, err := r.file.Stat()
	if err != nil {
		return nil, nil, err
	}
	r.size = int(info.Size())
	stamp = r.field()
	path = r.field()
	return stamp, path, r.err
}

func (r *entryReader) close() {
	if r.file != nil {
		// The file was only read.
		_ = r.file.Close()
	}
}

// document reads the rest of an open entry.
func (r *entryReader) document(withSource bool) (*document, error) {
	var about summary
	if err := json.Unmarshal(r.field(), &about); err != nil {
		return nil, err
	}
	doc := &document{gaps: about.Gaps, scans: about.Scans, digest: about.Digest}
	for _, kind := range about.Kinds {
		v := view{kind: kind}
		v.folded = r.field()
		v.lineLengths = r.field()
		doc.views = append(doc.views, v)
	}
	if withSource {
		for i := range doc.views {
			doc.views[i].source = r.field()
		}
	}
	return doc, r.err
}

func (r *entryReader) field() []byte {
	header := r.take(fieldHeaderBytes)
	if r.err != nil {
		return nil
	}
	field := r.take(int(binary.LittleEndian.Uint32(header)))
	r.checksum = crc32.Update(r.checksum, checksumTable, field)
	if r.err == nil && r.checksum != binary.LittleEndian.Uint32(header[4:]) {
		r.err = errDamagedEntry
	}
	return field
}

func (r *entryReader) take(count int) []byte {
	end := r.used + count
	if r.err == nil && end > r.size {
		r.err = errDamagedEntry
	}
	if have := len(r.buffer); r.err == nil && end > have {
		wanted := min(end+readAheadBytes, r.size)
		r.buffer = slices.Grow(r.buffer, wanted-have)[:wanted]
		_, r.err = io.ReadFull(r.file, r.buffer[have:])
	}
	if r.err != nil {
		return nil
	}
	taken := r.buffer[r.used:end:end]
	r.used = end
	return taken
}
