package spreadsheet

import (
	"regexp"
	"strings"
	"sync"

	"gander/backend/office/markdown"
)

var marginNames = map[string]string{
	"oddHeader":   "Header",
	"oddFooter":   "Footer",
	"evenHeader":  "Header of even pages",
	"evenFooter":  "Footer of even pages",
	"firstHeader": "Header of the first page",
	"firstFooter": "Footer of the first page",
}

// marginCodes holds what the codes in a header stand for. Any other code only sets a font.
var marginCodes = map[string]string{
	"&&": "&",
	"&L": " ",
	"&C": " ",
	"&R": " ",
	"&P": "(page)",
	"&N": "(pages)",
	"&D": "(date)",
	"&T": "(time)",
	"&A": "(sheet)",
	"&F": "(file)",
	"&Z": "(folder)",
	"&G": "(picture)",
}

var marginCodePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`&(?:"[^"]*"|\d{1,3}|K[0-9A-Fa-f+-]{6}|.)`)
})

// describeMargins gives the headers and footers of the printed pages.
func (r *sheetReader) describeMargins() {
	for _, margin := range r.top.Child("headerFooter").All() {
		r.sheet.AddMargin(margin.Name, unescape(margin.Content()))
	}
}

// AddMargin shows a header or footer below the cells. Its kind and its codes are Excel's, such as "oddHeader" and "&P".
func (s *Sheet) AddMargin(kind, coded string) {
	decode := func(code string) string { return marginCodes[code] }
	text := markdown.OneLine(marginCodePattern().ReplaceAllStringFunc(coded, decode))
	// LibreOffice gives every sheet its name and the page's number, which tell nothing.
	isDefault := text == "" || text == "(sheet)" || strings.TrimPrefix(text, "Page ") == "(page)"
	if name := marginNames[kind]; name != "" && !isDefault {
		s.Remark("[" + name + ": " + text + "]")
	}
}
