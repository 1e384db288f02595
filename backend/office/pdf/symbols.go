package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"gander/backend/office/ooxml"
)

// A symbolFont names a font that shows symbols in place of letters, as Office does. It is empty for other fonts.
type symbolFont string

// symbolFonts has each name before those that it contains.
var symbolFonts = []symbolFont{"Wingdings 3", "Wingdings 2", "Wingdings", "Webdings", "ZapfDingbats", "Symbol"}

// combiningAccents maps the accents that TeX sets over a letter to those that combine with it.
var combiningAccents = map[string]string{
	"´": "\u0301", "`": "\u0300", "ˆ": "\u0302", "˜": "\u0303", "¨": "\u0308", "¸": "\u0327", "ˇ": "\u030C",
	"˚": "\u030A", "¯": "\u0304", "˘": "\u0306", "˙": "\u0307", "˝": "\u030B",
}

// symbolFontNamed takes a name such as "ABCDEF+Wingdings2-Regular".
func symbolFontNamed(name string) symbolFont {
	bare := strings.NewReplacer(" ", "", "-", "").Replace
	name = bare(name[strings.Index(name, "+")+1:])
	for _, font := range symbolFonts {
		if strings.HasPrefix(name, bare(string(font))) {
			return font
		}
	}
	return ""
}

// decode returns the text of a glyph, which is empty if it shows nothing. If the font has no map to Unicode, PDFium
// gives the glyph's code in place of a letter.
func (f symbolFont) decode(letter rune, isMapped bool) string {
	// Windows moves the codes of a font of symbols to this place in the private use area.
	const symbolArea = 0xF000
	// PDFium itself decodes the plain codes of the font Symbol.
	isCode := letter&^0xFF == symbolArea || letter <= 0xFF && f != "Symbol"
	switch {
	case !isMapped:
		return unreadable
	case f != "" && isCode:
		return strings.TrimSpace(ooxml.DecodeSymbols(string(f), string(letter)))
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
