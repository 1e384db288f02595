package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	gopdfium "github.com/klippa-app/go-pdfium"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func TestAPasswordOpensALockedFile(t *testing.T) {
	f := onePage(at(50, 700, "Salary"))
	f.password = "sesame"
	for _, wrong := range []string{"", "open"} {
		_, err := Read(t.Context(), f.bytes(), reading.Selection{Password: wrong})
		testkit.Equal(t, errors.Is(err, reading.ErrLocked), true)
	}
	testkit.Equal(t, read(t, f, reading.Selection{Password: "sesame"}).Text, "Salary")
}

func TestAnyPageCanBeLookedAt(t *testing.T) {
	f := testFile{
		pages: slices.Repeat([]string{at(50, 700, "Text") + "1 0 0 rg 0 0 100 100 re f"}, 7),
		page:  "/Rotate 90",
	}
	content := read(t, f, reading.Selection{Look: "2-"})
	testkit.Equal(t, len(content.Pictures), reading.MaxPictures)
	testkit.Equal(t, content.Pictures[0].Label, "Page 2")
	testkit.Equal(t, content.Partial, true)
	testkit.Contains(t, content.Text, "[Page 2 of 7 comes as a picture.]", "Read on with look 7.")
	picture, err := jpeg.Decode(bytes.NewReader(content.Pictures[0].Data))
	testkit.OK(t, err)
	testkit.Equal(t, picture.Bounds().Size(), image.Pt(1568, 1176))
	red, _, blue, _ := picture.At(50, 50).RGBA()
	testkit.Equal(t, red > 0xF000 && blue < 0x1000, true)
}

func TestPagesThatAreOnlyPicturesAreListed(t *testing.T) {
	unmapped := inFont("U", 10, 50, 700, `\000G\000A\000R\000B`)
	f := testFile{pages: []string{at(50, 700, "Cover"), greyPicture(0, 0, 600, 800), unmapped, ""}}
	content := read(t, f, reading.Selection{})
	testkit.Equal(t, content.Scans, []int{2, 3})
	testkit.Equal(t, len(content.Pictures), 2)
	testkit.Contains(
		t,
		content.Text,
		"[Page 2 of 4 is a scan, and",
		"[Page 3 of 4 is like a scan",
		"[Page 4 of 4 is empty.]",
	)
	testkit.Lacks(t, content.Text, "GARB")

	content = read(t, f, reading.Selection{TextOnly: true, UpTo: 1000})
	testkit.Equal(t, content.Scans, []int{2, 3})
	testkit.Equal(t, len(content.Pictures), 0)
}

func TestLimits(t *testing.T) {
	long := testFile{pages: slices.Repeat([]string{at(50, 700, "Ten bytes.")}, maxPages+1)}
	testkit.Contains(t, read(t, long, reading.Selection{}).Text, "Read on with pages 51.")
	testkit.Contains(t, read(t, long, reading.Selection{UpTo: 20}).Text, "Pages 3-51 are left out.")
	crowded := onePage(strings.Repeat("9 9 m 9 8 l S\n", maxObjects+1))
	testkit.Contains(t, read(t, crowded, reading.Selection{TextOnly: true}).Text, "too many parts")
}

func TestANewProfileIsReadBeforeTheCompilerIsDoneAndFillsTheCache(t *testing.T) {
	folder := t.TempDir()
	data := onePage(statementHead).bytes()
	e := newEngine(folder)
	mayCompile := make(chan struct{})
	e.compiled.build = func() (gopdfium.Pool, error) {
		<-mayCompile
		return e.compile()
	}
	interpreted, err := e.read(t.Context(), data, reading.Selection{})
	testkit.OK(t, err)
	testkit.Contains(t, interpreted.Text, "|2 May|Wages||950.00|")
	testkit.Equal(t, newEngine(folder).isCached, false)

	// This job is still in the interpreter when the compiler ends, and so is begun again.
	attempts := 0
	_, err = e.run(t.Context(), false, func(instance *pdfium) (reading.Content, error) {
		attempts++
		if attempts == 1 {
			close(mayCompile)
			<-instance.ctx.Done()
		}
		_, err := openDocument(instance, data, "")
		return reading.Content{}, err
	})
	testkit.OK(t, err)
	testkit.Equal(t, attempts, 2)

	next := newEngine(folder)
	testkit.Equal(t, next.isCached, true)
	compiled, err := next.read(t.Context(), data, reading.Selection{})
	testkit.OK(t, err)
	testkit.Equal(t, compiled.Text, interpreted.Text)
}

