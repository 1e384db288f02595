package docsearch

import (
	"fmt"
	"strings"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

// find returns each passage of a text that matches, after its place or line, and how well they fit.
func find(t testing.TB, kind reading.Kind, source string, query *Query) (passages []string, _ Fit) {
	found := query.match(t.Context(), &document{views: []view{newView(kind, source)}}, true)
	if found.count == 0 {
		return nil, FitNone
	}
	for _, passage := range query.passages(found, 10) {
		place := passage.Place
		if place == "" {
			place = fmt.Sprint(passage.Line)
		}
		passages = append(passages, place+": "+passage.Text)
	}
	return passages, found.fit
}

func phrase(t testing.TB, written string) *Query {
	query, err := Phrase(written)
	testkit.OK(t, err)
	return query
}

func TestAPhraseIsFoundHoweverItIsSpelt(t *testing.T) {
	for _, test := range []struct{ source, query string }{
		{"Die STRAẞE in Köln", "strasse in koln"},
		{"the ofﬁce's cafe\u0301", "OFFICE’S CAFÉ"},
		{"ΟΔΟΣ Αθηνάς", "οδός αθηνας"},
		{"İSTANBUL, Łódź", "istanbul, lodz"},
		{"Ёлка", "елка"},
		{"本租赁合同的押\n金为三个月", "押金"},
		{"押金为 3 个月", "押金为3个月"},
		{"ｶﾞｲﾄﾞ１２３", "ガイド123"},
		{"สัญญาเช่า\nบ้านหลังนี้", "เช่าบ้าน"},
		{"عَقْدُ الإيجـــار ٢٠٢٤", "عقد الايجار 2024"},
		{"\uFEDB\uFE98\uFE8E\uFE8F", "كتاب"},
		{"임대 계약서", "임대계약"},
		{"notice   of\n  three months", "notice of three"},
		{"the agree-\nment is termi-\nnated", "agreement is terminated"},
		{"a well-\nknown fact", "well-known fact"},
		{"pre-\nand post-war", "pre- and post"},
		{"soft\u00adhyphen", "softhyphen"},
		{"a[i] *= 2 | x", "[i] *= 2 |"},
	} {
		if _, fit := find(t, reading.KindText, test.source, phrase(t, test.query)); fit != FitExact {
			t.Errorf("%q is not found in %q", test.query, test.source)
		}
	}
}

func TestOurMarkupDoesNotSplitAPhrase(t *testing.T) {
	for _, test := range []struct{ source, query string }{
		{"a **non**-refundable *deposit*", "non-refundable deposit"},
		{"H~2~O over 10 m^2^", "h2o over 10 m²"},
		{"10^3^ litres", "10^3"},
		{"pay [Deleted by Ann: 10][Inserted by Ann: 20] euros", "pay 20 euros"},
		{"pay [Deleted by Ann: ten pounds] now", "ten pounds"},
		{"the rent[Comment by Bo: too high] is [Highlighted: due]", "the rent is due"},
		{"see [the terms](https://example.com/t) below", "the terms below"},
		{"|Net<br>total|R&amp;D|", "net total r&d"},
		{"three months'\n\n[Page 2 of 2]\n\nnotice", "three months' notice"},
		{"||USD|EUR|\n|-|-|-|\n|2024|1|2|", "usd eur 2024"},
		{"> it was\n> agreed", "it was agreed"},
		{"Dear [Name],", "[name]"},
	} {
		if _, fit := find(t, reading.KindWord, test.source, phrase(t, test.query)); fit != FitExact {
			t.Errorf("%q is not found in %q", test.query, test.source)
		}
	}
}

func TestWhatReadsDifferentlyIsNoExactMatch(t *testing.T) {
	for _, test := range []struct{ source, query string }{
		{"the rapist", "therapist"},
		{"|3|0|", "30"},
		{"line 30", "line 3 "},
		{"53 apples", "5*3"},
		{"the name", "[name]"},
		{"がっこう", "か"},
		{"[Page 2 of 9]\ntext", "page"},
		{"## Sheet: S\n\n||A|B|\n|-|-|-|\n|1042|x|y|", "1042"},
	} {
		if passages, fit := find(t, reading.KindWord, test.source, phrase(t, test.query)); fit == FitExact {
			t.Errorf("%q is found: %q", test.query, passages)
		}
	}
}

func TestAPassageSaysWhereItStands(t *testing.T) {
	const sheet = "## Sheet: Costs\n\n||A|C|D (hidden)|\n|-|-|-|-|\n"
	for _, test := range []struct {
		kind         reading.Kind
		source, want string
	}{
		{reading.KindText, "# a\n[Page 2 of 2]\n\nmedlar\ntree\nmore", "4: medlar tree"},
		{reading.KindPDF, "A medlar tree", "page 1: A medlar tree"},
		{reading.KindPDF, "[Page 1 of 3]\n\nx\n\n[Page 3 of 3]\n\nmedlar tree", "page 3: medlar tree"},
		{reading.KindPowerPoint, "[Slide 2 of 3, hidden]\n\n# Medlar tree", "slide 2: # Medlar tree"},
		{reading.KindWord, "## Fruit\n\nmedlar tree", `line 3, under "Fruit": medlar tree`},
		{reading.KindExcel, sheet + `|7|é\|b|medlar tree||`, `sheet "Costs", cell C7: |7|é\|b|medlar tree||`},
		{reading.KindExcel, sheet + "|8|||medlar tree|", `sheet "Costs", cell D8 (hidden): |8|||medlar tree|`},
		{reading.KindExcel, sheet + "\n[Note: medlar tree]", `sheet "Costs": [Note: medlar tree]`},
		{
			reading.KindMail,
			"[Attachment \"a.pdf\", 9 bytes]\n\n[Page 2 of 2]\n\nmedlar tree",
			`attachment "a.pdf", page 2: medlar tree`,
		},
	} {
		passages, _ := find(t, test.kind, test.source, phrase(t, "medlar tree"))
		testkit.Equal(t, passages, []string{test.want})
	}
}

func TestAMailIsSearchedAsItReadsBeforeItsSource(t *testing.T) {
	const mail = "Message-ID: <medlar@example.com>\nSubject: A medlar\n\nHello\n"
	doc, err := extract(t.Context(), "a.eml", []byte(mail))
	testkit.OK(t, err)
	testkit.Equal(t, phrase(t, "medlar").match(t.Context(), doc, true).view.kind, reading.KindMail)
	testkit.Equal(t, phrase(t, "message-id").match(t.Context(), doc, true).view.kind, reading.KindText)
}

func TestWhatAReaderLeavesOutIsAGap(t *testing.T) {
	const mail = "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html\n\n<p>a<p hidden>b\n" +
		"--b\nContent-Type: application/zip; name=a.zip\nContent-Transfer-Encoding: base64\n\nAAAA\n--b--\n"
	doc, err := extract(t.Context(), "a.eml", []byte(mail))
	testkit.OK(t, err)
	testkit.Equal(t, doc.gaps, []Gap{
		{Cause: CauseLeftOut, Part: "hidden text"},
		{Cause: CauseLeftOut, Part: "an attached or embedded file"},
	})
}

func TestALongLineIsCutAroundTheMatch(t *testing.T) {
	source := strings.Repeat("Ｗé  **ﬁ** 金 ", 500) + "[Comment by Bo: x] Medlar" + strings.Repeat("z", 500)
	passages, _ := find(t, reading.KindWord, source, phrase(t, "medlar"))
	_, after, _ := strings.Cut(passages[0], "x] Medlar")
	testkit.Equal(t, len("Medlar"+after), 2*snippetBytes)
}

func TestTheWordsAreOfferedWhereThePhraseIsNot(t *testing.T) {
	filler := strings.Repeat("and so on\n", 100)
	query := phrase(t, "deposit, returned")
	passages, fit := find(t, reading.KindText, "deposit\n"+filler+"Returned is the deposit.\n", query)
	testkit.Equal(t, fit, FitWordsTogether)
	testkit.Equal(t, passages, []string{"102: Returned is the deposit."})

	passages, fit = find(t, reading.KindText, "returned it\ndeposit of the flat, returned\nreturned", query)
	testkit.Equal(t, fit, FitWordsTogether)
	testkit.Equal(t, passages, []string{"2: deposit of the flat, returned"})

	passages, fit = find(t, reading.KindText, "deposit\nreturned", query)
	testkit.Equal(t, fit, FitWordsNearby)
	testkit.Equal(t, passages, []string{"1: deposit", "2: returned"})

	passages, fit = find(t, reading.KindText, "deposit\n"+filler+"returned\n", query)
	testkit.Equal(t, fit, FitWordsApart)
	testkit.Equal(t, passages, []string{"1: deposit", "102: returned"})

	_, fit = find(t, reading.KindText, "deposit\n", query)
	testkit.Equal(t, fit, FitNone)
}

func TestAnExpressionIsTriedOnEachLine(t *testing.T) {
	const source = "[Page 2 of 2]\nInvoice **No.** 17\ntotal: 5\n"
	for written, want := range map[string][]string{
		`invoice no\. \d+`:   {"page 2: Invoice No. 17"},
		`^(sum|total): \d$`:  {"page 2: total: 5"},
		`(absent)?total:x*.`: {"page 2: total: 5"},
		`\d of`:              nil,
	} {
		query, err := Expression(written)
		testkit.OK(t, err)
		passages, _ := find(t, reading.KindPDF, source, query)
		testkit.Equal(t, passages, want)
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("## Sheet: S\n||A|\n|-|-|\n|1|a-\nb [Comment by c: d] 金 é|", uint8(14), uint8(5))
	f.Fuzz(func(t *testing.T, source string, from, length uint8) {
		part := source[min(int(from), len(source)):min(int(from)+int(length), len(source))]
		query, err := Phrase(part)
		if err != nil {
			return
		}
		find(t, reading.KindExcel, source, query)
		_, fit := find(t, reading.KindText, source, query)
		// In plain ASCII, whatever a line holds is found.
		isPlain := !strings.ContainsFunc(source, func(c rune) bool { return c > '~' || c < ' ' && c != '\n' })
		if isPlain && part != "" && !strings.Contains(part, "\n") && fit != FitExact {
			t.Errorf("%q is not found in %q", part, source)
		}
	})
}

func TestANumberIsFoundHoweverItsDigitsAreGrouped(t *testing.T) {
	for _, test := range []struct {
		source, query string
		want          Fit
	}{
		{"|Rent|$15,000|", "15000", FitExact},
		{"$15,000.00", "$15000", FitExact},
		{"15.000,50 €", "15000.50", FitExact},
		{"am 31.12.2024 sind 15.000 fällig", "15000", FitExact},
		{"15\u202f000 €", "15,000", FitExact},
		{"|3|150 000|", "150000", FitExact},
		{"CHF 15’000", "15000", FitExact},
		{"1,200.50", "1200.50", FitExact},
		{"2024-04-03", "2024-03-04", FitNone},
		{"known well", "well-known", FitWordsTogether},
		{"₹1,50,000", "150000", FitExact},
		{"150000", "1,50,000", FitExact},
		{"7,15000,8", "15 000", FitExact},
		{"|Rent|May|$15,000|", "rent 15000", FitWordsTogether},
		{"115,000 15,000,000 2,15,000 15,0001", "15000", FitNone},
		{"150000 0.15000", "15,000", FitNone},
		{"15.000 kg at 1,200.50", "15000", FitNone},
		{"|0,125|15,000|", "15000", FitNone},
		{"|15|200|\n15\n200", "15200", FitNone},
		{"1 150 000 or 150 000 000", "150000", FitNone},
	} {
		if _, fit := find(t, reading.KindWord, test.source, phrase(t, test.query)); fit != test.want {
			t.Errorf("%q in %q fits %d, not %d", test.query, test.source, fit, test.want)
		}
	}
	passages, _ := find(t, reading.KindText, "1,500\n1500 or 1,500\n1 500", phrase(t, "1500"))
	testkit.Equal(t, passages, []string{"1: 1,500", "2: 1500 or 1,500", "3: 1 500"})
}
