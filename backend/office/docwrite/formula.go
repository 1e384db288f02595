package docwrite

import (
	"errors"
	"slices"
	"strings"
)

// newerFunctions are newer than the file format, so Excel wants them stored with the prefix "_xlfn.".
var newerFunctions = []string{
	"CONCAT",
	"TEXTJOIN",
	"IFS",
	"IFNA",
	"SWITCH",
	"MAXIFS",
	"MINIFS",
	"XLOOKUP",
	"XMATCH",
	"XOR",
	"DAYS",
	"ISOWEEKNUM",
	"NUMBERVALUE",
	"STDEV.S",
	"STDEV.P",
	"VAR.S",
	"VAR.P",
	"RANK.EQ",
	"RANK.AVG",
	"MODE.SNGL",
	"PERCENTILE.INC",
	"QUARTILE.INC",
	"CEILING.MATH",
	"FLOOR.MATH",
}

// externalFunctions fetch data from elsewhere, or run a program.
var externalFunctions = []string{
	"WEBSERVICE",
	"IMAGE",
	"RTD",
	"DDE",
	"CALL",
	"REGISTER.ID",
	"IMPORTXML",
	"IMPORTDATA",
	"IMPORTHTML",
	"IMPORTFEED",
	"IMPORTRANGE",
}

var errExternal = errors.New("it reaches outside the workbook")

// storedFormula returns a formula as a file holds it.
// It refuses one that Excel would call damage, or that reaches outside the workbook.
func storedFormula(formula string) (string, error) {
	formula = strings.TrimPrefix(strings.TrimSpace(validXML(formula)), "=")
	if formula == "" || len(formula) > 8192 {
		return "", errors.New("it is empty, or longer than Excel allows")
	}
	var (
		// The formula so far is stored, followed by word, which is the name or number that is being read.
		stored, word string
		// quote is the mark that opened the present text or sheet name, or 0.
		quote         rune
		depth, braces int
	)
	for _, r := range formula {
		name := strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(word)), "_XLFN.")
		switch {
		case quote == '\'' && strings.ContainsRune(`[\/`, r):
			// A quoted sheet name with a path or a bracket is in another workbook.
			return "", errExternal
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '|', r == '(' && slices.Contains(externalFunctions, name):
			// A bar makes a DDE link, which starts a program.
			return "", errExternal
		case r == '[' && word == "" && !strings.Contains(stored, "["):
			// A first bracket that follows no table's name holds the name of another workbook.
			return "", errExternal
		case r == '"' || r == '\'':
			quote = r
		case r == '(':
			depth++
			if slices.Contains(newerFunctions, strings.ToUpper(strings.TrimSpace(word))) {
				word = "_xlfn." + name
			}
		case r == ')':
			depth--
			if depth < 0 {
				return "", errors.New("its brackets do not match")
			}
		case r == '{':
			braces++
		case r == '}':
			braces--
		case r == ';' && braces == 0:
			return "", errors.New("it must have English function names, and commas between arguments")
		default:
			if !strings.ContainsRune(`+-*/^&=<>,:!%@[]`, r) {
				word += string(r)
				continue
			}
		}
		stored += word + string(r)
		word = ""
	}
	if depth != 0 || braces != 0 || quote != 0 {
		return "", errors.New("its brackets or quotation marks do not match")
	}
	return stored + word, nil
}
