package photo

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/disintegration/imaging"

	"gander/backend/office/reading"
	"gander/backend/platform/picture"
)

const maxTIFFPages = 5000

// These are the tags of TIFF 6.0 that are read here.
const (
	tagSubfileType  = 254
	tagWidth        = 256
	tagHeight       = 257
	tagCompression  = 259
	tagPhotometric  = 262
	tagFillOrder    = 266
	tagStripOffsets = 273
	tagOrientation  = 274
	tagRowsPerStrip = 278
	tagStripSizes   = 279
	tagXResolution  = 282
	tagYResolution  = 283
	tagGroup3Flags  = 292
	tagJPEGTables   = 347
)

// These are the compressions for which the library for TIFF is not enough.
const (
	compressionHuffman = 2
	compressionGroup3  = 3
	compressionGroup4  = 4
	compressionJPEG    = 7
)

// blackIsZero is a value of tagPhotometric.
const blackIsZero = 1

const (
	tiffHeaderBytes = 8
	tiffEntryBytes  = 12
)

// A tiffFile is a TIFF whose pages have been found. The library for TIFF knows only of the first.
type tiffFile struct {
	data  []byte
	order binary.ByteOrder
	pages []tiffPage
}

// A tiffPage is one of the file's image directories.
type tiffPage struct {
	data    []byte
	order   binary.ByteOrder
	offset  uint32
	entries []byte
}

// openTIFF follows the chain of directories, and passes over those that hold a thumbnail.
func openTIFF(data []byte) (tiffFile, error) {
	if len(data) < tiffHeaderBytes {
		return tiffFile{}, reading.ErrDamaged
	}
	file := tiffFile{data: data, order: binary.LittleEndian}
	if data[0] == 'M' {
		file.order = binary.BigEndian
	}
	seen := map[uint32]bool{}
	for offset := file.order.Uint32(data[4:]); offset != 0 && !seen[offset]; {
		if len(seen) == maxTIFFPages {
			return tiffFile{}, fmt.Errorf("%w: it has more than %d pages", reading.ErrTooLarge, maxTIFFPages)
		}
		seen[offset] = true
		page, next, ok := file.directoryAt(offset)
		if !ok && len(file.pages) == 0 {
			return tiffFile{}, fmt.Errorf("%w: it starts as a TIFF, but is cut short or broken", reading.ErrDamaged)
		}
		// A directory that is cut off stays as a page without entries, so that the reader hears of it.
		if page.number(tagSubfileType)&1 == 0 {
			file.pages = append(file.pages, page)
		}
		offset = next
	}
	if len(file.pages) == 0 {
		return tiffFile{}, fmt.Errorf("%w: a TIFF with no page, such as a camera's raw file", reading.ErrUnsupported)
	}
	return file, nil
}

func (f tiffFile) directoryAt(offset uint32) (page tiffPage, next uint32, ok bool) {
	page = tiffPage{data: f.data, order: f.order, offset: offset}
	count := section(f.data, uint64(offset), 2)
	if count == nil {
		return page, 0, false
	}
	size := uint64(f.order.Uint16(count)) * tiffEntryBytes
	directory := section(f.data, uint64(offset)+2, size+4)
	if directory == nil {
		return page, 0, false
	}
	page.entries = directory[:size]
	return page, f.order.Uint32(directory[size:]), true
}

// section returns a part of data, or nil if it would reach past the end.
func section(data []byte, offset, size uint64) []byte {
	if offset+size > uint64(len(data)) {
		return nil
	}
	return data[offset : offset+size]
}

// value returns the bytes of a tag's value, and the size of each number in them. A fraction is two numbers.
func (p tiffPage) value(tag uint16) (value []byte, numberBytes int) {
	const short, long, fraction = 3, 4, 5
	for entry := range slices.Chunk(p.entries, tiffEntryBytes) {
		if p.order.Uint16(entry) != tag {
			continue
		}
		count := uint64(p.order.Uint32(entry[4:]))
		numberBytes = 1
		switch p.order.Uint16(entry[2:]) {
		case short:
			numberBytes = 2
		case long:
			numberBytes = 4
		case fraction:
			numberBytes = 4
			count *= 2
		}
		size := count * uint64(numberBytes)
		if size <= 4 {
			return entry[8 : 8+size], numberBytes
		}
		return section(p.data, uint64(p.order.Uint32(entry[8:])), size), numberBytes
	}
	return nil, 1
}

// numbers returns at most so many of a tag's numbers.
func (p tiffPage) numbers(tag uint16, most int) (numbers []int) {
	value, numberBytes := p.value(tag)
	for number := range slices.Chunk(value[:min(len(value), most*numberBytes)], numberBytes) {
		switch numberBytes {
		case 1:
			numbers = append(numbers, int(number[0]))
		case 2:
			numbers = append(numbers, int(p.order.Uint16(number)))
		default:
			numbers = append(numbers, int(p.order.Uint32(number)))
		}
	}
	return numbers
}

// number returns 0 for a tag that is missing.
func (p tiffPage) number(tag uint16) int { return append(p.numbers(tag, 1), 0)[0] }

// decode returns a page upright and in its true proportions.
func (f tiffFile) decode(ctx context.Context, index int) (decoded image.Image, err error) {
	page := f.pages[index]
	width := page.number(tagWidth)
	height := page.number(tagHeight)
	if width == 0 || height == 0 {
		return nil, errors.New("it is cut short or broken")
	}
	if err := picture.CheckSize(width, height); err != nil {
		return nil, err
	}
	switch page.number(tagCompression) {
	case compressionHuffman, compressionGroup3:
		decoded, err = page.decodeFax(ctx)
	case compressionJPEG:
		decoded, err = page.decodeJPEG()
	default:
		// The library is given a copy whose header names this page as the first.
		copied := bytes.Clone(f.data)
		f.order.PutUint32(copied[4:], page.offset)
		decoded, err = picture.DecodeAsStored(copied)
	}
	if err != nil {
		return nil, err
	}
	if page.number(tagCompression) == compressionGroup4 && page.number(tagPhotometric) == blackIsZero {
		// The library draws such a page as a negative of what other programs show.
		decoded = imaging.Invert(decoded)
	}
	return picture.Upright(page.withSquarePixels(decoded), page.number(tagOrientation)), nil
}

// withSquarePixels stretches a fax, which has half as many dots down as across.
func (p tiffPage) withSquarePixels(decoded image.Image) image.Image {
	across := p.numbers(tagXResolution, 2)
	down := p.numbers(tagYResolution, 2)
	if len(across) < 2 || len(down) < 2 {
		return decoded
	}
	stretch := float64(across[0]) / float64(across[1]) * float64(down[1]) / float64(down[0])
	if stretch > 1.2 && stretch < 2.5 {
		size := decoded.Bounds().Size()
		return imaging.Resize(decoded, size.X, int(float64(size.Y)*stretch), imaging.Linear)
	}
	return decoded
}
