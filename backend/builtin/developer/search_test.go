package developer

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"gander/backend/builtin/filetool"
	"gander/backend/extension/tool"
	"gander/backend/office/docsearch"
	"gander/backend/office/docwrite"
	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

// oneMatch ends a result with a single passage.
const oneMatch = "\n[All matches are shown. Passages: 1. Files: 1.]"

// documentOf returns a document of the kind that a name's ending stands for.
func documentOf(t testing.TB, name, markdown string) string {
	if runtime.GOOS == "linux" {
		t.Setenv("XDG_CACHE_HOME", usersCache)
	}
	format, err := docwrite.FormatOf(name)
	testkit.OK(t, err)
	document, err := docwrite.Parse(markdown)
	testkit.OK(t, err)
	data, err := document.Write(t.Context(), format, nil)
	testkit.OK(t, err)
	return string(data)
}

func workbookOf(t testing.TB, fill func(*excelize.File), options ...excelize.Options) string {
	book := excelize.NewFile()
	fill(book)
	var data strings.Builder
	testkit.OK(t, book.Write(&data, options...))
	return data.String()
}

// putInCloud makes the files of a name seem to be placeholders.
func putInCloud(t *testing.T, name string) {
	t.Cleanup(func() { lstat = disk.Lstat })
	lstat = func(path string) (disk.Stat, error) {
		stat, err := disk.Lstat(path)
		stat.InCloud = filepath.Base(path) == name
		return stat, err
	}
}

// withIndex returns the fixture with an index, and a function that returns all that this has on the disk.
func (f fixture) withIndex() (_ fixture, stored func() string) {
	folder := f.t.TempDir()
	f.tools = tool.NewSet(New(docsearch.NewIndex(folder)).Tools)
	return f, func() string { return fmt.Sprint(testkit.Tree(f.t, folder)) }
}

func TestSearchingGivesThePlaceInEachKindOfDocument(t *testing.T) {
	f := newFixture(t)
	for name, markdown := range map[string]string{
		"lease.docx": "# Terms\n\nThe **medlar** tree stays.",
		"talk.pptx":  "# One\n\nNothing\n\n# Two\n\nA medlar tree",
		"long.pdf":   strings.Repeat("Nothing here.\n\n", 50) + "One medlar tree.",
	} {
		f.put(name, documentOf(t, name, markdown))
	}
	f.put("plants.xlsx", workbookOf(t, func(book *excelize.File) {
		testkit.OK(t, book.SetSheetRow("Sheet1", "B6000", &[]string{"Bed 4", "Medlar tree"}))
		testkit.OK(t, book.SetCellValue("Sheet1", "B7", "Old medlar tree"))
		testkit.OK(t, book.SetRowVisible("Sheet1", 7, false))
	}))
	f.put("plants.csv", "bed,plant\n4,medlar tree\n")
	f.put("page.html", "<p class=fruit>\nA <b>medlar</b>&nbsp;tree</p>")
	f.put("letter.eml", "From: a@example.com\nContent-Transfer-Encoding: base64\n\nTXkgbWVkbGFyIHRyZWU=\n")
	testkit.Contains(
		t,
		f.use("search_files", "query", "medlar tree"),
		`lease.docx, line 3, under "Terms": The `,
		"talk.pptx, slide 2: A medlar tree",
		"long.pdf, page 2: ",
		`plants.xlsx, sheet "Sheet1", cell C6000: |6000|Bed 4|Medlar tree|`,
		`plants.xlsx, sheet "Sheet1", cell B7 (hidden): `,
		"plants.csv:2: 4,medlar tree",
		"page.html, line 1: A ",
		"letter.eml, line 3: My medlar tree",
	)
	testkit.Equal(t, f.use("search_files", "query", "class=fruit"), "page.html:1: <p class=fruit>"+oneMatch)
	testkit.Equal(
		t,
		f.use("search_files", "query", "tree medlar", "path", "plants.csv"),
		"[The exact phrase was not found. These passages have all of its words.]\n"+
			"plants.csv:2: 4,medlar tree"+oneMatch,
	)
}

