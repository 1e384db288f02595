package pdf

import (
	"crypto/md5"
	"crypto/rc4"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

// A testFile is the source of a PDF, on pages of 600 by 800 points.
type testFile struct {
	pages []string
	// annotations are those of the first page. They are the objects from 50 on, and its widgets are the form's fields.
	annotations []string
	// objects are numbered from 30.
	objects []string
	// catalog, page and form are added to those dictionaries, and xObjects to the pages' resources.
	catalog, page, form, xObjects string
	password                      string
}

func onePage(content ...string) testFile {
	return testFile{pages: []string{strings.Join(content, "\n")}}
}

func (f testFile) with(annotations ...string) testFile {
	f.annotations = annotations
	return f
}

// at writes text in Helvetica of 10 points.
func at(x, y float64, text string) string { return inFont("F", 10, x, y, text) }

// inFont writes text in one of the fonts that [testFile.bytes] defines.
func inFont(font string, size, x, y float64, text string) string {
	return fmt.Sprintf("BT /%s %g Tf %g %g Td (%s) Tj ET\n", font, size, x, y, text)
}

// down writes lines below each other.
func down(x, y float64, lines ...string) (content string) {
	for i, text := range lines {
		content += at(x, y-12*float64(i), text)
	}
	return content
}

// cells writes rows such as "a||c" in columns that are 100 points apart.
func cells(y float64, rows ...string) (content string) {
	for i, texts := range rows {
		for column, text := range strings.Split(texts, "|") {
			content += at(50+100*float64(column), y-16*float64(i), text)
		}
	}
	return content
}

func stream(dictionary, content string) string {
	return fmt.Sprintf("<<%s /Length %d>>\nstream\n%s\nendstream", dictionary, len(content), content)
}

// appearance is a form XObject.
func appearance(content string) string {
	return stream("/Subtype/Form /BBox[0 0 600 800] /Resources<</Font<</F 3 0 R>>>>", content)
}

// greyPicture draws a picture of one pixel.
func greyPicture(x, y, width, height int) string {
	return fmt.Sprintf("q %d 0 0 %d %d %d cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID C0> EI Q\n", width, height, x, y)
}

// mappedFont draws the letters from a on, all one em wide, and says that they are others.
func mappedFont(number int, letters string) (font, toUnicode string) {
	var pairs []string
	for i, letter := range []rune(letters) {
		pairs = append(pairs, fmt.Sprintf("<%02X> <%04X>", 'a'+i, letter))
	}
	cmap := fmt.Sprintf(
		"begincmap 1 begincodespacerange <00> <FF> endcodespacerange %d beginbfchar %s endbfchar endcmap",
		len(pairs),
		strings.Join(pairs, " "),
	)
	const source = "<</Type/Font /Subtype/Type1 /BaseFont/Helvetica /FirstChar 32 /LastChar 122 /Widths[%s] /ToUnicode %d 0 R>>"
	return fmt.Sprintf(source, "300 "+strings.Repeat("1000 ", 90), number), stream("", cmap)
}

// bytes has no table of cross references, which PDFium rebuilds. The fonts are F (Helvetica), Z (ZapfDingbats),
// B (bold), I (italic), S (Symbol), H (Hebrew), J (Japanese) and U, which does not say what its glyphs are.
func (f testFile) bytes() []byte {
	objects := map[int]string{
		3:  "<</Type/Font /Subtype/Type1 /BaseFont/Helvetica /Encoding/WinAnsiEncoding>>",
		12: "<</Type/Font /Subtype/Type1 /BaseFont/Symbol>>",
		10: "<</Type/Font /Subtype/Type1 /BaseFont/Helvetica-Bold>>",
		11: "<</Type/Font /Subtype/Type1 /BaseFont/Helvetica-Oblique>>",
		4:  "<</Type/Font /Subtype/Type1 /BaseFont/ZapfDingbats>>",
		9: "<</Type/Font /Subtype/Type0 /BaseFont/X /Encoding/Identity-H /DescendantFonts[<</Type/Font /BaseFont/X " +
			"/Subtype/CIDFontType2 /CIDSystemInfo<</Registry(Adobe) /Ordering(Identity) /Supplement 0>>>>]>>",
	}
	objects[5], objects[6] = mappedFont(6, "אבגדהו")
	objects[7], objects[8] = mappedFont(8, "日本語の文章")
	for i, source := range f.objects {
		objects[30+i] = source
	}
	var annotations, fields, kids string
	for i, source := range f.annotations {
		objects[50+i] = "<</Type/Annot " + source + ">>"
		annotations += fmt.Sprintf("%d 0 R ", 50+i)
		if strings.Contains(source, "/Widget") {
			fields += fmt.Sprintf("%d 0 R ", 50+i)
		}
	}
	trailer, encrypt := f.encryption()
	for i, content := range f.pages {
		number := 100 + 2*i
		kids += fmt.Sprintf("%d 0 R ", number)
		objects[number] = fmt.Sprintf(
			"<</Type/Page /Parent 2 0 R /MediaBox[0 0 600 800] /Contents %d 0 R /Annots[%s] %s"+
				"/Resources<</Font<</F 3 0 R /S 12 0 R /B 10 0 R /I 11 0 R /Z 4 0 R /H 5 0 R /J 7 0 R /U 9 0 R>> /XObject<<%s>> /Properties<</Layer 30 0 R>>"+
				"/ExtGState<</Clear<</ca 0>> /Faint<</ca 0.3>>>>>>>>",
			number+1,
			annotations,
			f.page,
			f.xObjects,
		)
		objects[number+1] = stream("", encrypt(number+1, content))
		annotations = ""
	}
	if fields+f.form != "" {
		f.catalog += "/AcroForm<</Fields[" + fields + "] /DA(/F 10 Tf 0 g) /DR<</Font<</F 3 0 R>>>> " + f.form + ">>"
	}
	objects[1] = "<</Type/Catalog /Pages 2 0 R " + f.catalog + ">>"
	objects[2] = fmt.Sprintf("<</Type/Pages /Count %d /Kids[%s]>>", len(f.pages), kids)
	file := []byte("%PDF-1.7\n")
	for _, number := range slices.Sorted(maps.Keys(objects)) {
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", number, objects[number])
	}
	return append(file, "trailer\n<</Root 1 0 R "+trailer+">>\n%%EOF\n"...)
}

// encryption uses revision 2 of the standard security handler, which is the simplest.
func (f testFile) encryption() (trailer string, encrypt func(object int, data string) string) {
	if f.password == "" {
		return "", func(_ int, data string) string { return data }
	}
	const padding = "\x28\xBF\x4E\x5E\x4E\x75\x8A\x41\x64\x00\x4E\x56\xFF\xFA\x01\x08" +
		"\x2E\x2E\x00\xB6\xD0\x68\x3E\x80\x2F\x0C\xA9\xFE\x64\x53\x69\x7A"
	withRC4 := func(key []byte, data string) string {
		cipher, err := rc4.NewCipher(key)
		if err != nil {
			panic(err)
		}
		result := []byte(data)
		cipher.XORKeyStream(result, result)
		return string(result)
	}
	owner := strings.Repeat("o", 32)
	key := md5.Sum([]byte((f.password + padding)[:32] + owner + "\xFC\xFF\xFF\xFF" + "id"))
	trailer = fmt.Sprintf(
		"/ID[(id)(id)] /Encrypt<</Filter/Standard /V 1 /R 2 /P -4 /O(%s) /U<%X>>>",
		owner,
		withRC4(key[:5], padding),
	)
	return trailer, func(object int, data string) string {
		own := md5.Sum(append(key[:5:5], byte(object), 0, 0, 0, 0))
		return withRC4(own[:10], data)
	}
}

func read(t testing.TB, f testFile, selection reading.Selection) reading.Content {
	t.Helper()
	content, err := Read(t.Context(), f.bytes(), selection)
	testkit.OK(t, err)
	return content
}

// A twin is two files that differ in one thing, with what each must hold and the other must not.
type twin struct {
	name  string
	a     testFile
	readA string
	b     testFile
	readB string
}

// checkTwins passes over an expectation that is empty.
func checkTwins(t *testing.T, twins []twin) {
	for _, pair := range twins {
		t.Run(pair.name, func(t *testing.T) {
			a := read(t, pair.a, reading.Selection{}).Text
			b := read(t, pair.b, reading.Selection{}).Text
			testkit.Contains(t, a, pair.readA)
			testkit.Contains(t, b, pair.readB)
			if pair.readA != "" {
				testkit.Lacks(t, b, pair.readA)
			}
			if pair.readB != "" {
				testkit.Lacks(t, a, pair.readB)
			}
		})
	}
}
