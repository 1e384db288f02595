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

func (d desk) run(name string, call tool.Invocation) tool.Output {
	d.t.Helper()
	output, err := d.tools.Lookup(name).Call(d.t.Context(), call)
	testkit.OK(d.t, err)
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
	d := filled(t, "form.txt")
	copies := transfers("*.txt", "one/", "*.txt", "two/", "form.txt", "one/")
	for i := range 25 {
		copies = append(copies, transfer{"form.txt", fmt.Sprintf("pupils/%d.txt", i)})
	}
	testkit.Contains(t, d.use("copy_files", "copies", copies), "Copied 27 of 27")
	testkit.Equal(t, len(testkit.Names(d.folder, "pupils")), 25)
	testkit.Equal(
		t,
		slices.Concat(testkit.Names(d.folder, "one"), testkit.Names(d.folder, "two")),
		[]string{"form.txt", "form.txt"},
	)
}

func TestBatchesTakeNamesAsPeopleTypeThem(t *testing.T) {
	d := filled(t, "Bills [2024]/a [1].txt", "Bills 2/other.txt", "scan 1.pdf", "at 1\u202fAM", "Trip.pages/part.txt")
	d.use("move_files", "moves", transfers("Bills [2024]/*.txt", "Done/", "at 1 AM", "at 1 AM"))
	testkit.Contains(t, d.refusal("trash_files", "paths", []string{"scan [1].pdf"}), "there is no", `"scan 1.pdf"`)
	d.use("trash_files", "paths", []string{"**/{part,other}.txt"})
	testkit.Equal(
		t,
		d.files(),
		"Done/a [1].txt=Bills [2024]/a [1].txt Trip.pages/part.txt at 1 AM=at 1\u202fAM scan 1.pdf",
	)
}

func TestAFolderCountsAsItsFiles(t *testing.T) {
	d := filled(t, "one/a", "one/deep/b", "two/c", "d")
	output := d.call("trash_files", testkit.Arguments("paths", []string{"one", "two", "d"}))
	testkit.Equal(t, *output.Action, chat.Action{Verb: chat.VerbTrash, Count: 4})
	testkit.Contains(t, output.Text, "Files in all: 4")
}

func TestAFileGoesIntoAFolderThatTheSameCallBrings(t *testing.T) {
	d := filled(t, "a", "box/a", "plain")
	d.use("move_files", "moves", transfers("a", "crate/a", "box", "crate"))
	testkit.Equal(t, d.files(), "crate/a=box/a crate/a (2)=a plain")
	testkit.Contains(
		t,
		d.refusal("move_files", "moves", transfers("crate/a", "plain/")),
		"is a file, so nothing can go into it",
	)
}

func TestAnotherEndingDoesNotConvertAFile(t *testing.T) {
	d := newDesk(t)
	d.put("dot.png", testkit.PNG)
	testkit.Contains(t, d.refusal("move_files", "moves", transfers("dot.png", "dot.pdf")), "does not convert")
	testkit.Contains(t, d.refusal("copy_files", "copies", transfers("dot.png", "dot.pdf")), "does not convert")
}

func TestAPlaceholderIsLeftOutOfADeletionAndTheRestGoes(t *testing.T) {
	pretendInCloud(t)
	d := filled(t, "a", "cloud", "box/b", "box/cloud")
	paths := []string{"*", "box"}
	testkit.Equal(t, len(d.preview("trash_files", "paths", paths).Effects[0].Moves), 2)
	testkit.Contains(
		t,
		d.use("trash_files", "paths", paths),
		"Deleted 1 of 1",
		"Left out cloud: it is only in the cloud",
		"Left out box",
	)
	testkit.Equal(t, d.files(), "box/b box/cloud cloud")
	testkit.Contains(t, d.refusal("trash_files", "paths", []string{"cloud"}), "only in the cloud")
}

