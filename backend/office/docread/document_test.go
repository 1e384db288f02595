package docread

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func TestPlainTextAndSourceCodeStayAsTheyAre(t *testing.T) {
	for name, data := range map[string]string{"a.txt": "a,b\n1,2\n", "page.vue": "<div hidden>x</div>", "empty": ""} {
		content, err := Read(t.Context(), name, []byte(data), reading.Selection{})
		testkit.OK(t, err)
		testkit.Equal(t, content, reading.Content{Kind: reading.KindText, Text: data})
	}
	testkit.Equal(t, read(t, "<p>x</p>", reading.Selection{Raw: true}).Text, "<p>x</p>")
}

func TestCSV(t *testing.T) {
	show := func(data, cells string) string {
		content, err := Read(t.Context(), "a.csv", []byte(data), reading.Selection{Range: cells})
		testkit.OK(t, err)
		return content.Text
	}
	testkit.Equal(
		t,
		show("Name;Sum\r\n\r\n\"a|b\r\nc\";1,50\r\nCaf\xe9;2\r\n", ""),
		"||A|B|\n|-|-|-|\n|1|Name|Sum|\n|3|a\\|b<br>c|1,50|\n|4|Café|2|",
	)
	long := strings.Repeat("a,b\n", reading.MaxShownRows+1)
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
		reading.Selection{},
	).Text
	testkit.Contains(
		t,
		text,
		markdown.HiddenRemark,
		"# Prices",
		"- Tea & cake",
		"[Picture 1: Logo]",
		"|Item|Price|",
		"|Tea|1,50|",
	)
	testkit.Lacks(t, text, "one", "two", "three", "four", "five", "six")
	testkit.Equal(t, read(t, "<html><meta charset=windows-1251><p>\xc4\xe0", reading.Selection{}).Text, "Да")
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
`, reading.Selection{}).Text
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
			_, err = archive.CreateRaw(&zip.FileHeader{Name: "claim", UncompressedSize64: reading.MaxUnpacked + 1})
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
	refused(t, "a.odt", zipped(t, "mimetype", "", "content.xml", ""), reading.ErrDamaged)
	refused(t, "a.zip", zipped(t, "a", ""), reading.ErrUnsupported, "ZIP")
	refused(t, "empty.docx", "", reading.ErrDamaged)
	refused(t, "zeros.xlsx", "\x00\x00", reading.ErrDamaged)
	refused(t, "open.docx", word("<document><body>"), reading.ErrDamaged)
	refused(t, "deep.docx", word(strings.Repeat("<a>", ooxml.MaxNesting+1)), reading.ErrTooLarge, "nested")
	refused(t, "huge.docx", word("<document/>", "huge", ""), reading.ErrTooLarge, "512 MB")
	refused(t, "deep.html", strings.Repeat("<div>", 2000), reading.ErrTooLarge)
	refused(t, "wide.csv", strings.Repeat("a,", 20_000), reading.ErrTooLarge, "columns")
}

func TestAStoppedCallReadsNoPDF(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	_, err := Read(ctx, "a.pdf", []byte("%PDF-1.7"), reading.Selection{})
	testkit.Equal(t, errors.Is(err, context.Canceled), true)
}
