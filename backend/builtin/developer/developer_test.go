package developer

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/office/docsearch"
	"gander/backend/platform/disk"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
	"gander/backend/safety/sandbox"
	"gander/backend/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// A fixture is the extension at work in a folder, with no sandbox, and a user who declines.
type fixture struct {
	t      *testing.T
	folder string
	tools  *tool.Set
}

func newFixture(t *testing.T) fixture {
	return fixture{t, disk.Real(t.TempDir()), tool.NewSet(New(docsearch.Index{}).Tools)}
}

func (f fixture) invocation(name string, arguments json.RawMessage) tool.Invocation {
	within := &fence.Fence{Folder: f.folder}
	return tool.Invocation{
		Arguments: arguments,
		Fence:     within,
		Plan:      f.tools.Lookup(name).Plan(within, arguments),
		Progress:  func(string) {},
		Waited:    func() bool { return false },
		Ask: func(context.Context, chat.Request) (chat.Answer, error) {
			return chat.Answer{Choice: chat.ChoiceNo}, nil
		},
		Start: func(command *exec.Cmd) (*sandbox.Run, error) {
			return sandbox.Sandbox{Kind: sandbox.None}.Start(command, sandbox.Policy{})
		},
	}
}

func (f fixture) call(name string, arguments json.RawMessage) tool.Output {
	if f.tools.Lookup(name) == nil {
		f.t.Fatalf("there is no tool %q: add its tool.New(descriptions, ...) to New in developer.go", name)
	}
	output, err := f.tools.Lookup(name).Call(f.t.Context(), f.invocation(name, arguments))
	if err != nil {
		return tool.Output{Failed: true, Text: err.Error()}
	}
	return output
}

func (f fixture) use(name string, pairs ...any) string {
	f.t.Helper()
	output := f.call(name, testkit.Arguments(pairs...))
	if output.Failed {
		f.t.Fatalf("%s failed: %s", name, output.Text)
	}
	return output.Text
}

// refusal returns why a call failed, as it must.
func (f fixture) refusal(name string, pairs ...any) string {
	f.t.Helper()
	output := f.call(name, testkit.Arguments(pairs...))
	if !output.Failed {
		f.t.Errorf("%s succeeded: %.200s", name, output.Text)
	}
	return output.Text
}

func (f fixture) preview(name string, pairs ...any) chat.Preview {
	return f.invocation(name, testkit.Arguments(pairs...)).Plan.Preview
}

func (f fixture) put(name, content string) string { return testkit.Write(f.t, f.folder, name, content) }

func effect(key string, grave bool) chat.Effect {
	return chat.Effect{Phrase: chat.NewPhrase(key), Grave: grave}
}

func TestEachToolIsDescribedAndPresented(t *testing.T) {
	f := newFixture(t)
	// The gate neither asks about a read-only tool nor prepares to undo it, so each has to be confirmed here.
	readOnly := []string{"read_file", "list_files", "search_files", "find_duplicates"}
	for _, offered := range f.tools.Offered {
		tool := f.tools.Lookup(offered.Name)
		if tool.ReadOnly != slices.Contains(readOnly, tool.Name) {
			t.Errorf("%s has ReadOnly %v: mend its Spec, or this test's list readOnly", tool.Name, tool.ReadOnly)
		}
		written := strings.TrimSpace(testkit.Read(t, "descriptions", tool.Name+".md"))
		testkit.Equal(t, tool.Description, strings.ReplaceAll(written, "{{shell}}", shellName()))
		for _, odd := range []json.RawMessage{nil, []byte(`{}`), []byte(`{"path":7,"command":[],"query":null}`)} {
			if tool.Describe(f.folder, odd).Verb == "" || tool.Plan(&fence.Fence{Folder: f.folder}, odd).Writes != nil {
				t.Errorf("%s cannot present %s", tool.Name, odd)
			}
		}
	}
}

func TestReadingIsPaged(t *testing.T) {
	f := newFixture(t)
	f.put("short", "a\r\nb\r\nc\r\nd")
	f.put("empty", "")
	f.put("long", strings.Repeat("x\n", pageLines+1))
	testkit.Equal(t, f.use("read_file", "path", "short"), "a\nb\nc\nd")
	testkit.Equal(
		t,
		f.use("read_file", "path", "short", "offset", 2, "limit", 2),
		"b\nc\n\n[Lines 2 to 3 of 4. Read on with offset 4.]",
	)
	testkit.Equal(t, f.use("read_file", "path", "empty"), "(The file is empty.)")
	testkit.Contains(t, f.use("read_file", "path", "long", "limit", 9999), "[Lines 1 to 2000 of 2001.")
	testkit.Contains(t, f.refusal("read_file", "path", "short", "offset", 5), "only 4 lines")
}

