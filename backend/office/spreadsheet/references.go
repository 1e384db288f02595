package spreadsheet

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"
)

// A place is cells of a sheet, whose name is in lower case. With no sheet it may be any cell at all.
type place struct {
	sheet string
	area
}

// A token is a text, a word with its sheet and its bracket, a table's columns, or a sign.
var formulaToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`"(?:[^"]|"")*"|(?:('(?:[^']|'')*'|(?:\[\d+\])?[\pL\pM\pN_.:]*)!)?([\pL\pM\pN_.$\\]+(?::[\w$]+)?)(\(?)|` +
			`\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*\])*\]|\S`,
	)
})

var absolute = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(:?\$([A-Za-z]+|\d+))+$`) })

// rangeTakers take a range as a whole. Anywhere else it makes an array, of which excelize silently uses one cell.
//
//nolint:misspell // they are Excel's names
var rangeTakers = strings.Fields(
	`SUM SUMIF SUMIFS SUMPRODUCT SUBTOTAL PRODUCT AVERAGE AVERAGEA AVERAGEIF AVERAGEIFS COUNT COUNTA COUNTBLANK
	COUNTIF COUNTIFS MIN MINIFS MAX MAXIFS MEDIAN LARGE SMALL RANK RANK.EQ STDEV STDEV.S STDEV.P VAR VAR.S VAR.P PERCENTILE PERCENTILE.INC
	QUARTILE QUARTILE.INC CORREL INDEX MATCH LOOKUP VLOOKUP HLOOKUP XLOOKUP ROWS COLUMNS CONCAT TEXTJOIN NPV IRR XNPV XIRR NETWORKDAYS WORKDAY`,
)

// trace finds what a formula reads, and whether it is beyond working out here. names holds definitions, in lower case.
func (f *formula) trace(names map[string][]string) {
	tokens := formulaToken().FindAllStringSubmatch("("+f.text+")", -1)
	var open []string // the functions around a token
	for i, written, expansions := 0, len(tokens), 0; i < len(tokens); i++ {
		whole := tokens[i][0]
		word := tokens[i][2]
		called := tokens[i][3] != ""
		sheet := strings.ToLower(strings.ReplaceAll(strings.Trim(tokens[i][1], "'"), "''", "'"))
		function := strings.TrimPrefix(strings.ToUpper(word), "_XLFN.")
		cells, isCells := cellsOf(word)
		if called || whole == "(" {
			open = append(open, function)
		}
		switch definitions := names[strings.ToLower(word)]; {
		case whole == ")":
			open = open[:max(len(open)-1, 0)]
		case strings.Contains(sheet, "["), whole == "{":
			f.hard = true
		case whole[0] == '[':
			f.hard = true
			if tokens[i-1][2] == "" { // a column of the table that it stands in
				f.reads = append(f.reads, place{})
			}
		case whole == ":",
			strings.Contains(sheet, ":"),
			strings.Contains(word, ":") && (called || !isCells),
			called && (function == "INDIRECT" || function == "OFFSET"),
			isCells && !called && i >= written && !absolute().MatchString(word): // a name that moves with its user
			f.reads = append(f.reads, place{})
			f.hard = true
		case isCells && !called:
			if sheet == "" {
				sheet = f.fills.sheet
			}
			f.reads = append(f.reads, place{sheet, cells})
			f.hard = f.hard || strings.Contains(word, ":") && i < written && !takenWhole(tokens, i, open)
			// SUMIF stretches a single cell to the size of its first range.
			if n := len(
				open,
			); n > 0 && (open[n-1] == "SUMIF" || open[n-1] == "AVERAGEIF") && !strings.Contains(word, ":") &&
				isThirdArgument(tokens, i) {
				f.reads = append(f.reads, place{})
				f.hard = true
			}
		case definitions != nil && expansions < 100:
			for _, definition := range definitions {
				f.hard = f.hard || strings.Contains(definition, "(") ||
					strings.Contains(definition, ":") && (i >= written || !takenWhole(tokens, i, open))
				tokens = append(tokens, formulaToken().FindAllStringSubmatch("("+definition+")", -1)...)
				expansions = expansions + 1
			}
		case definitions != nil:
			f.reads = append(f.reads, place{})
			f.hard = true
		}
	}
}

// cellsOf tells a reference from a name or a number.
func cellsOf(word string) (area, bool) {
	if _, _, err := excelize.CellNameToCoordinates(word); err != nil && !strings.Contains(word, ":") {
		return area{}, false
	}
	cells, err := ParseArea(word)
	return cells, err == nil
}

// takenWhole reports whether a range is all of an argument, of a function that expects one.
func takenWhole(tokens [][]string, i int, open []string) bool {
	last := len(open) - 1
	return last >= 0 && i+1 < len(tokens) && slices.Contains(rangeTakers, open[last]) &&
		!slices.Contains(open[:last], "SUMPRODUCT") &&
		(tokens[i-1][0] == "," || tokens[i-1][3] != "") &&
		(tokens[i+1][0] == "," || tokens[i+1][0] == ")")
}

func isThirdArgument(tokens [][]string, i int) bool {
	commas := 0
	for depth := 0; depth >= 0 && i > 0; {
		i--
		switch {
		case tokens[i][0] == ")":
			depth++
		case tokens[i][0] == "(" || tokens[i][3] != "":
			depth--
		case tokens[i][0] == "," && depth == 0:
			commas++
		}
	}
	return commas == 2
}

// A cellSet holds sorted rows, by sheet and column.
type cellSet map[string]map[int][]int

func (s cellSet) add(p place) {
	if s[p.sheet] == nil {
		s[p.sheet] = map[int][]int{}
	}
	for column := p.left; column <= p.right; column++ {
		for row := p.top; row <= p.bottom; row++ {
			if at, found := slices.BinarySearch(s[p.sheet][column], row); !found {
				s[p.sheet][column] = slices.Insert(s[p.sheet][column], at, row)
			}
		}
	}
}

func (s cellSet) meets(p place) bool {
	for column, rows := range s[p.sheet] {
		if column >= p.left && column <= p.right {
			if at, _ := slices.BinarySearch(rows, p.top); at < len(rows) && rows[at] <= p.bottom {
				return true
			}
		}
	}
	return p.sheet == "" && len(s) > 0
}

// spread adds the cells of every formula that may depend on the set, and returns the other formulas.
func (s cellSet) spread(formulas []*formula) []*formula {
	rest := slices.Clone(formulas)
	for pass, before := 0, -1; len(rest) != before; pass++ {
		before = len(rest)
		rest = slices.DeleteFunc(rest, func(f *formula) bool {
			// A chain that turns so often is not followed to its end.
			reached := pass == 100 || s.meets(f.fills) || slices.ContainsFunc(f.reads, s.meets)
			if reached {
				s.add(f.fills)
			}
			return reached
		})
		slices.Reverse(rest) // chains run up as well as down
	}
	return rest
}
