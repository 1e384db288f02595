package developer

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/testkit"
)

func (f fixture) run(name string, call tool.Invocation) tool.Output {
	f.t.Helper()
	output, err := f.tools.Lookup(name).Call(f.t.Context(), call)
	testkit.OK(f.t, err)
	return output
}

func retry(request chat.Request) (chat.Answer, error) {
	return chat.Answer{Choice: chat.ChoiceYes, Text: request.Question.Choices[0]}, nil
}

// pretendInCloud makes a placeholder of each file whose name begins with "cloud".
func pretendInCloud(t *testing.T) {
	usual := isPlaceholder
	t.Cleanup(func() { isPlaceholder = usual })
	isPlaceholder = func(path string) bool { return strings.HasPrefix(filepath.Base(path), "cloud") }
}

func TestOneFileIsCopiedToManyNames(t *testing.T) {
	f := filled(t, "form.txt")
	copies := transfers("*.txt", "one/", "*.txt", "two/", "form.txt", "one/")
	for i := range 25 {
		copies = append(copies, transfer{"form.txt", fmt.Sprintf("pupils/%d.txt", i)})
	}
	testkit.Contains(t, f.use("copy_files", "copies", copies), "Copied 27 of 27")
	testkit.Equal(t, len(testkit.Names(f.folder, "pupils")), 25)
	testkit.Equal(
		t,
		slices.Concat(testkit.Names(f.folder, "one"), testkit.Names(f.folder, "two")),
		[]string{"form.txt", "form.txt"},
	)
}

func TestBatchesTakeNamesAsPeopleTypeThem(t *testing.T) {
	f := filled(t, "Bills [2024]/a [1].txt", "Bills 2/other.txt", "scan 1.pdf", "at 1\u202fAM", "Trip.pages/part.txt")
	f.use("move_files", "moves", transfers("Bills [2024]/*.txt", "Done/", "at 1 AM", "at 1 AM"))
	testkit.Contains(t, f.refusal("trash_files", "paths", []string{"scan [1].pdf"}), "there is no", `"scan 1.pdf"`)
	f.use("trash_files", "paths", []string{"**/{part,other}.txt"})
	testkit.Equal(
		t,
		f.files(),
		"Done/a [1].txt=Bills [2024]/a [1].txt Trip.pages/part.txt at 1 AM=at 1\u202fAM scan 1.pdf",
	)
}

func TestAFolderCountsAsItsFiles(t *testing.T) {
	f := filled(t, "one/a", "one/deep/b", "two/c", "d")
	output := f.call("trash_files", testkit.Arguments("paths", []string{"one", "two", "d"}))
	testkit.Equal(t, *output.Action, chat.Action{Verb: chat.VerbTrash, Count: 4})
	testkit.Contains(t, output.Text, "Files in all: 4")
}

func TestAFileGoesIntoAFolderThatTheSameCallBrings(t *testing.T) {
	f := filled(t, "a", "box/a", "plain")
	f.use("move_files", "moves", transfers("a", "crate/a", "box", "crate"))
	testkit.Equal(t, f.files(), "crate/a=box/a crate/a (2)=a plain")
	testkit.Contains(
		t,
		f.refusal("move_files", "moves", transfers("crate/a", "plain/")),
		"is a file, so nothing can go into it",
	)
}

func TestAnotherEndingDoesNotConvertAFile(t *testing.T) {
	f := newFixture(t)
	f.put("dot.png", testkit.PNG)
	testkit.Contains(t, f.refusal("move_files", "moves", transfers("dot.png", "dot.pdf")), "does not convert")
	testkit.Contains(t, f.refusal("copy_files", "copies", transfers("dot.png", "dot.pdf")), "does not convert")
}

func TestAPlaceholderIsLeftOutOfADeletionAndTheRestGoes(t *testing.T) {
	pretendInCloud(t)
	f := filled(t, "a", "cloud", "box/b", "box/cloud")
	paths := []string{"*", "box"}
	testkit.Equal(t, len(f.preview("trash_files", "paths", paths).Effects[0].Moves), 2)
	testkit.Contains(
		t,
		f.use("trash_files", "paths", paths),
		"Deleted 1 of 1",
		"Left out cloud: it is only in the cloud",
		"Left out box",
	)
	testkit.Equal(t, f.files(), "box/b box/cloud cloud")
	testkit.Contains(t, f.refusal("trash_files", "paths", []string{"cloud"}), "only in the cloud")
}

