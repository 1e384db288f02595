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
		// The walk goes on past what cannot be listed, so it returns no error.
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
			name := strings.ToLower(filepath.Base(path))
			isFont := slices.Contains([]string{".ttf", ".ttc", ".otf", ".otc"}, filepath.Ext(name))
			// Apple's font "Last Resort" has a box for every character.
			if isFont && !strings.HasPrefix(name, "lastresort") {
				files = append(files, path)
			}
			return nil
		})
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

func letterOf(r rune, l look) letter {
	return letter{rune: r, bold: l.bold, italic: l.italic, code: l.code}
}

// A fontSet finds a glyph for each letter, and gathers them into the fonts that a PDF embeds.
type fontSet struct {
	// bundled holds the fonts that come with Gander, by look. Its keys have no rune.
	bundled map[letter]*sfnt.Font
	// list returns the system's font files.
	list func() []string
	// fallbacks are the system's fonts that have had a letter so far, and open holds their files.
	fallbacks []*sfnt.Font
	open      []*os.File
	buffer    sfnt.Buffer

	glyphs  map[letter]*glyph
	subsets []*subset
	// current holds, for each look, the subset that takes new glyphs. Its keys have no rune.
	current map[letter]*subset
	// missing says why some letters cannot be drawn.
	missing []string
}

func newFontSet(list func() []string) (*fontSet, error) {
	f := &fontSet{
		list:    sync.OnceValue(list),
		bundled: map[letter]*sfnt.Font{},
		glyphs:  map[letter]*glyph{},
		current: map[letter]*subset{},
	}
	bundled := map[letter][]byte{
		{}:                         goregular.TTF,
		{bold: true}:               gobold.TTF,
		{italic: true}:             goitalic.TTF,
		{bold: true, italic: true}: gobolditalic.TTF,
		{code: true}:               gomono.TTF,
	}
	for style, data := range bundled {
		var err error
		f.bundled[style], err = sfnt.Parse(data)
		if err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *fontSet) close() {
	for _, file := range f.open {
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

// simpleScripts are those in which each character can simply be put to the right of the last.
var simpleScripts = []*unicode.RangeTable{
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
}

// needsShaping returns "" for a character of a simple script. For any other it names the script or the character.
func needsShaping(r rune) string {
	if unicode.In(r, simpleScripts...) && !unicode.IsMark(r) {
		return ""
	}
	for name, script := range unicode.Scripts {
		if script != unicode.Inherited && unicode.Is(script, r) {
			return "the " + name + " script"
		}
	}
	return fmt.Sprintf("the character %U", r)
}

// glyph returns a letter's glyph, and adds it to a subset on its first use.
func (f *fontSet) glyph(l letter) *glyph {
	if found := f.glyphs[l]; found != nil {
		return found
	}
	style := l
	style.rune = 0
	found := f.findOrBlank(l, style)
	if open := f.current[style]; open == nil || len(open.glyphs) == maxSubset {
		f.current[style] = &subset{name: fmt.Sprintf("Gander%d", len(f.subsets)+1), glyphs: map[rune]*glyph{}}
		f.subsets = append(f.subsets, f.current[style])
	}
	found.subset = f.current[style]
	found.subset.glyphs[l.rune] = found
	f.glyphs[l] = found
	return found
}

// findOrBlank returns a blank glyph for a letter that cannot be drawn, and notes why for [fontSet.err].
func (f *fontSet) findOrBlank(l, style letter) *glyph {
	if what := needsShaping(l.rune); what != "" {
		f.miss(what + " cannot be laid out correctly")
		return &glyph{}
	}
	if found := f.find(l, style); found != nil {
		return found
	}
	f.miss(fmt.Sprintf("no font on this computer has %q (%[1]U) in a form that can be embedded", l.rune))
	return &glyph{}
}

// maxMissing ends the search early, since each missing character costs a look at every font.
const maxMissing = 5

func (f *fontSet) miss(problem string) {
	if len(f.missing) < maxMissing && !slices.Contains(f.missing, problem) {
		f.missing = append(f.missing, problem)
	}
}

func (f *fontSet) err() error {
	if len(f.missing) == 0 {
		return nil
	}
	const advice = "Write a Word file (.docx), which can hold any text"
	return fmt.Errorf("this cannot be a PDF: %s. %s", strings.Join(f.missing, "; "), advice)
}

// find looks for a letter in the bundled fonts, and then in the system's. It returns nil if none has it.
func (f *fontSet) find(l, style letter) *glyph {
	face := f.bundled[style]
	// The bundled fonts have real bold and italic forms, except the one for code.
	synthetic := letter{rune: l.rune}
	if l.code {
		face = f.bundled[letter{code: true}]
		synthetic = l
	}
	if found := f.load(face, synthetic); found != nil {
		return found
	}
	for _, face := range f.fallbacks {
		if found := f.load(face, l); found != nil {
			return found
		}
	}
	for _, path := range f.list() {
		if len(f.missing) == maxMissing {
			break
		}
		if found := f.tryFile(path, l); found != nil {
			return found
		}
	}
	return nil
}

// tryFile looks for a letter in a font file, and keeps the font as a fallback if it has it.
func (f *fontSet) tryFile(path string, l letter) *glyph {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	if face, err := parseFont(file); err == nil {
		if found := f.load(face, l); found != nil {
			f.fallbacks = append(f.fallbacks, face)
			f.open = append(f.open, file)
			return found
		}
	}
	file.Close()
	return nil
}

// load returns a letter's glyph, and makes it bold or italic by itself if the letter says so.
// It returns nil if the font has no outline for the letter, as with coloured emoji.
func (f *fontSet) load(face *sfnt.Font, l letter) *glyph {
	index, err := face.GlyphIndex(&f.buffer, l.rune)
	if err != nil || index == 0 {
		return nil
	}
	advance, err := face.GlyphAdvance(&f.buffer, index, unitsPerEm, font.HintingNone)
	if err != nil {
		return nil
	}
	segments, err := face.LoadGlyph(&f.buffer, index, unitsPerEm, nil)
	if err != nil || segments.Bounds().Empty() && !unicode.IsSpace(l.rune) {
		return nil
	}
	return newGlyph(segments, int(advance), l.bold, l.italic)
}

// measure returns a function that gives the width of text at a size, in points.
func (f *fontSet) measure(size float64) func(span) float64 {
	return func(s span) (width float64) {
		for _, r := range s.text {
			if r != '\n' {
				// A PDF holds widths in whole thousandths.
				width += float64(f.glyph(letterOf(r, s.look)).advance*1000/unitsPerEm) * size / 1000
			}
		}
		return width
	}
}
