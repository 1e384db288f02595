package docsearch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gander/backend/office/docread"
	"gander/backend/office/markdown"
	"gander/backend/office/reading"
	"gander/backend/platform/picture"
)

// maxTextBytes is how much of a document's text is searched. A text file is searched whole.
const maxTextBytes = 16 << 20

// A Cause says why a file, or a part of one, was not searched.
type Cause string

const (
	CauseScan        Cause = "scan"
	CausePicture     Cause = "picture"
	CauseLocked      Cause = "locked"
	CauseTooLarge    Cause = "tooLarge"
	CauseUnknownKind Cause = "unknownKind"
	CauseDamaged     Cause = "damaged"
	CauseUnreadable  Cause = "unreadable"
	// CauseLeftOut is for the parts of a document that its reader leaves out, such as hidden text.
	CauseLeftOut Cause = "leftOut"
	// CauseOCR is for a scan or a picture that was searched by OCR, which may have missed words.
	CauseOCR Cause = "ocr"
)

// A Gap is a file, or a part of one, that was not searched.
type Gap struct {
	Cause Cause
	// Part is such as "pages 2-3". It is empty for a whole file.
	Part string
}

// A document is all that is known of one file.
type document struct {
	// views is empty if the file could not be read. A web page or a mail has two: its source, and what it shows.
	views []view
	gaps  []Gap
	// scans holds the numbers of the pages that OCR has yet to read. A picture is page 1, and has no view until then.
	scans []int
	// digest is the same for files with the same bytes. Every document with a view has one.
	digest string
}

func digestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// isSearched reports whether any of a file's content is known. A PDF whose pages are all scans has only marks.
func (d *document) isSearched() bool {
	return len(d.views) > 0 && (len(d.scans) == 0 || len(bytes.TrimSpace(d.views[0].folded)) > 0)
}

// allGaps returns the gaps, with that of the scans.
func (d *document) allGaps() []Gap {
	switch {
	case len(d.scans) == 0:
		return d.gaps
	case len(d.views) == 0:
		return []Gap{{Cause: CausePicture}}
	case len(d.scans) == 1:
		return append([]Gap{{Cause: CauseScan, Part: "page " + strconv.Itoa(d.scans[0])}}, d.gaps...)
	default:
		return append([]Gap{{Cause: CauseScan, Part: "pages " + reading.FormatPages(d.scans)}}, d.gaps...)
	}
}

// A view is one text of a file.
type view struct {
	kind reading.Kind
	// source is the text as it reads. It is nil unless it was asked for.
	source []byte
	// folded and lineLengths are what [foldLines] makes of the source.
	folded, lineLengths []byte
}

func (v *view) hasMarkup() bool { return v.kind != reading.KindText }

func newView(kind reading.Kind, source string) view {
	v := view{kind: kind, source: []byte(source)}
	v.folded, v.lineLengths = foldLines(source, v.hasMarkup())
	return v
}

func unsearched(cause Cause) *document { return &document{gaps: []Gap{{Cause: cause}}} }

func unreadPicture() *document { return &document{scans: []int{1}} }

var (
	// bulkyEndings are those of sound, films, disks and programs.
	bulkyEndings = strings.Fields(".aac .avi .dll .dmg .exe .flac .iso .m4a .m4v .mkv .mov .mp3 .mp4 .mpg .msi .ogg " +
		".wav .webm .wma .wmv")
	// sourceEndings are those of the text files that a reader turns into a table, and whose lines can be edited.
	sourceEndings = []string{".ics", ".vcf"}
)

func endingOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// documentByName tells the files that have no text by their names, so that gigabytes need not be read to find that out.
// It returns nil for any other.
func documentByName(path string) *document {
	switch {
	case picture.HasEnding(path):
		return unreadPicture()
	case slices.Contains(bulkyEndings, endingOf(path)):
		return unsearched(CauseUnknownKind)
	default:
		return nil
	}
}

