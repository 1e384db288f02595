package docread

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func TestPlainTextAndSourceCodeStayAsTheyAre(t *testing.T) {
	for name, data := range map[string]string{"a.txt": "a,b\n1,2\n", "page.vue": "<div hidden>x</div>", "empty": ""} {
		content, err := Read(t.Context(), name, []byte(data), Selection{})
		testkit.OK(t, err)
		testkit.Equal(t, content, Content{Kind: KindText, Text: data})
	}
	testkit.Equal(t, read(t, "<p>x</p>", Selection{Raw: true}).Text, "<p>x</p>")
}

func TestCSV(t *testing.T) {
	show := func(data, cells string) string {
		content, err := Read(t.Context(), "a.csv", []byte(data), Selection{Range: cells})
		testkit.OK(t, err)
		return content.Text
	}
	testkit.Equal(
		t,
		show("Name;Sum\r\n\r\n\"a|b\r\nc\";1,50\r\nCaf\xe9;2\r\n", ""),
		"||A|B|\n|-|-|-|\n|1|Name|Sum|\n|3|a\\|b<br>c|1,50|\n|4|Café|2|",
	)
	long := strings.Repeat("a,b\n", maxShownRows+1)
	testkit.Contains(t, show(long, ""), "Read on with range 5001:10000")
	testkit.Equal(t, show(long, "B5001:B9999"), "||B|\n|-|-|\n|5001|b|")
	testkit.Contains(t, show("a,\"b\nc,d\n", ""), "Shown as plain text", "c,d")
}

func TestHTML(t *testing.T) {
	text := read(
		t,
		`<!DOCTYPE html><style>.x, #y > b { display: none } @media print { .a { color: red } .z { display:none } }</style>
<h1>Prices</h1><p class=x>one</p><p hidden>two</p><p style="DISPLAY: none !important">three</p><script>four</script><!-- five -->
<ul class=z><li>Tea &amp; cake</ul><img src="data:image/png;base64,six" alt="Logo">
<table><tr><td>Item<td>Price<tr><td>Tea<td>1,50</table>`,
		Selection{},
	).Text
	testkit.Contains(t, text, hiddenRemark, "# Prices", "- Tea & cake", "[Picture: Logo]", "|Item|Price|", "|Tea|1,50|")
	testkit.Lacks(t, text, "one", "two", "three", "four", "five", "six")
	testkit.Equal(t, read(t, "<html><meta charset=windows-1251><p>\xc4\xe0", Selection{}).Text, "Да")
}

func TestMail(t *testing.T) {
	text := read(t, `From: =?iso-8859-1?q?Jos=E9?= <jose@example.com>
Date: Fri, 1 Mar 2024 10:00:00 +0100
Subject: Rent
Content-Type: multipart/mixed; boundary=a

--a
Content-Type: multipart/alternative; boundary=b

--b

unseen
--b
Content-Type: text/html; charset=windows-1252
Content-Transfer-Encoding: quoted-printable

<p>Pay 900 =80</p><p style=3D"display:none">unseen</p>
--b--
--a
Content-Type: text/csv
Content-Disposition: attachment; filename=costs.csv
Content-Transfer-Encoding: base64

YSxiCjEsMgo=
--a
Content-Type: application/pdf; name=broken.pdf

--a--
`, Selection{}).Text
	testkit.Contains(
		t,
		text,
		"From: José <jose@example.com>",
		"Subject: Rent",
		"Pay 900 €",
		`"costs.csv"`,
		"|2|1|2|",
		"is not read: it is damaged",
	)
	testkit.Lacks(t, text, "unseen")
}

// zipped makes an archive of names and contents. A part named huge only claims to be.
func zipped(t *testing.T, parts ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i < len(parts); i += 2 {
		part, err := archive.Create(parts[i])
		testkit.OK(t, err)
		_, err = part.Write([]byte(parts[i+1]))
		testkit.OK(t, err)
		if parts[i] == "huge" {
			_, err = archive.CreateRaw(&zip.FileHeader{Name: "claim", UncompressedSize64: maxUnpacked + 1})
			testkit.OK(t, err)
		}
	}
	testkit.OK(t, archive.Close())
	return out.String()
}

func TestWhatCannotBeReadSaysWhy(t *testing.T) {
	word := func(body string, more ...string) string {
		return zipped(t, append(
			more,
			"word/document.xml",
			body,
			"_rels/.rels",
			`<Relationships><Relationship Type="x/officeDocument" Target="word/document.xml"/></Relationships>`,
		)...)
	}
	refused(
		t,
		"a.odt",
		zipped(t, "mimetype", "application/vnd.oasis.opendocument.text", "content.xml", ""),
		ErrUnsupported,
		"OpenDocument",
	)
	refused(t, "a.zip", zipped(t, "a", ""), ErrUnsupported, "ZIP")
	refused(t, "empty.docx", "", ErrDamaged)
	refused(t, "zeros.xlsx", "\x00\x00", ErrDamaged)
	refused(t, "open.docx", word("<document><body>"), ErrDamaged)
	refused(t, "deep.docx", word(strings.Repeat("<a>", maxNesting+1)), ErrTooLarge, "nested")
	refused(t, "huge.docx", word("<document/>", "huge", ""), ErrTooLarge, "512 MB")
	refused(t, "deep.html", strings.Repeat("<div>", 2000), ErrTooLarge)
	refused(t, "wide.csv", strings.Repeat("a,", 20_000), ErrTooLarge, "columns")
}

func TestAStoppedCallReadsNoPDF(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	_, err := Read(ctx, "a.pdf", []byte("%PDF-1.7"), Selection{})
	testkit.Equal(t, errors.Is(err, context.Canceled), true)
}

func TestSelections(t *testing.T) {
	pages, err := parsePages("7, 1-3,2,9-", 10, "pages")
	testkit.OK(t, err)
	testkit.Equal(t, writePages(pages), "7,1-3,9-10")
	for _, bad := range []string{"0", "3-1", "x", "1-x"} {
		_, err := parsePages(bad, 10, "pages")
		testkit.Contains(t, fmt.Sprint(err), "such as 1-3,7")
	}
	for _, bad := range []string{"B2:A1", "A1:", "1A"} {
		_, err := parseArea(bad)
		testkit.Contains(t, fmt.Sprint(err), "such as A1:D50")
	}
}

func TestColumnsOfProseAreNotInterleaved(t *testing.T) {
	var words []word
	for column, name := range []string{"left", "right"} {
		for row := range 10 {
			x := float64(column * 300)
			y := float64(700 - 12*row)
			words = append(
				words,
				word{box: box{x, y, x + 250, y + 12}, text: fmt.Sprintf("a long line in the %s column %d", name, row)},
			)
		}
	}
	testkit.Contains(
		t,
		layOut(words),
		"left column 0\na long line in the left column 1",
		"left column 9\na long line in the right column 0",
	)
}

func TestAWrappedCellStaysInItsRowOnATurnedPage(t *testing.T) {
	at := func(text string, x, y float64) word {
		return word{box: box{y, -x - 50, y + 12, -x}, text: text, turns: 1}
	}
	words := []word{
		at("Item", 0, 100),
		at("Sum", 200, 100),
		at("Long", 0, 80),
		at("name", 0, 68),
		at("5.00", 200, 74),
		at("Thanks", 0, 20),
	}
	testkit.Equal(t, layOut(words), "|Item|Sum|\n|-|-|\n|Long name|5.00|\n\nThanks")
}
