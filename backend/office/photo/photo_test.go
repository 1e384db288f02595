package photo

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"gander/backend/office/reading"
	"gander/backend/platform/picture"
	"gander/backend/testkit"
)

const taken = "2024:05:17 09:30:01"

func TestAPhotoTellsItsDateAndItsSizeAsShown(t *testing.T) {
	png := saved(t, marked(0), imaging.PNG)
	chunk := append([]byte("eXIf"), exif(1, taken)...)
	length := binary.BigEndian.AppendUint32(nil, uint32(len(chunk)-4))
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk))
	for want, data := range map[string][]byte{
		"[JPEG image, 160x80 pixels, taken 2024-05-17 09:30:01.]": phoneJPEG(t, 1, taken),
		"[JPEG image, 80x160 pixels, taken 2024-05-17 09:30:01.]": phoneJPEG(t, 6, taken),
		"[JPEG image, 160x80 pixels, with no date taken.]":        phoneJPEG(t, 1, "0000:00:00 00:00:00"),
		"[PNG image, 160x80 pixels, taken 2024-05-17 09:30:01.]":  slices.Concat(png[:33], length, chunk, png[33:]),
		"[GIF image, 160x80 pixels, with no date taken.]":         saved(t, marked(0), imaging.GIF),
		"[BMP image, 160x80 pixels, with no date taken.]":         saved(t, marked(0), imaging.BMP),
		"[TIFF image, 160x80 pixels, with no date taken.]":        saved(t, marked(0), imaging.TIFF),
	} {
		testkit.Equal(t, read(t, data, reading.Selection{}).Text, want)
	}
}

func TestAWebPTellsItsDate(t *testing.T) {
	folder := t.TempDir()
	testkit.Write(t, folder, "a.jpg", string(phoneJPEG(t, 1, taken)))
	run(t, folder, "convert", "a.jpg", "a.webp")
	content := read(t, []byte(testkit.Read(t, folder, "a.webp")), reading.Selection{})
	testkit.Equal(t, content.Text, "[WebP image, 160x80 pixels, taken 2024-05-17 09:30:01.]")
}

func TestAModelGetsASmallPhotoUprightAndWithoutItsPosition(t *testing.T) {
	for orientation, want := range []string{
		"wide, top left", "wide, top right", "wide, bottom right", "wide, bottom left",
		"tall, top left", "tall, top right", "tall, bottom right", "tall, bottom left",
	} {
		fitted, err := picture.Fit(phoneJPEG(t, uint32(orientation+1), taken))
		testkit.OK(t, err)
		testkit.Equal(t, shape(t, fitted), "jpeg "+want)
		testkit.Lacks(t, string(fitted), "Exif")
	}
}

func TestAHEICIsShownUprightOrSaysWhatIsMissing(t *testing.T) {
	folder := t.TempDir()
	testkit.Write(t, folder, "a.jpg", string(phoneJPEG(t, 1, taken)))
	run(t, folder, "heif-enc", "a.jpg", "-o", "a.heic")
	// A phone that is held upright notes a quarter turn twice: in EXIF, and in a box that here replaces a needless one.
	turn := strings.NewReplacer("pixi\x00", "irot\x03", string(exif(1, taken)), string(exif(6, taken)))
	data := []byte(turn.Replace(testkit.Read(t, folder, "a.heic")))
	const about = "[HEIC image, 80x160 pixels, taken 2024-05-17 09:30:01.]"

	content := read(t, data, reading.Selection{})
	testkit.Equal(t, content.Text, about)
	testkit.Equal(t, shape(t, content.Pictures[0].Data), "jpeg tall, top right")

	if runtime.GOOS == "linux" {
		t.Setenv("PATH", "")
		content = read(t, data, reading.Selection{})
		testkit.Contains(
			t,
			content.Text,
			about,
			"cannot be shown: this computer has no decoder for HEIC",
			"heif-convert",
		)
		testkit.Equal(t, len(content.Pictures), 0)
	}
}

// scan returns a folder with scan.tif, whose seven pages each have the next corner black.
func scan(t *testing.T) string {
	folder := t.TempDir()
	var pages []string
	for i := range 7 {
		pages = append(
			pages,
			testkit.Write(t, folder, fmt.Sprint(i, ".png"), string(saved(t, marked(i%4), imaging.PNG))),
		)
	}
	run(t, folder, "convert", append(pages, "-monochrome", "-depth", "1", "-compress", "none", "scan.tif")...)
	run(t, folder, "convert", append(pages, "-monochrome", "-compress", "Group4", "fax.tif")...)
	run(t, folder, "convert", append(pages, "-type", "TrueColor", "-depth", "8", "-compress", "none", "colour.tif")...)
	return folder
}