// extract reads a file. A verdict on the file is one of the document's gaps. An error says nothing lasting about it.
func extract(ctx context.Context, path string, data []byte) (*document, error) {
	ending := endingOf(path)
	// A CSV file's lines are its rows, so a table would add nothing.
	selection := reading.Selection{TextOnly: true, UpTo: maxTextBytes, Raw: ending == ".csv" || ending == ".tsv"}
	content, err := docread.Read(ctx, path, data, selection)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	doc := document{digest: digestOf(data)}
	hasSource := content.Kind == reading.KindHTML || content.Kind == reading.KindMail
	if content.Kind != reading.KindText && (hasSource || slices.Contains(sourceEndings, ending)) {
		doc.views = sourceView(ctx, path, data, content.Kind)
	}
	switch {
	case err != nil:
		cause := causeOf(err)
		if cause == "" {
			return nil, err
		}
		doc.gaps = []Gap{{Cause: cause}}
	case content.Kind == reading.KindImage:
		return unreadPicture(), nil
	default:
		doc.views = append(doc.views, newView(content.Kind, content.Text))
		doc.gaps = gapsOf(content)
		if content.Kind == reading.KindPDF {
			doc.scans = content.Scans
		}
	}
	return &doc, ctx.Err()
}

// encodedLine is a line of a mail's attachment, in whose letters any short word would turn up by chance.
var encodedLine = regexp.MustCompile(`^[A-Za-z0-9+/]{60,}={0,2}\n?$`)

// sourceView returns a file as it is saved, or nothing if it is not saved as text.
func sourceView(ctx context.Context, path string, data []byte, kind reading.Kind) []view {
	content, err := docread.Read(ctx, path, data, reading.Selection{TextOnly: true, UpTo: maxTextBytes, Raw: true})
	if err != nil || content.Kind != reading.KindText {
		return nil
	}
	if kind != reading.KindMail {
		return []view{newView(reading.KindText, content.Text)}
	}
	var kept strings.Builder
	for line := range strings.Lines(content.Text) {
		if !strings.Contains(line, " ") && encodedLine.MatchString(line) {
			line = "\n"
		}
		kept.WriteString(line)
	}
	return []view{newView(reading.KindText, kept.String())}
}

// causeOf returns "" for an error that is not the file's fault.
func causeOf(err error) Cause {
	switch {
	case errors.Is(err, reading.ErrLocked):
		return CauseLocked
	case errors.Is(err, reading.ErrTooLarge):
		return CauseTooLarge
	case errors.Is(err, reading.ErrDamaged):
		return CauseDamaged
	case errors.Is(err, reading.ErrUnsupported), errors.Is(err, reading.ErrOldFormat):
		return CauseUnknownKind
	default:
		return ""
	}
}

// omissions pairs what the readers say of a part that they leave out with the gap that this is.
var omissions = []struct {
	remark string
	gap    Gap
}{
	{markdown.HiddenRemark, Gap{Cause: CauseLeftOut, Part: "hidden text"}},
	{", is not read: ", Gap{Cause: CauseLeftOut, Part: "an attached or embedded file"}},
	{", whose content is not ", Gap{Cause: CauseLeftOut, Part: "an attached or embedded file"}},
	{" formatted text is not read: ", Gap{Cause: CauseLeftOut, Part: "its formatted text"}},
	{" are left out, since ", Gap{Cause: CauseLeftOut, Part: "some notes or drawings"}},
	{" of this page are left out.]", Gap{Cause: CauseLeftOut, Part: "some fields and notes"}},
	{"Hidden rows left out: ", Gap{Cause: CauseLeftOut, Part: "hidden rows"}},
	{"Hidden columns left out: ", Gap{Cause: CauseLeftOut, Part: "hidden columns"}},
	{" is damaged.]", Gap{Cause: CauseDamaged, Part: "some pages"}},
}

// gapsOf returns the parts of a document that its text lacks.
func gapsOf(content reading.Content) (gaps []Gap) {
	if content.Kind == reading.KindText {
		return nil
	}
	if content.Kind == reading.KindMail && strings.Contains(content.Text, " is a scan") {
		gaps = append(gaps, Gap{Cause: CauseLeftOut, Part: "a scan in an attachment"})
	}
	if content.Partial {
		gaps = append(gaps, Gap{Cause: CauseTooLarge, Part: "its end"})
	}
	for _, omission := range omissions {
		if strings.Contains(content.Text, omission.remark) && !slices.Contains(gaps, omission.gap) {
			gaps = append(gaps, omission.gap)
		}
	}
	return gaps
}