func TestCallsRunSideBySideAndCanBeStoppedAtAnyTime(t *testing.T) {
	data := testFile{pages: slices.Repeat([]string{statementHead}, 5)}.bytes()
	var calls sync.WaitGroup
	for i := range 40 {
		calls.Go(func() {
			ctx, stop := context.WithTimeout(t.Context(), time.Duration(i*i*i)*20*time.Microsecond)
			defer stop()
			content, err := Read(ctx, data, reading.Selection{TextOnly: true})
			if !errors.Is(err, context.DeadlineExceeded) && strings.Count(content.Text, "|950.00|") != 5 {
				t.Errorf("read %q, with the error %v", content.Text, err)
			}
		})
	}
	calls.Wait()
	testkit.Equal(t, read(t, labelled, reading.Selection{}).Text, "Allergy")
}

// FuzzPage changes what a page draws. PDFium reads any such page, so an error is a panic of ours.
func FuzzPage(f *testing.F) {
	f.Add(statementHead + "40 715 420 -60 re 140 715 m 140 655 l 40 695 m 460 695 l S 35 699 9 9 re S")
	f.Add(inFont("H", 10, 50, 700, "fed 120 cba") + inFont("J", 7, 160, 704, "abc") + greyPicture(50, 500, 100, 100))
	f.Fuzz(func(t *testing.T, content string) {
		read(t, onePage(content), reading.Selection{TextOnly: true})
	})
}

// FuzzLayout places words by four bytes each, which is far quicker than going through PDFium. No word may be lost.
func FuzzLayout(f *testing.F) {
	f.Add([]byte("\x10\x80\x05\x00\x40\x80\x05\x01\x10\x7c\x05\x00\x40\x7c\x05\x01\x30\x70\x30\x02"))
	f.Fuzz(func(t *testing.T, data []byte) {
		bounds := box{right: 1000, top: 1000}
		content := &pageContent{bounds: bounds, rules: &index[box]{page: bounds}, fills: &index[fill]{}}
		var texts []string
		for code := range slices.Chunk(data[:min(len(data)/4*4, 2000)], 4) {
			x := 2 * float64(code[0])
			y := 3 * float64(code[1])
			width := 2 * float64(code[2]%64)
			kind := code[3]
			place := box{x, y - 2, x + width, y + 8}
			text := fmt.Sprintf([]string{"word%dz", "%d.00", "Ab%d:"}[kind%3], 1000+len(texts))
			switch kind / 32 {
			case 4:
				content.rules.add(box{x, y, x, y + width}, box{x, y, x, y + width})
				continue
			case 5:
				content.rules.add(box{x, y, x + 4*width, y}, box{x, y, x + 4*width, y})
				continue
			case 6:
				place.top += width
				content.marks = append(content.marks, mark{box: place, text: text, kind: markKind(kind % 3)})
			default:
				size := float64(6 + kind%8)
				g := &glyph{
					box:    place,
					text:   text,
					origin: point{x, y},
					size:   size,
					index:  len(texts),
					space:  writtenSpace,
				}
				content.glyphs = append(content.glyphs, g)
			}
			texts = append(texts, text)
		}
		testkit.Contains(t, layOut(content).write(&tableMemory{}), texts...)
	})
}
