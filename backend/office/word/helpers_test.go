package word

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
	"gander/backend/testkit"
)

// parts holds the parts of a test's file, each under its link: "ID kind target". The reader ignores namespaces, so
// the XML goes without them.
type parts map[string]string

func build(t testing.TB, body string, others parts) []byte {
	files := map[string]string{"word/document.xml": "<document><body>" + body + "</body></document>"}
	var links []string
	for link, content := range others {
		if words := strings.Fields(link); len(words) == 3 {
			links = append(links, link)
			files[path.Join("word", words[2])] = content
		} else {
			files[link] = content
		}
	}
	files["word/_rels/document.xml.rels"] = testkit.OfficeLinks(links...)
	return testkit.OfficeFile(t, "word/document.xml", files)
}

func readBytes(t testing.TB, data []byte, selection reading.Selection) (reading.Content, error) {
	file, err := ooxml.Open(data)
	testkit.OK(t, err)
	return Read(t.Context(), file, selection, func(_ string, data []byte) (string, error) { return string(data), nil })
}

func read(t *testing.T, body string, others parts) string {
	t.Helper()
	content, err := readBytes(t, build(t, body, others), reading.Selection{})
	testkit.OK(t, err)
	return content.Text
}

// A twin is two files that differ in one thing: the body has a or b in place of its §.
type twin struct{ name, body, a, wantA, b, wantB string }

// checkTwins holds that each pair reads differently, and how. It leaves out the remarks before the text.
func checkTwins(t *testing.T, others parts, twins []twin) {
	t.Helper()
	for _, c := range twins {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, filling := range []string{c.a, c.b} {
				text := read(t, strings.ReplaceAll(c.body, "§", filling), others)
				for _, remark := range []string{"[Hidden text", "[It has tracked", "[In tables"} {
					if strings.HasPrefix(text, remark) {
						_, text, _ = strings.Cut(text, "\n\n")
					}
				}
				got = append(got, text)
			}
			testkit.Equal(t, got, []string{c.wantA, c.wantB})
			testkit.Equal(t, got[0] != got[1], true)
		})
	}
}

func para(content ...string) string { return "<p>" + strings.Join(content, "") + "</p>" }
func run(text string) string        { return styled("", text) }
func line(text string) string       { return para(run(text)) }

func styled(properties, text string) string {
	return "<r><rPr>" + properties + "</rPr><t>" + text + "</t></r>"
}

func row(cells ...string) string { return "<tr>" + strings.Join(cells, "") + "</tr>" }
func tbl(rows ...string) string  { return "<tbl>" + strings.Join(rows, "") + "</tbl>" }

func cell(properties, text string) string {
	return "<tc><tcPr>" + properties + "</tcPr>" + line(text) + "</tc>"
}

func fieldOf(form, instruction, result string) string {
	if result != "" {
		result = `<r><fldChar fldCharType="separate"/></r>` + result
	}
	const format = `<r><fldChar fldCharType="begin"><ffData>%s</ffData></fldChar></r><r><instrText>%s</instrText></r>%s` +
		`<r><fldChar fldCharType="end"/></r>`
	return fmt.Sprintf(format, form, instruction, result)
}

func control(properties, content string) string {
	return "<sdt><sdtPr>" + properties + "</sdtPr><sdtContent>" + content + "</sdtContent></sdt>"
}

func drawn(about, graphic string) string {
	return "<r><drawing><inline><docPr " + about + "/><graphic><graphicData>" + graphic +
		"</graphicData></graphic></inline></drawing></r>"
}
