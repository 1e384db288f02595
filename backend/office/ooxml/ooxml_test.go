package ooxml

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func parse(t *testing.T, xml string) *Element {
	t.Helper()
	root, err := ParseXML(strings.NewReader(xml))
	testkit.OK(t, err)
	return root
}

func TestEquations(t *testing.T) {
	// Braces stand for a run.
	runs := strings.NewReplacer("{", "<r><t>", "}", "</t></r>")
	const half = "<f><num>{1}</num><den>{2}</den></f>"
	for math, want := range map[string]string{
		"{2}" + half:                             "2 1/2",
		half + "{x}":                             "1/2 x",
		"<f><num>{a+b}</num><den>{2c}</den></f>": "(a+b)/(2c)",
		"<f><num>" + half + "</num><den>{3}</den></f>":                                         "(1/2)/3",
		`<d><e><f><fPr><type val="noBar"/></fPr><num>{n}</num><den>{k}</den></f></e></d>`:      "(n above k)",
		"<sSup><e>{x}</e><sup>{2}</sup></sSup>{y}":                                             "x^2 y",
		"<sSup><e>{x}</e><sup>{2y}</sup></sSup>":                                               "x^(2y)",
		"{3}<sSup><e>{2}</e><sup>{n}</sup></sSup>":                                             "3 2^n",
		"<sSup><e><d><e>{a+b}</e></d></e><sup>{2}</sup></sSup>":                                "(a+b)^2",
		"<sSubSup><e>{a}</e><sub>{i}</sub><sup>{10}</sup></sSubSup>":                           "a_i^10",
		"<sPre><sub>{6}</sub><sup>{14}</sup><e>{C}</e></sPre>":                                 "(_6^14)C",
		"<rad><deg/><e>{x+1}</e></rad>":                                                        "√(x+1)",
		"<rad><deg/><e>{x}</e></rad>{+1}":                                                      "√x+1",
		"<rad><deg>{3}</deg><e>{8}</e></rad>":                                                  "root(3, 8)",
		"<nary><sub/><sup/><e>{x}</e></nary>":                                                  "∫ x",
		`<nary><naryPr><chr val="∑"/></naryPr><sub>{i=1}</sub><sup>{n}</sup><e>{i}</e></nary>`: "∑_(i=1)^n i",
		"<func><fName><limLow><e>{lim}</e><lim>{n→∞}</lim></limLow></fName><e>{a}</e></func>":  "lim_(n→∞) a",
		`<d><dPr><begChr val="["/><endChr val=""/></dPr><e>{a}</e><e>{b}</e></d>`:              "[a|b",
		"<m><mr><e>{1}</e><e>{2}</e></mr><mr><e>{3}</e><e>{4}</e></mr></m>":                    "matrix(1, 2; 3, 4)",
		"<eqArr><e>{x=1}</e><e>{y=2}</e></eqArr>":                                              "x=1; y=2",
		"<acc><e>{x}</e></acc>":                                                                "x\u0302",
		`<bar><barPr><pos val="top"/></barPr><e>{x}</e></bar>`:                                 "overline(x)",
		"<borderBox><e>{4}</e></borderBox>":                                                    "boxed(4)",
		`{a}<phant><phantPr><show val="0"/></phantPr><e>{b}</e></phant>`:                       "a",
		`<r><rPr><scr val="double-struck"/></rPr><t>R</t></r>`:                                 "ℝ",
		`{x=}<del author="Ann">{1}</del>`:                                                      "x=[Deleted by Ann: 1]",
	} {
		testkit.Equal(t, Equation(parse(t, "<oMath>"+runs.Replace(math)+"</oMath>")), "[Equation: "+want+"]")
	}
}

// cached writes the copy of some cells that a chart keeps. An empty value is left out.
func cached(name, format string, values ...string) string {
	points := "<formatCode>" + format + "</formatCode>"
	for i, value := range values {
		if value != "" {
			points += fmt.Sprintf(`<pt idx="%d"><v>%s</v></pt>`, i, value)
		}
	}
	return fmt.Sprintf("<%s><ref><f>A1:A2</f><cache>%s</cache></ref></%[1]s>", name, points)
}

func titled(text string) string {
	return "<title><tx><rich><p><r><t>" + text + "</t></r></p></rich></tx></title>"
}

var classicChart = "<chartSpace><chart>" + titled("Sales") + `<plotArea>
<barChart><barDir val="col"/><grouping val="stacked"/><ser>` + cached("tx", "", "North") +
	cached(
		"cat",
		"mmm\\-yy",
		"45292",
		"45323",
	) + cached("val", `#,##0 [$€-407]`, "4.4000000000000004", "1200000") + `</ser></barChart>
<lineChart><ser><tx><v>Share</v></tx><trendline/>` + cached("val", "0%", "", "0.07") + `</ser></lineChart>
<dateAx><axPos val="b"/>` + titled("Month") + `</dateAx><valAx><scaling><logBase val="10"/></scaling><axPos val="l"/></valAx>
</plotArea></chart></chartSpace>`

func TestAClassicChart(t *testing.T) {
	const want = `[Chart: Sales]
[Kind: stacked column and line. Horizontal axis: Month. Vertical axis: logarithmic. Unit: €. Trend line of Share: linear.]

||North (stacked column)|Share (line)|
|-|-|-|
|2024-01-01|4.4||
|2024-02-01|1200000|7%|`
	testkit.Equal(t, Chart(parse(t, classicChart), nil), want)
}

func plotted(t *testing.T, plot string, cells func(string) []string) string {
	return Chart(parse(t, "<chartSpace><chart><plotArea>"+plot+"</plotArea></chart></chartSpace>"), cells)
}

