package pdf

import (
	"strings"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

var statementHead = cells(700, "Date|Payee|Paid out|Paid in", "1 May|Rent|800.00|", "2 May|Wages||950.00")

func TestTwinsOfTables(t *testing.T) {
	head := cells(700, "Item|Sold|Returned", "Chairs|12|4") + at(50, 668, "Tables")
	const notice = "Your overdraft limit was raised on the second of May, as you had asked us to do."
	interrupted := statementHead + at(50, 650, notice)
	const header = "|Date|Payee|Paid out|Paid in|\n|-|-|-|-|\n"
	ruled := "50 712 m 50 680 l 100 712 m 100 680 l 150 712 m 150 680 l S\n" + at(
		52,
		700,
		"Left",
	) + at(
		102,
		700,
		"Right",
	)
	checkTwins(t, []twin{
		{
			"digits that are spaced into two cells",
			onePage(head, "q 94.4 Tc", at(150, 668, "30"), "Q"), "|Tables|3|0|",
			onePage(head, at(150, 668, "30")), "|Tables|30||",
		},
		{
			"a column on the next page",
			testFile{pages: []string{statementHead, cells(700, "3 May|Ann|30.00|", "4 May|Bob|40.00|")}},
			header + "|3 May|Ann|30.00||",
			testFile{pages: []string{statementHead, cells(700, "3 May|Ann||30.00", "4 May|Bob||40.00")}},
			header + "|3 May|Ann||30.00|",
		},
		{
			"a single row after an interruption",
			onePage(interrupted, cells(630, "3 May|Ann|30.00|")), "|3 May|Ann|30.00||",
			onePage(interrupted, cells(630, "3 May|Ann||30.00")), "|3 May|Ann||30.00|",
		},
		{
			"a ruling line between close numbers",
			onePage(ruled, at(93.5, 686, "3"), at(101, 686, "0")), "|3|0|",
			onePage(ruled, at(80, 686, "30")), "|30||",
		},
		{
			"a header beside its column",
			onePage(cells(700, "Item|In|Out", "Tea", "Jam"), down(190, 684, "5", "6")), "|Tea|5||",
			onePage(cells(700, "Item|In|Out", "Tea", "Jam"), down(290, 684, "5", "6")), "|Tea||5|",
		},
	})
}

func TestATableKeepsItsColumnsWhenOnlyALaterPageIsRead(t *testing.T) {
	later := cells(700, "3 May|Ann||30.00", "4 May|Bob||40.00")
	f := testFile{pages: []string{statementHead, later, later, later, later, later}}
	testkit.Contains(t, read(t, f, reading.Selection{Pages: "6"}).Text, "|Paid out|Paid in|", "|3 May|Ann||30.00|")
}

func TestAnotherTableDoesNotGetTheHeaderOfTheLast(t *testing.T) {
	for _, other := range []string{
		cells(700, "Day|Branch|Opens|Closes", "Mon|Leeds|9|17"),
		cells(700, "Day|Branch|Manager|Deputy", "Mon|Leeds|Ann|Bob"),
		cells(700, "Year|Total|2025|2026"),
		at(350, 714, "Forecast") + cells(700, "June|Rent||800.00", "July|Rent||820.00"),
	} {
		text := read(t, testFile{pages: []string{statementHead, other}}, reading.Selection{}).Text
		testkit.Equal(t, strings.Count(text, "Paid out"), 1)
	}
}

func TestAHeaderOverSeveralColumnsNamesEach(t *testing.T) {
	const rules = "40 715 400 -70 re 140 715 m 140 645 l 240 695 m 240 645 l 340 715 m 340 645 l 40 679 m 440 679 l S"
	f := onePage(rules, cells(700, "|Sold||Stock", "Item|May|June|Now", "Tea|1|2|3", "Jam|4|5|6"))
	testkit.Contains(t, read(t, f, reading.Selection{}).Text, "|Item|Sold May|Sold June|Stock Now|", "|Tea|1|2|3|")
}

func TestLayouts(t *testing.T) {
	left := down(
		50,
		700,
		"The first column goes on for",
		"some lines and does not stop",
		"before it has come to the end",
		"of the page, where it breaks",
	)
	right := down(
		200,
		700,
		"off and continues at the top of",
		"the second column, which is",
		"as long as the first one was",
		"and ends here.",
	)
	wrappedCell := cells(700, "Item|Sum") + down(50, 680, "Long", "name") + at(150, 674, "5.00")
	grid := "40 715 220 -80 re 140 715 m 140 635 l 40 695 m 260 695 l 40 660 m 260 660 l S\n" + cells(645, "Bob|Rome")
	for name, test := range map[string]struct{ content, want string }{
		"columns of prose": {
			left + right,
			"The first column goes on for some lines and does not stop before it has come to the end of the page, where it " +
				"breaks off and continues at the top of the second column, which is as long as the first one was and ends here.",
		},
		"hyphens": {
			down(50, 700, "The well-known tenant signed the agree-", "ment on the day on which another well-", "known tenant left."),
			"The well-known tenant signed the agreement on the day on which another well-known tenant left.",
		},
		"an address":       {down(50, 700, "The Social Strategists", "Maplewood Avenue 12", "Nashville"), "The Social Strategists\nMaplewood Avenue 12\nNashville"},
		"a wrapped cell":   {wrappedCell, "|Item|Sum|\n|-|-|\n|Long name|5.00|"},
		"a turned page":    {"0 1 -1 0 750 0 cm\n" + wrappedCell, "|Item|Sum|\n|-|-|\n|Long name|5.00|"},
		"ruled rows":       {grid + cells(700, "Name|Town") + down(50, 680, "Ann", "Lee") + down(150, 680, "New", "York"), "|Name|Town|\n|-|-|\n|Ann Lee|New York|\n|Bob|Rome|"},
		"headings, a list": {inFont("F", 20, 50, 730, "Lease") + at(50, 700, `\225 Pets are fine`) + at(70, 688, `\225 Cats`), "# Lease\n\n- Pets are fine\n  - Cats"},
		"right to left":    {inFont("H", 10, 50, 700, "fed 120 cba"), "אבג 120 דהו"},
		"Japanese":         {inFont("J", 10, 50, 700, "abcdefabcdef") + inFont("J", 10, 50, 686, "abc"), "日本語の文章日本語の文章日本語"},
		"a justified line": {"20 Tw " + down(50, 700, "so few words", "in each line"), "so few words in each line"},
		"spaces in the middle of their gaps": {
			"BT /F 10 Tf 50 700 Td [(so) -900 ( ) -900 (few) -900 ( ) -900 (words)] TJ ET", "so few words",
		},
		"cells that nearly touch": {
			at(50, 700, "Repairs") + down(88, 700, "Keep it all", "in order", "each day") + at(50, 660, "Rent") + at(88, 660, "Pay"),
			"|Repairs|Keep it all in order each day|\n|-|-|\n|Rent|Pay|",
		},
		"a false page":     {at(50, 700, "[Page 2 of 2]"), `\[Page 2 of 2]`},
		"text at the side": {at(50, 700, "The body of the page") + "0 1 -1 0 20 400 cm " + at(0, 0, "Form 7"), "The body of the page\n\nForm 7"},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Equal(t, read(t, onePage(test.content), reading.Selection{}).Text, test.want)
		})
	}
}

