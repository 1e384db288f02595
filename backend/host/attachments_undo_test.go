package host

import (
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func TestSavingAMailsAttachmentsCanBeUndone(t *testing.T) {
	const mail = "From: a@example.com\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHello\n" +
		"--b\nContent-Disposition: attachment; filename=a.txt\n\none\n" +
		"--b\nContent-Disposition: attachment; filename=b.txt\n\ntwo\n--b--\n"
	c := newClient(t, testkit.Use(testkit.Tool("unzip_file", "path", "bill.eml")), done)
	testkit.Write(t, c.folder, "bill.eml", mail)
	before := testkit.Tree(t, c.folder)

	id := c.start(chat.ModeAuto)
	c.approveAll(id)
	testkit.Equal(t, testkit.Names(c.folder, "bill"), []string{"a.txt", "b.txt"})
	testkit.Equal(t, testkit.Read(t, c.folder, "bill", "b.txt"), "two")

	testkit.OK(t, c.Changes.Undo(t.Context(), id, 1, nil, false))
	testkit.Equal(t, testkit.Tree(t, c.folder), before)
}
