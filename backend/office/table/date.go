package table

import (
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

// dateWords gives the number of each month in English, German, French, Spanish, Italian, Portuguese and Dutch.
// It gives 0 for the other words that a date may have.
var dateWords = sync.OnceValue(func() map[string]int {
	words := map[string]int{}
	for month, names := range []string{
		"st nd rd th of t at de er 年 月 日 년 월 일 " +
			"mon tue tues wed thu thur thurs fri sat sun " +
			"monday tuesday wednesday thursday friday saturday sunday",
		"jan january januar jänner janv janvier ene enero gen gennaio janeiro januari",
		"feb february februar févr fév février febrero febbraio fev fevereiro februari",
		"mar march mär mrz märz mars marzo março mrt maart",
		"apr april avr avril abr abril aprile",
		"may mai mayo mag maggio maio mei",
		"jun june juni juin junio giu giugno junho",
		"jul july juli juil juillet julio lug luglio julho",
		"aug august août ago agosto augustus",
		"sep sept september septembre septiembre set settembre setembro",
		"oct october okt oktober octobre octubre ott ottobre out outubro",
		"nov november novembre noviembre novembro",
		"dec december dez dezember déc décembre dic diciembre dicembre dezembro",
	} {
		for name := range strings.FieldsSeq(names) {
			words[name] = month
		}
	}
	return words
})

// readDate reads a cell with the day first, and with the month first. A time of day is dropped.
// The argument yearFirst is for years of two digits, which otherwise come last.
func readDate(cell string, yearFirst bool) readings {
	numbers, month := dateParts(cell)
	only := func(date string) readings { return readings{date, date} }
	yearFirst = len(numbers) > 0 && (len(numbers[0]) == 4 || yearFirst && len(numbers[len(numbers)-1]) != 4)
	switch {
	case month != "" && len(numbers) == 2 && yearFirst:
		return only(isoDate(numbers[0], month, numbers[1]))
	case month != "" && len(numbers) == 2:
		return only(isoDate(numbers[1], month, numbers[0]))
	case month != "" && len(numbers) == 1 && len(numbers[0]) == 4:
		return only(strings.TrimSuffix(isoDate(numbers[0], month, "1"), "-01"))
	case month != "":
		return readings{}
	case len(numbers) == 3 && yearFirst:
		return only(isoDate(numbers[0], numbers[1], numbers[2]))
	case len(numbers) == 3:
		return readings{isoDate(numbers[2], numbers[1], numbers[0]), isoDate(numbers[2], numbers[0], numbers[1])}
	case len(cell) == 7 && cell[4] == '-' && len(numbers) == 2:
		return only(strings.TrimSuffix(isoDate(numbers[0], numbers[1], "1"), "-01"))
	case len(cell) == 8 && allDigits(cell):
		return only(isoDate(cell[:4], cell[4:6], cell[6:]))
	}
	return readings{}
}

// dateParts returns the numbers in a cell, and the number of a month that it names.
// It returns nothing if the cell has a word that belongs in no date.
func dateParts(cell string) (numbers []string, month string) {
	if len(cell) > 64 || len(cell) < 6 {
		return nil, ""
	}
	cell = normalise(cell)
	if day, _, timed := strings.Cut(cell, ":"); timed {
		cell = strings.TrimRightFunc(day, isDigit)
	}
	numbers = make([]string, 0, 3)
	for cell != "" {
		digits := prefixOf(cell, isDigit)
		word := prefixOf(cell, unicode.IsLetter)
		separators := prefixOf(cell, isDateSeparator)
		switch {
		case digits != "":
			numbers = append(numbers, digits)
		case word != "":
			number, isKnown := dateWords()[strings.ToLower(word)]
			if !isKnown {
				return nil, ""
			}
			if number > 0 {
				month = strconv.Itoa(number)
			}
		case separators == "":
			return nil, ""
		}
		// Only one of the three is not empty.
		cell = cell[len(digits)+len(word)+len(separators):]
	}
	return numbers, month
}

// prefixOf returns the characters at the start of a text that all match.
func prefixOf(text string, matches func(rune) bool) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, matches))]
}

func isDateSeparator(r rune) bool { return strings.ContainsRune(" ./-,'", r) }

// isoDate returns a date as 2024-03-31, or "" for a day that does not exist.
func isoDate(year, month, day string) string {
	// All three are digits. A number that is too large to parse fails the checks below.
	y, _ := strconv.Atoi(year)
	m, _ := strconv.Atoi(month)
	d, _ := strconv.Atoi(day)
	// A year of two digits lies between 1969 and 2068, as in POSIX.
	if len(year) == 2 {
		y += 2000
		if y >= 2069 {
			y -= 100
		}
	}
	if y < 1800 || y > 2200 || len(month) > 2 || len(day) > 2 {
		return ""
	}
	date := time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC)
	if int(date.Month()) != m || date.Day() != d {
		return ""
	}
	return date.Format(time.DateOnly)
}
