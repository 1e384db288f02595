package docread

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"net/mail"
	"path/filepath"
	"slices"
	"strings"

	"github.com/richardlehane/mscfb"

	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
	"gander/backend/platform/picture"
	"gander/backend/platform/text"
)

// A source is a file whose kind is known, opened as far as it took to tell.
type source struct {
	kind   reading.Kind
	data   []byte
	text   text.File
	office ooxml.File
}

func identify(name string, data []byte) (source, error) {
	file := source{data: data}
	ending := strings.ToLower(filepath.Ext(name))
	isOffice := slices.Contains([]string{".pdf", ".docx", ".docm", ".xlsx", ".xlsm", ".pptx", ".pptm"}, ending)
	switch {
	case picture.FormatOf(data) != "":
		file.kind = reading.KindImage
		return file, nil
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return identifyArchive(file)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return source{}, compoundError(data)
	case bytes.HasPrefix(bytes.TrimSpace(data), []byte("%PDF-")),
		ending == ".pdf" && bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")):
		file.kind = reading.KindPDF
		return file, nil
	case isOffice && len(data) == 0:
		return source{}, fmt.Errorf("%w: it has no bytes at all", reading.ErrDamaged)
	}
	var err error
	file.text, err = text.Decode(data)
	if err != nil && isOffice {
		return source{}, fmt.Errorf("%w: its content is not that of a %s file", reading.ErrDamaged, ending)
	} else if err != nil {
		return source{}, fmt.Errorf(
			"%w: it holds binary data, such as NUL bytes, and is neither plain text, a document, nor an image of a common format",
			reading.ErrUnsupported,
		)
	}
	file.kind = kindOfText(ending, file.text.Text, isOffice)
	return file, nil
}

// kindOfText looks into a file only if its ending says little, so that source code is read as it is. Banks call web pages and CSV .xls.
func kindOfText(ending, content string, isOffice bool) reading.Kind {
	switch ending {
	case ".csv", ".tsv":
		return reading.KindCSV
	case ".html", ".htm", ".xhtml":
		return reading.KindHTML
	case ".eml", ".mht", ".mhtml":
		return reading.KindMail
	}
	if !isOffice && !slices.Contains([]string{"", ".xls", ".doc"}, ending) {
		return reading.KindText
	}
	start := content[:min(len(content), 64<<10)]
	if strings.HasPrefix(http.DetectContentType([]byte(start)), "text/html") {
		return reading.KindHTML
	} else if message, err := mail.ReadMessage(strings.NewReader(start)); err == nil && message.Header.Get("From") != "" && message.Header.Get("Date") != "" {
		return reading.KindMail
	} else if strings.HasPrefix(ending, ".xls") && !strings.HasPrefix(start, "<") {
		return reading.KindCSV
	}
	return reading.KindText
}

func identifyArchive(file source) (_ source, err error) {
	file.office, err = ooxml.Open(file.data)
	if err != nil {
		return source{}, err
	}
	if file.office.Parts.Has("mimetype") && file.office.Parts.Has("content.xml") {
		return source{}, fmt.Errorf(
			"%w: OpenDocument; the user has to save a copy as Word, Excel, PowerPoint or PDF",
			reading.ErrUnsupported,
		)
	}
	file.kind = file.office.Kind()
	switch {
	case file.kind == "" && file.office.Parts.Has("[content_types].xml") && file.office.Main == "":
		return source{}, fmt.Errorf("%w: its list of parts is missing", reading.ErrDamaged)
	case file.kind == "":
		return source{}, fmt.Errorf(
			"%w: a ZIP archive, with no Word, Excel or PowerPoint document at its top",
			reading.ErrUnsupported,
		)
	case strings.HasSuffix(file.office.Main, ".bin"):
		return source{}, fmt.Errorf(
			"%w: a binary workbook (.xlsb); the user has to save a copy as .xlsx",
			reading.ErrUnsupported,
		)
	}
	return file, file.office.Parts.CheckSize()
}

// compoundError says what is in the container that Office used until 2007, and still uses for files with a password.
func compoundError(data []byte) error {
	container, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return reading.Damaged(err)
	}
	old := func(program, ending string) error {
		return fmt.Errorf(
			"%w, that of %s 97-2003 (%s); the user has to save a copy as %[3]sx or PDF",
			reading.ErrOldFormat,
			program,
			ending,
		)
	}
	var found error
	for _, entry := range container.File {
		if len(entry.Path) > 0 { // something embedded
			continue
		}
		switch entry.Name {
		case "EncryptedPackage":
			return reading.ErrLocked
		case "WordDocument":
			found = old("Word", ".doc")
		case "Workbook", "Book":
			found = old("Excel", ".xls")
		case "PowerPoint Document":
			found = old("PowerPoint", ".ppt")
		case "__properties_version1.0":
			found = fmt.Errorf(
				"%w: an Outlook message (.msg); the user has to save a copy as .eml or PDF",
				reading.ErrUnsupported,
			)
		}
	}
	return cmp.Or(found, reading.ErrUnsupported)
}
