// Package docread reads PDF, Word, Excel, PowerPoint, CSV, HTML and e-mail as Markdown.
//
// Its errors are clauses about "it", to follow a file's name.
package docread

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"gander/backend/platform/text"
)

const (
	// MaxPictures is how many scanned pages one call returns.
	MaxPictures = 5

	maxPages     = 50 // of a PDF, in one call
	maxShownRows = 5000
	maxRows      = 1 << 20 // as in Excel
	maxCells     = 20_000_000
	maxUnpacked  = 512 << 20
	maxPartBytes = 64 << 20 // of XML that is held as a tree
	maxElements  = 2_000_000
	maxNesting   = 200
)

// Why a file cannot be read. The error that wraps one says more.
var (
	ErrLocked      = errors.New("it is locked with a password; the user has to open it and save a copy without one")
	ErrDamaged     = errors.New("it is damaged")
	ErrOldFormat   = errors.New("it is in an old format")
	ErrUnsupported = errors.New("it is of a kind that cannot be read")
	ErrTooLarge    = errors.New("it is over a limit")
)

// A Kind is a format.
type Kind string

const (
	KindText       Kind = "text"
	KindPDF        Kind = "PDF"
	KindWord       Kind = "Word"
	KindExcel      Kind = "Excel"
	KindPowerPoint Kind = "PowerPoint"
	KindCSV        Kind = "CSV"
	KindHTML       Kind = "HTML"
	KindMail       Kind = "e-mail"
	KindImage      Kind = "image"
)

// A Selection is the part to read. What does not apply to a format is passed over.
type Selection struct {
	Pages string // or slides, such as "1-3,7" or "51-"
	Sheet string // a name; without one, all that are shown
	Range string // such as "A1:D50", "A:D" or "10:50"
	// Raw leaves CSV, HTML and e-mail as the text that they are.
	Raw bool
	// UpTo is for a reader who cannot ask for more. It replaces the limits on pages and rows with a size in bytes,
	// which the text reaches if the file has that much.
	UpTo int

	depth int // of attachments
}

// ReadOn begins the remark that says how to ask for what a limit has kept back.
const ReadOn = "Read on with "

// shownRows is how many rows of a sheet are read.
func (s Selection) shownRows() int {
	const leastRowBytes = 10
	return max(maxShownRows, s.UpTo/leastRowBytes)
}

// Content is a file as the user sees it. What is left out, and how to read on, is said in the text in square brackets.
type Content struct {
	Kind     Kind
	Text     string
	Pictures []Picture
	// Partial is set if a limit on pages, pictures or rows kept back some of the selection.
	Partial bool
	// Lossy is set if some bytes did not fit the encoding, and each became U+FFFD.
	Lossy bool
}

// A Picture is a scanned page, or a file that is an image.
type Picture struct {
	MediaType string
	Data      []byte
}

// Read goes by a file's content, and by its name only to tell kinds of text apart.
//
// Plain text comes back decoded and with Unix line endings, but otherwise as it is, with no remarks.
// A PNG, JPEG, GIF or WebP image comes back as one picture.
func Read(ctx context.Context, name string, data []byte, selection Selection) (content Content, err error) {
	defer survive(&err)
	file, err := identify(name, data)
	if err != nil {
		return Content{}, err
	}
	if selection.Raw && file.text.Text != "" {
		file.kind = KindText
	}
	switch file.kind {
	case KindImage:
		content.Pictures = []Picture{{file.mediaType, data}}
	case KindPDF:
		content, err = readPDF(ctx, data, selection)
	case KindWord:
		content.Text, err = readWord(file, selection)
	case KindPowerPoint:
		content.Text, err = readSlides(file, selection.Pages)
	case KindExcel:
		content, err = readWorkbook(ctx, file, selection)
	case KindCSV:
		content, err = readCSV(ctx, file.text, selection)
	case KindHTML:
		content.Text, err = readHTML(ctx, declaredText(file))
	case KindMail:
		content, err = readMail(ctx, data, selection)
	default:
		content.Text = text.UnixLines(file.text.Text)
	}
	content.Kind = file.kind
	content.Lossy = strings.Contains(content.Text, "\uFFFD") && file.text.Lossy()
	return content, err
}

// survive keeps a file that trips a parser from ending the program.
func survive(err *error) {
	if reason := recover(); reason != nil {
		*err = damaged(fmt.Errorf("%v", reason))
	}
}

func damaged(reason error) error { return fmt.Errorf("%w (%w)", ErrDamaged, reason) }

func readCSV(ctx context.Context, file text.File, selection Selection) (Content, error) {
	within, err := parseArea(selection.Range)
	if err != nil {
		return Content{}, err
	}
	sheet, err := parseCSV(ctx, file.Text)
	if errors.Is(err, ErrDamaged) {
		return Content{
			Text: blocks(remarks(fmt.Sprintf("Shown as plain text, since %v.", err)), text.UnixLines(file.Text)),
		}, nil
	} else if err != nil {
		return Content{}, err
	}
	return sheet.content(within, selection), nil
}

// parsePages returns the numbers, from 1, that a selection names among so many. A range may run past the end.
func parsePages(written string, count int, noun string) (pages []int, _ error) {
	if strings.TrimSpace(written) == "" {
		written = "1-"
	}
	taken := map[int]bool{}
	for part := range strings.SplitSeq(strings.NewReplacer(" ", "", "–", "-").Replace(written), ",") {
		from, to, isRange := strings.Cut(part, "-")
		first, err := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(to)
		if !isRange {
			last, lastErr = first, nil
		} else if to == "" {
			last = max(first, count)
			lastErr = nil
		}
		if err != nil || lastErr != nil || first < 1 || last < first {
			return nil, fmt.Errorf("%q is not a list of %s such as 1-3,7", written, noun)
		} else if first > count {
			return nil, fmt.Errorf("it has only %d %s", count, noun)
		}
		for page := first; page <= min(last, count); page++ {
			if !taken[page] {
				taken[page] = true
				pages = append(pages, page)
			}
		}
	}
	return pages, nil
}

// writePages is the reverse of parsePages.
func writePages(pages []int) string {
	var parts []string
	for i := 0; i < len(pages); i++ {
		first := pages[i]
		for i+1 < len(pages) && pages[i+1] == pages[i]+1 {
			i++
		}
		if pages[i] == first {
			parts = append(parts, strconv.Itoa(first))
		} else {
			parts = append(parts, fmt.Sprintf("%d-%d", first, pages[i]))
		}
	}
	return strings.Join(parts, ",")
}
