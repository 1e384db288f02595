package filetool

import (
	"path/filepath"
	"testing"

	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
	"gander/backend/testkit"
)

func TestAnotherEndingDoesNotConvertAFile(t *testing.T) {
	within := &fence.Fence{Folder: disk.Real(t.TempDir())}
	const archive = "PK\x03\x04\x00"
	for _, c := range []struct {
		from, content, to string
		isRefused         bool
	}{
		{"a.docx", archive, "a.pdf", true},
		{"a.docx", archive, "a.xlsx", true},
		{"a.csv", "a,b", "a.xlsx", true},
		{"a.png", testkit.PNG, "a.jpg", true},
		{"a.docx", archive, "a.zip", false},
		{"a.docx", archive, "a.docx.bak", false},
		{"a.txt", "a,b", "a.csv", false},
		{"a.JPEG", "\xff\xd8\xff\x00", "b.jpg", false},
		{"misnamed.jpg", testkit.PNG, "mended.png", false},
	} {
		from := testkit.Write(t, within.Folder, c.from, c.content)
		err := RenameRefusal(within, from, filepath.Join(within.Folder, c.to))
		if (err != nil) != c.isRefused {
			t.Errorf("%s to %s: %v", c.from, c.to, err)
		}
	}
}
