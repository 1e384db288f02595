package developer

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func filled(t *testing.T, names ...string) fixture {
	f := newFixture(t)
	for _, name := range names {
		f.put(name, name)
	}
	return f
}

// files lists each file as "name=content", or by its name if that is its content.
func (f fixture) files() string {
	var files []string
	for _, name := range slices.Sorted(maps.Keys(testkit.Tree(f.t, f.folder))) {
		if content, err := os.ReadFile(filepath.Join(f.folder, name)); err == nil {
			name = filepath.ToSlash(name)
			files = append(files, strings.TrimSuffix(name+"="+string(content), "="+name))
		}
	}
	return strings.Join(files, " ")
}

func transfers(pairs ...string) (list []transfer) {
	for pair := range slices.Chunk(pairs, 2) {
		list = append(list, transfer{pair[0], pair[1]})
	}
	return list
}

func TestPatternsSortAFolderAndTheFirstEntryWins(t *testing.T) {
	f := filled(t, "a.JPG", "b.png", "c.pdf", "[d].txt", ".hidden", "old/e.jpg")
	moves := transfers("*.{jpg,png}", "Photos/", "[d].txt", "d.txt", "*", "Other")
	testkit.Equal(t, len(f.preview("move_files", "moves", moves).Moves), 4)
	testkit.Equal(
		t,
		*f.call("move_files", testkit.Arguments("moves", moves)).Action,
		chat.Action{Verb: chat.VerbMove, Count: 4, Into: 3},
	)
	testkit.Equal(
		t,
		f.files(),
		".hidden Other/c.pdf=c.pdf Photos/a.JPG=a.JPG Photos/b.png=b.png d.txt=[d].txt old/e.jpg",
	)
}

func TestANameThatIsTakenIsNeverOverwritten(t *testing.T) {
	f := filled(t, "x.txt", "one/x.txt", "two/X.txt")
	moves := transfers("one/x.txt", "x.txt", "two/X.txt", "x.txt")
	testkit.Equal(t, f.preview("move_files", "moves", moves).Moves[0].Renamed, true)
	testkit.Contains(t, f.use("move_files", "moves", moves), "is now x (2).txt, since the name was taken")
	f.use("copy_files", "copies", transfers("x.txt", "x.txt"))
	testkit.Equal(t, f.files(), "x (2).txt=one/x.txt x (3).txt=two/X.txt x (4).txt=x.txt x.txt")

	// Nor is one that has been taken since the plan was shown.
	call := f.invocation("move_files", testkit.Arguments("moves", transfers("x.txt", "late")))
	f.put("late", "late")
	output, _ := f.tools.Lookup("move_files").Call(t.Context(), call)
	testkit.Contains(t, output.Text, "is there already")
	testkit.Equal(t, testkit.Read(t, f.folder, "late"), "late")
}

func TestSwapsAndChainsHappenAtOnce(t *testing.T) {
	f := filled(t, "a", "b", "1", "2", "left/l", "right/r")
	f.use("move_files", "moves", transfers("a", "b", "b", "a", "1", "2", "2", "3", "left", "right", "right", "left"))
	testkit.Equal(t, f.files(), "2=1 3=2 a=b b=a left/r=right/r right/l=left/l")
}

func TestABatchThatCannotWorkDoesNothing(t *testing.T) {
	f := filled(t, "a", "box/b")
	for reason, moves := range map[string][]transfer{
		`there is no "missing"`: transfers("a", "z", "missing", "y"), "no file matches": transfers("*.none", "x/"),
		"use two calls": transfers("box", "box/inner"), "itself in this call": transfers("box", "crate", "box/b", "c"),
	} {
		testkit.Contains(t, f.refusal("move_files", "moves", moves), reason)
	}
	testkit.Contains(t, f.refusal("copy_files", "copies", transfers("box", "box/inner")), "use two calls")
	f.refusal("trash_files", "paths", []string{"."})
	f.refusal("trash_files", "paths", []string{""})
	testkit.Equal(t, f.files(), "a box/b")
}

