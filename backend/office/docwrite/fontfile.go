package docwrite

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"golang.org/x/image/font/sfnt"
)

const maxFontTable = 64 << 20

// parseFont returns the first font of a file, unless its licence bits forbid embedding it.
func parseFont(file io.ReaderAt) (*sfnt.Font, error) {
	tables, err := fontTables(file)
	if err != nil {
		return nil, err
	}
	const restricted, bitmapsOnly = 0x2, 0x200
	var rights [2]byte
	if table := tables["OS/2"]; table != nil {
		// A table that is too short to hold the bits forbids nothing.
		_, _ = table.ReadAt(rights[:], 8)
	}
	if bits := binary.BigEndian.Uint16(rights[:]); bits&0xF == restricted || bits&bitmapsOnly != 0 {
		return nil, errors.New("the font may not be embedded")
	}
	if collection, err := sfnt.ParseCollectionReaderAt(file); err == nil {
		if face, err := collection.Font(0); err == nil {
			return face, nil
		}
	}
	// sfnt refuses tables that are not aligned or not in order, as in WenQuanYi, the usual Chinese font of Linux.
	needed := map[string][]byte{}
	for _, tag := range []string{"OS/2", "cmap", "glyf", "head", "hhea", "hmtx", "loca", "maxp", "post"} {
		if tables[tag] == nil || tables[tag].Size() > maxFontTable {
			return nil, errors.New("the font has no outlines that can be read")
		}
		needed[tag] = make([]byte, tables[tag].Size())
		if _, err := tables[tag].ReadAt(needed[tag], 0); err != nil {
			return nil, err
		}
	}
	return sfnt.Parse(assemble(needed))
}

// fontTables returns the tables of a file's first font, by their tags.
func fontTables(file io.ReaderAt) (map[string]*io.SectionReader, error) {
	header := make([]byte, 16)
	start := int64(0)
	_, err := file.ReadAt(header, 0)
	if string(header[:4]) == "ttcf" {
		start = int64(binary.BigEndian.Uint32(header[12:]))
		_, err = file.ReadAt(header, start)
	}
	if err != nil {
		return nil, err
	}
	directory := make([]byte, 16*int(binary.BigEndian.Uint16(header[4:])))
	_, err = file.ReadAt(directory, start+12)
	tables := map[string]*io.SectionReader{}
	for record := range slices.Chunk(directory, 16) {
		offset := int64(binary.BigEndian.Uint32(record[8:]))
		length := int64(binary.BigEndian.Uint32(record[12:]))
		tables[string(record[:4])] = io.NewSectionReader(file, offset, length)
	}
	return tables, err
}
