package docwrite

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"gander/backend/testkit"
)

const sampleLetter = `Maria Keller
12 Linden Road\
Bristol BS1 4DJ

3 March 2026

**Notice to end the tenancy**

Dear Mr O'Neill & Sons,

I am writing to give *two months'* notice, as our lease requires. Please return the deposit of £1,200 to the account that you hold, and write to maria@example.org if <anything> is unclear.

Yours sincerely,<br>Maria Keller`

func sampleReport() string {
	report := "# Spending report\n\nFor the *first quarter*\n\n## Summary\n\nCosts **fell** by ~~5~~ 4%, see [the source](https://example.org/a?b=1&c=2) and `total_2026`. 2\\*3 &copy; bell\a\uFFFF.\n\n" +
		"3. Rent\n   - flat\n   - garage\n     1. north\n4. Food\n\n   More on food.\n5. Travel\n\n> Spend less than you earn.\n\n```\nif a < b {\n\tsave()\n}\n```\n\n" +
		"## Chart\n\n![A blue bar](chart.png)\n\n---\n\n## Invoices\n\n| Supplier | Date | Note | Amount |\n|---|:-:|---|--:|\n"
	for i := 1; i <= 45; i++ {
		report += fmt.Sprintf(
			"| Supplier %d | 2026-01-%02d | %s | %d.50 |\n",
			i,
			i%28+1,
			strings.Repeat("Paper and ink. ", 1+i%3*i%5),
			i*37,
		)
	}
	return report + "\nThe end."
}

const sampleWorld = "# 季度报告 Отчёт\n\n我们在第一季度减少了开支，并且把节省下来的钱用于新的设备。**这是重要的一点。**租约将在明年三月到期，所以我们需要尽快做出决定，并通知房东。\n\n" +
	"Съешь же ещё этих *мягких* французских булок. Tiếng Việt, Ελληνικά.\n\n- [x] 完成\n- [ ] こんにちは 한국어"

func chart(source string) ([]byte, error) {
	if source != "chart.png" {
		return nil, fs.ErrNotExist
	}
	var encoded bytes.Buffer
	bar := imaging.Paste(
		imaging.New(400, 160, color.NRGBA{230, 236, 245, 128}),
		imaging.New(80, 120, color.NRGBA{30, 90, 200, 255}),
		image.Pt(60, 40),
	)
	err := imaging.Encode(&encoded, bar, imaging.PNG)
	return encoded.Bytes(), err
}

func written(t *testing.T, format Format, markdown string) ([]byte, error) {
	document, err := Parse(markdown)
	if err != nil {
		return nil, err
	}
	return document.Write(t.Context(), format, chart)
}

// saved keeps the file when the tests run with -artifacts, for a look at it.
func saved(t *testing.T, name, markdown string) string {
	t.Helper()
	data, err := written(t, Format(path.Ext(name)), markdown)
	testkit.OK(t, err)
	return testkit.Write(t, t.ArtifactDir(), name, string(data))
}

func poppler(t *testing.T, program string, arguments ...string) string {
	t.Helper()
	testkit.NeedProgram(t, program)
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Stderr = &complaints
	output, err := command.Output()
	testkit.OK(t, err)
	testkit.Equal(t, complaints.String(), "")
	return string(output)
}

// pagesOf returns the text of each page, with single spaces.
func pagesOf(t *testing.T, pdf string) (pages []string) {
	t.Helper()
	for page := range strings.SplitSeq(strings.TrimSuffix(poppler(t, "pdftotext", "-layout", pdf, "-"), "\f"), "\f") {
		var lines []string
		for line := range strings.Lines(page) {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
		pages = append(pages, strings.Join(lines, "\n"))
	}
	return pages
}

// partsOf also holds that the XML is well formed.
func partsOf(t *testing.T, file string) map[string]string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
	testkit.OK(t, err)
	parts := map[string]string{}
	for _, part := range archive.File {
		content, err := unpack(part)
		testkit.OK(t, err)
		parts[part.Name] = string(content)
		if path.Ext(part.Name) == ".xml" || path.Ext(part.Name) == ".rels" {
			for decoder := xml.NewDecoder(bytes.NewReader(content)); err == nil; {
				_, err = decoder.Token()
			}
			if !errors.Is(err, io.EOF) {
				t.Errorf("%s: %v", part.Name, err)
			}
		}
	}
	return parts
}

func zipped(t *testing.T, parts map[string]string) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range parts {
		testkit.OK(t, pack(archive, name, []byte(content)))
	}
	testkit.OK(t, archive.Close())
	return packed.Bytes()
}

func refused(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, where %q was wanted", parts)
	}
	testkit.Contains(t, err.Error(), parts...)
}

func checkReport(t *testing.T, pdf string) {
	t.Helper()
	pages := pagesOf(t, pdf)
	all := strings.Join(pages, "\n")
	testkit.Contains(
		t,
		all,
		"Spending report",
		"Costs fell by 5 4%",
		"2*3 © bell.",
		"Rent",
		"4. Food",
		"5. Travel",
		"1. north",
		"garage",
		"if a < b {",
		"Spend less",
		"The end.",
	)
	for i := 1; i <= 45; i++ {
		testkit.Contains(t, all, fmt.Sprintf("Supplier %d ", i), fmt.Sprintf(" %d.50", i*37))
	}
	withRows := 0
	for _, page := range pages {
		if strings.Contains(page, "2026-01-") {
			withRows++
			testkit.Contains(t, page, "Supplier Date Note Amount")
		}
	}
	if withRows < 2 {
		t.Errorf("the table is on %d pages", withRows)
	}
	testkit.Contains(t, poppler(t, "pdfimages", "-list", pdf), " 400   160 ")
	testkit.Contains(t, poppler(t, "pdfinfo", "-url", pdf), "https://example.org/a?b=1&c=2")
}

