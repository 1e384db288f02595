package photo

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"os/exec"
	"slices"
	"testing"

	"github.com/disintegration/imaging"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

// marked returns a white image of 160 by 80 pixels with one black corner, numbered in reading order from 0.
func marked(corner int) image.Image {
	return imaging.Paste(
		imaging.New(160, 80, color.White),
		imaging.New(80, 40, color.Black),
		image.Pt(corner%2*80, corner/2*40),
	)
}

// shape tells whether a picture is wide or tall, and which of its corners are black.
func shape(t *testing.T, data []byte) string {
	t.Helper()
	decoded, format, err := image.Decode(bytes.NewReader(data))
	testkit.OK(t, err)
	size := decoded.Bounds().Size()
	said := format + " square"
	if size.X > size.Y*3/2 {
		said = format + " wide"
	} else if size.Y > size.X*3/2 {
		said = format + " tall"
	}
	for corner, name := range []string{"top left", "top right", "bottom left", "bottom right"} {
		red, _, _, _ := decoded.At(size.X*(1+corner%2*2)/4, size.Y*(1+corner/2*2)/4).RGBA()
		if red < 0x8000 {
			said += ", " + name
		}
	}
	return said
}

func saved(t testing.TB, whole image.Image, format imaging.Format) []byte {
	var data bytes.Buffer
	testkit.OK(t, imaging.Encode(&data, whole, format))
	return data.Bytes()
}

// exif returns the metadata of a phone's photo: its orientation, its date and a latitude.
func exif(orientation uint32, taken string) []byte {
	data := []byte("II*\x00\x08\x00\x00\x00")
	directory := func(entries ...[4]uint32) {
		data = binary.LittleEndian.AppendUint16(data, uint16(len(entries)))
		for _, entry := range entries {
			data = binary.LittleEndian.AppendUint32(data, entry[0]|entry[1]<<16)
			data = binary.LittleEndian.AppendUint32(data, entry[2])
			data = binary.LittleEndian.AppendUint32(data, entry[3])
		}
		data = append(data, 0, 0, 0, 0)
	}
	directory([4]uint32{0x0112, 3, 1, orientation}, [4]uint32{0x8769, 4, 1, 50}, [4]uint32{0x8825, 4, 1, 68})
	directory([4]uint32{0x9003, 2, 20, 86})
	directory([4]uint32{0x0002, 5, 3, 106})
	data = append(data, taken+"\x00"...)
	for _, number := range []uint32{43, 1, 28, 1, 2, 1} {
		data = binary.LittleEndian.AppendUint32(data, number)
	}
	return data
}

func phoneJPEG(t testing.TB, orientation uint32, taken string) []byte {
	plain := saved(t, marked(0), imaging.JPEG)
	segment := append([]byte("Exif\x00\x00"), exif(orientation, taken)...)
	length := binary.BigEndian.AppendUint16(nil, uint16(len(segment)+2))
	return slices.Concat(plain[:2], []byte{0xFF, 0xE1}, length, segment, plain[2:])
}

// run runs one of the programs that make the tests' files.
func run(t *testing.T, folder, program string, arguments ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), testkit.NeedProgram(t, program), arguments...)
	command.Dir = folder
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

func read(t *testing.T, data []byte, selection reading.Selection) reading.Content {
	t.Helper()
	content, err := Read(t.Context(), data, selection)
	testkit.OK(t, err)
	return Convert(t.Context(), content)
}
