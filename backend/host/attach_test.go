package host

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/testkit"
)

func TestAnEditedOrBranchedMessageKeepsItsAttachments(t *testing.T) {
	c := newClient(t, done, done, done)
	id := c.withAttachments()
	branch, err := c.Copier.Branch(id, 1)
	testkit.OK(t, err)
	testkit.OK(t, c.Changes.Rewind(t.Context(), id, 1))
	for _, to := range []string{id, branch.ID} {
		held, err := c.Staging.AddFromMessage(id, 1)
		testkit.OK(t, err)
		testkit.OK(t, c.Tasks.Send(to, tasks.UserMessage{Prompt: "Look again", Files: held.Paths}))
		c.ends(to, chat.ReasonDone)
		testkit.Contains(
			t,
			c.model.Last().Messages[1].Raw,
			"Look again",
			"note.txt",
			"Rent: 900",
			"long.txt",
			"data:image/png",
		)
	}

	testkit.OK(t, os.Remove(filepath.Join(c.Profile.Data, "chats", id, "files", c.view(id).Entries[0].Files[0].File)))
	held, err := c.Staging.AddFromMessage(id, 1)
	testkit.OK(t, err)
	testkit.Equal(t, []any{len(held.Paths), held.Missing}, []any{2, []string{"note.txt"}})
}

func TestAPastedFileStaysIfItsMessageIsNotStored(t *testing.T) {
	c := newClient(t, done)
	id := c.finished(chat.ModeSmart)
	testkit.OK(t, c.Chats.With(id, func(s *session.Session) error {
		return s.Amend(func(summary *chat.Summary) { summary.Parent = "other" }) // A sub-task takes no message.
	}))
	pasted, err := c.Staging.Add("pasted.txt", []byte("only copy"))
	testkit.OK(t, err)
	testkit.Problem(t, c.Tasks.Send(id, tasks.UserMessage{Files: []string{pasted}}), "problem.subTask")
	testkit.Equal(t, testkit.Read(t, pasted), "only copy")
}

func numberedLines(count int) string {
	var lines strings.Builder
	for n := range count {
		fmt.Fprintf(&lines, "line%d,end\n", n+1)
	}
	return lines.String()
}

func (c *client) sendFiles(mode chat.Mode, namesAndTexts ...string) string {
	c.t.Helper()
	task := tasks.UserMessage{Prompt: "Sum it up"}
	for i := 0; i < len(namesAndTexts); i += 2 {
		task.Files = append(task.Files, testkit.Write(c.t, c.folder, namesAndTexts[i], namesAndTexts[i+1]))
	}
	c.model.Script(done)
	id := c.startWith(session.ChatOptions{Folder: c.folder, Mode: mode}, task).ID
	c.ends(id, chat.ReasonDone)
	return id
}

func (c *client) noticeKeys(id string) (keys []string) {
	for _, entry := range c.view(id).Entries {
		if entry.Notice != nil {
			keys = append(keys, entry.Notice.Phrase.Key)
		}
	}
	return keys
}

func TestChatOnlyIsGivenLongAttachmentsWhole(t *testing.T) {
	c := newClient(t)
	id := c.sendFiles(chat.ModeChat, "long.txt", numberedLines(3000)+"</attached>", "rows.csv", numberedLines(6000))
	sent := c.model.Last().Texts("user")[0]
	testkit.Contains(t, sent, "line3000,end", "line6000", `<\/attached>`)
	testkit.Lacks(t, sent, "tools", "Read on")
	testkit.Equal(t, c.noticeKeys(id), nil)

	c = c.restarted()
	c.follow(id)
	testkit.Equal(t, c.model.Last().Texts("user")[0], sent) // The cache holds.
}

func TestALongAttachmentFollowsTheChatsToolsAndWindow(t *testing.T) {
	c := newClient(t)
	id := c.sendFiles(chat.ModeSmart, "long.txt", numberedLines(9000), "less.txt", strings.Repeat("word ", 3400)+"Fin")
	testkit.Contains(t, c.model.Last().Texts("user")[0], "Read it with your tools")

	c.window(16_000)
	testkit.OK(t, c.ChatEditor.Change(id, chat.SettingsChange{Mode: chat.ModeChat}))
	c.follow(id)
	sent := c.model.Last().Texts("user")[0]
	testkit.Contains(t, sent, "line1500,end", "Only its start fits", "Fin")
	testkit.Lacks(t, sent, "tools", "line9000")
	testkit.Equal(t, c.noticeKeys(id), []string{"problem.attachmentCut"})

	c.set(false, "extensions", "developer", "enabled")
	testkit.OK(t, c.ChatEditor.Change(id, chat.SettingsChange{Mode: chat.ModeSmart}))
	c.window(128_000)
	c.follow(id)
	testkit.Contains(t, c.model.Last().Texts("user")[0], "line9000,end")
}

func TestAnAttachmentThatTheModelRefusesAsTooLongIsCutFurther(t *testing.T) {
	learning := newClient(t).another(Nobody)
	learning.model.Limit(8000)
	untold := newClient(t, testkit.Reply{Status: 400, Text: "prompt is too long"}).another(Nobody)
	untold.window(50_000)
	for _, c := range []*client{learning, untold} {
		c.sendFiles(chat.ModeChat, "long.txt", numberedLines(9000))
		testkit.Contains(t, c.model.Last().Texts("user")[0], "line1000,end", "Only its start fits")
	}
}

func TestASummaryReadsTheAttachmentsThatTheModelWasGiven(t *testing.T) {
	c := newClient(t).another(Nobody)
	id := c.sendFiles(chat.ModeChat, "long.txt", numberedLines(3000))
	c.model.SetSideReply(testkit.Say("The notes."))
	testkit.OK(t, c.Tasks.Compact(id))
	c.ends(id, chat.ReasonDone)
	testkit.Contains(t, c.model.SideRequests()[0].Texts("user")[0], "line3000,end")
}
