package pdf

import (
	"strings"
	"testing"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func TestTextThatNobodyCanSeeIsLeftOut(t *testing.T) {
	secret := at(50, 600, "Pay 900")
	const area = "45 595 80 16 re "
	page := func(content ...string) testFile {
		return onePage(at(50, 700, "A letter"), strings.Join(content, "\n"))
	}
	layer := func(state string) testFile {
		f := page("/OC/Layer BDC", secret, "EMC")
		f.objects = []string{"<</Type/OCG /Name(L)>>"}
		f.catalog = "/OCProperties<</OCGs[30 0 R] /D<</" + state + "[30 0 R]>>>>"
		return f
	}
	nested := func(content string) testFile {
		f := page("/X Do")
		f.objects = []string{appearance(content)}
		f.xObjects = "/X 30 0 R"
		return f
	}
	shown := page(secret)
	for name, pair := range map[string][2]testFile{
		"white on white":  {page(area+"f 1 g", secret), page("1 g", secret)},
		"nearly white":    {page("0.85 g", secret), page("0.98 g", secret)},
		"blue on blue":    {page("0 0 1 rg "+area+"f 1 1 0 rg", secret), page("0 0 1 rg "+area+"f", secret)},
		"covered":         {page("1 g "+area+"f 0 g", secret), page(secret, "1 g "+area+"f")},
		"a solid cover":   {page(secret, "/Faint gs "+area+"f"), page(secret, area+"f")},
		"under a picture": {page(greyPicture(45, 595, 80, 16), secret), page(secret, greyPicture(45, 595, 80, 16))},
		"under a stroke":  {shown, page(secret, "1 G 20 w 40 603 m 140 603 l S")},
		"under a note":    {shown, shown.with("/Subtype/Square /Rect[40 590 130 615] /IC[1 1 1] /C[1 1 1]")},
		"clipped":         {page(area+"W n", secret), page("0 0 9 9 re W n", secret)},
		"unpainted":       {page("1 Tr", secret), page("3 Tr", secret)},
		"transparent":     {page("/Faint gs", secret), page("/Clear gs", secret)},
		"off the page":    {shown, page(at(700, 600, "Pay 900"))},
		"tiny":            {page(inFont("F", 3, 50, 600, "Pay 900")), page(inFont("F", 0.5, 50, 600, "Pay 900"))},
		"in a layer":      {layer("ON"), layer("OFF")},
		"written over":    {nested(secret), nested(secret + "1 g " + area + "f 0 g " + at(50, 600, "Get 100"))},
	} {
		t.Run(name, func(t *testing.T) {
			visible := read(t, pair[0], reading.Selection{}).Text
			testkit.Contains(t, visible, "Pay 900")
			testkit.Lacks(t, visible, markdown.HiddenRemark)
			hidden := read(t, pair[1], reading.Selection{}).Text
			testkit.Contains(t, hidden, "A letter", markdown.HiddenRemark)
			testkit.Lacks(t, hidden, "Pay", "900")
		})
	}
}

func TestOnlyTheCoveredPartOfALineIsLeftOut(t *testing.T) {
	f := onePage(at(50, 700, "Paid to Ann Lee today"), "82 697 39 12 re f")
	for _, rotation := range []string{"", "/Rotate 90", "/Rotate 180 /CropBox[20 30 500 780]"} {
		f.page = rotation
		testkit.Contains(t, read(t, f, reading.Selection{}).Text, "Paid to [Blacked out] today")
	}
}

func TestTextThatWasStoredWithAScanIsLabelled(t *testing.T) {
	recognised := "3 Tr " + down(
		50,
		700,
		strings.Split(strings.Repeat("Total due for the month 500.00\n", 12), "\n")...)
	f := onePage(greyPicture(0, 0, 600, 800), recognised, at(50, 100, "Secret"), "40 90 100 30 re f")
	content := read(t, f, reading.Selection{})
	testkit.Contains(t, content.Text, "[Page 1 of 1 is a scan. This text was stored with it", "500.00")
	testkit.Lacks(t, content.Text, "Secret")
	testkit.Equal(t, len(content.Scans), 0)
}
