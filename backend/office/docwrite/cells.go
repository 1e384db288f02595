package docwrite

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A value is what a text becomes in a cell, and the number format that shows it as it was given.
type value struct {
	content  any
	format   string
	decimals int
}

var plainNumber = sync.OnceValue(
	func() *regexp.Regexp { return regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?%?$`) },
)

// numberLike also matches what a person reads as a number, such as 1,200.50, (5) or €10.
var numberLike = sync.OnceValue(func() *regexp.Regexp {
	const around = `(?:[-−+()%\p{Sc}\p{Zs}]|[A-Z]{0,2}\$|\b(?:USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|INR)\b)*`
	return regexp.MustCompile(`^` + around + `[.,]?\p{Nd}[\p{Nd}.,'’\p{Zs}]*(?:[eE][-+]?\d+)?` + around + `$`)
})

// isData reports whether a text is a number or a date, other than a year.
func isData(text string) bool {
	if year, err := strconv.Atoi(text); err == nil && year >= 1900 && year <= 2100 {
		return false
	}
	_, date := valueOf(text).content.(time.Time)
	return date || numberLike().MatchString(text)
}

// valueOf keeps as text whatever a number would not give back: leading zeros, a plus sign, or too many digits.
func valueOf(text string) value {
	if text == "" {
		return value{}
	}
	if plainNumber().MatchString(text) {
		digits, percent := strings.CutSuffix(text, "%")
		whole, fraction, _ := strings.Cut(strings.TrimPrefix(digits, "-"), ".")
		// Excel shows twelve digits as 1.2E+11, and such a whole number is more often an account or a barcode than a sum.
		if len(strings.TrimLeft(whole+strings.TrimRight(fraction, "0"), "0")) > 15 ||
			len(whole) > 11 && fraction == "" ||
			len(fraction) > 20 {
			return value{content: text}
		}
		if percent {
			number, _ := strconv.ParseFloat(digits+"e-2", 64) // the pattern has vouched for it
			return value{content: number, format: decimalFormat("0", len(fraction)) + "%"}
		}
		number, _ := strconv.ParseFloat(digits, 64)
		return value{content: number, decimals: len(fraction)}
	}
	for _, form := range [][2]string{{time.DateOnly, "yyyy-mm-dd"}, {"2006-01-02 15:04", "yyyy-mm-dd hh:mm"}, {time.DateTime, "yyyy-mm-dd hh:mm:ss"}} {
		// Before 1904 the two systems of dates, and Excel's false leap day, make the same number another day.
		if moment, err := time.Parse(form[0], strings.Replace(text, "T", " ", 1)); err == nil && moment.Year() > 1904 {
			return value{content: moment, format: form[1]}
		}
	}
	return value{content: text}
}

func decimalFormat(whole string, decimals int) string {
	return whole + when(decimals > 0, "."+strings.Repeat("0", min(decimals, 10)))
}

// storedFormula returns a formula as a file holds it. It refuses one that Excel would call damage, or that reaches outside.
func storedFormula(formula string) (string, error) {
	formula = strings.TrimPrefix(strings.TrimSpace(legal(formula)), "=")
	if formula == "" || len(formula) > 8192 {
		return "", errors.New("it is empty, or longer than Excel allows")
	}
	// Excel wants a prefix on functions that are newer than the format.
	newer := []string{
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
	outward := []string{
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
	var (
		stored, word  string
		quote         rune
		depth, braces int
	)
	for _, r := range formula {
		name := strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(word)), "_XLFN.")
		switch {
		case quote == '\'' && strings.ContainsRune(`[\/`, r),
			quote == 0 && (r == '|' || r == '[' && word == "" && !strings.Contains(stored, "[") || r == '(' && slices.Contains(outward, name)):
			return "", errors.New("it reaches outside the workbook")
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote = r
		case r == '(':
			depth++
			if slices.Contains(newer, strings.ToUpper(strings.TrimSpace(word))) {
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
		stored = stored + word + string(r)
		word = ""
	}
	if depth != 0 || braces != 0 || quote != 0 {
		return "", errors.New("its brackets or quotation marks do not match")
	}
	return stored + word, nil
}
