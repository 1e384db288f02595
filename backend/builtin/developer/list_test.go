package developer

import (
	"bytes"
	"image"
	"image/jpeg"
	"regexp"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func TestAListingGivesAPhotosSizeAndDateTaken(t *testing.T) {
	var encoded bytes.Buffer
	testkit.OK(t, jpeg.Encode(&encoded, image.NewGray(image.Rect(0, 0, 40, 30)), nil))
	plain := encoded.String()
	// This is an APP1 segment whose first directory points to a second, which holds only DateTimeOriginal.
	const exif = "\xff\xe1\x00\x48Exif\x00\x00MM\x00*\x00\x00\x00\x08" +
		"\x00\x01\x87\x69\x00\x04\x00\x00\x00\x01\x00\x00\x00\x1a\x00\x00\x00\x00" +
		"\x00\x01\x90\x03\x00\x02\x00\x00\x00\x14\x00\x00\x00\x2c\x00\x00\x00\x00" +
		"2024:05:17 09:30:01\x00"
	dated := plain[:2] + exif + plain[2:]

	f := newFixture(t)
	putInCloud(t, "cloud.jpg")
	f.put("cloud.jpg", dated)
	f.put("dated.JPG", dated)
	f.put("false.png", "text")
	f.put("plain.jpg", plain)
	listing := regexp.MustCompile(`\t\d+ bytes\t[\d-]+`).ReplaceAllString(f.use("list_files"), "")
	testkit.Equal(t, strings.Split(listing, "\n"), []string{
		"cloud.jpg\tonly in the cloud, so the date taken is not known",
		"dated.JPG\t40x30\ttaken 2024-05-17 09:30:01",
		"false.png",
		"plain.jpg\t40x30\tno date taken",
	})
}
