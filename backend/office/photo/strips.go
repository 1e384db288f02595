package photo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"math/bits"
	"slices"

	"gander/backend/office/pdf"
	"gander/backend/office/reading"
	"gander/backend/platform/picture"
)

const maxStrips = 10_000

var errBrokenStrips = errors.New("it is cut short, or saved in a rare way")

// A strip is a band of a TIFF's page, still compressed.
type strip struct {
	top, rows int
	data      []byte
}

func (p tiffPage) strips() ([]strip, error) {
	height := p.number(tagHeight)
	rows := p.number(tagRowsPerStrip)
	if rows == 0 {
		rows = height
	}
	offsets := p.numbers(tagStripOffsets, maxStrips)
	sizes := p.numbers(tagStripSizes, maxStrips)
	var strips []strip
	total := 0
	for i := 0; i*rows < height; i++ {
		if i >= min(len(offsets), len(sizes)) {
			return nil, errBrokenStrips
		}
		data := section(p.data, uint64(offsets[i]), uint64(sizes[i]))
		// Strips that overlap could make a small file take any amount of memory.
		total += len(data)
		if len(data) == 0 || total > len(p.data) {
			return nil, errBrokenStrips
		}
		strips = append(strips, strip{top: i * rows, rows: min(rows, height-i*rows), data: data})
	}
	return strips, nil
}

// decodeJPEG decodes a page as colour scanners save it: each strip is a JPEG, and all may share their tables.
func (p tiffPage) decodeJPEG() (image.Image, error) {
	const startMark, endMark = "\xFF\xD8", "\xFF\xD9"
	strips, err := p.strips()
	if err != nil {
		return nil, err
	}
	tables, _ := p.value(tagJPEGTables)
	// Real tables take well under a kilobyte, and they are parsed again for each strip.
	if len(tables) > 1<<16 {
		return nil, errBrokenStrips
	}
	tables = bytes.TrimSuffix(bytes.TrimPrefix(tables, []byte(startMark)), []byte(endMark))
	width := p.number(tagWidth)
	page := image.NewRGBA(image.Rect(0, 0, width, p.number(tagHeight)))
	for _, s := range strips {
		whole := slices.Concat([]byte(startMark), tables, bytes.TrimPrefix(s.data, []byte(startMark)))
		size, err := jpeg.DecodeConfig(bytes.NewReader(whole))
		if err != nil || size.Width != width || size.Height < s.rows || size.Height > strips[0].rows+16 {
			return nil, errBrokenStrips
		}
		band, err := picture.DecodeAsStored(whole)
		if err != nil {
			return nil, err
		}
		draw.Draw(page, image.Rect(0, s.top, width, s.top+s.rows), band, image.Point{}, draw.Src)
	}
	return page, nil
}

// decodeFax has the engine for PDFs draw the strips, since PDF has the same compressions. The library for TIFF lacks
// the two-dimensional and the padded kinds of Group 3, which fax machines use.
func (p tiffPage) decodeFax(ctx context.Context) (image.Image, error) {
	strips, err := p.strips()
	if err != nil {
		return nil, err
	}
	content, err := pdf.Read(ctx, p.asPDF(strips), reading.Selection{Look: "1"})
	if err != nil {
		return nil, err
	}
	if len(content.Pictures) == 0 {
		return nil, errBrokenStrips
	}
	return picture.Decode(content.Pictures[0].Data)
}

// asPDF returns a PDF of one page with the strips on it. The engine finds the objects without a table of offsets.
func (p tiffPage) asPDF(strips []strip) []byte {
	const firstImage = 5
	width := p.number(tagWidth)
	height := p.number(tagHeight)
	coding := fmt.Sprintf(
		"/K %d /EncodedByteAlign %t /BlackIs1 %t",
		p.number(tagGroup3Flags)&1,
		p.number(tagCompression) == compressionHuffman,
		p.number(tagPhotometric) == blackIsZero,
	)
	var names, drawing, images bytes.Buffer
	for i, s := range strips {
		data := s.data
		if p.number(tagFillOrder) == 2 {
			data = reverseBits(data)
		}
		fmt.Fprintf(&names, "/S%d %d 0 R ", i, firstImage+i)
		fmt.Fprintf(&drawing, "q %d 0 0 %d 0 %d cm /S%d Do Q\n", width, s.rows, height-s.top-s.rows, i)
		fmt.Fprintf(&images, faxImage, firstImage+i, width, s.rows, coding, len(data), data)
	}
	return fmt.Appendf(nil, faxDocument, width, height, &names, drawing.Len(), &drawing, &images)
}

const faxImage = `%d 0 obj <</Subtype /Image /Width %[2]d /Height %[3]d /ColorSpace /DeviceGray /BitsPerComponent 1
/Filter /CCITTFaxDecode /DecodeParms <</Columns %[2]d /Rows %[3]d %[4]s>> /Length %[5]d>> stream
%[6]s
endstream endobj
`

const faxDocument = `%%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 %d %d] /Resources <</XObject <<%s>>>> /Contents 4 0 R>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
%strailer <</Root 1 0 R>>
`

func reverseBits(data []byte) []byte {
	reversed := make([]byte, len(data))
	for i, b := range data {
		reversed[i] = bits.Reverse8(b)
	}
	return reversed
}