func TestWordAndPowerPointOpenInLibreOffice(t *testing.T) {
	t.Parallel()
	arabic := "# عقد الإيجار\n\nينتهي العقد مع Acme Ltd في 3 مارس.\n\n- الإيجار\n- التأمين\n\n| البند | المبلغ |\n|---|---|\n| الإيجار | 900 |\n\nIn English."
	files := []string{
		saved(
			t,
			"letter.docx",
			sampleLetter,
		),
		saved(t, "report.docx", sampleReport()),
		saved(t, "deck.pptx", sampleReport()),
		saved(t, "world.docx", sampleWorld+"\n\n"+arabic),
		saved(t, "arabic.pptx", arabic),
	}
	pdfs := testkit.Office(t, "pdf", files...)
	testkit.Contains(
		t,
		pagesOf(t, pdfs[0])[0],
		"Maria Keller\n12 Linden Road\nBristol BS1 4DJ\n",
		"O'Neill & Sons",
		"<anything>",
		"sincerely,\nMaria",
	)
	checkReport(t, pdfs[1])
	checkReport(t, pdfs[2])
	testkit.Equal(t, strings.Fields(pagesOf(t, pdfs[2])[0]), strings.Fields("Spending report For the first quarter"))
	testkit.Contains(t, pagesOf(t, pdfs[3])[0], "Съешь же ещё", "Acme Ltd")

	testkit.Contains(
		t,
		partsOf(t, testkit.Read(t, files[1]))["word/document.xml"],
		`<w:pStyle w:val="Heading2"/>`,
		`<w:ilvl w:val="2"/>`,
		`descr="A blue bar"`,
	)
	testkit.Contains(
		t,
		partsOf(t, testkit.Read(t, files[3]))["word/document.xml"],
		"<w:bidi/>",
		"<w:bidiVisual/>",
		`<w:rtl/></w:rPr><w:t xml:space="preserve">ينتهي`,
		`<w:rPr></w:rPr><w:t xml:space="preserve">Acme Ltd<`,
		`<w:spacing w:before="240"/></w:pPr><w:r><w:rPr></w:rPr><w:t xml:space="preserve">In English`,
	)
	testkit.Contains(
		t,
		partsOf(t, testkit.Read(t, files[4]))["ppt/slides/slide1.xml"],
		`rtl="1" algn="r"`,
		`firstRow="1" rtl="1"`,
	)
}

func TestSlidesBeginAtTopHeadingsAndOverflow(t *testing.T) {
	for markdown, want := range map[string][]string{
		"# A\n\n## a\n\n# B":                         {"A", "B"},
		"# Deck\n\n## A\n\n### a\n\n## B":            {"Deck", "A", "B"},
		"# A\n\n### a\n\ntext":                       {"A"},
		"one\n\n---\n\n---\n\ntwo":                   {"", ""},
		"# A\n\n" + strings.Repeat("- item\n", 25):   {"A", "A", "A"},
		"# A\n\n" + strings.Repeat("long one ", 150): {"A", "A"},
	} {
		document, err := Parse(markdown)
		testkit.OK(t, err)
		slides, err := planSlides(document.blocks, nil)
		testkit.OK(t, err)
		var titles []string
		for _, s := range slides {
			titles = append(titles, plain(s.title))
		}
		testkit.Equal(t, titles, want)
	}
}

func TestWhatCannotBeWrittenIsNamed(t *testing.T) {
	for markdown, want := range map[string]string{
		" \n":                              "empty",
		"![](https://example.org/a.png)":   "not a file on this computer",
		"![](//example.org/a.png)":         "not a file on this computer",
		"![](gone.png)":                    "gone.png cannot be used",
		"| a |\n|---|\n| ![](chart.png) |": "cannot stand in a table",
		strings.Repeat("a", maxMarkdown+1): "over the limit",
	} {
		_, err := written(t, Word, markdown)
		refused(t, err, want)
	}
	_, err := newPicture(1, []byte("<svg/>"))
	refused(t, err, "not a PNG")
}

func TestOnlyLinksToTheWebAndToPeopleAreKept(t *testing.T) {
	data, err := written(t, Word, "[a](file:///notes.txt) [b](<https://example.org/a b>) [c](#top)")
	testkit.OK(t, err)
	links := partsOf(t, string(data))["word/_rels/document.xml.rels"]
	testkit.Contains(t, links, "https://example.org/a%20b")
	testkit.Equal(t, strings.Count(links, "External"), 1)
}

func TestOddMarkdownMakesSoundFiles(t *testing.T) {
	for _, markdown := range []string{"---", "-\n-", "- - - a", "| a |\n|---|", "| |\n|-|\n| |", "- ![](chart.png)", "```\n```", "\u200b", "{{footer}} \xff\x00", "1. # a\n\n   | a |\n   |-|"} {
		for _, format := range []Format{Word, PowerPoint, PDF} {
			data, err := written(t, format, markdown)
			if err != nil {
				t.Errorf("%q as %s: %v", markdown, format, err)
			} else if format != PDF {
				partsOf(t, string(data))
			}
		}
	}
}

func TestTextThatOnlyLooksLikeMarkupStays(t *testing.T) {
	for _, text := range []string{"5~10 days, costs 20~30", "2*3*4", "a*b*c", "(1+2)*3*(4+5)", "2**3**4", "长2*3*4米", "[Date]: 12.03.2024", "[^1]: clause"} {
		document, err := Parse(text)
		testkit.OK(t, err)
		testkit.Equal(t, plain(document.blocks[0].spans), text)
	}
	_, err := Parse("| a | b |\n|-|-|\n| 1 | 2 | |\n| 3 | 4 | extra |")
	refused(t, err, "more cells", "extra")
}
