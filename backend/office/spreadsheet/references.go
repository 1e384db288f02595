package spreadsheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"
)

// A place is cells of a sheet, whose name is in lower case. With no sheet it may be any cell at all.
type place struct {
	sheet string
	Area
}

// tokenPattern matches one token of a formula: a quoted text, a word with its sheet and its opening bracket,
// a table's columns, or a sign.
var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`"(?:[^"]|"")*"|(?:('(?:[^']|'')*'|(?:\[\d+\])?[\pL\pM\pN_.:]*)!)?([\pL\pM\pN_.$\\]+(?::[\w$]+)?)(\(?)|` +
			`\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*\])*\]|\S`,
	)
})

var absolutePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(:?\$([A-Za-z]+|\d+))+$`) })

// A token is a piece of a formula.
type token struct {
	text string
	// sheet is the name before the exclamation mark, in lower case.
	sheet string
	// word is a reference, a name or a number. It is empty in any other token.
	word string
	// isCall is set if the word is that of a function.
	isCall bool
}

// tokenize splits a formula, and puts brackets around it so that each of its tokens has neighbours.
func tokenize(formula string) (tokens []token) {
	for _, match := range tokenPattern().FindAllStringSubmatch("("+formula+")", -1) {
		sheet := strings.ToLower(unquoteSheet(match[1]))
		tokens = append(tokens, token{text: match[0], sheet: sheet, word: match[2], isCall: match[3] != ""})
	}
	return tokens
}

// unquoteSheet returns the name of a sheet without the quotation marks that it has in a reference.
func unquoteSheet(written string) string {
	return strings.ReplaceAll(strings.Trim(written, "'"), "''", "'")
}

// rangeFunctions take a range as a whole. Anywhere else a range makes an array, of which excelize silently uses
// one cell.
//
//nolint:misspell // These are Excel's names.
var rangeFunctions = strings.Fields(`SUM SUMIF SUMIFS SUMPRODUCT SUBTOTAL PRODUCT AVERAGE AVERAGEA AVERAGEIF AVERAGEIFS
	COUNT COUNTA COUNTBLANK COUNTIF COUNTIFS MIN MINIFS MAX MAXIFS MEDIAN LARGE SMALL RANK RANK.EQ
	STDEV STDEV.S STDEV.P VAR VAR.S VAR.P PERCENTILE PERCENTILE.INC QUARTILE QUARTILE.INC CORREL
	INDEX MATCH LOOKUP VLOOKUP HLOOKUP XLOOKUP ROWS COLUMNS CONCAT TEXTJOIN NPV IRR XNPV XIRR NETWORKDAYS WORKDAY`)

// maxExpansions is how many definitions of names are followed from one formula.
const maxExpansions = 100

// trace finds what a formula reads, and whether excelize can be trusted with it.
// The map holds the definitions of names, by the names in lower case.
func (f *formula) trace(names map[string][]string) {
	tokens := tokenize(f.text)
	// The tokens of definitions are appended after the formula's own.
	own := len(tokens)
	// The list open holds the functions around the current token.
	var open []string
	for i, expansions := 0, 0; i < len(tokens); i++ {
		t := tokens[i]
		function := strings.TrimPrefix(strings.ToUpper(t.word), "_XLFN.")
		cells, isCells := cellsOf(t.word)
		isReference := isCells && !t.isCall
		isRange := strings.Contains(t.word, ":")
		// A relative reference in a name's definition moves with the cell that uses the name.
		moves := isReference && i >= own && !absolutePattern().MatchString(t.word)
		hasComputedEnd := t.text == ":" || isRange && !isReference
		if t.isCall || t.text == "(" {
			open = append(open, function)
		}
		switch definitions := names[strings.ToLower(t.word)]; {
		case t.text == ")":
			open = open[:max(len(open)-1, 0)]
		case strings.Contains(t.sheet, "["), t.text == "{":
			f.unreliable = true
		case t.text[0] == '[':
			f.unreliable = true
			// With no name before it, this is a column of the table in which the formula stands.
			if tokens[i-1].word == "" {
				f.mayReadAnything()
			}
		case hasComputedEnd, moves, strings.Contains(t.sheet, ":"),
			t.isCall && (function == "INDIRECT" || function == "OFFSET"):
			f.mayReadAnything()
		case isReference:
			f.reads = append(f.reads, place{cmp.Or(t.sheet, f.fills.sheet), cells})
			f.unreliable = f.unreliable || isRange && i < own && !takenWhole(tokens, i, open)
			// SUMIF stretches a single cell to the size of its first range.
			stretches := len(open) > 0 && (open[len(open)-1] == "SUMIF" || open[len(open)-1] == "AVERAGEIF")
			if stretches && !isRange && isThirdArgument(tokens, i) {
				f.mayReadAnything()
			}
		case definitions != nil && expansions < maxExpansions:
			for _, definition := range definitions {
				makesArray := strings.Contains(definition, ":") && (i >= own || !takenWhole(tokens, i, open))
				f.unreliable = f.unreliable || makesArray || strings.Contains(definition, "(")
				tokens = append(tokens, tokenize(definition)...)
				expansions++
			}
		case definitions != nil:
			f.mayReadAnything()
		}
	}
}

// mayReadAnything records that the cells which a formula reads cannot be told.
func (f *formula) mayReadAnything() {
	f.reads = append(f.reads, place{})
	f.unreliable = true
}

// cellsOf returns the cells that a word names, and false if the word is a name or a number.
func cellsOf(word string) (Area, bool) {
	if _, _, err := excelize.CellNameToCoordinates(word); err != nil && !strings.Contains(word, ":") {
		return Area{}, false
	}
	cells, err := ParseArea(word)
	return cells, err == nil
}

// takenWhole reports whether a range is all of an argument, of a function that expects one.
func takenWhole(tokens []token, i int, open []string) bool {
	last := len(open) - 1
	if last < 0 || i+1 >= len(tokens) {
		return false
	}
	startsArgument := tokens[i-1].text == "," || tokens[i-1].isCall
	endsArgument := tokens[i+1].text == "," || tokens[i+1].text == ")"
	expectsRange := slices.Contains(rangeFunctions, open[last]) && !slices.Contains(open[:last], "SUMPRODUCT")
	return startsArgument && endsArgument && expectsRange
}

func isThirdArgument(tokens []token, i int) bool {
	commas := 0
	for depth := 0; depth >= 0 && i > 0; {
		i--
		switch {
		case tokens[i].text == ")":
			depth++
		case tokens[i].text == "(" || tokens[i].isCall:
			depth--
		case tokens[i].text == "," && depth == 0:
			commas++
		}
	}
	return commas == 2
}
