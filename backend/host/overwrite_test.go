package host

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/platform/secret"
	"gander/backend/testkit"
)

func rewrite(path, content string) testkit.Call {
	return testkit.Tool("write_file", "path", path, "content", content)
}

func writeDocument(path, content string) testkit.Call {
	return testkit.Tool("write_document", "path", path, "content", content)
}

func edit(path, before, after string) testkit.Call {
	return testkit.Tool("edit_file", "path", path, "old_text", before, "new_text", after)
}

func setCell(path, cell, value string) testkit.Call {
	return testkit.Tool("write_sheet", "path", path, "start", cell, "rows", [][]string{{value}})
}

// inTurn returns how these calls end, one in each reply, in a new chat in "Ask when it matters" with nobody to ask.
func (c *client) inTurn(calls ...testkit.Call) string {
	c.t.Helper()
	var replies []testkit.Reply
	for _, call := range calls {
		replies = append(replies, testkit.Use(call))
	}
	c.model.Script(append(replies, done)...)
	alone := c.another(Nobody)
	return alone.outcomes(alone.finished(chat.ModeSmart))
}

func (c *client) lastResult() string {
	results := c.results()
	return results[len(results)-1]
}

func TestReplacingADocumentOfTheUsersAsks(t *testing.T) {
	c := newClient(t)
	testkit.Equal(t, c.inTurn(writeDocument("deck.pptx", "# One"), writeDocument("deck.pptx", "# Two")), "done done")

	// To another chat it is the user's, and reading it shows only its text.
	before := testkit.Tree(t, c.folder)
	replace := writeDocument("deck.pptx", "# Three")
	testkit.Equal(t, c.inTurn(replace, read("deck.pptx"), replace), "declined done declined")
	testkit.Equal(t, testkit.Tree(t, c.folder), before)

	c.model.Script(testkit.Use(replace), testkit.Use(writeDocument("deck.pptx", "# Four")), done)
	id := c.start(chat.ModeSmart)
	testkit.Equal(t, c.answer(chat.ChoiceYes, "").Approval.Previews[0].Effects[0].Phrase.Key, "effect.replacesFile")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.outcomes(id), "done done")
}

func TestPlainTextIsRewrittenUnaskedOnlyOnceAllOfItWasRead(t *testing.T) {
	c := newClient(t)
	c.fill("a.txt", "b.txt", "c.txt", "d.md")
	testkit.Write(t, c.folder, "long.txt", "one\ntwo\n")
	testkit.Write(t, c.folder, "page.html", "<html><p>Hello</p></html>")
	testkit.Write(t, c.folder, "empty.txt", "")
	firstLine := testkit.Tool("read_file", "path", "long.txt", "limit", 1)

	testkit.Equal(t, c.inTurn(write("a.txt"), read("a.txt"), write("a.txt")), "declined done done")
	testkit.Equal(
		t,
		c.inTurn(firstLine, write("long.txt"), read("page.html"), write("page.html")),
		"done declined done declined",
	)
	testkit.Equal(t, c.inTurn(edit("b.txt", "b", "B"), write("b.txt")), "done declined")
	testkit.Equal(
		t,
		c.inTurn(read("*.md"), edit("d.md", "d.", "D."), move("d.md", "moved.md"), write("moved.md")),
		"done done done done",
	)
	testkit.Equal(t, c.inTurn(write("empty.txt")), "done")
	// The model wrote this reply before it was shown the file.
	testkit.Equal(t, c.unasked(chat.ModeSmart, read("c.txt"), write("c.txt")), "done declined")
}

func TestWhatTheUserSavedSinceTheReadIsNotReplaced(t *testing.T) {
	c := newClient(t, testkit.Use(read("list.txt")), done)
	path := testkit.Write(t, c.folder, "list.txt", "milk\n")
	id := c.finished(chat.ModeAuto)
	asRead, err := os.Stat(path)
	testkit.OK(t, err)
	// Neither the size nor the date gives this change away.
	testkit.Write(t, c.folder, "list.txt", "eggs\n")
	testkit.OK(t, os.Chtimes(path, asRead.ModTime(), asRead.ModTime()))

	c = c.restarted()
	for _, calls := range [][]testkit.Call{
		{write("list.txt")},
		{writeDocument("list.txt", "Milk")},
		{edit("list.txt", "eggs", "Eggs"), write("list.txt")},
		{read("list.txt"), write("list.txt")},
	} {
		c.again(id, "Tidy it", calls...)
		testkit.Contains(t, c.lastResult(), "list.txt has changed since you last read")
		testkit.Contains(t, strings.ToLower(testkit.Read(t, path)), "eggs")
	}
	c.again(id, "Now you have read it", write("list.txt"))
	testkit.Equal(t, testkit.Read(t, path), "text")
}

func TestAnUndoneWriteCanBeMadeAgain(t *testing.T) {
	c := newClient(t, testkit.Use(read("a.txt")), testkit.Use(write("a.txt")), done)
	c.fill("a.txt")
	id := c.finished(chat.ModeSmart)
	testkit.OK(t, c.Changes.Undo(t.Context(), id, 1, nil, false))
	c.again(id, "Another way", rewrite("a.txt", "other"))
	testkit.Equal(t, testkit.Read(t, c.folder, "a.txt"), "other")
}

