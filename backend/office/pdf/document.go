package pdf

import (
	"fmt"
	"strings"
	"time"

	"gander/backend/office/reading"
)

// These are results of FPDF_GetLastError and FPDF_GetFormType.
const (
	errorPassword = 4
	errorSecurity = 5
	formTypeXFA   = 2
)

// maxListed is how many attachments or signatures are named.
const maxListed = 50

// A document is an open PDF. It needs no closing, since its instance is thrown away.
type document struct {
	*pdfium
	handle    int
	pageCount int
	// dropsEmphasis leaves emphasis and shading unmarked, so that no mark parts a phrase that is searched for.
	dropsEmphasis bool
	// form is the environment through which fields are read and drawn. It is 0 until a page has a field.
	form int
	// scratchPage is an empty page of another document. It is 0 until an annotation's text is wanted.
	scratchPage int
}

func openDocument(instance *pdfium, data []byte, password string) (*document, error) {
	d := &document{pdfium: instance}
	d.handle = d.call("FPDF_LoadMemDocument", d.put(data), len(data), d.put([]byte(password)))
	if d.handle == 0 {
		switch d.call("FPDF_GetLastError") {
		case errorPassword:
			return nil, reading.ErrLocked
		case errorSecurity:
			return nil, fmt.Errorf(
				"%w: it is locked with a certificate or by rights management",
				reading.ErrUnsupported,
			)
		}
		return nil, fmt.Errorf("%w: it starts as a PDF, but is cut short or broken", reading.ErrDamaged)
	}
	d.pageCount = d.call("FPDF_GetPageCount", d.handle)
	return d, nil
}

// formEnvironment starts PDFium's form filler, with no callbacks.
func (d *document) formEnvironment() int {
	if d.form == 0 {
		const roomForFormFillInfo = 512
		info := d.allocate(roomForFormFillInfo)
		// The first member is the version of the structure.
		d.bytes(info, 1)[0] = 1
		d.form = d.call("FPDFDOC_InitFormFillEnvironment", d.handle, info)
	}
	return d.form
}

// remarks says what the file holds apart from its pages.
func (d *document) remarks() (sentences []string) {
	if d.call("FPDF_GetFormType", d.handle) == formTypeXFA {
		sentences = append(sentences, "This is an XFA form. Its real pages and values show only in Adobe Reader.")
	}
	if names := d.attachmentNames(); len(names) > 0 {
		sentences = append(sentences, "Attached to this file, and not read: "+strings.Join(names, ", ")+".")
	}
	for i := range min(d.call("FPDF_GetSignatureCount", d.handle), maxListed) {
		signature := d.call("FPDF_GetSignatureObject", d.handle, i)
		if d.call("FPDFSignatureObj_GetContents", signature, 0, 0) > 0 {
			sentences = append(sentences, d.describeSignature(signature))
		}
	}
	return sentences
}

func (d *document) attachmentNames() (names []string) {
	total := d.call("FPDFDoc_GetAttachmentCount", d.handle)
	for i := range min(total, maxListed) {
		names = append(names, d.text("FPDFAttachment_GetName", d.call("FPDFDoc_GetAttachment", d.handle, i)))
	}
	if total > maxListed {
		names = append(names, fmt.Sprintf("and %d more", total-maxListed))
	}
	return names
}

func (d *document) describeSignature(signature int) string {
	sentence := "It has a digital signature"
	const layout = "D:20060102"
	written := d.narrowText("FPDFSignatureObj_GetTime", signature)
	if day, err := time.Parse(layout, written[:min(len(written), len(layout))]); err == nil {
		sentence += " of " + day.Format(time.DateOnly)
	}
	if reason := d.text("FPDFSignatureObj_GetReason", signature); reason != "" {
		sentence += " (" + reason + ")"
	}
	return sentence + ", which was not verified."
}

// withPage lends the page that has a number, counted from 1.
func (d *document) withPage(number int, use func(*page) error) (err error) {
	defer reading.RecoverAsDamaged(&err)
	p := &page{document: d, handle: d.call("FPDF_LoadPage", d.handle, number-1)}
	if p.handle == 0 {
		return fmt.Errorf("%w: page %d cannot be opened", reading.ErrDamaged, number)
	}
	defer d.call("FPDF_ClosePage", p.handle)
	p.bounds = d.rect("FPDF_GetPageBoundingBox", p.handle)
	p.rotation = d.call("FPDFPage_GetRotation", p.handle)
	return use(p)
}

// layOutPage returns what can be seen on a page, and its text in reading order.
func (d *document) layOutPage(number int) (found *pageContent, laidOut *layout, err error) {
	err = d.withPage(number, func(p *page) error {
		defer func() {
			switch reason := recover(); reason {
			case nil:
			case errIntricate:
				found = &pageContent{pictureReason: reasonIntricate}
				laidOut = &layout{}
			default:
				panic(reason)
			}
		}()
		found = p.extract()
		laidOut = layOut(found)
		return nil
	})
	return found, laidOut, err
}
