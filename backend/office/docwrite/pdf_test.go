package docwrite

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"gander/backend/testkit"
)

func TestAPDFHasItsTextAndPageNumbers(t *testing.T) {
	t.Parallel()
	testkit.Contains(
		t,
		pagesOf(t, saved(t, "letter.pdf", sampleLetter))[0],
		"Maria Keller\n12 Linden Road\nBristol BS1 4DJ\n",
		"£1,200",
	)
	report := saved(t, "report.pdf", sampleReport())
	checkReport(t, report)
	pages := pagesOf(t, report)
	for i, page := range pages {
		testkit.Contains(t, strings.ReplaceAll(page, " / ", "/"), fmt.Sprintf("\n%d/%d", i+1, len(pages)))
	}
	// Drawing is what has Poppler read the fonts, and complain of them.
	testkit.Contains(t, poppler(t, "pdftoppm", "-r", "20", "-l", "1", report), "P6")
}

func TestAPDFUsesTheSystemsFontsAndWrapsChinese(t *testing.T) {
	t.Parallel()
	if !slices.ContainsFunc(
		systemFonts(),
		func(path string) bool { return strings.Contains(path, "wqy-") || strings.Contains(path, "NotoSansCJK") },
	) {
		testkit.Missing(t, "WenQuanYi or Noto Sans CJK")
	}
	page := pagesOf(t, saved(t, "world.pdf", sampleWorld))[0]
	testkit.Contains(t, page, "季度报告 Отчёт", "Съешь же ещё этих мягких", "Tiếng Việt", "こんにちは 한국어")
	testkit.Contains(t, strings.ReplaceAll(page, "\n", ""), "这是重要的一点。租约将在明年三月到期，所以我们需要尽快做出决定，并通知房东。")
	testkit.Lacks(t, page, "\n，", "\n。", "**")
	_, chinese, _ := strings.Cut(page, "我们在")
	if first, _, _ := strings.Cut(chinese, "\n"); strings.Contains(first, "房东") {
		t.Errorf("the line was not wrapped: %s", first)
	}
}

func TestAPDFNeverHasASilentGap(t *testing.T) {
	for markdown, want := range map[string]string{
		"Hello 你": "'你' (U+4F60)", "| a |\n|-|\n| 🎉 |": "U+1F389", "مرحبا": "the Arabic script", "# नमस्ते": "the Devanagari script", "`שלום`": "the Hebrew script", "x\u0332": "U+0332",
	} {
		document, err := Parse(markdown)
		testkit.OK(t, err)
		_, err = writePDF(t.Context(), document, nil, func() []string { return nil })
		refused(t, err, want, ".docx")
	}
}

func TestATallRowAndALongWordLoseNothing(t *testing.T) {
	t.Parallel()
	pages := pagesOf(
		t,
		saved(
			t,
			"tall.pdf",
			"| Head | Other |\n|-|-|\n| "+strings.Repeat("line<br>", 120)+" | b |\n\n"+strings.Repeat("z", 500),
		),
	)
	all := strings.Join(pages, "")
	testkit.Equal(
		t,
		[]int{strings.Count(all, "line"), strings.Count(all, "Head"), strings.Count(all, "z")},
		[]int{120, 3, 500},
	)
}

func TestASubsetKeepsTheShapeOfAPostScriptCurve(t *testing.T) {
	at := func(x, y fixed.Int26_6) fixed.Point26_6 { return fixed.Point26_6{X: x, Y: y} }
	arch := newGlyph(sfnt.Segments{
		{Op: sfnt.SegmentOpMoveTo},
		{Op: sfnt.SegmentOpCubeTo, Args: [3]fixed.Point26_6{at(0, -800), at(1000, -800), at(1000, 0)}},
	}, 1100, false, false)
	face, err := sfnt.Parse((&subset{"Arch", map[rune]*glyph{'𠀀': arch}}).encode())
	testkit.OK(t, err)
	index, err := face.GlyphIndex(nil, '𠀀')
	testkit.OK(t, err)
	segments, err := face.LoadGlyph(nil, index, unitsPerEm, nil)
	testkit.OK(t, err)
	// This point is the top of the curve.
	testkit.Equal(t, segments[1].Args[1], at(500, -600))
}

func TestAFontThatForbidsEmbeddingIsPassedOver(t *testing.T) {
	data := slices.Clone(goregular.TTF)
	_, err := parseFont(bytes.NewReader(data))
	testkit.OK(t, err)
	tables, err := fontTables(bytes.NewReader(data))
	testkit.OK(t, err)
	_, offset, _ := tables["OS/2"].Outer()
	data[offset+9] = 2
	_, err = parseFont(bytes.NewReader(data))
	refused(t, err, "may not be embedded")
}
