package reading

// A Kind is a file format.
type Kind string

const (
	KindText         Kind = "text"
	KindPDF          Kind = "PDF"
	KindWord         Kind = "Word"
	KindExcel        Kind = "Excel"
	KindPowerPoint   Kind = "PowerPoint"
	KindCSV          Kind = "CSV"
	KindHTML         Kind = "HTML"
	KindMail         Kind = "e-mail"
	KindImage        Kind = "image"
	KindRTF          Kind = "RTF"
	KindOpenDocument Kind = "OpenDocument"
	KindEPUB         Kind = "EPUB"
	KindCalendar     Kind = "calendar"
	KindContacts     Kind = "contacts"
)

// A Selection is the part to read. What does not apply to a format is passed over.
type Selection struct {
	// Pages names pages or slides, such as "1-3,7" or "51-".
	Pages string
	// Sheet is the name of a sheet. Without one, all sheets that are not hidden are read.
	Sheet string
	// Range names cells, such as "A1:D50", "A:D" or "10:50".
	Range string
	// Look names what is wanted as pictures, such as "1-3": the pages of a PDF, or the numbered pictures of any other
	// document. The text then only says which picture is which.
	Look string
	// Formulas asks for a workbook's formulas beside their results.
	Formulas bool
	// Password opens a locked file. It comes from the user, and never from the model.
	Password string
	// TextOnly leaves out all pictures, and spares the work of making them. Scanned pages are then only listed.
	TextOnly bool
	// Raw leaves what is saved as text, such as CSV, HTML, e-mail and calendars, as the text that it is.
	Raw bool
	// UpTo is for a reader who cannot ask for more. It replaces the limits on pages and rows with a size in bytes,
	// which the text reaches if the file has that much.
	UpTo int
	// Depth counts the mails in whose attachments the file lies.
	Depth int
}

// ReadOn begins the remark that says how to ask for what a limit has kept back.
const ReadOn = "Read on with "

// RowLimit is how many rows of a sheet are read.
func (s Selection) RowLimit() int {
	const leastRowBytes = 10
	return max(MaxShownRows, s.UpTo/leastRowBytes)
}

// Content is a file as the user sees it. What is left out, and how to read on, is said in the text in square brackets.
type Content struct {
	Kind     Kind
	Text     string
	Pictures []Picture
	// Scans holds the numbers of the pages that are only a picture, and so have no text to search.
	Scans []int
	// Partial is set if a limit on pages, pictures or rows kept back some of the selection.
	Partial bool
	// Lossy is set if some bytes did not fit the encoding, and each became U+FFFD.
	Lossy bool
}

// A Picture is a page, a picture in a document, or a file that is an image.
type Picture struct {
	// Label is what the text calls it, such as "Page 3" or "Picture 2". It is empty for a file that is an image.
	Label     string
	MediaType string
	Data      []byte
}
