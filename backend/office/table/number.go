package table

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
	"golang.org/x/text/unicode/norm"
)

// The readings of a cell are its plain forms, in each of the two ways it may be meant.
// A way that does not fit is empty.
type readings [2]string

// fits reports whether the cell can be read in at least one way.
func (r readings) fits() bool { return r != readings{} }

// readNumber reads a cell with a decimal point, and with a decimal comma. The unit is its currency, or %.
func readNumber(cell string) (_ readings, unit string) {
	cell, side := cutSide(strings.TrimPrefix(normalise(cell), "'"))
	first := strings.IndexFunc(cell, isDigit)
	last := strings.LastIndexFunc(cell, isDigit)
	if first < 0 || len(cell) > 64 {
		return readings{}, ""
	}
	before := cell[:first]
	digits := cell[first : last+1]
	after := cell[last+1:]
	// A number may start with its decimal mark, as in ".5". The full stop in "Fr.5" is not one.
	endsInMark := strings.HasSuffix(before, ".") || strings.HasSuffix(before, ",")
	if endsInMark && !strings.ContainsFunc(before, unicode.IsLetter) {
		n := len(before) - 1
		before = before[:n]
		digits = "0" + cell[n:last+1]
	}
	// The dash in a round price such as "5,-" is no minus.
	if strings.HasPrefix(after, ",-") || strings.HasPrefix(after, ".-") {
		after = after[2:]
	}
	sign, unit, ok := readAround(before, after)
	// A minus beside CR or DR could mean either.
	if !ok || sign != "" && side != noSide {
		return readings{}, ""
	}
	if side == debit {
		sign = "-"
	}
	exponent := ""
	if at := strings.IndexAny(digits, "eE"); at > 0 {
		if power, err := strconv.Atoi(digits[at+1:]); err != nil || power < -99 || power > 99 {
			return readings{}, ""
		}
		exponent = digits[at:]
		digits = digits[:at]
	}
	var both readings
	for way, mark := range []string{".", ","} {
		if number := withMark(digits, mark); number != "" {
			both[way] = sign + number + exponent
		}
	}
	return both, unit
}

// readAround finds the sign and the unit in what stands on both sides of the digits.
func readAround(before, after string) (sign, unit string, ok bool) {
	around := before + after
	brackets := strings.Contains(before, "(") && strings.Contains(after, ")")
	minuses := strings.Count(around, "-")
	if brackets || minuses == 1 {
		sign = "-"
	}
	unit = strings.Trim(around, " +-")
	if brackets {
		unit = strings.Trim(unit, " -()")
	}
	unit, ok = readUnit(unit)
	return sign, unit, ok && minuses <= 1
}

// readUnit reports whether a text is a unit, or is empty. It gives a currency its code, where its sign leaves no doubt.
func readUnit(unit string) (string, bool) {
	switch unit {
	case "€":
		return "EUR", true
	case "£":
		return "GBP", true
	case "US$":
		return "USD", true
	case "", "%", "kr", "kr.", "Kr", "Fr.", "zł", "Kč", "Ft", "lei", "Rs", "Rs.", "Rp", "円", "元", "원", "руб.":
		return unit, true
	}
	last, _ := utf8.DecodeLastRuneInString(unit)
	if unicode.Is(unicode.Sc, last) && utf8.RuneCountInString(unit) <= 3 {
		return unit, true
	}
	_, err := currency.ParseISO(unit)
	return unit, err == nil && unit == strings.ToUpper(unit)
}

// withMark returns digits in plain form, if they make a number with this decimal mark.
func withMark(digits, mark string) string {
	whole, fraction, hasFraction := strings.Cut(digits, mark)
	if whole == "" || hasFraction && !allDigits(fraction) {
		return ""
	}
	if at := strings.IndexAny(whole, "., '"); at >= 0 {
		groups := strings.Split(whole, whole[at:at+1])
		if at > 3 || whole[0] == '0' || len(groups[len(groups)-1]) != 3 {
			return ""
		}
		for _, group := range groups[1:] {
			// India groups digits by two.
			if len(group) != 3 && len(group) != 2 {
				return ""
			}
		}
		whole = strings.Join(groups, "")
	}
	switch {
	case !allDigits(whole):
		return ""
	case hasFraction:
		return whole + "." + fraction
	}
	return whole
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func allDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !isDigit(r) })
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// normalise turns typographic spaces and signs, and wide and Arabic digits, into ASCII.
func normalise(cell string) string {
	if isASCII(cell) {
		return cell
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '−' || r == '–':
			return '-'
		case r == '’' || r == '٬':
			return '\''
		case r == '٫':
			return '.'
		case '٠' <= r && r <= '٩':
			return '0' + r - '٠'
		case '۰' <= r && r <= '۹':
			return '0' + r - '۰'
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, norm.NFKC.String(cell)))
}

// fold makes texts equal that differ only in letter case, spacing or the way an accent is stored.
func fold(text string) string {
	text = strings.ToLower(normalise(strings.TrimSpace(text)))
	if strings.Contains(text, "  ") || strings.Contains(text, "\n") {
		return strings.Join(strings.Fields(text), " ")
	}
	return text
}
