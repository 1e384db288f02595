package docwrite

import (
	"archive/zip"
	"context"
	"fmt"
	"math"
	"regexp"
	"sync"

	"gander/backend/office/spreadsheet"
)

// formulaCell matches a cell with a formula as excelize writes it, with no result.
var formulaCell = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<c r="(\w+)"((?: s="\d+")?)(?: t="\w+")?([^>]*)>(<f[^>]*>[^<]*</f>)</c>`)
})

// withResults puts back the saved results that an edit cannot have changed. Excelize can only drop all or none.
func withResults(before, after []byte, sheet string, entries []entry) ([]byte, error) {
	var edited []string
	for _, e := range entries {
		edited = append(edited, e.name)
	}
	results, err := spreadsheet.ResultsUnaffected(context.Background(), before, sheet, edited)
	if err != nil || len(results) == 0 {
		return after, err
	}
	written, err := openOffice(after, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	changed := map[*zip.File][]byte{}
	for _, part := range written.File {
		kept := results[part.Name]
		if len(kept) == 0 {
			continue
		}
		content, err := unpack(part)
		if err != nil {
			return nil, err
		}
		changed[part] = filledIn(content, kept)
	}
	return repack(written, changed)
}

// filledIn returns a sheet's XML with these results in its formula cells.
func filledIn(sheet []byte, results map[string]spreadsheet.Result) []byte {
	return formulaCell().ReplaceAllFunc(sheet, func(cell []byte) []byte {
		parts := formulaCell().FindSubmatch(cell)
		result, kept := results[string(parts[1])]
		if !kept {
			return cell
		}
		name, style := parts[1], parts[2]
		attributes, formula := parts[3], parts[4]
		kind := when(result.Type != "", ` t="`+escape(result.Type)+`"`)
		const element = `<c r="%s"%s%s%s>%s<v>%s</v></c>`
		return fmt.Appendf(nil, element, name, style, kind, attributes, formula, escape(result.Value))
	})
}
