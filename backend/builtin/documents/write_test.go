package documents

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"path/filepath"
	"slices"
	"testing"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/office/docread"
	"gander/backend/office/reading"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
	"gander/backend/testkit"
)

// A fixture is the writing tools at work in a folder, for a user who declines every question.
type fixture struct {
	t      *testing.T
	folder string
}

func newFixture(t *testing.T) fixture { return fixture{t, disk.Real(t.TempDir())} }

func writingTool(name string) tool.Tool {
	tools := New().Tools
	return tools[slices.IndexFunc(tools, func(tool tool.Tool) bool { return tool.Name == name })]
}

// call returns the plan, and why the call failed, or "".
func (f fixture) call(name string, pairs ...any) (tool.Plan, string) {
	writer := writingTool(name)
	within := &fence.Fence{Folder: f.folder}
	arguments := testkit.Arguments(pairs...)
	plan := writer.Plan(within, arguments)
	_, err := writer.Call(f.t.Context(), tool.Invocation{
		Arguments: arguments, Fence: within, Plan: plan,
		Ask: func(context.Context, chat.Request) (chat.Answer, error) {
			return chat.Answer{Choice: chat.ChoiceNo}, nil
		},
	})
	if err != nil {
		return plan, err.Error()
	}
	return plan, ""
}

func (f fixture) use(name string, pairs ...any) tool.Plan {
	f.t.Helper()
	plan, failure := f.call(name, pairs...)
	testkit.Equal(f.t, failure, "")
	testkit.Equal(f.t, plan.Destroys, []string{plan.Place})
	return plan
}

func (f fixture) read(name string) string {
	f.t.Helper()
	content, err := docread.Read(f.t.Context(), name, []byte(testkit.Read(f.t, f.folder, name)), reading.Selection{})
	testkit.OK(f.t, err)
	return content.Text
}

func TestTheWritingToolsAreBrief(t *testing.T) {
	size := 0
	for _, name := range []string{"write_document", "write_sheet", "edit_document"} {
		writer := writingTool(name)
		size += len(writer.Name) + len(writer.Description) + len(writer.Schema)
		if writer.Description == "" {
			t.Errorf("%s has no description", name)
		}
		testkit.Lacks(t, string(writer.Schema), `"type":[`)
		testkit.Equal(t, writer.Offer == tool.OfferOnDemand, name == "edit_document")
	}
	t.Log(size, "bytes")
	if size >= 1400 {
		t.Errorf("they take %d bytes of every request", size)
	}
}

func TestADocumentIsWrittenEditedAndReplaced(t *testing.T) {
	f := newFixture(t)
	plan := f.use(
		"write_document",
		"path",
		"post/letter.docx",
		"content",
		"# Notice\n\nThe rent is **900** a month.\n\n1. Sign\n2. Send",
	)
	testkit.Equal(t, plan.Effects, []chat.Effect{{Phrase: chat.NewPhrase("effect.createsFile")}})
	testkit.Contains(t, plan.Diff, "+# Notice")

	plan = f.use("edit_document", "path", "post/letter.docx", "old_text", "is 900", "new_text", "is 950")
	testkit.Contains(t, plan.Diff, "-The rent is 900 a month.", "+The rent is 950 a month.")
	testkit.Contains(t, f.read("post/letter.docx"), "# Notice", "950", "2. Send")

	plan = f.use("write_document", "path", "post/letter.docx", "content", "Other")
	f.use("write_document", "path", "note.txt", "content", "**Plain**")
	testkit.Equal(t, testkit.Read(t, f.folder, "note.txt"), "**Plain**")
	testkit.Equal(t, plan.Effects, []chat.Effect{{Phrase: chat.NewPhrase("effect.replacesFile"), Grave: true}})
	testkit.Lacks(t, f.read("post/letter.docx"), "Notice")
}

func TestImagesAreInThePlanAndReadThroughTheFence(t *testing.T) {
	f := newFixture(t)
	var encoded bytes.Buffer
	testkit.OK(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 4, 4))))
	inside := testkit.Write(t, f.folder, "my logo.png", encoded.String())
	outside := testkit.Write(t, disk.Real(t.TempDir()), "a.png", encoded.String())
	testkit.Equal(
		t,
		f.use("write_document", "path", "a.pdf", "content", "![](my%20logo.png) ![](<my logo.png>)").Reads,
		[]string{inside},
	)

	plan, failure := f.call("write_document", "path", "b.pptx", "content", "![](<"+filepath.ToSlash(outside)+">)")
	testkit.Equal(t, plan.Reads, []string{outside})
	testkit.Contains(t, failure, "cannot be used")
	testkit.Equal(t, testkit.Names(f.folder), []string{"a.pdf", "my logo.png"})
}