// movingTo plans moves in a chat that may also write in another folder.
func (d desk) movingTo(other string, moves []transfer) tool.Invocation {
	call := d.invocation("move_files", testkit.Arguments("moves", moves))
	call.Fence = call.Fence.With(nil, []string{other})
	call.Plan = d.tools.Lookup("move_files").Plan(call.Fence, call.Arguments)
	return call
}

func TestAPlaceholderMovesOnItsDiskWithoutBeingKept(t *testing.T) {
	pretendInCloud(t)
	d := filled(t, "a", "cloud")
	other := newDesk(t)
	call := d.movingTo(other.folder, transfers("*", other.folder))
	testkit.Equal(t, call.Plan.Destroys, []string{filepath.Join(d.folder, "a")})
	d.run("move_files", call)
	testkit.Equal(t, other.files(), "a cloud")
}

func TestAnOpenFileInsideAFolderIsNamedAndWaitsForRetry(t *testing.T) {
	for tool, arguments := range map[string][]any{"move_files": {"moves", transfers("box", "crate")}, "trash_files": {"paths", []string{"box"}}} {
		d := filled(t, "box/a", "box/deep/budget.xlsx", "box/deep/~$budget.xlsx")
		testkit.Contains(t, d.refusal(tool, arguments...), "open in another program")
		testkit.Equal(t, d.files(), "box/a box/deep/budget.xlsx box/deep/~$budget.xlsx")

		call := d.invocation(tool, testkit.Arguments(arguments...))
		var asked []string
		call.Ask = func(_ context.Context, request chat.Request) (chat.Answer, error) {
			asked = append(asked, request.Question.Text)
			return retry(request)
		}
		d.run(tool, call)
		testkit.Equal(t, asked, []string{"budget.xlsx is open in another program. Close it, then retry."})
		testkit.Equal(t, exists(filepath.Join(d.folder, "box")), false)
	}
}

// Undoing after a crash looks only where the plan has said, and until then the user has to be able to see each file.
func TestHalfWayThroughARingEachFileHasAVisibleNameFromThePlan(t *testing.T) {
	d := filled(t, "one.doc", "two.doc", "three.doc", "~$two.doc")
	call := d.invocation(
		"move_files",
		testkit.Arguments("moves", transfers("one.doc", "two.doc", "two.doc", "three.doc", "three.doc", "one.doc")),
	)
	var halfWay []string
	call.Ask = func(_ context.Context, request chat.Request) (chat.Answer, error) {
		halfWay = testkit.Names(d.folder)
		return retry(request)
	}
	d.run("move_files", call)
	testkit.Equal(t, halfWay, []string{"one (being renamed by Gander).doc", "one.doc", "two.doc", "~$two.doc"})
	testkit.Equal(t, slices.Contains(call.Plan.Writes, filepath.Join(d.folder, halfWay[0])), true)
	testkit.Equal(t, d.files(), "one.doc=three.doc three.doc=two.doc two.doc=one.doc ~$two.doc")
}

func TestARingThatCannotCloseIsTakenBack(t *testing.T) {
	d := filled(t, "one.doc", "two.doc", "three.doc", "~$two.doc", "x")
	moves := transfers("one.doc", "two.doc", "two.doc", "three.doc", "three.doc", "one.doc", "x", "y")
	output := d.call("move_files", testkit.Arguments("moves", moves))
	testkit.Equal(t, *output.Action, chat.Action{Verb: chat.VerbMove, Count: 1, Of: 4})
	testkit.Equal(t, d.files(), "one.doc three.doc two.doc y=x ~$two.doc")
}

func TestAListOfOneEndingMatchesAndAPatternThatDoesNotIsNamed(t *testing.T) {
	d := filled(t, "a.mp3", "notes final")
	text := d.use(
		"move_files",
		"moves",
		transfers("*.{mp3}", "Music/", "*.zip", "Archives/", "notes {final}*", "Notes/"),
	)
	testkit.Contains(t, text, "No file matches *.zip", "No file matches notes {final}*")
	testkit.Equal(t, d.files(), "Music/a.mp3=a.mp3 notes final")
}
