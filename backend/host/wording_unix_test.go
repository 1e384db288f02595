//go:build unix

package host

import (
	"testing"

	"gander/backend/chat"
	"gander/backend/platform/locale"
	"gander/backend/testkit"
)

func TestACommandKeepsFormatsAndEncodingsAsTheFileToolsDo(t *testing.T) {
	c := sandboxed(t)
	for name, content := range map[string]string{
		"ledger.csv": "a;1\n", "nda.docx": "PK\x03\x04\x00", "w.csv": "Ren\xe9e;2\n", "dos.csv": "a;1\r\n", "wide.txt": "\xff\xfea\x00", "new.csv": "José;1\n",
	} {
		testkit.Write(t, c.folder, name, content)
	}
	before := testkit.Tree(t, c.folder)
	for command, advice := range map[string]string{
		`cp ledger.csv "Ledger 2027.xlsx"`:                   "does not convert",
		`mv nda.docx nda.pdf`:                                "does not convert",
		`mv nda.docx t && mv t nda.pdf`:                      "does not convert",
		`for f in *.docx; do mv "$f" "${f%.docx}.pdf"; done`: "does not convert",
		`cat ledger.csv > ledger.xlsx`:                       "does not convert",
		`mv nda.docx nda.pdf; sh job.sh`:                     "does not convert",
		`echo hi >> nda.docx`:                                "edit_document",
		`echo hi >> fresh.docx`:                              "write_document",
		`echo hi > t; mv t fresh.pdf`:                        "write_document",
		"cat > fresh.pdf <<EOF\nhi\nEOF":                     "write_document",
		`echo "José;1" >> w.csv`:                             "edit_file",
		`printf '%s;1\n' Ann José >> w.csv`:                  "edit_file",
		`cat new.csv >> w.csv`:                               "edit_file",
		`echo b >> dos.csv`:                                  "edit_file",
		`echo b >> wide.txt`:                                 "edit_file",
	} {
		testkit.Equal(t, command+" "+c.unasked(chat.ModeAuto, shell(command)), command+" failed")
		testkit.Contains(t, c.lastResult(), "nothing was run", advice)
	}
	for _, command := range []string{"sort new.csv >> w.csv", "sort ledger.csv > sorted.xlsx", "echo hi | tee -a nda.docx"} {
		testkit.Equal(t, command+" "+c.unasked(chat.ModeSmart, shell(command)), command+" declined")
	}
	testkit.Equal(t, testkit.Tree(t, c.folder), before)

	for _, command := range []string{
		`echo "Ann;1" >> w.csv`, `echo "José;1" >> ledger.csv`, `printf 'b\r\n' >> dos.csv`, `sort new.csv >> ledger.csv`,
		`cp nda.docx nda.zip`, `cp ledger.csv ledger.txt`, `cat nda.docx > copy.docx`, `touch empty.pdf`,
	} {
		testkit.Equal(t, command+" "+c.unasked(chat.ModeSmart, shell(command)), command+" done")
	}
}

func TestACommandsDialogShowsNoPattern(t *testing.T) {
	c := sandboxed(t)
	c.fill("In/a", "In/b", "Rest/c", "one.tmp")
	for command, want := range map[string]string{
		"mv In/* Rest/":            "Moves or renames 2 files",
		"mv In/a Rest/":            "Moves or renames In/a",
		"rm *.tmp":                 "Deletes one.tmp",
		"rm -r In Rest":            "Deletes 3 files",
		"sh job.sh; mv In/* Rest/": "Moves or renames files, and Gander cannot tell beforehand how many",
	} {
		c.model.Script(testkit.Use(shell(command)), done)
		id := c.start(chat.ModeApprove)
		testkit.Equal(t, locale.Text(c.answer(chat.ChoiceNo, "").Approval.Previews[0].Effects[0].Phrase), want)
		c.ends(id, chat.ReasonDone)
	}
}

func TestADialogSaysReplaceOnlyIfAllItsFilesAreThere(t *testing.T) {
	c := newClient(t, testkit.Use(write("a"), write("new")), testkit.Use(write("a")), done)
	c.fill("a")
	id := c.start(chat.ModeApprove)
	testkit.Equal(t, c.answer(chat.ChoiceNo, "").Approval.Previews[0].Action.Verb, chat.VerbWrite)
	testkit.Equal(t, locale.Action(c.answer(chat.ChoiceYes, "").Approval.Previews[0].Action, "ask"), "Replace a?")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(
		t,
		c.activity(),
		[]string{"replace declined why.declined", "write declined why.declined", "replace done why.you"},
	)
}

func TestActivityCountsACommandsFilesAndListsUndos(t *testing.T) {
	c := sandboxed(t, testkit.Use(shell("mv a.tmp z.tmp; rm *.tmp")), done)
	c.fill("a.tmp", "b.tmp", "c.tmp")
	id := c.finished(chat.ModeAuto)
	testkit.OK(t, c.Changes.Undo(t.Context(), id, 1, nil, false))
	testkit.OK(t, c.Changes.Undo(t.Context(), id, 1, nil, true))
	_, err := c.Copier.Branch(id, 0)
	testkit.OK(t, err)
	items, err := c.ChatList.Activity(10)
	testkit.OK(t, err)
	var counts [][3]int
	for _, item := range items {
		counts = append(counts, [3]int{item.Action.Count, item.Undone, item.Redone})
	}
	testkit.Equal(t, counts, [][3]int{{0, 0, 3}, {0, 3, 0}, {3, 0, 0}})
}