func TestASheetIsWrittenAndChanged(t *testing.T) {
	f := newFixture(t)
	plan := f.use(
		"write_sheet",
		"path",
		"sums.xlsx",
		"rows",
		[][]any{{"Item", "Cost"}, {"=Rent", 900.5}, {nil, "100"}},
		"formulas",
		map[string]string{"B4": "SUM(B2:B3)"},
	)
	testkit.Equal(t, plan.Effects, []chat.Effect{{Phrase: chat.NewPhrase("effect.createsFile")}})
	testkit.Contains(t, plan.Diff, "+Sheet1!A2: '=Rent | 900.5", "+Sheet1!B4: =SUM(B2:B3)")
	testkit.Contains(t, f.read("sums.xlsx"), "=Rent", "1,000.5")

	plan = f.use("write_sheet", "path", "sums.xlsx", "start", "B3", "rows", [][]any{{200}})
	testkit.Contains(t, plan.Diff, "-Sheet1!B3: 100.0", "+Sheet1!B3: 200")
	testkit.Contains(t, f.read("sums.xlsx"), "1,100.5")
}

func TestAWriteThatCannotWorkChangesNothing(t *testing.T) {
	f := newFixture(t)
	f.use("write_document", "path", "open.docx", "content", "one")
	testkit.Write(t, f.folder, "~$open.docx", "")
	testkit.Write(t, f.folder, "broken.xlsx", "not a workbook")
	before := testkit.Tree(t, f.folder)
	rows := [][]string{{"a"}}
	for want, call := range map[string][]any{
		"must end in .docx, .pdf": {"write_document", "path", "a.odt", "content", "a"},
		"Arabic":                  {"write_document", "path", "a.pdf", "content", "مرحبا"},
		"write_file":              {"write_sheet", "path", "a.csv", "rows", rows},
		"damaged":                 {"write_sheet", "path", "broken.xlsx", "rows", rows},
		"rows":                    {"write_sheet", "path", "a.xlsx", "rows", []any{[]any{rows}}},
		"edit_file":               {"edit_document", "path", "a.txt", "old_text", "a", "new_text", "b"},
		"does not exist":          {"edit_document", "path", "a.docx", "old_text", "a", "new_text", "b"},
		"open in another":         {"edit_document", "path", "open.docx", "old_text", "one", "new_text", "two"},
	} {
		_, failure := f.call(call[0].(string), call[1:]...)
		testkit.Contains(t, failure, want)
	}
	testkit.Equal(t, testkit.Tree(t, f.folder), before)
}

func TestAFirstRowOfDataCounts(t *testing.T) {
	for first, want := range map[string]string{"900.50": "|1,010.75|", "2000": "|2,110.25|"} {
		f := newFixture(t)
		f.use(
			"write_sheet",
			"path",
			"a.xlsx",
			"rows",
			[][]string{{"Rent", first}, {"Food", "100.25"}, {"Gas", "10"}},
			"formulas",
			map[string]string{"B4": "SUM(B1:B3)"},
		)
		testkit.Contains(t, f.read("a.xlsx"), want)
	}
}

func TestNumbersThatStayTextAreNamed(t *testing.T) {
	f := newFixture(t)
	writer := writingTool("write_sheet")
	within := &fence.Fence{Folder: f.folder}
	arguments := testkit.Arguments(
		"path",
		"a.xlsx",
		"rows",
		[][]string{{"Cost", "2024"}, {"1,200.50"}, {"€10"}, {"1234567.123456789"}, {"0.10"}, {"Flat 3"}},
	)
	output, err := writer.Call(
		t.Context(),
		tool.Invocation{Arguments: arguments, Fence: within, Plan: writer.Plan(within, arguments)},
	)
	testkit.OK(t, err)
	testkit.Contains(t, output.Text, `3 (A2 "1,200.50", A3 "€10", A4 "1234567.123456789")`)
	testkit.Contains(t, f.read("a.xlsx"), "|1234567.123456789|", "|0.10|")
}
