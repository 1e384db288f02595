package table

import (
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

// dateWords has the months of English, German, French, Spanish, Italian, Portuguese and Dutch, and 0 for other words in a date.
var dateWords = sync.OnceValue(func() map[string]int {
	words := map[string]int{}
	for month, names := range []string{
		"st nd rd th of t at de er 年 月 日 년 월 일 mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday saturday sunday",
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
// yearFirst is for years of two digits, which otherwise come last.
func readDate(cell string, yearFirst bool) reading {
	numbers, month := dateParts(cell)
	only := func(date string) reading { return reading{date, date} }
	yearFirst = len(numbers) > 0 && (len(numbers[0]) == 4 || yearFirst && len(numbers[len(numbers)-1]) != 4)
	switch {
	case month != "" && len(numbers) == 2 && yearFirst:
		return only(isoDate(numbers[0], month, numbers[1]))
	case month != "" && len(numbers) == 2:
		return only(isoDate(numbers[1], month, numbers[0]))
	case month != "" && len(numbers) == 1 && len(numbers[0]) == 4:
		return only(strings.TrimSuffix(isoDate(numbers[0], month, "1"), "-01"))
	case month != "":
		return reading{}
	case len(numbers) == 3 && yearFirst:
		return only(isoDate(numbers[0], numbers[1], numbers[2]))
	case len(numbers) == 3:
		return reading{isoDate(numbers[2], numbers[1], numbers[0]), isoDate(numbers[2], numbers[0], numbers[1])}
	case len(cell) == 7 && cell[4] == '-' && len(numbers) == 2:
		return only(strings.TrimSuffix(isoDate(numbers[0], numbers[1], "1"), "-01"))
	case len(cell) == 8 && allDigits(cell):
		return only(isoDate(cell[:4], cell[4:6], cell[6:]))
	}
	return reading{}
}

// dateParts returns the numbers in a cell, and that of a month it names. It returns none if the cell has other words.
func dateParts(cell string) (numbers []string, month string) {
	if len(cell) > 64 || len(cell) < 6 {
		return nil, ""
	}
	cell = ordinary(cell)
	if day, _, timed := strings.Cut(cell, ":"); timed {
		cell = strings.TrimRightFunc(day, isDigit)
	}
	numbers = make([]string, 0, 3)
	for cell != "" {
		rest := strings.TrimLeftFunc(cell, isDigit)
		if rest != cell {
			numbers = append(numbers, cell[:len(cell)-len(rest)])
		} else if rest = strings.TrimLeftFunc(cell, unicode.IsLetter); rest != cell {
			number, known := dateWords()[strings.ToLower(cell[:len(cell)-len(rest)])]
			if !known {
				return nil, ""
			} else if number > 0 {
				month = strconv.Itoa(number)
			}
		} else if rest = strings.TrimLeft(cell, " ./-,'"); rest == cell {
			return nil, ""
		}
		cell = rest
	}
	return numbers, month
}

// isoDate is empty for a day that does not exist.
func isoDate(year, month, day string) string {
	y, _ := strconv.Atoi(year) // all three are digits
	m, _ := strconv.Atoi(month)
	d, _ := strconv.Atoi(day)
	if len(year) == 2 {
		y += 2000
		if y >= 2069 { // as in POSIX
			y -= 100
		}
	}
	date := time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC)
	if _, gotMonth, gotDay := date.Date(); y < 1800 || y > 2200 || len(month) > 2 || len(day) > 2 ||
		int(gotMonth) != m ||
		gotDay != d {
		return ""
	}
	return date.Format(time.DateOnly)
}
