package docwrite

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"regexp"
	"testing"

	"github.com/xuri/excelize/v2"

	"gander/backend/office/docread"
	"gander/backend/office/reading"
	"gander/backend/testkit"
)

const everyBlock = "# Title\n\nSome **bold** [text](https://example.com).\n\n1. One\n   - Two\n\n> Quote\n\n| A | B |\n|---|--:|\n| x | 1 |\n\n```\ncode\n```\n"

func fromMarkdown(tb testing.TB, markdown string, format Format) ([]byte, error) {
	parsed, err := Parse(markdown)
	if err != nil {
		return nil, err
	}
	return parsed.Write(tb.Context(), format, func(string) ([]byte, error) { return nil, fs.ErrNotExist })
}

func FuzzWhatIsWrittenCanBeRead(f *testing.F) {
	f.Add(everyBlock)
	f.Fuzz(func(t *testing.T, markdown string) {
		for _, format := range []Format{Word, PowerPoint} {
			data, err := fromMarkdown(t, markdown, format)
			testkit.Lacks(t, fmt.Sprint(err), "runtime error")
			if err == nil {
				_, err = docread.Read(t.Context(), "a"+string(format), data, reading.Selection{})
				testkit.OK(t, err)
			}
		}
	})
}

// It changes one part inside the zip file, whose checksums would stop any other change at the door.
func FuzzNoPartOfAnOfficeFileTripsAReader(f *testing.F) {
	word, _ := fromMarkdown(f, everyBlock, Word)
	slides, _ := fromMarkdown(f, everyBlock, PowerPoint)
	book := excelize.NewFile()
	testkit.OK(f, book.SetSheetRow("Sheet1", "A1", &[]any{"text", 1.5, true}))
	sheet, _ := book.WriteToBuffer()
	type place struct {
		archive *zip.Reader
		part    string
	}
	var places []place
	for _, data := range [][]byte{word, slides, sheet.Bytes()} {
		archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		testkit.OK(f, err)
		for _, part := range archive.File {
			content, _ := fs.ReadFile(archive, part.Name)
			f.Add(uint8(len(places)), content)
			places = append(places, place{archive, part.Name})
		}
	}
	f.Fuzz(func(t *testing.T, index uint8, content []byte) {
		var changed bytes.Buffer
		at := places[int(index)%len(places)]
		archive := zip.NewWriter(&changed)
		for _, part := range at.archive.File {
			if part.Name != at.part {
				testkit.OK(t, archive.Copy(part))
			}
		}
		part, _ := archive.CreateHeader(&zip.FileHeader{Name: at.part})
		_, _ = part.Write(content)
		testkit.OK(t, archive.Close())
		_, readErr := docread.Read(t.Context(), "a.docx", changed.Bytes(), reading.Selection{})
		_, editErr := ReplaceText(changed.Bytes(), "bold text", "plain")
		testkit.Lacks(t, fmt.Sprint(readErr, editErr), "runtime error")
	})
}

func FuzzNumberingRowsOnlyAddsNumbers(f *testing.F) {
	f.Add(
		`<x:sheetData><x:row ht="9"/><x:row r="4"><x:c/></x:row><x:row><x:c r="B7"/></x:row></x:sheetData><row>1</row>`,
	)
	number := regexp.MustCompile(` r="-?\d+"`)
	f.Fuzz(func(t *testing.T, sheet string) {
		numbered := string(withRowNumbers([]byte(sheet)))
		testkit.Equal(t, number.ReplaceAllString(numbered, ""), number.ReplaceAllString(sheet, ""))
	})
}
