package markdown

import (
	"testing"

	"gander/backend/testkit"
)

func TestNumerals(t *testing.T) {
	for format, wants := range map[string]map[int]string{
		"lowerLetter":             {0: "0", 26: "z", 28: "bb"},
		"upperRoman":              {1994: "MCMXCIV", 4000: "4000"},
		"decimalZero":             {7: "07"},
		"russianLower":            {10: "к"},
		"hebrew1":                 {15: "טו", 21: "כא"},
		"arabicAbjad":             {3: "ج"},
		"thaiNumbers":             {10: "๑๐"},
		"aiueoFullWidth":          {6: "カ"},
		"ganada":                  {2: "나"},
		"decimalEnclosedCircle":   {20: "⑳", 21: "21"},
		"chineseCountingThousand": {10: "十", 21: "二十一", 105: "一百零五", 110: "一百一十"},
		"japaneseCounting":        {105: "百五"},
		"ideographDigital":        {10: "一〇"},
		"ordinal":                 {1: "1st", 12: "12th", 23: "23rd"},
		"ordinalText":             {8: "Eighth", 20: "Twentieth", 21: "Twenty-first"},
		"unknown":                 {5: "5"},
	} {
		for number, want := range wants {
			testkit.Equal(t, Numeral(number, format), want)
		}
	}
}

func TestColoursHaveEverydayNames(t *testing.T) {
	for digits, want := range map[string]string{
		"auto": "", "FEFEFE": "white", "333333": "black", "F2F2F2": "grey", "C00000": "red", "FFC7CE": "red",
		"ED7D31": "orange", "FFF2CC": "yellow", "E2EFDA": "green", "1F3864": "blue", "7030A0": "purple",
	} {
		testkit.Equal(t, ParseColour(digits).Name(), want)
	}
}

func TestMarksNestAndCanBeStripped(t *testing.T) {
	bold := Style{Link: "https://a.example", Emphasis: Emphasis{Bold: true}}
	lowered := bold
	lowered.Lowered = true
	text := Inline(
		Span{Text: "Add"},
		Span{Text: " H", Style: bold},
		Span{Text: "2", Style: lowered},
		Span{Text: "O ", Style: bold},
	)
	testkit.Equal(t, text, "Add [**H~2~O**](https://a.example) ")
	testkit.Equal(t, StripMarks(text), "Add H2O")
}
