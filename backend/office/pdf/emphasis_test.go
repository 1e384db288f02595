package pdf

import (
	"fmt"
	"strings"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func inBold(content string) string { return strings.ReplaceAll(content, "/F ", "/B ") }

func inColour(rgb, content string) string { return "q " + rgb + " rg " + content + " Q\n" }

// shadeRow fills the row of a table that [cells] writes from a height of 700.
func shadeRow(rgb string, row int) string {
	return inColour(rgb, fmt.Sprintf("45 %d 300 16 re f", 695-16*row))
}

var invoices = []string{"Name|Town|Sum", "Ann|Rome|10", "Bob|Oslo|20", "Cy|Bern|30", "Di|Riga|40", "Ed|Kyiv|50"}

func TestTwinsOfEmphasis(t *testing.T) {
	key := func(second string) testFile { return onePage(at(50, 700, "a. Rome"), second, at(50, 676, "c. Bern")) }
	option := at(50, 688, "b. Oslo")
	plain := key(option)
	const unmarked = "\nb. Oslo\n"
	table := cells(700, invoices...)
	boldRow := cells(700, invoices[:2]...) + inBold(cells(668, invoices[2])) + cells(652, invoices[3:]...)
	stripes := shadeRow(".9 .9 .9", 1) + shadeRow(".9 .9 .9", 3) + shadeRow(".9 .9 .9", 5)
	checkTwins(t, []twin{
		{"bold", plain, unmarked, key(inBold(option)), "**b. Oslo**"},
		{"bold by an outline", plain, unmarked, key("q 2 Tr " + option + "Q"), "**b. Oslo**"},
		{"italic", plain, unmarked, key(inFont("I", 10, 50, 688, "b. Oslo")), "\n*b. Oslo*"},
		{"sheared", plain, unmarked, key("BT /F 10 Tf 1 0 .3 1 50 688 Tm (b. Oslo) Tj ET"), "\n*b. Oslo*"},
		{"underlined", plain, unmarked, key(option + "61 686.5 21 .5 re f"), "b. [Underlined: Oslo]"},
		{"green", plain, unmarked, key(inColour("0 .6 0", option)), "[In green: b. Oslo]"},
		{"grey", plain, unmarked, key(inColour(".6 .6 .6", option)), "[In grey: b. Oslo]"},
		{"a bold row", onePage(table), "|Bob|", onePage(boldRow), "|**Bob**|**Oslo**|**20**|"},
		{
			"a shaded row",
			onePage(table),
			"|Bob|",
			onePage(shadeRow("1 .8 .8", 2), table),
			"|[Row shaded red] Bob|Oslo|",
		},
		{
			"a shaded row among stripes",
			onePage(stripes, table), "|Cy|",
			onePage(stripes, shadeRow("1 .8 .8", 3), table), "|Ann|Rome|10|\n|Bob|Oslo|20|\n|[Row shaded red] Cy|",
		},
		{
			"a shaded cell",
			onePage(table), "|20|",
			onePage(inColour(".8 1 .8", "245 663 100 16 re f"), table), "|Oslo|[Shaded green] 20|",
		},
	})
}

func TestTwinsOfRingsLinesAndIndents(t *testing.T) {
	ringed := func(x int) testFile {
		const ring = "0 4 m 0 9 7 13 15 13 c 23 13 30 9 30 4 c 30 -1 23 -5 15 -5 c 7 -5 0 -1 0 4 c S"
		return onePage(cells(700, "Yes|No"), fmt.Sprintf("1 0 0 1 %d 700 cm %s", x, ring))
	}
	pairs := cells(700, "dog|Hund", "cat|Katze")
	budget := func(x float64) testFile {
		labels := at(50, 700, "Travel") + at(65, 684, "Hotels") + at(x, 668, "Meals") + at(50, 652, "Rent")
		return onePage(labels, cells(700, "|10", "|20", "|30", "|40"))
	}
	checkTwins(t, []twin{
		{"a ring", ringed(43), "around: Yes]", ringed(141), "around: No]"},
		{"a line", onePage(pairs), "|dog|", onePage(pairs, "72 703 m 146 703 l S"), "dog [Line to the next word]|Hund"},
		{"an indent", budget(50), "|Meals|", budget(65), "|[Indent 1] Meals|"},
	})
}

func TestLinesInDifferentScriptsAreNotJoined(t *testing.T) {
	f := onePage(inFont("J", 10, 50, 700, "abcdefabcdef"), inFont("H", 10, 50, 686, "cba"))
	testkit.Equal(t, read(t, f, reading.Selection{}).Text, "日本語の文章日本語の文章\nאבג")
}

func TestDesignIsNotMarked(t *testing.T) {
	table := cells(700, invoices...)
	title := inFont("F", 20, 50, 730, "Invoices")
	link := at(50, 700, "Oslo")
	stripes := shadeRow(".9 .9 1", 2) + shadeRow(".9 .9 1", 4)
	header := shadeRow("0 0 .5", 0) + inColour("1 1 1", inBold(cells(700, invoices[0])))
	for name, pair := range map[string]struct{ plain, designed string }{
		"a heading":          {title + table, inColour("0 0 1", inBold(title)) + table},
		"a header, stripes":  {table, header + stripes + cells(684, invoices[1:]...)},
		"a panel":            {table, inColour("1 1 .8", "40 600 320 120 re f") + table},
		"a link":             {link, inColour("0 0 1", link+"50 698.5 21 .5 re f")},
		"a line across":      {link, link + "50 698 300 .5 re f"},
		"a column of labels": {cells(700, "Net|10", "Tax|20"), inBold(cells(700, "Net", "Tax")) + cells(700, "|10", "|20")},
	} {
		t.Run(name, func(t *testing.T) {
			want := read(t, onePage(pair.plain), reading.Selection{}).Text
			testkit.Equal(t, read(t, onePage(pair.designed), reading.Selection{}).Text, want)
		})
	}
}

func TestMarksSplitNoNumberAndNoWrappedWord(t *testing.T) {
	number := onePage("BT /F 10 Tf 50 700 Td (Pay -1,2) Tj /B 10 Tf (50) Tj /F 10 Tf (.00 now) Tj ET")
	testkit.Equal(t, read(t, number, reading.Selection{}).Text, "Pay **-1,250.00** now")
	wrapped := onePage(inBold(down(50, 700, "The tenant has signed the agree-", "ment today.")))
	testkit.Equal(t, read(t, wrapped, reading.Selection{}).Text, "**The tenant has signed the agreement today.**")
}

func TestTextForTheSearchHasNoEmphasis(t *testing.T) {
	total := cells(604, "All|Towns|150")
	table := cells(700, invoices...)
	marked := onePage(shadeRow("1 .8 .8", 2), table, inColour("0 .6 0", inBold(total)))
	textOnly := reading.Selection{TextOnly: true}
	testkit.Equal(t, read(t, marked, textOnly).Text, read(t, onePage(table, total), textOnly).Text)
}

func TestFractions(t *testing.T) {
	half := at(78, 705, "1") + at(78, 693, "2") + "77 702.5 7.5 .5 re f\n"
	small := inFont("F", 7, 77, 704, "1") + inFont("F", 7, 77, 696.5, "2") + "77 702.5 4 .4 re f\n"
	terms := at(70, 705, "a+b") + at(75.5, 693, "2") + "70 702.5 17 .5 re f\n"
	for name, test := range map[string]struct{ content, want string }{
		"in a sentence":  {at(56, 700, "Add") + half + at(88, 700, "cup"), "Add 1/2 cup"},
		"after a number": {at(50, 700, "Add 3") + small + at(84, 700, "cups"), "Add 3 1/2 cups"},
		"alone":          {half, "1/2"},
		"of terms":       {at(50, 700, "x =") + terms, "x = (a+b)/2"},
		"a root":         {at(50, 700, "x =") + inFont("S", 10, 66, 709, `\326`) + "71.5 709 17 .5 re f\n" + at(71.5, 700, "a+b"), "x = √(a+b)"},
		"a sum":          {at(78, 717, "1") + half, "1\n[Underlined: 1]\n2"},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Equal(t, read(t, onePage(test.content), reading.Selection{}).Text, test.want)
		})
	}
}
