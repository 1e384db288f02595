package ooxml

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/encoding/charmap"
)

// symbolArea is the place in Unicode's private use area to which Windows moves the codes of a font of symbols.
const symbolArea = 0xF000

// symbolFonts gives, for each font that shows symbols in place of letters, the symbols by their codes.
// Every kind of empty box is ☐, so that a search for one finds them all.
var symbolFonts = map[string]map[rune]rune{
	"symbol": symbolRows(map[rune]string{
		0x21: "!∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
		0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
		0xF1: "⟩∫",
	}),
	"wingdings": symbolRows(map[rune]string{
		0x21: "✏✂✁👓🔔📖🕯☎✆✉✉",
		0x36: "⌛⌨",
		0x3E: "✇✍✍✌👌👍👎☜☞☝☟✋☺😐☹💣☠⚐⚑✈☼💧❄✝✞✝✠✡☪☯ॐ☸♈♉♊♋♌♍♎♏♐♑♒♓&&●○■☐☐☐☐⬧⧫◆❖⬥☒⌃⌘❀✿❝❞",
		0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
		0x9E: "·•▪○○○◉◎○▪☐▲✦★✶✴✹✵",
		0xD5: "⌫⌦⮘➢⮙⮛",
		0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳",
		0xFB: "✗✓☒☑",
	}),
	"wingdings 2": symbolRows(map[rune]string{
		0x2A: "☐",
		0x4F: "✗✓☒☑☒☒⊗⊗",
		0x69: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
		0x95: "••●●○○○◉◉",
		0xA0: "▪■■☐☐☐☐",
	}),
	"wingdings 3": symbolRows(map[rune]string{0x21: "←→↑↓↖↗↙↘", 0x70: "▲▼△▽◀▶◁▷"}),
	"webdings":    symbolRows(map[rune]string{0x33: "◀▶▲▼", 0x61: "✓", 0x63: "☐", 0x67: "■", 0x6E: "●", 0x72: "✗"}),
	"zapfdingbats": symbolRows(map[rune]string{
		0x33: "✓✔✕✖✗✘",
		0x48: "★",
		0x6C: "●○■☐☐☐☐▲▼◆❖",
	}),
}

// symbolRows spreads out rows of symbols, each of which begins at its code.
func symbolRows(rows map[rune]string) map[rune]rune {
	symbols := map[rune]rune{' ': ' '}
	for code, row := range rows {
		for _, symbol := range row {
			symbols[code] = symbol
			code++
		}
	}
	return symbols
}

// DecodeSymbols returns what text shows in a font such as Wingdings. Text in an ordinary font stays as it is.
// A symbol that is not known is named by its font and code.
func DecodeSymbols(font, text string) string {
	if symbolFonts[strings.ToLower(font)] == nil {
		return text
	}
	moved := strings.Map(func(r rune) rune {
		if code, ok := charmap.Windows1252.EncodeRune(r); ok && !unicode.IsSpace(r) {
			return rune(code) + symbolArea
		}
		if unicode.IsControl(r) && r > unicode.MaxASCII {
			return r + symbolArea
		}
		return r
	}, text)
	return DecodePrivateSymbols(font, moved)
}

// DecodePrivateSymbols is like [DecodeSymbols] for a font that applies only to the codes in the private use area.
func DecodePrivateSymbols(font, text string) string {
	if font == "" {
		return text
	}
	symbols := symbolFonts[strings.ToLower(font)]
	var out strings.Builder
	for _, r := range text {
		if r&^0xFF != symbolArea {
			out.WriteRune(r)
		} else if symbol, ok := symbols[r-symbolArea]; ok {
			out.WriteRune(symbol)
		} else {
			fmt.Fprintf(&out, "[Symbol %d of %.31s]", r-symbolArea, font)
		}
	}
	return out.String()
}

// Bullet returns the label of an item in a list with bullets.
// That is "-", unless the bullet is a box, a tick or a cross.
func Bullet(font, character string) string {
	symbol := DecodeSymbols(font, character)
	if slices.Contains([]string{"☐", "□", "❑", "☒", "☑", "✓", "✔", "✗", "✘", "◉"}, symbol) {
		return "- " + symbol
	}
	return "-"
}
