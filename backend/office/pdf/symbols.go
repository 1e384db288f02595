package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A symbolFont maps the codes of a font of symbols to the characters that they show. It is nil for other fonts.
type symbolFont map[rune]string

// Only the symbols that serve as boxes, ticks and bullets are known.
var (
	wingdings = symbolFont{
		0x6C: "●", 0x6E: "■", 0x6F: "☐", 0x70: "☐", 0x71: "☐", 0x72: "☐", 0x75: "◆", 0x76: "❖", 0x78: "☒",
		0x9F: "•", 0xA1: "○", 0xA4: "◉", 0xA7: "▪", 0xA8: "☐", 0xD8: "➢", 0xE0: "→", 0xE8: "→",
		0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑", 0x4A: "☺", 0x4C: "☹",
	}
	wingdings2   = symbolFont{0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐"}
	zapfDingbats = symbolFont{
		0x33: "✓", 0x34: "✔", 0x35: "✕", 0x36: "✖", 0x37: "✗", 0x38: "✘", 0x48: "★", 0x6C: "●", 0x6D: "○",
		0x6E: "■", 0x6F: "☐", 0x70: "☐", 0x71: "☐", 0x72: "☐", 0x75: "◆",
	}
)

// combiningAccents maps the accents that TeX sets over a letter to those that combine with it.
var combiningAccents = map[string]string{
	"´": "\u0301", "`": "\u0300", "ˆ": "\u0302", "˜": "\u0303", "¨": "\u0308", "¸": "\u0327", "ˇ": "\u030C",
	"˚": "\u030A", "¯": "\u0304", "˘": "\u0306", "˙": "\u0307", "˝": "\u030B",
}

func symbolFontNamed(name string) symbolFont {
	name = strings.NewReplacer(" ", "", "-", "").Replace(strings.ToLower(name))
	switch {
	case strings.Contains(name, "wingdings2"):
		return wingdings2
	case strings.Contains(name, "wingdings3"):
		return nil
	case strings.Contains(name, "wingdings"):
		return wingdings
	case strings.Contains(name, "dingbats"):
		return zapfDingbats
	}
	return nil
}

// decode returns the text of a glyph, which is empty if it shows nothing. If the font has no map to Unicode, PDFium
// gives the glyph's code in place of a letter.
func (f symbolFont) decode(letter rune, isMapped bool) string {
	// Windows moves the codes of a font of symbols to this place in the private use area.
	const symbolArea = 0xF000
	if symbol := f[letter&^symbolArea]; symbol != "" && (letter < 0x100 || letter&^0xFF == symbolArea) {
		return symbol
	}
	switch {
	case !isMapped:
		return unreadable
	case letter == symbolArea+0xB7 || letter == symbolArea+0xA7:
		return "•"
	case letter == '\u00AD':
		return "-"
	case unicode.Is(unicode.Cf, letter) || letter == symbolArea+' ':
		return ""
	case unicode.IsControl(letter) || unicode.Is(unicode.Co, letter) || !utf8.ValidRune(letter):
		return unreadable
	case isPresentationForm(letter):
		return norm.NFKC.String(string(letter))
	}
	return string(letter)
}

// isPresentationForm reports whether a character is only a shape of others: a ligature, a form of an Arabic letter,
// or a radical that stands for a Chinese character.
func isPresentationForm(r rune) bool {
	return 0xFB00 <= r && r <= 0xFDFF || 0xFE70 <= r && r <= 0xFEFC || 0x2E80 <= r && r <= 0x2FDF
}

// isWide reports whether a character is of Chinese or Japanese, which have no spaces between words.
func isWide(r rune) bool {
	return r >= 0x2E80 && (unicode.Is(unicode.Han, r) || 0x3000 <= r && r <= 0x30FF || 0xFF00 <= r && r <= 0xFF9F)
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

func isOneOf(text, characters string) bool {
	return utf8.RuneCountInString(text) == 1 && strings.Contains(characters, text)
}

func isBullet(text string) bool   { return isOneOf(text, "•◦▪●‣⁃➢❖") }
func isCheckBox(text string) bool { return isOneOf(text, "☐☒☑○◉") }
func isTick(text string) bool     { return isOneOf(text, "xX×✓✔✕✖✗✘●■◆★•") }

// isNumber reports whether text is an amount, a date or the like: it has digits, and hardly any letters.
func isNumber(text string) bool {
	digits, letters := 0, 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	return digits > 0 && letters <= min(3, digits+1)
}