func TestEachSeriesKeepsItsOwnCategories(t *testing.T) {
	series := func(x string) string {
		return "<ser>" + cached("xVal", "", x) + cached("yVal", "", "5") + cached("bubbleSize", "", "9") + "</ser>"
	}
	testkit.Contains(
		t,
		plotted(t, "<bubbleChart>"+series("1")+series("2")+"</bubbleChart>", nil),
		"|1|5|9|\n\n",
		"|2|5|9|",
	)
	levels := `<cat><lvl><pt idx="0"><v>Q1</v></pt><pt idx="1"><v>Q2</v></pt></lvl><lvl><pt idx="0"><v>2024</v></pt></lvl></cat>`
	text := plotted(t, "<pieChart><ser>"+levels+cached("val", "", "1", "2")+"</ser></pieChart>", nil)
	testkit.Contains(t, text, "|2024 / Q1|1|\n|2024 / Q2|2|")
}

func TestAChartSaysWhatItLacks(t *testing.T) {
	plot := "<pieChart><ser>" + cached("val", "") + "</ser></pieChart>"
	testkit.Contains(t, plotted(t, plot, nil), "no copy of A1:A2")
	testkit.Contains(t, plotted(t, plot, func(string) []string { return []string{"7"} }), "||7|")
	far := fmt.Sprintf(`<ser><val><pt idx="%d"><v>1</v></pt></val></ser>`, reading.MaxShownRows)
	text := plotted(t, "<pieChart>"+strings.Repeat(far, maxSeries+1)+"</pieChart>", nil)
	testkit.Contains(t, text, "first 5000 points", "first 255 series")
}

const waterfall = `<chartSpace><chartData><data id="0"><strDim type="cat"><lvl><pt idx="0">Start</pt><pt idx="1">End</pt></lvl></strDim>
<numDim type="val"><lvl formatCode="General"><pt idx="0">-5</pt><pt idx="1">8</pt></lvl></numDim></data></chartData>
<chart><title><tx><txData><v>Cash</v></txData></tx></title><plotArea><plotAreaRegion><series layoutId="waterfall">
<tx><txData><v>EUR</v></txData></tx><dataId val="0"/><layoutPr><subtotals><idx val="1"/></subtotals></layoutPr></series>
</plotAreaRegion></plotArea></chart></chartSpace>`

func TestANewerChart(t *testing.T) {
	const want = "[Chart: Cash]\n[Kind: waterfall. Point 2 is a total.]\n\n||EUR|\n|-|-|\n|Start|-5|\n|End|8|"
	testkit.Equal(t, Chart(parse(t, waterfall), nil), want)
}

func hierarchy(bossOfCy string) string {
	points := `<pt modelId="top" type="doc"><prSet loCatId="hierarchy"/></pt>`
	for _, name := range []string{"Cy", "Bob", "Ann"} {
		points += fmt.Sprintf(`<pt modelId=%q><t><p><r><t>%[1]s</t></r></p></t></pt>`, name)
	}
	return `<dataModel><ptLst>` + points + `</ptLst><cxnLst><cxn srcId="` + bossOfCy + `" destId="Cy" srcOrd="1"/>
<cxn srcId="top" destId="Ann"/><cxn srcId="Ann" destId="Bob" srcOrd="0"/><cxn srcId="Cy" destId="Ann"/></cxnLst></dataModel>`
}

func TestADiagramShowsWhoIsUnderWhom(t *testing.T) {
	testkit.Equal(t, Diagram(parse(t, hierarchy("Ann"))), "[Diagram: hierarchy]\n- Ann\n  - Bob\n  - Cy")
	testkit.Equal(t, Diagram(parse(t, hierarchy("Bob"))), "[Diagram: hierarchy]\n- Ann\n  - Bob\n    - Cy")
}

// tickedBox is a control with a display style, a size, the value "1" in one byte, and the caption "Я" in two.
const tickedBox = "\x00\x02\x00\x00" + "\x40\x01\xC0\x80\x00\x00\x00\x00" + "\x04\x00\x00\x00" +
	"\x01\x00\x00\x80" + "\x02\x00\x00\x00" + "sizesize" + "1\x00\x00\x00" + "\x2F\x04\x00\x00"

func TestAControlsState(t *testing.T) {
	state, err := parseMorphData([]byte(tickedBox))
	testkit.OK(t, err)
	testkit.Equal(t, []string{state.value, state.caption}, []string{"1", "Я"})
	_, err = parseMorphData([]byte(tickedBox[:30]))
	testkit.Contains(t, fmt.Sprint(err), "cut short")
}

func TestLookSaysWhatItKeepsBack(t *testing.T) {
	var gallery Gallery
	parts := map[string]string{}
	for i := range reading.MaxPictures + 2 {
		parts[fmt.Sprint(i)] = "picture"
		gallery.Mark(Link{Target: fmt.Sprint(i)}, "")
	}
	delete(parts, "0")
	file, err := Open(testkit.OfficeFile(t, "main", parts))
	testkit.OK(t, err)
	content, err := gallery.Look(file.Parts, "1-")
	testkit.OK(t, err)
	testkit.Contains(t, content.Text, "[Picture 1 cannot be shown", "Read on with look 7.")
	testkit.Equal(t, content.Partial, true)
}

func FuzzNoPartTripsItsReader(f *testing.F) {
	for _, seed := range []string{classicChart, waterfall, hierarchy("Ann"), tickedBox, "<m><f><num/></f><nary/></m>"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, part string) {
		if state, err := parseMorphData([]byte(part)); err == nil {
			testkit.Equal(t, utf8.ValidString(state.value+state.caption), true)
		}
		if root, err := ParseXML(strings.NewReader(part)); err == nil {
			testkit.Contains(t, Chart(root, nil)+Diagram(root)+Equation(root), "[Chart", "[Diagram", "[Equation")
		}
	})
}
