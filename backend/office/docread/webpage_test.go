package docread

import (
	"strings"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func TestTwinsOfListsInHTML(t *testing.T) {
	list := func(attributes, want string) twin {
		return twin{"<ol><li>x<li>y</ol>", "<ol " + attributes + "><li>x<li>y</ol>", want}
	}
	file := func(body string) string { return "<style>.roman{list-style:upper-roman inside}</style>" + body }
	checkTwins(t, "a.html", file, map[string]twin{
		"letters":      list("type=a", "a. x\nb. y"),
		"start":        list("start=4", "4. x\n5. y"),
		"later letter": list("type=A start=3", "C. x\nD. y"),
		"reversed":     list("reversed", "2. x\n1. y"),
		"style":        list(`type=a style="list-style-type: lower-roman"`, "i. x\nii. y"),
		"rule":         list("class=roman", "I. x\nII. y"),
		"value":        {"<ol><li>x<li>y</ol>", "<ol><li value=7>x<li>y</ol>", "7. x\n8. y"},
		"nested":       {"<ol><li>x<ol><li>y</ol></ol>", "<ol><li>x<ol type=a><li>y</ol></ol>", "   a. y"},
	})
}

func TestTwinsOfColoursInHTML(t *testing.T) {
	styled := func(style, want string) twin {
		return twin{"Owed 500 now", `Owed<span style="` + style + `"> 500 </span>now`, want}
	}
	table := func(row string) string { return "<table><tr><td>A<td>B" + row + "<tr><td>E<td>F</table>" }
	plain := table("<tr><td>C<td>D")
	checkTwins(t, "a.html", func(body string) string { return body }, map[string]twin{
		"name":        styled("color:red", "Owed [In red: 500] now"),
		"digits":      styled("COLOR: #0A0 !important", "[In green: 500]"),
		"function":    styled("color: rgb(0, 0, 255)", "[In blue: 500]"),
		"highlighted": styled("background:yellow", "[Highlighted:"),
		"font":        {"a <b>b</b>", "<font color=red>a <b>b</b></font>", "[In red: a **b**]"},
		"inherited":   {"<p>a<p>b", `<div style="color:red"><p>a<p>b</div>`, "[In red: a]\n\n[In red: b]"},
		"cell":        {plain, table("<tr><td>C<td bgcolor=red>D"), "|C|[Shaded red] D|"},
		"row":         {plain, table(`<tr style="background-color:#cfc"><td>C<td>D`), "|[Row shaded green] C|D|"},
	})
	testkit.Equal(t, cellsOf(t, "a.html", table("<tr><td>C<td bgcolor=red><font color=blue>5"), ""), "A|B\nC|5\nE|F")
}

func TestTheColoursOfAPagesDesignAreNotMarked(t *testing.T) {
	page := `<h1 style="color:red">News</h1><a href="b" style="color:green">More</a><p style="color:#777">Small print` +
		`<pre><span style="color:red">if</span></pre><p style="color:navy">` + strings.Repeat("Most of it. ", 20) +
		`<table><tr bgcolor="#eee"><td>A<td>B<tr><td>C<td>D</table>`
	testkit.Lacks(t, readAs(t, "a.html", page, reading.Selection{}), "[In ", "haded")
}
