package docwrite

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"math"
	"regexp"
	"sync"

	"gander/backend/office/spreadsheet"
)

// formulaCell matches one as excelize writes it, with no result.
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
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, part := range written.File {
		if kept := results[part.Name]; len(kept) == 0 {
			err = archive.Copy(part)
		} else if content, unpackErr := unpack(part); unpackErr != nil {
			err = unpackErr
		} else {
			err = pack(archive, part.Name, filledIn(content, kept))
		}
		if err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return packed.Bytes(), err
}

func filledIn(sheet []byte, results map[string]spreadsheet.Result) []byte {
	return formulaCell().ReplaceAllFunc(sheet, func(cell []byte) []byte {
		parts := formulaCell().FindSubmatch(cell)
		result, kept := results[string(parts[1])]
		if !kept {
			return cell
		}
		return fmt.Appendf(
			nil,
			`<c r="%s"%s%s%s>%s<v>%s</v></c>`,
			parts[1],
			parts[2],
			when(result.Type != "", ` t="`+escape(result.Type)+`"`),
			parts[3],
			parts[4],
			escape(result.Value),
		)
	})
}