// movingTo plans moves in a chat that may also write in another folder.
func (f fixture) movingTo(other string, moves []transfer) tool.Invocation {
	call := f.invocation("move_files", testkit.Arguments("moves", moves))
	call.Fence = call.Fence.With(nil, []string{other})
	call.Plan = f.tools.Lookup("move_files").Plan(call.Fence, call.Arguments)
	return call
}

func TestAPlaceholderMovesOnItsDiskWithoutBeingKept(t *testing.T) {
	pretendInCloud(t)
	f := filled(t, "a", "cloud")
	other := newFixture(t)
	call := f.movingTo(other.folder, transfers("*", other.folder))
	testkit.Equal(t, call.Plan.Destroys, []string{filepath.Join(f.folder, "a")})
	f.run("move_files", call)
	testkit.Equal(t, other.files(), "a cloud")
}

func TestAnOpenFileInsideAFolderIsNamedAndWaitsForRetry(t *testing.T) {
	for tool, arguments := range map[string][]any{"move_files": {"moves", transfers("box", "crate")}, "trash_files": {"paths", []string{"box"}}} {
		f := filled(t, "box/a", "box/deep/budget.xlsx", "box/deep/~$budget.xlsx")
		testkit.Contains(t, f.refusal(tool, arguments...), "open in another program")
		testkit.Equal(t, f.files(), "box/a box/deep/budget.xlsx box/deep/~$budget.xlsx")

		call := f.invocation(tool, testkit.Arguments(arguments...))
		var asked []string
		call.Ask = func(_ context.Context, request chat.Request) (chat.Answer, error) {
			asked = append(asked, request.Question.Text)
			return retry(request)
		}
		f.run(tool, call)
		testkit.Equal(t, asked, []string{"budget.xlsx is open in another program. Close it, then retry."})
		testkit.Equal(t, exists(filepath.Join(f.folder, "box")), false)
	}
}

// Undoing after a crash looks only where the plan has said, and until then the user has to be able to see each file.
func TestHalfWayThroughARingEachFileHasAVisibleNameFromThePlan(t *testing.T) {
	f := filled(t, "one.doc", "two.doc", "three.doc", "~$two.doc")
	call := f.invocation(
		"move_files",
		testkit.Arguments("moves", transfers("one.doc", "two.doc", "two.doc", "three.doc", "three.doc", "one.doc")),
	)
	var halfWay []string
	call.Ask = func(_ context.Context, request chat.Request) (chat.Answer, error) {
		halfWay = testkit.Names(f.folder)
		return retry(request)
	}
	f.run("move_files", call)
	testkit.Equal(t, halfWay, []string{"one (being renamed by Gander).doc", "one.doc", "two.doc", "~$two.doc"})
	testkit.Equal(t, slices.Contains(call.Plan.Writes, filepath.Join(f.folder, halfWay[0])), true)
	testkit.Equal(t, f.files(), "one.doc=three.doc three.doc=two.doc two.doc=one.doc ~$two.doc")
}

func TestARingThatCannotCloseIsTakenBack(t *testing.T) {
	f := filled(t, "one.doc", "two.doc", "three.doc", "~$two.doc", "x")
	moves := transfers("one.doc", "two.doc", "two.doc", "three.doc", "three.doc", "one.doc", "x", "y")
	output := f.call("move_files", testkit.Arguments("moves", moves))
	testkit.Equal(t, *output.Action, chat.Action{Verb: chat.VerbMove, Count: 1, Of: 4})
	testkit.Equal(t, f.files(), "one.doc three.doc two.doc y=x ~$two.doc")
}

func TestAListOfOneEndingMatchesAndAPatternThatDoesNotIsNamed(t *testing.T) {
	f := filled(t, "a.mp3", "notes final")
	text := f.use(
		"move_files",
		"moves",
		transfers("*.{mp3}", "Music/", "*.zip", "Archives/", "notes {final}*", "Notes/"),
	)
	testkit.Contains(t, text, "No file matches *.zip", "No file matches notes {final}*")
	testkit.Equal(t, f.files(), "Music/a.mp3=a.mp3 notes final")
}
