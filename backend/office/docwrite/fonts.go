package docwrite

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/adrg/xdg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/text/unicode/norm"
)

// systemFonts returns the font files of this computer, those with plain and complete letters first.
func systemFonts() (files []string) {
	for _, folder := range xdg.FontDirs {
		_ = filepath.WalkDir(
			folder,
			func(path string, _ fs.DirEntry, _ error) error { // what cannot be listed is done without
				name := strings.ToLower(filepath.Base(path))
				// Apple's last resort has a box for every character.
				if slices.Contains([]string{".ttf", ".ttc", ".otf", ".otc"}, filepath.Ext(name)) &&
					!strings.HasPrefix(name, "lastresort") {
					files = append(files, path)
				}
				return nil
			},
		)
	}
	preferred := []string{
		"notosans-regular",
		"dejavusans.",
		"arial.",
		"seguisym",
		"notosanscjk-regular",
		"msyh.",
		"hiragino sans gb",
		"stheiti",
		"yugothr",
		"malgun.",
		"applesdgothicneo",
		"wqy-",
		"arial unicode",
		"-regular",
		"",
	}
	rank := func(path string) int {
		name := strings.ToLower(filepath.Base(path))
		return slices.IndexFunc(preferred, func(part string) bool { return strings.Contains(name, part) })
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return files
}

// A letter is a character in one look.
type letter struct {
	rune
	bold, italic, code bool
}

func letterOf(r rune, l look) letter { return letter{r, l.bold, l.italic, l.code} }

// A typeCase finds a glyph for each letter, and gathers them into the fonts that a PDF embeds.
type typeCase struct {
	bundled   map[letter]*sfnt.Font // by look alone
	list      func() []string
	fallbacks []*sfnt.Font
	open      []*os.File
	buffer    sfnt.Buffer

	glyphs  map[letter]*glyph
	subsets []*subset
	filling map[letter]*subset // by look alone
	missing []string
}

func newTypeCase(list func() []string) (*typeCase, error) {
	t := &typeCase{
		list:    sync.OnceValue(list),
		bundled: map[letter]*sfnt.Font{},
		glyphs:  map[letter]*glyph{},
		filling: map[letter]*subset{},
	}
	for style, data := range map[letter][]byte{
		{}: goregular.TTF, {bold: true}: gobold.TTF, {italic: true}: goitalic.TTF, {bold: true, italic: true}: gobolditalic.TTF, {code: true}: gomono.TTF,
	} {
		var err error
		t.bundled[style], err = sfnt.Parse(data)
		if err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (t *typeCase) close() {
	for _, file := range t.open {
		file.Close()
	}
}

// printable joins accents to their letters, and leaves out what has no shape.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\u2028' || r == '\u2029':
			return ' '
		case r != '\n' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector):
			return -1
		}
		return r
	}, norm.NFC.String(text))
}

// unshaped names what is wrong if a character cannot simply be put to the right of the last.
func unshaped(r rune) string {
	if unicode.In(
		r,
		unicode.Common,
		unicode.Latin,
		unicode.Greek,
		unicode.Cyrillic,
		unicode.Han,
		unicode.Hiragana,
		unicode.Katakana,
		unicode.Bopomofo,
		unicode.Hangul,
		unicode.Armenian,
		unicode.Georgian,
		unicode.Ethiopic,
		unicode.Cherokee,
		unicode.Canadian_Aboriginal,
		unicode.Yi,
		unicode.Braille,
	) &&
		!unicode.IsMark(r) {
		return ""
	}
	for name, script := range unicode.Scripts {
		if script != unicode.Inherited && unicode.Is(script, r) {
			return "the " + name + " script"
		}
	}
	return fmt.Sprintf("the character %U", r)
}

// glyph returns a blank for what cannot be set, and notes it for err.
func (t *typeCase) glyph(l letter) *glyph {
	if found := t.glyphs[l]; found != nil {
		return found
	}
	style := l
	style.rune = 0
	var found *glyph
	if problem := unshaped(l.rune); problem != "" {
		t.miss(problem + " cannot be laid out correctly")
	} else if found = t.find(l, style); found == nil {
		t.miss(fmt.Sprintf("no font on this computer has %q (%[1]U) in a form that can be embedded", l.rune))
	}
	if found == nil {
		found = &glyph{}
	}
	if current := t.filling[style]; current == nil || len(current.glyphs) == maxSubset {
		t.filling[style] = &subset{name: fmt.Sprintf("Gander%d", len(t.subsets)+1), glyphs: map[rune]*glyph{}}
		t.subsets = append(t.subsets, t.filling[style])
	}
	found.subset = t.filling[style]
	found.subset.glyphs[l.rune], t.glyphs[l] = found, found
	return found
}

// Each missing character costs a look at every font.
const maxMissing = 5

func (t *typeCase) miss(problem string) {
	if len(t.missing) < maxMissing && !slices.Contains(t.missing, problem) {
		t.missing = append(t.missing, problem)
	}
}

func (t *typeCase) err() error {
	if len(t.missing) == 0 {
		return nil
	}
	return fmt.Errorf(
		"this cannot be a PDF: %s. Write a Word file (.docx), which can hold any text",
		strings.Join(t.missing, "; "),
	)
}

func (t *typeCase) find(l, style letter) *glyph {
	face := t.bundled[style]
	feigned := letter{rune: l.rune}
	if l.code {
		face = t.bundled[letter{code: true}]
		feigned = l
	}
	if found := t.load(face, feigned); found != nil {
		return found
	}
	for _, face := range t.fallbacks {
		if found := t.load(face, l); found != nil {
			return found
		}
	}
	for _, path := range t.list() {
		if len(t.missing) == maxMissing {
			break
		}
		if found := t.try(path, l); found != nil {
			return found
		}
	}
	return nil
}

// try keeps a font open if it has the letter.
func (t *typeCase) try(path string, l letter) *glyph {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	if face, err := parseFont(file); err == nil {
		if found := t.load(face, l); found != nil {
			t.fallbacks = append(t.fallbacks, face)
			t.open = append(t.open, file)
			return found
		}
	}
	file.Close()
	return nil
}

// load returns nil if a font has no outline for the letter, as one of coloured emoji has not. It feigns bold and italic.
func (t *typeCase) load(face *sfnt.Font, l letter) *glyph {
	index, err := face.GlyphIndex(&t.buffer, l.rune)
	if err != nil || index == 0 {
		return nil
	}
	advance, err := face.GlyphAdvance(&t.buffer, index, unitsPerEm, font.HintingNone)
	if err != nil {
		return nil
	}
	segments, err := face.LoadGlyph(&t.buffer, index, unitsPerEm, nil)
	if bounds := segments.Bounds(); err != nil || bounds.Empty() && !unicode.IsSpace(l.rune) {
		return nil
	}
	return newGlyph(segments, int(advance), l.bold, l.italic)
}

func (t *typeCase) measure(size float64) func(span) float64 {
	return func(s span) (width float64) {
		for _, r := range s.text {
			if r != '\n' {
				// A PDF holds widths in whole thousandths.
				width += float64(t.glyph(letterOf(r, s.look)).advance*1000/unitsPerEm) * size / 1000
			}
		}
		return width
	}
}
