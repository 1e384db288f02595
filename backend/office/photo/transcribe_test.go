package photo

import (
	"runtime"
	"testing"

	"github.com/disintegration/imaging"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func TestAScansTextStandsWhereItsPageIs(t *testing.T) {
	testkit.NeedOCR(t)
	content := Transcribe(t.Context(), reading.Content{
		Text: "[Page 1 of 3 is a scan, and comes as a picture.]\n\n[Page 2 of 3]\n\nTyped\n\n[Page 3 of 3 comes as a picture.]",
		Pictures: []reading.Picture{
			{Label: "Page 1", Data: saved(t, testkit.Printed(t, "Rent\t900"), imaging.PNG)},
			{Label: "Page 3", Data: saved(t, testkit.Printed(t), imaging.PNG)},
		},
	})
	testkit.Equal(t, len(content.Pictures), 0)
	testkit.Equal(t, content.Text, `[Page 1 of 3 is a scan.]
[Page 1, read by OCR, since you cannot see it. Words and numbers may be wrong or missing.]
Rent | 900

[Page 2 of 3]

Typed

[Page 3 of 3.]
[Page 3 has no text that OCR can make out, and you cannot see what it shows.]`)
}

func TestWithoutOCRThePictureIsSaidToBeUnread(t *testing.T) {
	if runtime.GOOS != "linux" {
		testkit.NotApplicable(t, "only Linux can lack OCR")
	}
	t.Setenv("PATH", "")
	content := Transcribe(t.Context(), read(t, phoneJPEG(t, 1, taken), reading.Selection{}))
	testkit.Contains(t, content.Text, "2024-05-17", "is not read", "this computer has no OCR", "tesseract-ocr")
}
