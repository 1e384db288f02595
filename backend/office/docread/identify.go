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

	"gander/backend/platform/text"
)

// A source is a file whose kind is known, opened as far as it took to tell.
type source struct {
	kind      Kind
	data      []byte
	mediaType string
	text      text.File
	parts     *archive
	main      string // the part that an Office file starts from
}

func identify(name string, data []byte) (source, error) {
	file := source{data: data, mediaType: http.DetectContentType(data)}
	ending := strings.ToLower(filepath.Ext(name))
	isOffice := slices.Contains([]string{".pdf", ".docx", ".docm", ".xlsx", ".xlsm", ".pptx", ".pptm"}, ending)
	switch {
	case slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, file.mediaType):
		file.kind = KindImage
		return file, nil
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return identifyArchive(file)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return source{}, compoundError(data)
	case bytes.HasPrefix(bytes.TrimSpace(data), []byte("%PDF-")),
		ending == ".pdf" && bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")):
		file.kind = KindPDF
		return file, nil
	case isOffice && len(data) == 0:
		return source{}, fmt.Errorf("%w: it has no bytes at all", ErrDamaged)
	}
	var err error
	file.text, err = text.Decode(data)
	if err != nil && isOffice {
		return source{}, fmt.Errorf("%w: its content is not that of a %s file", ErrDamaged, ending)
	} else if err != nil {
		return source{}, fmt.Errorf(
			"%w: it holds binary data, such as NUL bytes, and is neither plain text, a document, nor a PNG, JPEG, GIF or WebP image",
			ErrUnsupported,
		)
	}
	file.kind = kindOfText(ending, file.text.Text, isOffice)
	return file, nil
}

// kindOfText looks into a file only if its ending says little, so that source code is read as it is. Banks call web pages and CSV .xls.
func kindOfText(ending, content string, isOffice bool) Kind {
	switch ending {
	case ".csv", ".tsv":
		return KindCSV
	case ".html", ".htm", ".xhtml":
		return KindHTML
	case ".eml", ".mht", ".mhtml":
		return KindMail
	}
	if !isOffice && !slices.Contains([]string{"", ".xls", ".doc"}, ending) {
		return KindText
	}
	start := content[:min(len(content), 64<<10)]
	if strings.HasPrefix(http.DetectContentType([]byte(start)), "text/html") {
		return KindHTML
	} else if message, err := mail.ReadMessage(strings.NewReader(start)); err == nil && message.Header.Get("From") != "" && message.Header.Get("Date") != "" {
		return KindMail
	} else if strings.HasPrefix(ending, ".xls") && !strings.HasPrefix(start, "<") {
		return KindCSV
	}
	return KindText
}

func identifyArchive(file source) (_ source, err error) {
	file.parts, err = openArchive(file.data)
	if err != nil {
		return source{}, err
	}
	if file.parts.files["mimetype"] != nil && file.parts.files["content.xml"] != nil {
		return source{}, fmt.Errorf(
			"%w: OpenDocument; the user has to save a copy as Word, Excel, PowerPoint or PDF",
			ErrUnsupported,
		)
	}
	for _, link := range file.parts.links("") {
		if link.kind == "officeDocument" {
			file.main = link.target
		}
	}
	folder, _, _ := strings.Cut(file.main, "/")
	file.kind = map[string]Kind{"word": KindWord, "xl": KindExcel, "ppt": KindPowerPoint}[folder]
	switch {
	case file.kind == "" && file.parts.files["[content_types].xml"] != nil && file.main == "":
		return source{}, fmt.Errorf("%w: its list of parts is missing", ErrDamaged)
	case file.kind == "":
		return source{}, fmt.Errorf(
			"%w: a ZIP archive, with no Word, Excel or PowerPoint document at its top",
			ErrUnsupported,
		)
	case strings.HasSuffix(file.main, ".bin"):
		return source{}, fmt.Errorf(
			"%w: a binary workbook (.xlsb); the user has to save a copy as .xlsx",
			ErrUnsupported,
		)
	}
	return file, file.parts.checkSize()
}

// compoundError says what is in the container that Office used until 2007, and still uses for files with a password.
func compoundError(data []byte) error {
	container, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return damaged(err)
	}
	old := func(program, ending string) error {
		return fmt.Errorf(
			"%w, that of %s 97-2003 (%s); the user has to save a copy as %[3]sx or PDF",
			ErrOldFormat,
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
			return ErrLocked
		case "WordDocument":
			found = old("Word", ".doc")
		case "Workbook", "Book":
			found = old("Excel", ".xls")
		case "PowerPoint Document":
			found = old("PowerPoint", ".ppt")
		case "__properties_version1.0":
			found = fmt.Errorf(
				"%w: an Outlook message (.msg); the user has to save a copy as .eml or PDF",
				ErrUnsupported,
			)
		}
	}
	return cmp.Or(found, ErrUnsupported)
}
