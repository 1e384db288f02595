package developer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

func TestARewriteKeepsTheEncodingMarkAndLineEndings(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct{ before, content, after string }{
		{"Name\r\nM\xfcller\r\n", "Name\nMüller\nSöder\n", "Name\r\nM\xfcller\r\nS\xf6der\r\n"},
		{"M\xfcller", "Mu\u0308ller €", "M\xfcller \x80"},
		{"\xef\xbb\xbfa\r\n", "é\nb\n", "\xef\xbb\xbfé\r\nb\r\n"},
		{"\xef\xbb\xbfa\n", "\uFEFFb\r\n", "\xef\xbb\xbfb\n"},
		{"\xff\xfea\x00\r\x00\n\x00", "é\n", "\xff\xfe\xe9\x00\r\x00\n\x00"},
		{"\xfe\xff\x00a", "é", "\xfe\xff\x00\xe9"},
		{"a\rb\r", "a\nc\n", "a\rc\r"},
		// Excel ends a row with CR LF, and a line inside a cell with LF.
		{"a,b\r\n1,\"x\ny\"\r\n", "a,b\n1,\"x\ny\"\n2,z\n", "a,b\r\n1,\"x\ny\"\r\n2,z\r\n"},
	} {
		path := f.put("a.csv", c.before)
		f.use("write_file", "path", "a.csv", "content", c.content)
		testkit.Equal(t, testkit.Read(t, path), c.after)
	}
}

func TestARewriteThatWouldDamageTheFileChangesNothing(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct{ name, before, content, reason string }{
		{"a.csv", "M\xfcller", "Łukasz", "which has no 'Ł'"},
		{"a.txt", "\xef\xbb\xbfcaf\xe9", "caf\uFFFD au lait", "could not be read"},
		{"a.docx", "PK\x03\x04\x00", "Dear Sir", "does not belong in a .docx"},
		{"a.sqlite", "SQLite format 3\x00", "select 1", "not a text file"},
	} {
		path := f.put(c.name, c.before)
		testkit.Contains(t, f.refusal("write_file", "path", c.name, "content", c.content), c.reason)
		testkit.Equal(t, testkit.Read(t, path), c.before)
	}
}

func TestTextIsNotSavedUnderAnotherFormatsName(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"a.docx", "a.PDF", "a.xlsx", "a.xls", "a.png", "a.rtf", "a.zip"} {
		testkit.Contains(
			t,
			f.refusal("write_file", "path", name, "content", "a,b"),
			"the content is text",
			"write_document",
		)
	}
	testkit.Equal(t, testkit.Names(f.folder), nil)

	f.use("write_file", "path", "cars.csv", "content", "BMW,3\n")
	f.use("write_file", "path", "a.rtf", "content", `{\rtf1 Hello}`)
	// Some banks give a text table this name, and it stays what it was.
	path := f.put("bank.xls", "a\tb\n")
	f.use("edit_file", "path", "bank.xls", "old_text", "b", "new_text", "c")
	testkit.Equal(t, testkit.Read(t, path), "a\tc\n")
}

func TestAWriteChecksTheFileAgainJustBeforeItReplacesIt(t *testing.T) {
	f := newFixture(t)
	f.put("old.txt", "planned")
	for _, name := range []string{"old.txt", "new.txt"} {
		call := f.invocation("write_file", testkit.Arguments("path", name, "content", "the model's"))
		path := f.put(name, "the user's")
		if _, err := f.tools.Lookup("write_file").Call(t.Context(), call); err == nil {
			t.Errorf("%s was replaced", name)
		}
		testkit.Equal(t, testkit.Read(t, path), "the user's")
	}
}

func TestAWriteReachesAllOfAFilesNames(t *testing.T) {
	f := newFixture(t)
	path := f.put("a.txt", "a long first text")
	other := filepath.Join(f.folder, "b.txt")
	testkit.OK(t, os.Link(path, other))
	f.use("write_file", "path", "a.txt", "content", "short")
	testkit.Equal(t, testkit.Read(t, other), "short")
	f.use("edit_file", "path", "b.txt", "old_text", "short", "new_text", "longer again")
	testkit.Equal(t, testkit.Read(t, path), "longer again")
}

func TestTheNextWriteClearsWhatAKilledOneLeft(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"a.txt", strings.Repeat("é", 120) + ".txt"} {
		path := f.put(name, "old")
		testkit.OK(t, os.WriteFile(disk.Unfinished(path), []byte("half"), 0o600))
		f.use("write_file", "path", name, "content", "new")
		testkit.Equal(t, testkit.Names(f.folder), []string{name})
		testkit.OK(t, os.Remove(path))
	}
}

func TestAnEditChangesOnlyTheWordsThatDiffer(t *testing.T) {
	f := newFixture(t)
	path := f.put("Cafe\u0301\u202fnotes.md", "The tenant’s rent is 5\u00a0euros.\r\n")
	f.use(
		"edit_file",
		"path",
		"café notes.md",
		"old_text",
		"tenant's rent is 5 euros.\n",
		"new_text",
		"tenant's rent is 6 euros.\nSigned\n",
	)
	testkit.Equal(t, testkit.Read(t, path), "The tenant’s rent is 6\u00a0euros.\r\nSigned\r\n")
}
