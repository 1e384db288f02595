package fence_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
	"gander/backend/testkit"
)

func holding(t *testing.T, names ...string) *fence.Fence {
	folder := disk.Real(t.TempDir())
	for _, name := range names {
		testkit.Write(t, folder, name, "private*")
	}
	return &fence.Fence{Folder: folder}
}

func TestANameIsFoundAsItIsTyped(t *testing.T) {
	for typed, actual := range map[string]string{
		"Shot 1.01 AM.png":        "Shot 1.01\u202fAM.png",
		"Ann's - notes/a b.txt":   "Ann’s – notes/a\u00a0 b.txt",
		"Ann's/new.txt":           "Ann's/new.txt",
		"report(1).pdf":           "report（１）.pdf",
		"\u05d0 1.txt":            "\u200f\u05d0 1.txt",
		"Rechnung Müller/März.md": "Rechnung Mu\u0308ller/Ma\u0308rz.md",
	} {
		within := holding(t, actual)
		want, err := disk.Lstat(filepath.Join(within.Folder, actual))
		testkit.Equal(t, err, nil)
		for _, path := range []string{within.Resolve(typed), within.Follow(typed), within.Existing(typed)} {
			got, _ := disk.Lstat(path)
			testkit.Equal(t, got.ID, want.ID)
		}
		testkit.Equal(t, filepath.Base(within.Exact(typed)), filepath.Base(typed))
	}
}

func TestANameWithTwoReadingsIsMissingAndTheErrorNamesBoth(t *testing.T) {
	within := holding(t, "a\u00a0b.txt", "a\u202fb.txt", "Budget 2024.xlsx", "private budget.xlsx", ".ganderignore")
	path := within.Follow("a b.txt")
	testkit.Equal(t, filepath.Base(path), "a b.txt")
	testkit.Equal(t, errors.Is(within.Missing(path), fs.ErrNotExist), true)
	testkit.Contains(t, within.Missing(path).Error(), `"a\u00a0b.txt", "a\u202fb.txt"`)
	path = within.Follow("budget.xlsx")
	testkit.Equal(t, within.Missing(path).Error(), path+`: file does not exist; the nearest: "Budget 2024.xlsx"`)
}

func TestAMissingFileIsFoundInAnotherFolderUnlessThatIsHidden(t *testing.T) {
	within := holding(t, "2026/March/Rent.xlsx", "rents.xlsx", ".old/rent.xlsx", "private/rent.xlsx", ".ganderignore")
	path := within.Follow("rent.xlsx")
	_, nearest, _ := strings.Cut(within.Missing(path).Error(), "the nearest: ")
	testkit.Equal(t, filepath.ToSlash(nearest), `"2026/March/Rent.xlsx", "rents.xlsx"`)
}

func TestPatternsTakeBracketsAsPeopleMeanThem(t *testing.T) {
	within := holding(
		t,
		"Invoices [2024]/a [1].txt",
		"Invoices 2/other.txt",
		"scan [1].pdf",
		"scan 1.pdf",
		"scan 2.pdf",
		"{draft} é.md",
		"b.JPG",
		".hidden.jpg",
		"deep/er/c.png",
		"Photos.photoslibrary/originals/d.jpg",
		"Mail.app/Contents/e.png",
		"com.example.app/f.png",
	)
	for pattern, want := range map[string][]string{
		"Invoices [2024]/*.txt":  {"Invoices [2024]/a [1].txt"},
		"**/*[2024]/*":           {"Invoices [2024]/a [1].txt"},
		"Invoices [2023]/*.txt":  nil,
		"*[1].pdf":               {"scan [1].pdf"},
		`*\[1\].pdf`:             {"scan [1].pdf"},
		"scan [2]*":              nil,
		"scan [0-9].pdf":         {"scan 1.pdf", "scan 2.pdf"},
		"scan [12].pdf":          {"scan 1.pdf", "scan 2.pdf"},
		"{draft}\u00a0e\u0301*":  {"{draft} é.md"},
		"**/*.{jpg,png}":         {"b.JPG", "com.example.app/f.png", "deep/er/c.png"},
		"{deep/er,Invoices 2}/*": {"Invoices 2/other.txt", "deep/er/c.png"},
		"DEEP/**":                {"deep/er/c.png"},
		".*.jpg":                 {".hidden.jpg"},
		"*.app":                  {"Mail.app"},
	} {
		if filepath.Separator == '\\' && pattern[1] == '\\' {
			// A backslash parts two names on Windows.
			continue
		}
		_, paths, err := within.Glob(pattern, 100)
		testkit.Equal(t, err, nil)
		var got []string
		for _, path := range paths {
			got = append(got, filepath.ToSlash(fence.Short(within.Folder, path)))
		}
		if pattern == "DEEP/**" && len(got) == 1 {
			// A disk that ignores case keeps the name as it was typed.
			got[0] = "deep" + got[0][len("deep"):]
		}
		testkit.Equal(t, got, want)
	}
	_, _, err := within.Glob("Photos.photoslibrary/originals/*", 100)
	testkit.Contains(t, err.Error(), "not a folder to look through")
	testkit.Equal(t, fence.IsPattern("scan [3] {old}.pdf"), false)
}
