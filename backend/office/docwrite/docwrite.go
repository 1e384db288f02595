// Package docwrite writes Word, PDF and PowerPoint files from Markdown, sets cells of workbooks, and replaces text in
// Word files. It takes and returns bytes, and opens no file but the system's fonts.
package docwrite

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

const (
	maxMarkdown = 1 << 20
	// maxPages limits the pages of a PDF, and the slides of a presentation.
	maxPages = 1000
)

// A Format is a kind of document that can be made from Markdown, named by its ending.
type Format string

const (
	Word       Format = ".docx"
	PDF        Format = ".pdf"
	PowerPoint Format = ".pptx"
)

// FormatOf returns the format that the ending of a file's name stands for.
func FormatOf(name string) (Format, error) {
	switch format := Format(strings.ToLower(filepath.Ext(name))); format {
	case Word, PDF, PowerPoint:
		return format, nil
	}
	return "", errors.New(
		"the path must end in .docx, .pdf or .pptx; use write_sheet for a workbook and write_file for text",
	)
}

// Write makes a document. It calls load once for each of the document's Images.
func (d *Document) Write(ctx context.Context, format Format, load func(source string) ([]byte, error)) ([]byte, error) {
	pictures, err := loadPictures(ctx, d.Images(), load)
	if err != nil {
		return nil, err
	}
	switch format {
	case Word:
		return writeWord(d, pictures)
	case PowerPoint:
		return writeSlides(d, pictures)
	default:
		return writePDF(ctx, d, pictures, systemFonts)
	}
}

// All formats share these RGB colours.
const (
	textColour   = 0x1F2328
	accentColour = 0x1F3864
	mutedColour  = 0x59636E
	linkColour   = 0x0B57D0
	ruleColour   = 0xC5CCD6
	shadeColour  = 0xEEF2F7
)

// recoverAsError is deferred to turn the panic of a library that met an odd file into an error.
func recoverAsError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("something in it could not be handled (%v)", cause)
	}
}