func TestWhatWasNotSearchedIsSaidFirst(t *testing.T) {
	f, _ := newFixture(t).withIndex()
	putInCloud(t, "cloud.txt")
	for _, name := range []string{"cloud.txt", "photo.jpg", "film.mp4", ".git/a.txt", "private.txt"} {
		f.put(name, "medlar")
	}
	f.put(".ganderignore", "private.txt")
	f.put("cut.docx", "PK\x03\x04")
	f.put("locked.xlsx", workbookOf(t, func(*excelize.File) {}, excelize.Options{Password: "secret"}))
	testkit.OK(t, os.Truncate(f.put("huge.log", ""), filetool.MaxBytes+1))
	want := []string{
		"[Not searched, as locked with a password: locked.xlsx.]",
		"[Not searched, as only in the cloud: cloud.txt.]",
		"[Not searched, as too large: huge.log.]",
		"[Not searched, as damaged: cut.docx.]",
		"[Not searched, as pictures: 1 .jpg. Set ocr to read them.]",
		"[Not searched, as of an unknown kind: 1 .mp4.]",
		"[Not searched, as hidden folders or packages, unless given as the path: .git.]",
		"[Files or folders not searched, by the user's ignore lists: 1.]",
		"(No line matches in what was searched. Files searched: 1.)",
	}
	// The second answer comes from the index.
	for range 2 {
		testkit.Equal(t, strings.Split(f.use("search_files", "query", "medlar"), "\n"), want)
	}
	testkit.Equal(t, f.use("search_files", "query", "medlar", "path", ".git"), "a.txt:1: medlar"+oneMatch)
	testkit.Contains(
		t,
		f.use("search_files", "query", "medlar", "pattern", "*.odd"),
		`none matches the pattern "*.odd"`,
	)
	testkit.Contains(t, f.use("search_files", "query", "medlar", "pattern", "cloud.*"), "(No file was searched.)")
}

func TestTheIndexForgetsWhatIsNowIgnored(t *testing.T) {
	f, stored := newFixture(t).withIndex()
	f.put("diary/may.txt", "medlar")
	testkit.Eventually(t, "the file is in the index", func() bool {
		testkit.Contains(t, f.use("search_files", "query", "medlar"), "may.txt")
		return strings.Contains(stored(), "medlar")
	})
	f.put(".ganderignore", "diary/")
	testkit.Lacks(t, f.use("search_files", "query", "medlar")+stored(), "may.txt", "medlar")
}

func TestIdenticalFilesAreNamedOnce(t *testing.T) {
	f, _ := newFixture(t).withIndex()
	for name, content := range map[string]string{"a.txt": "medlar", "b.txt": "medlar", "c.txt": "Medlar"} {
		f.put(name, content)
	}
	const want = "a.txt:1: medlar\n[Identical to a.txt: b.txt.]\nc.txt:1: Medlar\n" +
		"[All matches are shown. Passages: 2. Files: 2.]"
	for range 2 {
		testkit.Equal(t, f.use("search_files", "query", "medlar"), want)
	}
}

func TestAMissSaysWhichWordsAreNowhere(t *testing.T) {
	f := newFixture(t)
	f.put("a.txt", "Alice Johnson")
	f.put("b[.txt", "Alice")
	const want = `(No line matches. In no file: "jonson". Files with single words: "alice" in 2.)`
	testkit.Equal(t, f.use("search_files", "query", "Alice Jonson"), want)
	testkit.Equal(t, f.use("search_files", "query", "Alice", "pattern", "b[.txt"), "b[.txt:1: Alice"+oneMatch)
}

func TestGapsAreBriefAndTellAPartFromAWholeFile(t *testing.T) {
	f := newFixture(t)
	f.put("a.html", "<p>medlar</p><p hidden>quince</p>")
	for name := range strings.FieldsSeq("a.png b.PNG c.jpg d.gif e.bmp a.docx b.docx c.docx d.docx") {
		f.put(name, "PK\x03\x04")
	}
	testkit.Contains(
		t,
		f.use("search_files", "query", "medlar"),
		"[Not searched, as damaged: a.docx, b.docx, c.docx and 1 more.]",
		"[Searched except for a part, as left out in reading: a.html (hidden text).]",
		"[Not searched, as pictures: 2 .png, 1 .bmp, 2 others. Set ocr to read them.]",
	)
}
