package picture

import (
	"bytes"
	"encoding/binary"
	"net/http"
	"slices"
	"strings"
)

// A Format is a file format for images, by the name that people know.
type Format string

const (
	JPEG Format = "JPEG"
	PNG  Format = "PNG"
	GIF  Format = "GIF"
	WebP Format = "WebP"
	BMP  Format = "BMP"
	TIFF Format = "TIFF"
	HEIC Format = "HEIC"
	AVIF Format = "AVIF"
)

// headBytes is how much of a file tells its format.
const headBytes = 64

// FormatOf tells the format from the start of a file. It returns "" for anything else.
func FormatOf(data []byte) Format {
	head := data[:min(len(data), headBytes)]
	mediaType := http.DetectContentType(head)
	for _, format := range []Format{JPEG, PNG, GIF, WebP} {
		if mediaType == format.MediaType() {
			return format
		}
	}
	switch {
	case bytes.HasPrefix(head, []byte("II*\x00")), bytes.HasPrefix(head, []byte("MM\x00*")):
		return TIFF
	case isBMP(head):
		return BMP
	}
	return formatByBrand(head)
}

// isBMP also checks the length of the second header, since a text may begin with "BM" too.
func isBMP(head []byte) bool {
	if len(head) < 18 || !bytes.HasPrefix(head, []byte("BM")) {
		return false
	}
	return slices.Contains([]uint32{12, 40, 52, 56, 64, 108, 124}, binary.LittleEndian.Uint32(head[14:]))
}

// formatByBrand tells HEIC and AVIF from the videos that use the same container.
func formatByBrand(head []byte) Format {
	if len(head) < 12 || string(head[4:8]) != "ftyp" {
		return ""
	}
	switch string(head[8:12]) {
	case "avif", "avis":
		return AVIF
	case "heic", "heix", "heim", "heis", "hevc", "mif1", "msf1":
		return HEIC
	}
	return ""
}

// MediaType returns the format's name on the internet, such as "image/jpeg".
func (f Format) MediaType() string { return "image/" + strings.ToLower(string(f)) }

// NeedsSystemDecoder reports whether only [DecodeWithSystem] can decode the format.
func (f Format) NeedsSystemDecoder() bool { return f == HEIC || f == AVIF }