func TestCellsAreNotSetInAWorkbookThatHasChangedSinceTheRead(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(
			setCell("a.xlsx", "A1", "Rent"),
			setCell("a.xlsx", "A2", "Food"),
			setCell("theirs.xlsx", "A2", "Rent"),
		),
		done,
	)
	id := c.finished(chat.ModeSmart)
	testkit.Equal(t, c.outcomes(id), "done done done")
	saved := testkit.Read(t, c.folder, "theirs.xlsx")
	testkit.Equal(t, c.inTurn(setCell("theirs.xlsx", "A1", "A new first row")), "done")
	changed := testkit.Read(t, c.folder, "theirs.xlsx")
	testkit.Equal(t, changed != saved, true)

	c.again(id, "Set it", setCell("theirs.xlsx", "A1", "Gas"))
	testkit.Contains(t, c.lastResult(), "has changed since")
	testkit.Equal(t, testkit.Read(t, c.folder, "theirs.xlsx") == changed, true)
}

func TestAYesDoesNotCoverADocumentThatWasSavedWhileItsDialogWaited(t *testing.T) {
	c := newClient(t, testkit.Use(writeDocument("a.docx", "New")), done)
	testkit.Write(t, c.folder, "a.docx", "PK\x03\x04 first")
	id := c.start(chat.ModeSmart)
	first := c.asked()
	testkit.Write(t, c.folder, "a.docx", "PK\x03\x04 second")
	c.Router.Answer(first.ID, chat.Answer{Choice: chat.ChoiceYes})
	c.answer(chat.ChoiceNo, "")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, testkit.Read(t, c.folder, "a.docx"), "PK\x03\x04 second")
}

func TestAMaskIsNotWrittenOverASecret(t *testing.T) {
	const key = "a-key-that-the-user-saved"
	c := newClient(t, testkit.Use(writeDocument("a.docx", "Key: "+key), setCell("a.xlsx", "A1", key)), done)
	c.finished(chat.ModeAuto)
	c.Secrets.Hide(key)
	testkit.Write(t, c.folder, "app.env", "KEY="+key+"\nPORT=1\n")
	before := testkit.Tree(t, c.folder)
	masked := rewrite("app.env", "KEY="+secret.Mask+"\nPORT=2\n")

	c.model.Script(testkit.Use(read("app.env")), done)
	id := c.finished(chat.ModeAuto)
	testkit.Contains(t, c.lastResult(), "KEY="+secret.Mask)
	for _, call := range []testkit.Call{
		masked,
		edit("app.env", "KEY="+secret.Mask+"\nPORT=1", "KEY="+secret.Mask+"\nPORT=2"),
		writeDocument("a.docx", "The key: "+secret.Mask),
		setCell("a.xlsx", "A1", secret.Mask),
	} {
		c.again(id, "Change it", call)
		testkit.Contains(t, c.lastResult(), "in place of a secret")
	}
	// The next launch has not met the secret.
	c = c.restarted()
	c.again(id, "Change it", masked)
	testkit.Contains(t, c.lastResult(), "in place of a secret")
	testkit.Equal(t, testkit.Tree(t, c.folder), before)

	c.again(id, "Only the port", edit("app.env", "PORT=1", "PORT=2"), rewrite("notes.txt", "A "+secret.Mask+" door"))
	testkit.Equal(t, testkit.Read(t, c.folder, "app.env"), "KEY="+key+"\nPORT=2\n")
	testkit.Equal(t, testkit.Read(t, c.folder, "notes.txt"), "A "+secret.Mask+" door")
}

func TestAMarkerIsNotWrittenOverInvisibleCharacters(t *testing.T) {
	c := newClient(t, testkit.Use(read("*.txt")), done)
	run := "a" + strings.Repeat("\u200b", 5) + "b"
	testkit.Write(t, c.folder, "run.txt", run)
	testkit.Write(t, c.folder, "one.txt", "a\u200bb")
	id := c.finished(chat.ModeAuto)
	c.again(
		id,
		"Add a letter",
		rewrite("one.txt", "a‹U+200B›bc"),
		rewrite("run.txt", "a‹5 invisible characters removed›bc"),
	)
	testkit.Contains(t, c.lastResult(), "cannot be made from it")
	testkit.Equal(t, testkit.Read(t, c.folder, "one.txt"), "a\u200bbc")
	testkit.Equal(t, testkit.Read(t, c.folder, "run.txt"), run)
}

func TestADownloadIsNotSavedUnderAnotherFormatsName(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("<!DOCTYPE html><title>Sign in</title>"))
	}))
	t.Cleanup(server.Close)
	download := func(path string) testkit.Call { return testkit.Tool("download_file", "url", server.URL, "path", path) }
	c := newClient(t, testkit.Use(download("bill.pdf"), download("bill.csv"), download("bill.html")), done)
	c.set([]string{"127.0.0.1"}, "safety", "allowed_hosts")
	id := c.finished(chat.ModeSmart)
	testkit.Equal(t, c.outcomes(id), "failed failed done")
	testkit.Contains(t, c.results()[0], "a web page")
	testkit.Equal(t, testkit.Names(c.folder), []string{"bill.html"})

	c.again(id, "What the chat made is its own", write("bill.html"))
	testkit.Equal(t, testkit.Read(t, filepath.Join(c.folder, "bill.html")), "text")
}

func TestAWriteIntoAFileWithTwoNamesIsUndoneAndRedoneForBoth(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(edit("a.txt", "first", "second")),
		testkit.Use(edit("a.txt", "second", "third")),
		done,
	)
	path := testkit.Write(t, c.folder, "a.txt", "first")
	other := filepath.Join(c.folder, "b.txt")
	testkit.OK(t, os.Link(path, other))
	both := func() []string { return []string{testkit.Read(t, path), testkit.Read(t, other)} }

	id := c.finished(chat.ModeSmart)
	testkit.Equal(t, both(), []string{"third", "third"})
	testkit.OK(t, c.Changes.Undo(t.Context(), id, 1, nil, false))
	testkit.Equal(t, both(), []string{"first", "first"})
	testkit.OK(t, c.Changes.Undo(t.Context(), id, 1, nil, true))
	testkit.Equal(t, both(), []string{"third", "third"})
}
