package pdf

import (
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

var labelled = onePage(at(50, 700, "Allergy"))

func TestTwinsOfFields(t *testing.T) {
	field := func(source string) testFile { return labelled.with("/Subtype/Widget /Rect[85 697 150 710] " + source) }
	shown := func(source, text string) testFile {
		f := field(source + "/AP<</N 30 0 R>>")
		f.objects = []string{appearance(at(2, 2, text))}
		return f
	}
	const text = "/FT/Tx /T(Text1) "
	const radio = "/FT/Btn /Ff 32768 /T(r) "
	const options = "/FT/Ch /T(Kind) /Opt[[(n)(Nuts)][(m)(Milk)][(e)(Eggs)]] "
	checkTwins(t, []twin{
		{"text", field(text), "Allergy [Field, empty]", field(text + "/V(Nuts)"), "Allergy [Field: Nuts]"},
		{
			"a tooltip",
			field(text + "/TU(Kind)/V(a)"),
			"[Field Kind: a]",
			field(text + "/TU(Since)/V(a)"),
			"[Field Since: a]",
		},
		{"a tick", field("/FT/Btn /T(c) /AS/Off"), "Allergy ☐", field("/FT/Btn /T(c) /V/Yes /AS/Yes"), "Allergy ☒"},
		{"a radio button", field(radio + "/AS/Off"), "Allergy ○", field(radio + "/V/A /AS/A"), "Allergy ◉"},
		{
			"a menu",
			field(options + "/Ff 131072 /V(n)"),
			"Kind: Nuts]",
			field(options + "/Ff 131072 /V(m)"),
			"Kind: Milk]",
		},
		{
			"a list",
			field(options + "/Ff 2097152 /V[(n)]"),
			"Kind: Nuts]",
			field(options + "/Ff 2097152 /V[(n)(e)]"),
			"Kind: Nuts; Eggs]",
		},
		{
			"what is shown",
			shown(text+"/V(90)", "90"),
			"[Field: 90]",
			shown(text+"/V(90)", "10"),
			"[Field: 10 (stored as 90)]",
		},
		{"a password", field(text + "/V(secret)"), "secret", field(text + "/Ff 8192 /V(secret)"), "•••"},
		{"a hidden field", field(text + "/V(Nuts)"), "Nuts", field(text + "/F 2 /V(Nuts)"), "Hidden text is left out"},
		{
			"a signature",
			field("/FT/Sig /T(s)"), "[Signature field, not signed]",
			shown("/FT/Sig /T(s) /V<</Contents<01> /M(D:20260304120000Z) /Reason(Agreed)>>", "Ann Lee"),
			"[Signature: Ann Lee]\n\n[It has a digital signature of 2026-03-04 (Agreed), which was not verified.]",
		},
	})
}

func TestTwinsOfAnnotations(t *testing.T) {
	const onWord = "/Rect[49 697 85 710] /QuadPoints[49 710 85 710 49 697 85 697] "
	const beside = "/Rect[300 695 400 712] "
	const attached = "<</Type/Filespec /F(terms.txt) /EF<</F 30 0 R>>>>"
	var twins []twin
	for source, want := range map[string]string{
		"/Text " + beside + "/T(Ann) /Contents(Not true)":        "Allergy [Comment by Ann: Not true]",
		"/FreeText " + beside + "/Contents(None)":                "Allergy  [Comment: None]",
		"/Highlight " + onWord + "/Contents(Check)":              "[Highlighted: Allergy] [Comment: Check]",
		"/Highlight " + onWord + "/C[0 1 0]":                     "[Highlighted green: Allergy]",
		"/Underline " + onWord:                                   "[Underlined: Allergy]",
		"/Squiggly " + onWord:                                    "[Underlined: Allergy]",
		"/StrikeOut " + onWord:                                   "~~Allergy~~",
		"/Redact " + onWord:                                      "[Marked for redaction: Allergy]",
		"/Circle /Rect[40 690 95 715]":                           "[Circle drawn around: Allergy]",
		"/Caret " + beside + "/T(Bob) /Contents(test)":           "[Inserted by Bob: test]",
		"/Ink " + beside + "/InkList[[300 700 320 710]]":         "[Handwriting]",
		"/Line " + beside + "/L[300 700 320 710]":                "[Line drawn]",
		"/Stamp " + beside + "/Name/Approved":                    "[Stamp: Approved]",
		"/Stamp " + beside + "/Name/Draft /AP<</N 30 0 R>>":      "[Stamp: PAID]",
		"/Watermark " + beside + "/AP<</N 30 0 R>>":              "[Watermark: PAID]",
		"/Link " + onWord + "/A<</S/URI /URI(https://a.test/)>>": "[Allergy](https://a.test/)",
		"/FileAttachment " + beside + "/FS" + attached:           "[Attached file: terms.txt]",
		"/Sound " + beside:                                       "[Embedded Sound]",
	} {
		f := labelled.with("/Subtype" + source)
		f.objects = []string{appearance(at(2, 2, "PAID"))}
		twins = append(twins, twin{want, labelled, "", f, want})
	}
	withFile := labelled
	withFile.catalog = "/Names<</EmbeddedFiles<</Names[(terms.txt) " + attached + "]>>>>"
	dynamic := labelled
	dynamic.catalog = "/NeedsRendering true"
	dynamic.form = "/XFA[]"
	checkTwins(t, append(twins,
		twin{"an attachment", labelled, "", withFile, "Attached to this file, and not read: terms.txt."},
		twin{"XFA", labelled, "", dynamic, "This is an XFA form."},
	))
}

func TestNoHighlightPartsAPhraseForTheIndex(t *testing.T) {
	f := onePage(at(50, 700, "Allergy to nuts")).with("/Subtype/Highlight /Rect[49 697 81 710]")
	testkit.Equal(t, read(t, f, reading.Selection{}).Text, "[Highlighted: Allergy] to nuts")
	testkit.Equal(t, read(t, f, reading.Selection{TextOnly: true}).Text, "Allergy to nuts")
}
