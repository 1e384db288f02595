package docwrite

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A value is what a text becomes in a cell, and the number format that shows it as it was given.
type value struct {
	// content is a string, a float64, a time.Time or nil, as excelize takes it.
	content  any
	format   string
	decimals int
}

var plainNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?%?$`)
})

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

// dateForms pairs each layout in which a date is given with the Excel format that shows it so.
var dateForms = []struct{ layout, format string }{
	{time.DateOnly, "yyyy-mm-dd"},
	{"2006-01-02 15:04", "yyyy-mm-dd hh:mm"},
	{time.DateTime, "yyyy-mm-dd hh:mm:ss"},
}

// valueOf returns the number, date or text that a text becomes in a cell.
// It keeps as text whatever a number would not give back: leading zeros, a plus sign, or too many digits.
func valueOf(text string) value {
	if text == "" {
		return value{}
	}
	if plainNumber().MatchString(text) {
		return numberOf(text)
	}
	for _, form := range dateForms {
		moment, err := time.Parse(form.layout, strings.Replace(text, "T", " ", 1))
		// Before 1904 the two systems of dates, and Excel's false leap day, make the same number another day.
		if err == nil && moment.Year() > 1904 {
			return value{content: moment, format: form.format}
		}
	}
	return value{content: text}
}

// numberOf returns the value of a text that matches plainNumber.
func numberOf(text string) value {
	digits, isPercent := strings.CutSuffix(text, "%")
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(digits, "-"), ".")
	significant := strings.TrimLeft(whole+strings.TrimRight(fraction, "0"), "0")
	// Excel shows twelve digits as 1.2E+11, and such a whole number is more often an account or a barcode than a sum.
	isIdentifier := len(whole) > 11 && fraction == ""
	if len(significant) > 15 || len(fraction) > 20 || isIdentifier {
		return value{content: text}
	}
	if isPercent {
		digits += "e-2"
	}
	// The pattern and the limits on length let only valid numbers through.
	number, _ := strconv.ParseFloat(digits, 64)
	if isPercent {
		return value{content: number, format: decimalFormat("0", len(fraction)) + "%"}
	}
	return value{content: number, decimals: len(fraction)}
}

func decimalFormat(whole string, decimals int) string {
	return whole + when(decimals > 0, "."+strings.Repeat("0", min(decimals, 10)))
}
