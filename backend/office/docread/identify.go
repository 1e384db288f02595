package docread

import (
	"bytes"
	"fmt"
	"net/http"
	"net/mail"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gander/backend/office/compound"
	"gander/backend/office/epub"
	"gander/backend/office/mailfile"
	"gander/backend/office/ooxml"
	"gander/backend/office/opendocument"
	"gander/backend/office/reading"
	"gander/backend/office/rtf"
	"gander/backend/office/spreadsheet"
	"gander/backend/office/xls"
	"gander/backend/platform/picture"
	"gander/backend/platform/text"
)

// A format says which reader a file needs. Several may be of one [reading.Kind].
type format int

const (
	formatText format = iota
	formatImage
	formatPDF
	formatDOCX
	formatXLSX
	formatXLS
	formatPPTX
	formatDOC
	formatPPT
	formatRTF
	formatOpenDocument
	formatEPUB
	formatCSV
	formatHTML
	formatEML
	formatMSG
	formatCalendar
	formatContacts
)

var kinds = map[format]reading.Kind{
	formatText:         reading.KindText,
	formatImage:        reading.KindImage,
	formatPDF:          reading.KindPDF,
	formatDOCX:         reading.KindWord,
	formatXLSX:         reading.KindExcel,
	formatXLS:          reading.KindExcel,
	formatPPTX:         reading.KindPowerPoint,
	formatDOC:          reading.KindWord,
	formatPPT:          reading.KindPowerPoint,
	formatRTF:          reading.KindRTF,
	formatMSG:          reading.KindMail,
	formatOpenDocument: reading.KindOpenDocument,
	formatEPUB:         reading.KindEPUB,
	formatCSV:          reading.KindCSV,
	formatHTML:         reading.KindHTML,
	formatEML:          reading.KindMail,
	formatCalendar:     reading.KindCalendar,
	formatContacts:     reading.KindContacts,
}

// A source is a file whose format is known, opened as far as it took to tell.
type source struct {
	format format
	data   []byte
	// Of text, office and storage, the one that fits the format is set.
	text    text.File
	office  ooxml.File
	storage *compound.Storage
}

func (s source) openDocument() opendocument.File {
	return opendocument.File{Archive: s.office.Parts, Flat: s.data}
}

// documentEndings are those of formats that are not text. Such a file that cannot be told is damaged.
var documentEndings = strings.Fields(
	".pdf .docx .docm .xlsx .xlsm .pptx .pptm .doc .xls .ppt .odt .ods .odp .epub .msg",
)

func identify(name string, data []byte, password string) (source, error) {
	ending := strings.ToLower(filepath.Ext(name))
	isDocument := slices.Contains(documentEndings, ending)
	switch {
	case picture.FormatOf(data) != "":
		return source{format: formatImage, data: data}, nil
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return identifyArchive(data)
	case bytes.HasPrefix(data, []byte(compound.Signature)):
		return identifyCompound(data, password)
	case isPDF(data, ending):
		return source{format: formatPDF, data: data}, nil
	case isDocument && len(data) == 0:
		return source{}, fmt.Errorf("%w: it has no bytes at all", reading.ErrDamaged)
	}
	decoded, err := text.Decode(data)
	// RTF may hold pictures as binary data, and then is no text.
	if bytes.HasPrefix(bytes.TrimLeft(data, "\uFEFF \t\r\n"), []byte(rtf.Signature)) {
		return source{format: formatRTF, data: data, text: decoded}, nil
	}
	if err != nil && isDocument {
		return source{}, fmt.Errorf("%w: its content is not that of a %s file", reading.ErrDamaged, ending)
	} else if err != nil {
		const binary = "%w: it holds binary data, such as NUL bytes, " +
			"and is neither plain text, a document, nor an image of a common format"
		return source{}, fmt.Errorf(binary, reading.ErrUnsupported)
	}
	return source{format: formatOfText(ending, decoded.Text), data: data, text: decoded}, nil
}

// isPDF allows for some bytes before the signature, as viewers do, if the name says that it is a PDF.
func isPDF(data []byte, ending string) bool {
	signature := []byte("%PDF-")
	if ending == ".pdf" && bytes.Contains(data[:min(len(data), 1024)], signature) {
		return true
	}
	return bytes.HasPrefix(bytes.TrimSpace(data), signature)
}