func TestOneHugeLineCanBeReadToItsEnd(t *testing.T) {
	f := newFixture(t)
	line := strings.Repeat("€", pageBytes-10)
	f.put("line", line)
	var read strings.Builder
	for offset := 1; offset <= 3; offset++ {
		page, _, _ := strings.Cut(f.use("read_file", "path", "line", "offset", offset), "\n[Lines")
		read.WriteString(page)
	}
	testkit.Equal(t, read.String() == line, true)
}

func TestReadingKnowsWhatIsNotPlainText(t *testing.T) {
	f := newFixture(t)
	f.put("photo.txt", testkit.PNG)
	testkit.Equal(t, f.call("read_file", testkit.Arguments("path", "photo.txt")).Pictures,
		[]tool.Picture{{MediaType: "image/png", Data: []byte(testkit.PNG)}})

	f.put("latin", "caf\xe9")
	f.put("marked", "\xef\xbb\xbfa"+strings.Repeat("b\x80", 10)+strings.Repeat("\x80", pageBytes+1))
	testkit.Contains(t, f.use("read_file", "path", "latin"), "café")
	testkit.Contains(t, f.use("read_file", "path", "marked"), "ab\uFFFD", "do not fit")

	f.put("binary", "a\x00b")
	f.put("cut.docx", "PK\x03\x04")
	testkit.OK(t, os.Truncate(f.put("huge", ""), filetool.MaxBytes+1))
	for path, reason := range map[string]string{
		"binary": "neither plain text", "cut.docx": "is damaged", "huge": "limit of 64 MB", ".": "is a folder", "missing": "does not exist",
	} {
		testkit.Contains(t, f.refusal("read_file", "path", path), reason)
	}
}

func TestWritingMakesFoldersAndReplaces(t *testing.T) {
	f := newFixture(t)
	for _, content := range []string{"first\r\n", "2"} {
		f.use("write_file", "path", "new/deep/a.txt", "content", content)
		testkit.Equal(t, testkit.Read(t, f.folder, "new/deep/a.txt"), content)
	}
	testkit.Equal(t, testkit.Names(f.folder, "new/deep"), []string{"a.txt"})
	testkit.Contains(t, f.refusal("write_file", "path", "new", "content", ""), "not an ordinary file")
	// Forgotten content must not empty the file.
	f.refusal("write_file", "path", "new/deep/a.txt")
	testkit.OK(t, os.Chmod(filepath.Join(f.folder, "new/deep/a.txt"), 0o400))
	testkit.Contains(t, f.refusal("write_file", "path", "new/deep/a.txt", "content", "3"), "read-only")
	testkit.Equal(t, testkit.Read(t, f.folder, "new/deep/a.txt"), "2")
}

func TestAnEditKeepsTheEncodingAndLineEndings(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct{ before, after string }{
		{"a\nb\nz", "é\nc\nz"},
		{"a\r\nb\r\nz\n", "é\r\nc\r\nz\n"},
		{"a\rb\rz", "é\rc\rz"},
		{"a\nb caf\xe9", "\xe9\nc caf\xe9"},
		{"\xef\xbb\xbfa\nb", "\xef\xbb\xbfé\nc"},
		{"\xff\xfea\x00\r\x00\n\x00b\x00", "\xff\xfe\xe9\x00\r\x00\n\x00c\x00"},
		{"\xfe\xff\x00a\x00\n\x00b", "\xfe\xff\x00\xe9\x00\n\x00c"},
	} {
		path := f.put("file", c.before)
		f.use("edit_file", "path", path, "old_text", "a\nb", "new_text", "é\nc")
		testkit.Equal(t, testkit.Read(t, path), c.after)
	}
}

func TestADoubtfulEditChangesNothing(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct{ content, old, reason string }{
		{"a a", "a", "occurs 2 times"}, {"a", "b", "does not occur"}, {"a", "", "is empty"},
		{"\xef\xbb\xbfcaf\xe9", "caf", "would damage"}, {"a\x00", "a", "not a text file"},
	} {
		path := f.put("file", c.content)
		testkit.Contains(t, f.refusal("edit_file", "path", path, "old_text", c.old, "new_text", "x"), c.reason)
		testkit.Equal(t, testkit.Read(t, path), c.content)
	}
}

func TestListingGoesDeepOnlyWithAPattern(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"a.txt", "sub/B.PDF", ".git/c.pdf", "node_modules/d.pdf"} {
		f.put(name, "four")
	}
	top := f.use("list_files")
	testkit.Contains(t, top, "a.txt\t4 bytes", "sub/", ".git/")
	testkit.Lacks(t, top, "B.PDF")
	found := f.use("list_files", "pattern", "*.pdf")
	testkit.Contains(t, found, "sub/B.PDF")
	testkit.Lacks(t, found, "a.txt", "c.pdf", "d.pdf")
	testkit.Equal(t, f.use("list_files", "path", "sub", "pattern", "*.txt"), "(Nothing is there.)")
	testkit.Contains(t, f.refusal("list_files", "pattern", "["), "not a valid pattern")
	f.refusal("list_files", "path", "missing")

	for i := range maxListed + 1 {
		f.put(fmt.Sprint("many/", i), "")
	}
	testkit.Contains(t, f.use("list_files", "path", "many"), "[The first 800 of 801.")
}

