package spreadsheet

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
)

// A workbook is an open Excel file. Excelize formats its cells and works out formulas, and the rest is read from
// the XML.
type workbook struct {
	*excelize.File
	parts *ooxml.Archive
	// top and links are those of the main part.
	top   *ooxml.Element
	links ooxml.Links
	// unpacked holds the parts as excelize has unpacked them, by their names in lower case.
	unpacked map[string][]byte
	tabs     tabList
	from1904 bool
	styles   *styleSheet
	calculation

	// These fields are filled when they are first needed.
	sharedRuns map[int][]run
	sheetLinks map[tab]ooxml.Links
	sheetTops  map[tab]*Sheet
	gallery    *gallery
	ranges     []namedRange
}

func openWorkbook(file ooxml.File) (*workbook, error) {
	top, err := file.Parts.Parse(file.Main)
	if err != nil {
		return nil, err
	}
	w := &workbook{
		parts:      file.Parts,
		top:        top,
		links:      file.Parts.Links(file.Main),
		unpacked:   map[string][]byte{},
		from1904:   ooxml.IsTrue(top.Child("workbookPr").Attr("date1904")),
		sheetLinks: map[tab]ooxml.Links{},
		sheetTops:  map[tab]*Sheet{},
	}
	for i, sheet := range top.Child("sheets").Descendants("sheet") {
		part := w.links.TargetOf(sheet)
		w.tabs = append(w.tabs, tab{
			index:   i,
			name:    sheet.Attr("name"),
			part:    part,
			hidden:  strings.HasSuffix(strings.ToLower(sheet.Attr("state")), "hidden"),
			isChart: strings.Contains(part, "chartsheets/"),
		})
	}
	// With equal limits nothing is unpacked to a temporary file. Excel shows its short date
	// as the computer's region has it, so that one is given in the form that cannot be misread.
	options := excelize.Options{
		UnzipSizeLimit:    reading.MaxUnpacked,
		UnzipXMLSizeLimit: reading.MaxUnpacked,
		ShortDatePattern:  "yyyy-mm-dd",
	}
	w.File, err = excelize.OpenReader(bytes.NewReader(file.Data), options)
	if err != nil {
		return nil, reading.Damaged(err)
	}
	for name, data := range w.Pkg.Range {
		if data, isPart := data.([]byte); isPart {
			w.unpacked[strings.ToLower(fmt.Sprint(name))] = data
		}
	}
	w.styles, err = w.readStyles()
	return w, err
}

// source returns the bytes of a part.
func (w *workbook) source(part string) ([]byte, error) {
	data, found := w.unpacked[strings.ToLower(part)]
	if !found {
		return nil, fmt.Errorf("%w: its part %q is missing", reading.ErrDamaged, part)
	}
	return data, nil
}

func (w *workbook) linksOf(t tab) ooxml.Links {
	links, isKnown := w.sheetLinks[t]
	if !isKnown {
		links = w.parts.Links(t.part)
		w.sheetLinks[t] = links
	}
	return links
}

// targets returns where the links of one kind lead.
func targets(links ooxml.Links, kind string) (parts []string) {
	for _, link := range links {
		if strings.EqualFold(link.Kind, kind) {
			parts = append(parts, link.Target)
		}
	}
	return parts
}

// ReadWorkbook returns the selected sheets as text, or the pictures that the selection asks to look at.
func ReadWorkbook(ctx context.Context, file ooxml.File, selection reading.Selection) (reading.Content, error) {
	w, err := openWorkbook(file)
	if err != nil {
		return reading.Content{}, err
	}
	defer w.Close()
	if selection.Look != "" && !selection.TextOnly {
		return w.pictures().Look(w.parts, selection.Look)
	}
	names := w.namedRanges()
	sheet, within, err := locate(names, selection.Sheet, selection.Range)
	if err != nil {
		return reading.Content{}, err
	}
	selection.Sheet = sheet
	content, err := w.tabs.content(within, selection, func(t tab) (Sheet, error) {
		r := &sheetReader{book: w, tab: t, within: within, selection: selection, forDisplay: true}
		return r.read(ctx, selection.RowLimit()+1)
	})
	if err != nil {
		return reading.Content{}, err
	}
	content.Text = markdown.JoinBlocks(strings.Join(w.remarks(), "\n"), content.Text)
	return content, nil
}

// LoadSheet returns a whole sheet for a query: the one that holds the selected range, or the one that is named,
// or else the first that is shown. [Sheet.Locate] then finds the range in it.
func LoadSheet(ctx context.Context, file ooxml.File, selection reading.Selection) (Sheet, error) {
	w, err := openWorkbook(file)
	if err != nil {
		return Sheet{}, err
	}
	defer w.Close()
	names := w.namedRanges()
	name, cells := splitSheet(selection.Range)
	name = cmp.Or(name, selection.Sheet)
	if named, found := findName(names, name, cells); found {
		name = named.sheet
	}
	return w.tabs.load(name, func(t tab) (Sheet, error) {
		r := &sheetReader{book: w, tab: t, within: wholeSheet}
		if _, err := r.read(ctx, reading.MaxRows+1); err != nil {
			return Sheet{}, err
		}
		r.noteFailure("comments", r.markComments())
		r.sheet.names = names
		return r.sheet, nil
	})
}

// remarks returns what is said once about the whole workbook.
func (w *workbook) remarks() (lines []string) {
	var names []string
	for _, name := range w.definedNames() {
		names = append(names, name.name+" = "+shortened(displayFormula(name.definition)))
	}
	if len(names) > 0 {
		lines = append(lines, "[Names: "+listOf(names)+"]")
	}
	var files []string
	for _, part := range targets(w.links, "externalLink") {
		for _, link := range w.parts.Links(part) {
			files = append(
				files,
				fmt.Sprintf("[%d] %s", len(files)+1, path.Base(strings.ReplaceAll(link.Target, `\`, "/"))),
			)
			break
		}
	}
	if len(files) > 0 {
		lines = append(
			lines,
			"[Formulas read other files, and show what those held when last opened: "+listOf(files)+"]",
		)
	}
	if len(targets(w.links, "vbaProject"))+len(targets(w.links, "xlMacrosheet")) > 0 {
		lines = append(lines, "[The workbook has macros, which are neither read nor run.]")
	}
	return lines
}

// shortened cuts a long formula or list that is shown in a remark.
func shortened(text string) string {
	const maxLetters = 500
	return markdown.Excerpt(text, maxLetters)
}

// itemAt returns the item at an index, or the zero value if there is none.
func itemAt[T any](items []T, index int) (item T) {
	if 0 <= index && index < len(items) {
		return items[index]
	}
	return item
}