var textEndings = map[string]format{
	".csv": formatCSV, ".tsv": formatCSV,
	".html": formatHTML, ".htm": formatHTML, ".xhtml": formatHTML,
	".eml": formatEML, ".mht": formatEML, ".mhtml": formatEML,
	".fodt": formatOpenDocument, ".fods": formatOpenDocument, ".fodp": formatOpenDocument, ".fodg": formatOpenDocument,
}

// formatOfText looks into a file only if its ending says little, so that source code is read as it is.
// Banks save web pages and CSV under the ending .xls.
func formatOfText(ending, content string) format {
	if known, isKnown := textEndings[ending]; isKnown {
		return known
	}
	start := strings.TrimSpace(content[:min(len(content), 64<<10)])
	firstLine, _, _ := strings.Cut(text.UnixLines(strings.ToUpper(start[:min(len(start), 32)])), "\n")
	firstLine = strings.TrimSpace(firstLine)
	switch {
	case firstLine == "BEGIN:VCALENDAR" && slices.Contains([]string{"", ".ics", ".ical", ".ifb", ".vcs"}, ending):
		return formatCalendar
	case firstLine == "BEGIN:VCARD" && slices.Contains([]string{"", ".vcf", ".vcard"}, ending):
		return formatContacts
	case ending != "" && !slices.Contains(documentEndings, ending):
		return formatText
	case strings.HasPrefix(start, "<") && strings.Contains(start, "<office:document "):
		return formatOpenDocument
	case isHTML(start):
		return formatHTML
	case isMail(start):
		return formatEML
	case strings.HasPrefix(ending, ".xls") && !strings.HasPrefix(start, "<"):
		return formatCSV
	}
	return formatText
}

// htmlTag matches tags that the XML of Office 2003, which has a Table too, does not have.
var htmlTag = regexp.MustCompile(`(?i)<(html|td)[\s>]`)

func isHTML(start string) bool {
	if strings.HasPrefix(http.DetectContentType([]byte(start)), "text/html") {
		return true
	}
	return strings.HasPrefix(start, "<") && htmlTag.MatchString(start)
}

// isMail also takes a web page that is saved in one file with its pictures, which has the format of a mail.
func isMail(start string) bool {
	message, err := mail.ReadMessage(strings.NewReader(start))
	if err != nil {
		return false
	}
	isWebArchive := strings.HasPrefix(message.Header.Get("Content-Type"), "multipart/related")
	return isWebArchive || message.Header.Get("From") != "" && message.Header.Get("Date") != ""
}

var officeFormats = map[reading.Kind]format{
	reading.KindWord:       formatDOCX,
	reading.KindExcel:      formatXLSX,
	reading.KindPowerPoint: formatPPTX,
}

func identifyArchive(data []byte) (source, error) {
	office, err := ooxml.Open(data)
	if err != nil {
		return source{}, err
	}
	found, isOffice := officeFormats[office.Kind()]
	switch {
	case opendocument.IsArchive(office.Parts):
		found = formatOpenDocument
	case epub.IsArchive(office.Parts):
		found = formatEPUB
	case office.Main == "" && office.Parts.Has("[content_types].xml"):
		return source{}, fmt.Errorf("%w: its list of parts is missing", reading.ErrDamaged)
	case !isOffice:
		return source{}, fmt.Errorf("%w: a ZIP archive, with no document at its top", reading.ErrUnsupported)
	case strings.HasSuffix(office.Main, ".bin"):
		const advice = "%w: a binary workbook (.xlsb); the user has to save a copy as .xlsx"
		return source{}, fmt.Errorf(advice, reading.ErrUnsupported)
	}
	return source{format: found, data: data, office: office}, office.Parts.CheckSize()
}

// identifyCompound looks into the container that Office used until 2007, and still uses for files with a password.
func identifyCompound(data []byte, password string) (source, error) {
	storage, err := compound.Open(data)
	if err != nil {
		return source{}, err
	}
	file := source{data: data, storage: storage}
	switch {
	case storage.Stream("EncryptedPackage") != nil:
		archive, err := spreadsheet.Unlock(data, password)
		if err != nil {
			return source{}, err
		}
		return identifyArchive(archive)
	case storage.Stream("Workbook") != nil:
		file.format = formatXLS
	case storage.Stream("Book") != nil:
		return source{}, xls.ErrExcel95
	case storage.Stream("WordDocument") != nil:
		file.format = formatDOC
	case storage.Stream("PowerPoint Document") != nil:
		file.format = formatPPT
	case mailfile.IsMSG(storage):
		file.format = formatMSG
	default:
		return source{}, reading.ErrUnsupported
	}
	return file, nil
}
