package webpage

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"

	"gander/backend/office/markdown"
)

// listTypes gives, for each list style of CSS, the attribute "type" that does the same.
var listTypes = map[string]string{
	"decimal": "1", "lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A",
	"lower-roman": "i", "upper-roman": "I",
}

// numberFormats gives the format of [markdown.Numeral] for each type that is not digits.
var numberFormats = map[string]string{"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}

// listTypeOf returns the type that a declaration with no spaces sets, or "".
func listTypeOf(declaration string) string {
	property, value, _ := strings.Cut(declaration, ":")
	if property != "list-style" && property != "list-style-type" {
		return ""
	}
	return listTypes[strings.NewReplacer("inside", "", "outside", "", "!important", "").Replace(value)]
}

// renderNumberedList writes the lists that the converter would number wrongly, since it only counts up in digits.
func renderNumberedList(ctx converter.Context, out converter.Writer, list *html.Node) converter.RenderStatus {
	items := childrenNamed(list, "li")
	isUnusual := func(element *html.Node) bool {
		return numberFormats[attribute(element, "type")] != "" || has(element, "value") || has(element, "reversed")
	}
	if !isUnusual(list) && !slices.ContainsFunc(items, isUnusual) {
		return converter.RenderTryNext
	}
	number, step := 1, 1
	if has(list, "reversed") {
		number, step = len(items), -1
	}
	number = integer(list, "start", number)
	var lines []string
	for _, item := range items {
		number = integer(item, "value", number)
		label := markdown.Numeral(number, numberFormats[cmp.Or(attribute(item, "type"), attribute(list, "type"))])
		var text bytes.Buffer
		ctx.RenderChildNodes(ctx, &text, item)
		lines = append(lines, label+". "+strings.ReplaceAll(strings.TrimSpace(text.String()), "\n", "\n   "))
		number += step
	}
	// The converter's writer is a buffer, which takes every write.
	_, _ = out.WriteString("\n\n" + strings.Join(lines, "\n") + "\n\n")
	return converter.RenderSuccess
}

func integer(element *html.Node, name string, otherwise int) int {
	if number, err := strconv.Atoi(strings.TrimSpace(attribute(element, name))); err == nil {
		return number
	}
	return otherwise
}
