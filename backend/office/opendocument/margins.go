package opendocument

import (
	"strings"

	"gander/backend/office/spreadsheet"
)

// marginKinds gives Excel's name for each header and footer.
var marginKinds = map[string]string{
	"header": "oddHeader", "header-left": "evenHeader", "header-first": "firstHeader",
	"footer": "oddFooter", "footer-left": "evenFooter", "footer-first": "firstFooter",
}

// marginCodes gives Excel's code for each field of a header, whose saved text is only a stand-in.
var marginCodes = map[string]string{
	"page-number": "&P", "page-count": "&N", "date": "&D", "time": "&T", "sheet-name": "&A", "file-name": "&F",
	"title": "&F",
}

// addSheetMargins adds the headers and footers of the page style that a sheet is printed with.
func (r *reader) addSheetMargins(sheet *spreadsheet.Sheet, pageStyle string) {
	page := r.styles[styleName{"master-page", pageStyle}]
	if page == nil {
		return
	}
	for _, margin := range page.children {
		var coded strings.Builder
		writeMargin(&coded, margin)
		if r.document.Spend(coded.Len()+repeatCost) && margin.attr("display") != "false" {
			sheet.AddMargin(marginKinds[margin.name], coded.String())
		}
	}
}

func writeMargin(coded *strings.Builder, parent *node) {
	for _, child := range parent.children {
		if code := marginCodes[child.name]; code != "" {
			coded.WriteString(code)
			continue
		}
		if child.name == "p" || spacers[child.name] != "" {
			coded.WriteString(" ")
		}
		coded.WriteString(strings.ReplaceAll(child.text, "&", "&&"))
		writeMargin(coded, child)
	}
}
