package developer

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

// usersCache is found before the tests get a home of their own, so that pdfium is not compiled on every run.
var usersCache, _ = os.UserCacheDir()

func TestFortyInvoicesFitOneCall(t *testing.T) {
	if runtime.GOOS == "linux" {
		t.Setenv("XDG_CACHE_HOME", usersCache)
	}
	f := newFixture(t)
	source := testkit.Write(
		t,
		t.TempDir(),
		"invoice.html",
		"<h1>Invoice 1001</h1><p>Acme Supplies Ltd, 12 High Street, Leeds</p><table width=100%>"+
			strings.Repeat(
				"<tr><td>Printer paper, A4, five reams<td>2<td>12.50<td>25.00",
				12,
			)+"<tr><td>Total<td><td><td>300.00</table><p>"+strings.Repeat("Payment is due in 30 days. ", 12),
	)
	invoice := testkit.Read(t, testkit.Office(t, "pdf:writer_web_pdf_Export", source)[0])
	for i := range 40 {
		f.put(fmt.Sprintf("bills/%02d.PDF", i), invoice)
	}
	f.put("bills/cut.pdf", invoice[:300])
	text := f.use("read_file", "path", "bills/*.pdf")
	testkit.Equal(
		t,
		strings.HasPrefix(text, "40 of 41 read.\nNot read: "+filepath.Join("bills", "cut.pdf")+": it is damaged"),
		true,
	)
	testkit.Equal(t, strings.Count(text, "|Total|||300.00|"), 40)
}

func TestWhatHasNoRoomIsNamedAndCanBeReadNext(t *testing.T) {
	f := newFixture(t)
	f.put("a.txt", strings.Repeat("a", manyBytes))
	f.put("b.txt", strings.Repeat("b", manyBytes/2))
	f.put("c.txt", strings.Repeat("c", manyBytes/2))
	testkit.Contains(
		t,
		f.use("read_file", "path", "*.txt"),
		"1 of 3 read.",
		"a.txt: it is too long",
		"offset 3: c.txt",
		"=== b.txt ===",
	)
	testkit.Contains(t, f.use("read_file", "path", "*.txt", "offset", 3), "=== c.txt ===")
	testkit.Contains(t, f.refusal("read_file", "path", "*.pdf"), "no file matches")

	for i := range reading.MaxPictures + 1 {
		f.put(fmt.Sprintf("%d.png", i), testkit.PNG)
	}
	output := f.call("read_file", testkit.Arguments("path", "*.png"))
	testkit.Equal(t, len(output.Pictures), reading.MaxPictures)
	testkit.Contains(
		t,
		output.Text,
		"=== 1.png ===\n[PNG image, with no date taken.]\n[Image 2 of this result]",
		"offset 6: 5.png",
	)
}

func TestAPatternIsPlannedAndFenced(t *testing.T) {
	f := newFixture(t)
	outside := newFixture(t)
	inside := f.put("a.txt", "mine")
	secret := outside.put("s.txt", "secret")
	testkit.Equal(
		t,
		f.invocation("read_file", testkit.Arguments("path", "*.txt")).Plan.Reads,
		[]string{f.folder, inside},
	)
	testkit.Lacks(t, f.use("read_file", "path", filepath.Join(outside.folder, "*.txt")), "secret")
	if os.Symlink(secret, filepath.Join(f.folder, "link.txt")) == nil {
		testkit.Lacks(t, f.use("read_file", "path", "*.txt"), "secret")
	}
	f.put("[draft].txt", "literal")
	testkit.Equal(t, f.use("read_file", "path", "[draft].txt"), "literal")
}

func TestATableIsReadByRangeOrAsSaved(t *testing.T) {
	f := newFixture(t)
	f.put("a.csv", "a;b\n1;caf\xe9\n")
	testkit.Equal(t, f.use("read_file", "path", "a.csv", "range", "B2"), "||B|\n|-|-|\n|2|café|")
	testkit.Equal(t, f.use("read_file", "path", "a.csv", "raw", true), "a;b\n1;café\n")
	testkit.Contains(
		t,
		f.refusal("edit_file", "path", "a.csv", "old_text", "1", "new_text", "一"),
		"is unchanged: it is saved as windows-1252",
	)
}
