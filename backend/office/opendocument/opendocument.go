// Package opendocument reads the texts, spreadsheets, presentations and drawings of LibreOffice and others, whether
// they are ZIP archives or flat XML. The XML is read here because converters drop tracked changes, comments and the
// values behind cells.
package opendocument

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
	"gander/backend/office/richtext"
	"gander/backend/office/spreadsheet"
)

// A File is an OpenDocument file. Flat counts only if it is no archive.
type File struct {
	Archive *ooxml.Archive
	Flat    []byte
}

// IsArchive reports whether a ZIP archive is an OpenDocument file.
func IsArchive(archive *ooxml.Archive) bool {
	return archive.Has("content.xml") && (archive.Has("mimetype") || archive.Has("META-INF/manifest.xml")) ||
		archive.Has("encrypted-package")
}

// A reader holds what is known of the whole document.
type reader struct {
	ctx       context.Context
	archive   *ooxml.Archive
	selection reading.Selection
	document  *richtext.Document

	// styles holds the styles by their family and name, and changes and controls their elements by ID.
	styles            map[styleName]*node
	changes, controls map[string]*node
	// added and removed are the labels of the tracked changes that are open.
	added, removed string
	lists          lists
	objectDepth    int

	sheets []spreadsheet.Sheet
	sheet  *sheetReader
}

// Read returns a file's text, or the pictures that the selection asks for.
func Read(ctx context.Context, file File, selection reading.Selection) (reading.Content, error) {
	r, body, margins, err := open(ctx, file, selection)
	if err != nil {
		return reading.Content{}, err
	}
	if body.child("spreadsheet") != nil && selection.Look == "" {
		return spreadsheet.ReadSheets(r.sheets, selection)
	}
	if pages := cmp.Or(body.child("presentation"), body.child("drawing")); pages != nil {
		return r.document.Slides(r.slides(pages))
	}
	if body.child("text") == nil && body.child("spreadsheet") == nil {
		return reading.Content{}, fmt.Errorf("%w: an OpenDocument database or formula", reading.ErrUnsupported)
	}
	text := r.story(body.child("text"))
	r.readMargins(margins)
	return r.document.Text(text)
}

// Sheets returns the sheets of a spreadsheet, and none for any other document.
func Sheets(ctx context.Context, file File) ([]spreadsheet.Sheet, error) {
	r, _, _, err := open(ctx, file, reading.Selection{TextOnly: true})
	if err != nil {
		return nil, err
	}
	return r.sheets, nil
}

// open parses a file, and returns its body and the element that holds its page styles. Sheets are read on the way.
func open(ctx context.Context, file File, selection reading.Selection) (_ *reader, body, margins *node, err error) {
	r := &reader{
		ctx:       ctx,
		archive:   file.Archive,
		selection: selection,
		document:  richtext.NewDocument(selection),
		styles:    map[styleName]*node{},
		changes:   map[string]*node{},
		controls:  map[string]*node{},
		lists:     lists{byID: map[string]*counters{}, lastByStyle: map[*node]*counters{}},
	}
	var top *node
	if file.Archive == nil {
		top, err = parse(ctx, bytes.NewReader(file.Flat), r.visit)
		margins = top
	} else {
		top, margins, err = r.parseArchive()
	}
	if err := cmp.Or(err, r.document.Err()); err != nil {
		return nil, nil, nil, err
	}
	if top.child("body") == nil {
		return nil, nil, nil, fmt.Errorf("%w: it has no body", reading.ErrDamaged)
	}
	return r, top.child("body"), margins, nil
}

func (r *reader) parseArchive() (content, styles *node, err error) {
	// A file with no manifest is not encrypted.
	manifest, _ := r.archive.ReadAll("META-INF/manifest.xml")
	if bytes.Contains(manifest, []byte("encryption-data")) {
		return nil, nil, reading.ErrLockedForGood
	}
	if r.archive.Has("styles.xml") {
		styles, err = r.parsePart("styles.xml", r.visit)
		if err != nil {
			return nil, nil, err
		}
	}
	content, err = r.parsePart("content.xml", r.visit)
	return content, styles, err
}

func (r *reader) parsePart(name string, visit visitor) (*node, error) {
	part, err := r.archive.Open(name, reading.MaxUnpacked)
	if err != nil {
		return nil, err
	}
	defer part.Close()
	return parse(r.ctx, part, visit)
}

// visit indexes what the body refers to, which stands before it, and reads the sheets of a spreadsheet.
func (r *reader) visit(element *node, ancestors []*node) (isUsed bool, _ error) {
	// Above these are the file, its top element and the body.
	const kindDepth, tableDepth = 3, 4
	switch {
	case len(ancestors) == 2 && (element.name == "styles" || element.name == "automatic-styles"):
		r.addStyles(element)
	case element.name == "master-page":
		r.styles[styleName{"master-page", element.attr("name")}] = element
	case element.name == "changed-region":
		r.changes[element.attr("id")] = element
	case element.name == "forms":
		element.each(func(control *node) { r.controls[control.attr("id")] = control })
	case len(ancestors) <= kindDepth || ancestors[kindDepth].name != "spreadsheet":
	case len(ancestors) == tableDepth && element.name == "table":
		r.endSheet(element, ancestors[kindDepth])
		return true, nil
	case len(ancestors) > tableDepth && ancestors[tableDepth].name == "table":
		return r.readSheetPart(element, ancestors[tableDepth:])
	}
	return false, nil
}

// readMargins reads the headers and footers, which have automatic styles of their own.
func (r *reader) readMargins(top *node) {
	r.addStyles(top.child("automatic-styles"))
	for _, page := range top.child("master-styles").all("master-page") {
		for _, margin := range page.children {
			kind, _, _ := strings.Cut(margin.name, "-")
			if (kind == "header" || kind == "footer") && margin.attr("display") != "false" {
				r.document.Margin(kind, r.story(margin))
			}
		}
	}
}

func (r *reader) slides(body *node) (slides []richtext.Slide) {
	for _, page := range body.all("page") {
		properties := r.styles[styleName{"drawing-page", page.attr("style-name")}].child("drawing-page-properties")
		slides = append(slides, richtext.Slide{
			Text:     r.story(page),
			Notes:    r.story(page.child("notes")),
			IsHidden: properties.attr("visibility") == "hidden",
		})
	}
	for _, footer := range body.all("footer-decl") {
		r.document.Margin("footer", markdown.OneLine(footer.plain()))
	}
	return slides
}
