package spreadsheet

import (
	"strconv"
	"strings"
)

// sharedFormulas holds the first cell of each group of cells that share a formula, by the group's number.
type sharedFormulas map[string]sharedFormula

type sharedFormula struct {
	position
	text string
}

func (s sharedFormulas) remember(at position, stored *storedFormula) {
	if stored.Type == "shared" && stored.Text != "" {
		s[stored.Group] = sharedFormula{at, stored.Text}
	}
}

// textAt returns a cell's formula. A shared one is that of its group's first cell, as if copied from there.
func (s sharedFormulas) textAt(at position, stored *storedFormula) string {
	if stored.Type != "shared" || stored.Text != "" {
		return stored.Text
	}
	first := s[stored.Group]
	var text strings.Builder
	copied := 0
	for _, match := range tokenPattern().FindAllStringSubmatchIndex(first.text, -1) {
		start, end := match[4], match[5]
		if start < 0 || match[6] != match[7] {
			continue
		}
		if _, isCells := cellsOf(first.text[start:end]); !isCells {
			continue
		}
		corners := strings.Split(first.text[start:end], ":")
		for i, corner := range corners {
			corners[i] = moveCorner(corner, at.column-first.column, at.row-first.row)
		}
		text.WriteString(first.text[copied:start] + strings.Join(corners, ":"))
		copied = end
	}
	return text.String() + first.text[copied:]
}

// moveCorner moves a reference such as B7, $B7, B or 7, except for the parts that a dollar sign holds in place.
func moveCorner(corner string, columns, rows int) string {
	beforeDigits := strings.TrimRight(corner, "0123456789")
	letters := strings.TrimSuffix(beforeDigits, "$")
	rest := corner[len(letters):]
	var column, row int
	parseCorner(strings.ReplaceAll(corner, "$", ""), &column, &row)
	if letters != "" && letters[0] != '$' {
		letters = ColumnName(column + columns)
	}
	if rest != "" && rest[0] != '$' {
		rest = strconv.Itoa(row + rows)
	}
	return letters + rest
}

// storedPrefixes are what Excel puts before newer functions in the file, and does not show.
var storedPrefixes = strings.NewReplacer("_xlfn.", "", "_xlws.", "", "_xlpm.", "")

// displayFormula returns a formula as Excel shows it, without the equals sign.
func displayFormula(stored string) string {
	return storedPrefixes.Replace(strings.TrimPrefix(stored, "="))
}
