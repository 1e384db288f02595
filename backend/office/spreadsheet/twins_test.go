package spreadsheet

import (
	"strings"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

const plainReading = "## Sheet: Costs\n\n||A|B|\n|-|-|-|\n|1|Item|Amount|\n|2|Rent|900|\n|3|Power|80|"

const (
	chartFrame = `<graphicFrame><graphic><graphicData><chart r:id="chart"/></graphicData></graphic></graphicFrame>`
	pieChart   = `<chartSpace><chart><title><tx><rich><p><r><t>Shares</t></r></p></rich></tx></title><plotArea><pieChart>` +
		`<ser><cat><strRef><f>Costs!$A$2:$A$3</f></strRef></cat><val><numRef><f>Costs!$B$2:$B$3</f></numRef></val></ser>` +
		`</pieChart></plotArea></chart></chartSpace>`
	logo = `<pic><nvPicPr><cNvPr descr="Our logo"/></nvPicPr><blipFill><blip r:embed="image"/></blipFill></pic>`
)

// cellTwins holds workbooks by what they read as, and their plain twin does not.
func cellTwins() map[string]fixture {
	runs := func(font, first, second string) string {
		return `<r><t>` + first + `</t></r><r><rPr>` + font + `</rPr><t>` + second + `</t></r>`
	}
	rich := func(runs string) string { return `<c t="inlineStr"><is>` + runs + `</is></c>` }
	computed := func(formula string) fixture { return fixture{cells: label("Power") + "<c><f>" + formula + "</f></c>"} }
	yellow := solid(`rgb="FFFFFF00"`)
	stripe := "<row>" + power + "</row><row>" + styled(power) + "</row>"
	return map[string]fixture{
		"|3|~~Power~~|~~80~~|":  {cells: styled(power), font: "<strike/>"},
		"|3|~~90~~ 80|":         {cells: styled(rich(runs("<b/>", "90", " 80"))), font: "<strike/>"},
		"|3|10^3^|":             {cells: rich(runs(`<vertAlign val="superscript"/>`, "10", "3"))},
		"|3|Due [In red: now]|": {cells: rich(runs(`<color rgb="FFFF0000"/>`, "Due ", "now"))},
		"|3|CO~2~|": {
			cells:     `<c t="s"><v>1</v></c>`,
			bookLinks: []string{"sharedStrings sharedStrings.xml"},
			parts: map[string]string{"sharedStrings.xml": `<sst` + namespaces + `><si><t>a</t></si><si>` +
				runs(`<vertAlign val="subscript"/>`, "CO", "2") + `</si></sst>`},
		},
		"[Yellow fill: row 3]":                       {cells: styled(power), fill: yellow},
		"[Yellow fill: B3]":                          {cells: label("Power") + styled(figure(80)), fill: yellow},
		"[Yellow fill: C3:D3]":                       {cells: power + styled("<c/><c/>"), fill: yellow},
		"[Yellow fill: rows 5 to 13 (every second)]": {rows: strings.Repeat(stripe, 5), fill: yellow},
		"[Green fill: row 3]":                        {cells: styled(power), fill: solid(`indexed="42"`)},
		"[Hatching: row 3]": {
			cells: styled(power),
			fill:  `<patternFill patternType="darkUp"/>`,
		},
		"[Red text: row 3]":      {cells: styled(power), font: `<color rgb="FFC00000"/>`},
		"[White text: row 3]":    {cells: styled(power), font: `<color rgb="FFFFFFFF"/>`},
		"[Bold: row 3]":          {cells: styled(power), font: "<b/>"},
		"[Italic: row 3]":        {cells: styled(power), font: "<i/>"},
		"[Underlined: row 3]":    {cells: styled(power), font: "<u/>"},
		"[Diagonal line: row 3]": {cells: styled(power), border: `<diagonal style="thin"/>`},
		"[Indented by 2: row 3]": {cells: styled(power), style: `<alignment indent="2"/>`},
		"|3|80 [Negative]|":      {cells: styled(figure(-80)), format: "0;[Red]0"},
		"|3|☒|☐|": {
			cells: styled(`<c t="b"><v>1</v></c><c t="b"><v>0</v></c>`),
			style: `<extLst><ext><xfComplement i="0"/></ext></extLst>`,
		},
		"Cells with formulas: 1": {cells: label("Power") + "<c><f>40*2</f><v>80</v></c>"},
		"|3|#REF!|":              {cells: `<c t="e"><f>#REF!</f><v>#REF!</v></c>`},
		"|Power|#N/A|":           computed(`VLOOKUP("Gas",A1:B2,2,FALSE)`),
		"|Power|#DIV/0!|":        computed("B2/0"),
		"|Power|2014-09-02|":     computed("DATE(2014,9,1)+1"),
		"|Power|31|":             computed("DATE(2014,9,1)-DATE(2014,8,1)"),
		"|2014-09-02|2014-10-02|30|": {
			cells:  styled(figure(41884)) + "<c><f>A3+30</f></c><c><f>B3-A3</f></c>",
			format: "yyyy-mm-dd",
		},
		"|3|02.09.2014|":       {cells: styled("<c><f>DATE(2014,9,2)</f></c>"), format: "dd.mm.yyyy"},
		"|#DIV/0!|" + noResult: {cells: "<c><f>1/0</f></c><c><f>SUM(A2:A3)</f></c>"},
		"[Merged: A3:B3]":      {after: `<mergeCells><mergeCell ref="A3:B3"/></mergeCells>`},
		`[Separate tables: A1:B3, A6:B7 "Income"]`: {
			rows: `<row r="5">` + label(
				"Income",
			) + "</row><row>" + label(
				"From",
			) + label(
				"Sum",
			) + "</row><row>" + power + "</row>",
		},
	}
}

// sheetTwins is like cellTwins, for what lies around the cells.
func sheetTwins() map[string]fixture {
	condition := func(rule string) fixture {
		return fixture{after: `<conditionalFormatting sqref="B2:B3">` + rule + `</conditionalFormatting>`}
	}
	validation := func(rule string) fixture {
		return fixture{
			after: `<dataValidations><dataValidation sqref="B2:B9" ` + rule + `</dataValidation></dataValidations>`,
		}
	}
	filter := func(criteria string) fixture {
		return fixture{
			after: `<autoFilter ref="A1:B3"><filterColumn colId="1">` + criteria + `</filterColumn></autoFilter>`,
		}
	}
	thread := withPart(
		"threadedComment",
		`<ThreadedComments><threadedComment ref="B3" personId="1" done="1"><text>Why?</text>`+
			`</threadedComment><threadedComment ref="B3" personId="2" parentId="x"><text>Winter</text></threadedComment></ThreadedComments>`,
	)
	thread.parts["person.xml"] = `<personList><person id="1" displayName="Ann"/><person id="2" displayName="Bo"/></personList>`
	thread.parts["comments.xml"] = `<comments><comment ref="B3"><text><t>For older programs</t></text></comment></comments>`
	thread.sheetLinks = append(thread.sheetLinks, "comments comments.xml")
	thread.bookLinks = []string{"person person.xml"}
	pivot := withPart(
		"pivotTable",
		`<pivotTableDefinition name="Sums"><location ref="A1:B3"/><pivotFields><pivotField>`+
			`<item h="1"/></pivotField></pivotFields><rowFields><field x="0"/></rowFields><dataField fld="1"/></pivotTableDefinition>`,
	)
	pivot.parts["_rels/pivotTable.xml.rels"] = linkList("pivotCacheDefinition cache.xml")
	pivot.parts["cache.xml"] = `<cache><cacheSource><worksheetSource name="Bills"/></cacheSource>` +
		`<cacheField name="Item"/><cacheField name="Amount"/></cache>`
	chartSheet := withDrawing(chartFrame, pieChart)
	chartSheet.sheetLinks = nil
	chartSheet.sheets = `<sheet name="Pie" sheetId="2" r:id="chartsheet"/>`
	chartSheet.bookLinks = []string{"chartsheet chartsheets/sheet1.xml"}
	chartSheet.parts["chartsheets/sheet1.xml"] = "<chartsheet/>"
	chartSheet.parts["chartsheets/_rels/sheet1.xml.rels"] = linkList("drawing drawing.xml")
	return map[string]fixture{
		"|7|||[Comment by Ann: Ask Bo]|": withPart("comments", `<comments><authors><author>Ann</author></authors>`+
			`<comment ref="D7" authorId="0"><text><r><t>Ann:</t></r><r><t> Ask Bo</t></r></text></comment></comments>`),
		"|80 [Comment by Ann, resolved: Why?] [Reply by Bo: Winter]|": thread,
		"comments are left out, since it is damaged":                  withPart("comments", "<comments><comm"),
		"|Power [Link: https://example.com/bill]|": {
			after:      `<hyperlinks><hyperlink ref="A3" r:id="hyperlink"/></hyperlinks>`,
			sheetLinks: []string{"hyperlink https://example.com/bill"},
		},
		"|Power [Link: #Costs!A1]|": {after: `<hyperlinks><hyperlink ref="A3" location="Costs!A1"/></hyperlinks>`},
		`[Table "Bills": A1:B3, with totals in row 3]`: withPart(
			"table", `<table displayName="Bills" ref="A1:B3" totalsRowCount="1"/>`),
		"[Names: Rent = Costs!$B$2]": {workbook: `<definedNames><definedName name="Rent">Costs!$B$2</definedName>` +
			`<definedName name="_xlnm.Print_Area">Costs!$A$1</definedName></definedNames>`},
		"has macros": {bookLinks: []string{"vbaProject vbaProject.bin"}},
		"[1] rates.xlsx]": {
			bookLinks: []string{"externalLink other.xml"},
			parts: map[string]string{
				"_rels/other.xml.rels": linkList(`externalLinkPath file:///C:\Data\rates.xlsx`),
			},
		},
		"[Conditional format in B2:B3: red fill if > 100]": condition(
			`<cfRule type="cellIs" dxfId="0" operator="greaterThan"><formula>100</formula></cfRule>`),
		`red fill if $A2="Rent"]`: condition(
			`<cfRule type="expression" dxfId="0"><formula>$A2="Rent"</formula></cfRule>`,
		),
		"red fill if duplicate values]": condition(`<cfRule type="duplicateValues" dxfId="0"/>`),
		"if among the bottom 5%]":       condition(`<cfRule type="top10" dxfId="0" bottom="1" percent="1" rank="5"/>`),
		"from low to high, red to green": condition(
			`<cfRule type="colorScale"><color rgb="F8696B"/><color rgb="63BE7B"/></cfRule>`,
		),

		`[Drop-down list in B2:B9: "Yes,No"]`: validation(`type="list"><formula1>"Yes,No"</formula1>`),
		"[Allowed in B2:B9: whole number between 1 and 9]": validation(
			`type="whole"><formula1>1</formula1><formula2>9</formula2>`,
		),
		"[Hint in B2:B9: In euros]":                 validation(`prompt="In euros">`),
		`[Filter on A1:B3, by column B: only "80"]`: filter(`<filters><filter val="80"/></filters>`),
		"by column B: < 100]": filter(
			`<customFilters><customFilter operator="lessThan" val="100"/></customFilters>`,
		),

		"|80|☒ Paid in full|":            withControl("Checkbox", "<Checked>1</Checked>"),
		"|80|☐ Paid in full|":            withControl("Checkbox", ""),
		"|80|◉ Paid in full|":            withControl("Radio", "<Checked>1</Checked>"),
		"[Button: Paid in full]":         withControl("Button", ""),
		"[Slider: 7]":                    withControl("Spin", "<Val>7</Val>"),
		"[List of A2:A3, chosen: Power]": withControl("Drop", "<FmlaRange>A2:A3</FmlaRange><Sel>2</Sel>"),
		`[ActiveX control "Box1", whose`: {after: `<controls><control shapeId="1" name="Box1"/></controls>`},
		"[Embedded object (Word.Document)": {
			after: `<oleObjects><oleObject shapeId="1" progId="Word.Document"/></oleObjects>`,
		},

		"[Text box at D2: Draft / only]": withDrawing(
			`<grpSp><sp><txBody><p><r><t>Draft</t></r></p><p><r><t>only</t></r></p></txBody></sp></grpSp>`, ""),
		"[Shape in D2:F5: right arrow]": withDrawing(`<sp><spPr><prstGeom prst="rightArrow"/></spPr></sp>`, ""),
		"[Picture 1: Our logo] at D2":   withDrawing(logo, ""),
		"[Chart: Shares] at D2, of Costs!A2:A3, Costs!B2:B3\n[Kind: pie.]\n\n|||\n|-|-|\n|Rent|900|": withDrawing(
			chartFrame, pieChart),
		"## Sheet: Pie\n\n[Chart: Shares]": chartSheet,
		"[Diagram] at D2\n- Plan": withDrawing(
			`<graphicFrame><graphic><graphicData><relIds r:dm="chart"/></graphicData></graphic></graphicFrame>`,
			`<dataModel><ptLst><pt modelId="1"><t><p><r><t>Plan</t></r></p></t></pt></ptLst></dataModel>`),
		"|3|[Picture 1: A plug]|": {
			cells: `<c t="e" vm="1"><v>#VALUE!</v></c>`,
			bookLinks: []string{
				"sheetMetadata meta.xml",
				"rdRichValue values.xml",
				"rdRichValueStructure keys.xml",
				"richValueRel images.xml",
			},
			parts: map[string]string{
				"meta.xml":              `<metadata><rvb i="0"/><valueMetadata><bk><rc t="1" v="0"/></bk></valueMetadata></metadata>`,
				"values.xml":            `<rvData><rv s="0"><v>0</v><v>A plug</v></rv></rvData>`,
				"keys.xml":              `<rvStructures><s><k n="_rvRel:LocalImageIdentifier"/><k n="Text"/></s></rvStructures>`,
				"images.xml":            `<richValueRels` + namespaces + `><rel r:id="image"/></richValueRels>`,
				"_rels/images.xml.rels": linkList("image plug.png"),
			},
		},
		"[Sparklines: C2 of Costs!B2:B3]": {
			after: `<extLst><sparkline><f>Costs!B2:B3</f><sqref>C2</sqref></sparkline></extLst>`,
		},
		`[Pivot table "Sums" in A1:B3, of Bills as last refreshed: sum of Amount; rows by Item; a filter leaves out 1`: pivot,
		"[Footer: R&D only (page)]": {
			after: `<headerFooter><oddFooter>&amp;L&amp;"Arial,Bold"&amp;9R&amp;&amp;D only&amp;R&amp;P</oddFooter></headerFooter>`,
		},
	}
}

func TestWorkbooksThatDifferReadDifferently(t *testing.T) {
	plain := fixture{}.read(t, reading.Selection{})
	testkit.Equal(t, plain, plainReading)
	for _, twins := range []map[string]fixture{cellTwins(), sheetTwins()} {
		for want, twin := range twins {
			testkit.Contains(t, twin.read(t, reading.Selection{}), want)
			testkit.Lacks(t, plain, want)
		}
	}
}

func TestWhatMarksNothingIsNotSaid(t *testing.T) {
	for _, same := range []fixture{
		{cells: styled(power), font: `<strike val="0"/><color rgb="FF333333"/><sz val="14"/>`, fill: solid(`rgb="FFFFFFFF"`)},
		{cells: styled(power), font: `<u/><color rgb="FF0563C1"/>`},
		{before: `<sheetPr codeName="sheetData"/>`, after: `<autoFilter ref="A1:B3"/>`},
		{after: `<headerFooter><oddHeader>&amp;C&amp;A</oddHeader><oddFooter>Page &amp;P</oddFooter></headerFooter>`},
		withControl("Note", ""),
		withDrawing(`<sp><nvSpPr><cNvPr hidden="1"/></nvSpPr></sp>`, ""),
	} {
		testkit.Equal(t, same.read(t, reading.Selection{}), plainReading)
	}
}

func FuzzNoSheetTripsItsReader(f *testing.F) {
	for _, twins := range []map[string]fixture{cellTwins(), sheetTwins()} {
		for _, twin := range twins {
			f.Add(twin.cells, twin.after, twin.fill, twin.parts["drawing.xml"], twin.parts["vmlDrawing.xml"])
		}
	}
	f.Fuzz(func(t *testing.T, cells, after, fill, drawing, controls string) {
		book := withDrawing("", pieChart)
		book.cells = cells
		book.after = after
		book.fill = fill
		book.parts["drawing.xml"], book.parts["vmlDrawing.xml"] = drawing, controls
		book.sheetLinks = append(book.sheetLinks, "vmlDrawing vmlDrawing.xml")
		content, err := ReadWorkbook(t.Context(), opened(t, book.bytes(t)), reading.Selection{Formulas: true})
		if err == nil {
			testkit.Contains(t, content.Text, "## Sheet: Costs")
		}
	})
}
