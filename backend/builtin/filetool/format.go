package filetool

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
)

// HeadBytes is how much of a file's start tells its format.
const HeadBytes = 1024

// A format is what a file's first bytes say that it is, in words for the model.
type format string

const (
	formatText     format = "text"
	formatWebPage  format = "a web page"
	formatRichText format = "rich text"
	formatPDF      format = "a PDF"
	formatZip      format = "a ZIP archive or an Office document"
	formatCompound format = "an old or locked Office document"
	formatPNG      format = "a PNG image"
	formatJPEG     format = "a JPEG image"
	formatGIF      format = "a GIF image"
	formatWebP     format = "a WebP image"
	formatOther    format = "binary data of another kind"
)

// A family is the endings that stand for one kind of file, and the formats that such a file may have.
type family struct {
	endings string
	formats []format
}

var families = []family{
	{".txt .md .xml .html .htm .svg .eml", []format{formatText, formatWebPage, formatRichText}},
	{".csv .tsv .json .ics .vcf", []format{formatText}},
	{".rtf", []format{formatRichText}},
	{".pdf", []format{formatPDF}},
	{".docx .docm .dotx", []format{formatZip, formatCompound}},
	{".xlsx .xlsm .xltx", []format{formatZip, formatCompound}},
	{".pptx .pptm .ppsx", []format{formatZip, formatCompound}},
	{".doc", []format{formatCompound, formatRichText}},
	{".xls", []format{formatCompound}},
	{".ppt", []format{formatCompound}},
	{".msg", []format{formatCompound, formatText}},
	{".odt", []format{formatZip}},
	{".ods", []format{formatZip}},
	{".odp", []format{formatZip}},
	{".epub", []format{formatZip}},
	{".pages", []format{formatZip}},
	{".numbers", []format{formatZip}},
	{".zip", []format{formatZip}},
	{".png", []format{formatPNG}},
	{".jpg .jpeg", []format{formatJPEG}},
	{".gif", []format{formatGIF}},
	{".webp", []format{formatWebP}},
	{".heic .heif .avif .tif .tiff .bmp .ico .psd", []format{formatOther}},
	{".mp3 .m4a .wav .flac .ogg .mp4 .mov .avi .mkv .webm", []format{formatOther}},
	{".7z .rar .gz .dmg .exe", []format{formatOther}},
}

// familyOf returns nil for a path whose ending is not a common one.
func familyOf(path string) *family {
	ending := strings.ToLower(filepath.Ext(path))
	for i := range families {
		if slices.Contains(strings.Fields(families[i].endings), ending) {
			return &families[i]
		}
	}
	return nil
}

var formatsByMediaType = map[string]format{
	"text/html":       formatWebPage,
	"application/zip": formatZip,
	"image/png":       formatPNG,
	"image/jpeg":      formatJPEG,
	"image/gif":       formatGIF,
	"image/webp":      formatWebP,
}

func formatOf(head []byte) format {
	head = head[:min(len(head), HeadBytes)]
	mediaType, _, _ := strings.Cut(http.DetectContentType(head), ";")
	known, isKnown := formatsByMediaType[mediaType]
	switch {
	case isKnown:
		return known
	case bytes.HasPrefix(bytes.TrimLeft(head, "\uFEFF \t\r\n"), []byte("%PDF-")):
		return formatPDF
	case bytes.HasPrefix(head, []byte("\xD0\xCF\x11\xE0")):
		return formatCompound
	case bytes.HasPrefix(head, []byte(`{\rtf`)):
		return formatRichText
	// The sniffer alone takes a table that starts with "BMW" for a bitmap.
	case strings.HasPrefix(mediaType, "text/"), bytes.IndexByte(head, 0) < 0:
		return formatText
	default:
		return formatOther
	}
}

// FormatRefusal fails if content that starts with head is of another format than a file's name promises.
// A name whose ending is not a common one promises nothing.
func FormatRefusal(path string, head []byte) error {
	promised := familyOf(path)
	if promised == nil || promised.admits(head) {
		return nil
	}
	return fmt.Errorf("the content is %s, which does not belong in a %s file", formatOf(head), filepath.Ext(path))
}

// admits reports whether a file of the family may start with head.
func (f *family) admits(head []byte) bool {
	actual := formatOf(head)
	// Text in UTF-16 without a mark looks like any binary data.
	mayBeText := actual == formatOther && http.DetectContentType(head) == "application/octet-stream"
	return slices.Contains(f.formats, actual) || mayBeText && f.formats[0] == formatText
}

// RenameRefusal fails if a file whose name is right would get the ending of another format.
// A name that is wrong already may be mended, and any document that is a ZIP archive may be called one.
func RenameRefusal(within *fence.Fence, from, to string) error {
	before := familyOf(from)
	after := familyOf(to)
	if before == nil || after == nil || before == after {
		return nil
	}
	head := headOf(within, from)
	if len(head) == 0 || !before.admits(head) {
		return nil
	}
	isArchive := formatOf(head) == formatZip && (before.endings == ".zip" || after.endings == ".zip")
	isText := formatOf(head) == formatRichText || after.formats[0] == formatText
	if after.admits(head) && (isArchive || isText) {
		return nil
	}
	return fmt.Errorf(
		"%s cannot become %s: another ending does not convert a file. Keep its ending, or read it and write a new one",
		fence.Short(within.Folder, from),
		filepath.Base(to),
	)
}

// headOf returns the start of a file. It returns nil for a folder, and for a file that cannot be read.
func headOf(within *fence.Fence, path string) []byte {
	if content, isKnown := within.Forecast.Content(path); isKnown {
		return content
	}
	source := within.Forecast.Source(path)
	// Reading a file that is only in the cloud would download it.
	if stat, err := disk.Lstat(source); err != nil || stat.InCloud {
		return nil
	}
	file, _, err := Open(within.With([]string{filepath.Dir(source)}, nil), source)
	if err != nil {
		return nil
	}
	defer file.Close()
	// The bytes that came before an error are enough to tell the format.
	head, _ := io.ReadAll(io.LimitReader(file, HeadBytes))
	return head
}