func TestSearchingFindsLinesAndSaysWhatItPassedOver(t *testing.T) {
	f := newFixture(t)
	f.put("a.md", "none\r\nTotal (net): 5\r\n")
	f.put("sub/b.txt", "total: 7")
	f.put("binary", "total\x00")
	testkit.Equal(
		t,
		f.use("search_files", "query", "total ("),
		"[Not searched, as of an unknown kind: 1 with no ending.]\na.md:2: Total (net): 5"+oneMatch,
	)
	byExpression := f.use("search_files", "query", `: \d`, "regex", true, "pattern", "*.txt")
	testkit.Equal(t, byExpression, "sub/b.txt:1: total: 7"+oneMatch)
	testkit.Equal(t, f.use("search_files", "query", "absent", "path", "a.md"), "(No line matches.)")
	f.refusal("search_files", "query", "(", "regex", true)

	f.put("many", strings.Repeat(strings.Repeat("-", 1000)+"hit\n", maxMatches+1))
	found := f.use("search_files", "query", "hit", "path", "many")
	testkit.Contains(t, found, "many:200: "+strings.Repeat("-", 120)+"hit\n[The best 200 of 201.")
}

func TestAPreviewShowsTheChangeAndMakesNone(t *testing.T) {
	f := newFixture(t)
	path := f.put("a.txt", "one\ntwo\n")
	testkit.Equal(t, f.preview("write_file", "path", "b.txt", "content", "new"), chat.Preview{
		Place: filepath.Join(
			f.folder,
			"b.txt",
		),
		Effects: []chat.Effect{effect("effect.createsFile", false)},
		Diff:    "@@ -0,0 +1 @@\n+new\n",
	})
	replacing := f.preview("write_file", "path", "a.txt", "content", "new")
	testkit.Equal(t, replacing.Effects, []chat.Effect{effect("effect.replacesFile", true)})
	testkit.Contains(t, replacing.Diff, "-one\n-two\n+new\n")
	testkit.Contains(
		t,
		f.preview("edit_file", "path", "a.txt", "old_text", "two", "new_text", "2").Diff,
		" one\n-two\n+2\n",
	)
	testkit.Equal(t, testkit.Names(f.folder), []string{"a.txt"})
	testkit.Equal(t, testkit.Read(t, path), "one\ntwo\n")
}

func TestAPlanNamesAReachBeyondTheFolderAndTheToolStaysIn(t *testing.T) {
	f := newFixture(t)
	home, err := os.UserHomeDir()
	testkit.OK(t, err)
	for path, place := range map[string]string{
		"sub/../../x": filepath.Join(filepath.Dir(f.folder), "x"), f.folder + "-twin": f.folder + "-twin", "~/x": filepath.Join(disk.Real(home), "x"),
	} {
		testkit.Equal(t, f.invocation("read_file", testkit.Arguments("path", path)).Plan.Reads, []string{place})
		testkit.Contains(t, f.refusal("write_file", "path", path, "content", ""), "outside")
	}
}

func TestALongCommandIsShownWholeWithItsEffect(t *testing.T) {
	command := "echo " + strings.Repeat("harmless ", 70) + "; rm notes.txt"
	preview := newFixture(t).preview("shell", "command", command)
	testkit.Equal(t, preview.Command, command)
	testkit.Equal(
		t,
		preview.Effects,
		[]chat.Effect{{Phrase: chat.NewPhrase("effect.deletes", "list", "notes.txt"), Grave: true}},
	)
}

// The preview and the tool each decode the arguments, and JSON leaves room to differ.
func TestAToolDoesWhatItsPreviewShowsOrNothing(t *testing.T) {
	for _, arguments := range []string{
		`{"path":"a","path":"b","content":"one","content":"two"}`,
		`{"path":"a","Path":"b","content":"one"}`,
		`{"PATH":"b","path":"a","content":"one","Content":"two"}`,
		`{"path":"a","content":"one","content":null}`,
		`{"path":"a","path":7,"content":"one"}`,
		`{"path":7,"p\u0061th":"b","content":"one"}`,
	} {
		f := newFixture(t)
		preview := f.invocation("write_file", []byte(arguments)).Plan.Preview
		if f.call("write_file", []byte(arguments)).Failed {
			testkit.Equal(t, testkit.Names(f.folder), nil)
			continue
		}
		testkit.Equal(t, testkit.Names(f.folder), []string{filepath.Base(preview.Place)})
		testkit.Equal(t, preview.Diff, text.Diff("", testkit.Read(t, preview.Place)))
	}
}