func TestVerticalWritingIsReadDownwardsFromTheRight(t *testing.T) {
	var content strings.Builder
	for i, letter := range "abcdef" {
		content.WriteString(inFont("J", 10, 300-15*float64(i/3), 700-10*float64(i%3), string(letter)))
	}
	testkit.Equal(t, read(t, onePage(content.String()), reading.Selection{}).Text, "日本語\nの文章")
}

func TestTwinsOfText(t *testing.T) {
	beside := func(rest string) testFile { return onePage("BT /F 10 Tf 50 700 Td (Area 10) Tj " + rest + " ET") }
	plain := beside("(3) Tj")
	word := at(50, 700, "Pets allowed")
	const square = "35 699 9 9 re S\n"
	const circle = "35 703 m 35 705 37 707 39 707 c 41 707 43 705 43 703 c 43 701 41 699 39 699 c 37 699 35 701 35 703 c S\n"
	body := down(50, 700, "Above") + at(50, 400, "Below")
	checkTwins(t, []twin{
		{"raised", plain, "103", beside("/F 7 Tf 4 Ts (3) Tj"), "Area 10^3^"},
		{"raised at full size", plain, "103", beside("4 Ts (3) Tj 0 Ts (m) Tj"), "Area 10^3^m"},
		{"lowered", plain, "103", beside("/F 7 Tf -2 Ts (3) Tj"), "Area 10~3~"},
		{
			"raised twice",
			beside("/F 7 Tf 4 Ts (23) Tj"),
			"10^23^",
			beside("/F 7 Tf 4 Ts (2) Tj /F 5 Tf 7 Ts (3) Tj"),
			"10^2↑(3)^",
		},
		{
			"struck by a line",
			onePage(word, "50 698 m 71 698 l S"),
			"[Underlined: Pets] allowed",
			onePage(word, "50 703 m 71 703 l S"),
			"~~Pets~~ allowed",
		},
		{
			"on yellow",
			onePage(word),
			"",
			onePage("q 1 1 0 rg 50 697 21 12 re f Q", word),
			"[Highlighted: Pets] allowed",
		},
		{
			"a drawn box",
			onePage(square, word),
			"☐ Pets",
			onePage(square, "36 700 m 43 707 l 36 707 m 43 700 l S", word),
			"☒ Pets",
		},
		{"a typed cross", onePage(square, word), "☐ Pets", onePage(square, at(36, 700, "X"), word), "☒ Pets"},
		{"a drawn circle", onePage(circle, word), "○ Pets", onePage(circle, "37 701 4 4 re f", word), "◉ Pets"},
		{
			"a symbol",
			onePage(inFont("Z", 10, 38, 700, "4"), word),
			"✔ Pets",
			onePage(inFont("Z", 10, 38, 700, "8"), word),
			"✘ Pets",
		},
		{
			"in red",
			plain,
			"Area 103",
			onePage(word, at(50, 680, "Sum"), "1 0 0 rg", at(72, 680, "40")),
			"Sum [In red: 40]",
		},
		{"a picture", onePage(body), "", onePage(body, greyPicture(50, 500, 100, 100)), "Above\n\n[Picture]\n\nBelow"},
		{
			"a chart",
			onePage(body),
			"",
			onePage(body, "50 500 20 80 re 80 500 20 50 re f"),
			"Above\n\n[Drawing]\n\nBelow",
		},
		{
			"a watermark",
			onePage(word),
			"",
			onePage(word, ".7 .7 -.7 .7 200 300 cm", inFont("F", 60, 0, 0, "VOID")),
			"[Watermark: VOID]",
		},
		{
			"a level watermark",
			onePage(word),
			"",
			onePage(word, "/Faint gs", inFont("F", 60, 40, 690, "DRAFT")),
			"[Watermark: DRAFT]\n\nPets allowed",
		},
		{
			"an unknown glyph",
			onePage(word),
			"",
			onePage(word, inFont("U", 10, 110, 700, `\000A`)),
			"allowed [Unreadable]",
		},
		{
			"false actual text",
			onePage("/Span<</ActualText(No animals)>>BDC", word, "EMC"),
			"Pets allowed",
			onePage(at(50, 700, "No animals")),
			"No animals",
		},
	})
}

func TestAPictureHasItsAlternativeText(t *testing.T) {
	f := onePage(at(50, 700, "Our shop"), "/Figure<</MCID 0>>BDC", greyPicture(50, 500, 100, 100), "EMC")
	f.catalog = "/MarkInfo<</Marked true>> /StructTreeRoot 30 0 R"
	f.page = "/StructParents 0"
	f.objects = []string{
		"<</Type/StructTreeRoot /K[31 0 R] /ParentTree<</Nums[0 [31 0 R]]>>>>",
		"<</Type/StructElem /S/Figure /P 30 0 R /Pg 100 0 R /K 0 /Alt(The front door)>>",
	}
	testkit.Contains(t, read(t, f, reading.Selection{}).Text, "[Picture: The front door]")
}