func TestEachPageOfATIFFIsShownWhateverItsCompression(t *testing.T) {
	folder := scan(t)
	for _, options := range []string{
		"-c g4 fax.tif", "-c g3:2d:fill fax.tif", "-c g4 scan.tif",
		"-c g4 -B -f lsb2msb scan.tif", "-c g3 scan.tif", "-c g3:2d -r 32 scan.tif",
		"-c g3:fill -f lsb2msb scan.tif", "-c lzw colour.tif", "-c jpeg -r 32 colour.tif", "-c jpeg:r -r 16 colour.tif",
	} {
		t.Run(options, func(t *testing.T) {
			run(t, folder, "tiffcp", append(strings.Fields(options), "out.tif")...)
			content := read(t, []byte(testkit.Read(t, folder, "out.tif")), reading.Selection{Pages: "2"})
			testkit.Contains(t, content.Text, "[Page 2 of 7 is a scan, and comes as a picture.]")
			testkit.Equal(t, content.Pictures[0].Label, "Page 2")
			testkit.Equal(t, shape(t, content.Pictures[0].Data), "jpeg wide, top right")
		})
	}
}

func TestALongTIFFSaysHowToReadOnAndWhatIsLost(t *testing.T) {
	data := []byte(testkit.Read(t, scan(t), "scan.tif"))
	content := read(t, data, reading.Selection{})
	testkit.Contains(t, content.Text, "Read on with pages 6-7.")
	testkit.Equal(t, len(content.Pictures), reading.MaxPictures)

	content = read(t, data, reading.Selection{TextOnly: true})
	testkit.Equal(t, []int{len(content.Scans), len(content.Pictures)}, []int{7, 0})

	content = read(t, data[:len(data)/2], reading.Selection{})
	testkit.Contains(t, content.Text, "[Page 4 of 4 cannot be shown: it is cut short or broken.]")
}

func TestAFaxIsStretchedAndATIFFIsTurned(t *testing.T) {
	folder := scan(t)
	for want, options := range map[string]string{
		"jpeg square, top left": "-density 204x98",
		"jpeg tall, top right":  "-orient RightTop",
	} {
		run(t, folder, "convert", strings.Fields("0.png -monochrome -compress Group4 "+options+" out.tif")...)
		content := read(t, []byte(testkit.Read(t, folder, "out.tif")), reading.Selection{})
		testkit.Equal(t, shape(t, content.Pictures[0].Data), want)
	}
}

func TestADocumentsPicturesAreConvertedOrNamed(t *testing.T) {
	emf := "\x01\x00\x00\x00" + strings.Repeat("\x00", 36) + " EMF"
	content := Convert(t.Context(), reading.Content{Pictures: []reading.Picture{
		{Label: "Picture 1", MediaType: "image/x-emf", Data: []byte(emf)},
		{Label: "Picture 2", MediaType: "image/bmp", Data: saved(t, marked(3), imaging.BMP)},
		{Label: "Picture 3", MediaType: "image/jpeg", Data: saved(t, marked(3), imaging.PNG)},
	}})
	testkit.Equal(t, content.Text, "[Picture 1 cannot be shown: its format, EMF, is not one that Gander draws.]")
	testkit.Equal(t, shape(t, content.Pictures[0].Data), "jpeg wide, bottom right")
	testkit.Equal(t, content.Pictures[1].MediaType, "image/png")
}

func TestTextThatBeginsLikeABitmapIsNoImage(t *testing.T) {
	testkit.Equal(t, picture.FormatOf([]byte("BMW,Audi,Volkswagen\n1,2,3\n")), "")
}

func FuzzTIFF(f *testing.F) {
	f.Add(saved(f, imaging.Resize(marked(0), 4, 2, imaging.Box), imaging.TIFF))
	f.Add(exif(6, taken))
	f.Fuzz(func(t *testing.T, data []byte) {
		// Most inputs are no image, and only a panic counts.
		_, _ = picture.Inspect(bytes.NewReader(data), int64(len(data)))
		file, err := openTIFF(data)
		if err != nil {
			return
		}
		page := file.pages[0]
		page.withSquarePixels(marked(0))
		if strips, err := page.strips(); err == nil && !bytes.HasPrefix(page.asPDF(strips), []byte("%PDF-")) {
			t.Fatal("the strips did not become a PDF")
		}
	})
}