func TestIgnoredFilesAreLeftAloneByEveryTool(t *testing.T) {
	f := filled(t, "open.txt", "Diary.txt", "taxes/2026.txt", "box/key.pem", "box/note.txt")
	f.put(".gooseignore", "\xef\xbb\xbf# mine\r\ndiary.*\r\n/taxes/\r\n")
	f.put(".ganderignore", "*.pem")
	f.put("box/.ganderignore", "!key.pem")
	for _, path := range []string{"Diary.txt", "taxes/2026.txt", "box/key.pem"} {
		testkit.Contains(t, f.refusal("read_file", "path", path), ".gooseignore")
		f.refusal("write_file", "path", path, "content", "")
		f.refusal("trash_files", "paths", []string{path})
	}
	f.refusal("write_file", "path", ".gooseignore", "content", "")
	f.refusal("move_files", "moves", transfers("box", "crate"))
	testkit.Lacks(
		t,
		f.use("list_files", "pattern", "*")+f.use("search_files", "query", "txt"),
		"Diary",
		"taxes",
		"key.pem",
	)

	f.use("copy_files", "copies", transfers("box/*", "copy/", "*.txt", "copy/"))
	f.use("zip_files", "paths", []string{"box"}, "to", "box.zip")
	testkit.Equal(t, testkit.Names(f.folder, "copy"), []string{"note.txt", "open.txt"})
	testkit.Lacks(t, testkit.Read(t, f.folder, "box.zip"), "key.pem")
}

func TestAZipComesBackAsItWentIn(t *testing.T) {
	f := filled(t, "box/é.txt", "box/deep/b", "c")
	testkit.Contains(t, f.use("zip_files", "paths", []string{"box", "c"}, "to", "box.zip"), "Packed 3 files")
	testkit.Contains(t, f.use("unzip_file", "path", "box.zip"), "3 files into box (2)")
	testkit.Equal(t, testkit.Read(t, f.folder, "box (2)/box/é.txt"), "box/é.txt")
	original, _ := os.Stat(filepath.Join(f.folder, "c"))
	unpacked, _ := os.Stat(filepath.Join(f.folder, "box (2)/c"))
	testkit.Equal(t, unpacked.ModTime().Unix(), original.ModTime().Unix())
	testkit.Contains(t, f.refusal("unzip_file", "path", "c"), "not a zip file")
}

func TestAZipThatLeadsOutLeavesNothing(t *testing.T) {
	f := newFixture(t)
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	for _, name := range []string{"fine", "../escaped"} {
		_, err := archive.Create(name)
		testkit.OK(t, err)
	}
	testkit.OK(t, archive.Close())
	f.put("odd.zip", packed.String())
	f.refusal("unzip_file", "path", "odd.zip")
	testkit.Equal(t, testkit.Names(f.folder), []string{"odd.zip"})
}

func TestDuplicatesAreFoundByContent(t *testing.T) {
	f := newFixture(t)
	for name, content := range map[string]string{"a": "same", "sub/b": "same", "c": "else", "d": "", "e": ""} {
		f.put(name, content)
	}
	testkit.Equal(t, filepath.ToSlash(f.use("find_duplicates")), "4 bytes each:\ta\tsub/b")
}

func TestAFileThatReadsShorterThanItClaimsIsNotCopied(t *testing.T) {
	file, err := os.Open(newFixture(t).put("placeholder", ""))
	testkit.OK(t, err)
	defer file.Close()
	testkit.Contains(t, fmt.Sprint(copyWhole(t.Context(), io.Discard, file, 2<<20)), "only in the cloud")
}

func TestAFileThatIsOpenInOfficeWaitsForRetry(t *testing.T) {
	f := filled(t, "budget.xlsx", "~$budget.xlsx", "other")
	arguments := testkit.Arguments("moves", transfers("budget.xlsx", "old/", "other", "old/"))
	testkit.Contains(t, f.call("move_files", arguments).Text, "Moved 1 of 2", "open in another program")

	call := f.invocation("move_files", testkit.Arguments("moves", transfers("budget.xlsx", "old/")))
	call.Ask = func(_ context.Context, request chat.Request) (chat.Answer, error) {
		testkit.Equal(t, request.Question.Text, "budget.xlsx is open in another program. Close it, then retry.")
		return chat.Answer{Choice: chat.ChoiceYes, Text: request.Question.Choices[0]}, nil
	}
	_, err := f.tools.Lookup("move_files").Call(t.Context(), call)
	testkit.OK(t, err)
	testkit.Equal(t, testkit.Names(f.folder, "old"), []string{"budget.xlsx", "other"})
}

func TestANameWithAnInvisibleCharacterCanBeNamed(t *testing.T) {
	testkit.Equal(t, filled(t, "a\u200bb").use("read_file", "path", "a‹U+200B›b"), "a\u200bb")
}
