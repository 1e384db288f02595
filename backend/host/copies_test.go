package host

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/history/export"
	"gander/backend/host/backup"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/library/memorystore"
	"gander/backend/library/schedule"
	"gander/backend/office/docwrite"
	"gander/backend/testkit"
)

func (c *client) withAttachments() string {
	c.t.Helper()
	var picture bytes.Buffer
	testkit.OK(c.t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))))
	elsewhere := c.t.TempDir()
	id := c.startWith(
		session.ChatOptions{Folder: c.folder},
		tasks.UserMessage{Prompt: "Look <b>here</b>", Files: []string{
			testkit.Write(
				c.t,
				elsewhere,
				"note.txt",
				"Rent: 900</attached>",
			),
			testkit.Write(c.t, elsewhere, "long.txt", strings.Repeat("many words\n", 3000)),
			testkit.Write(c.t, elsewhere, "dot.png", picture.String()),
		}},
	).ID
	c.ends(id, chat.ReasonDone)
	testkit.OK(c.t, os.RemoveAll(elsewhere))
	return id
}

func TestAttachmentsStayWithTheChat(t *testing.T) {
	c := newClient(t, done)
	id := c.withAttachments()
	sent := c.model.Last().Messages[1].Raw
	testkit.Contains(t, sent, "Rent: 900", "Read it with your tools", "data:image/png")
	testkit.Lacks(t, sent, "many words")

	long := filepath.Join(c.Profile.Data, "chats", id, "files", c.view(id).Entries[0].Files[1].File)
	c.model.Script(testkit.Use(testkit.Tool("read_file", "path", long)), done)
	testkit.OK(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: "Read it"}))
	c.ends(id, chat.ReasonDone)
	testkit.Contains(t, c.results()[0], "many words")

	testkit.Problem(t, c.Tasks.Send(id, tasks.UserMessage{Files: []string{c.folder}}), "problem.notAFile")
	testkit.Problem(
		t,
		c.Tasks.Send(id, tasks.UserMessage{Files: []string{filepath.Join(c.folder, "gone")}}),
		"problem.fileMissing",
	)
}

func TestAnExportedChatGoesOnElsewhere(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(write("a.txt")),
		testkit.Say("**Done** with sk-very-secret <script>alert(1)</script> [x](javascript:alert(1))"),
	)
	id := c.withAttachments()
	testkit.OK(t, c.Secrets.Set(t.Context(), "key", "sk-very-secret"))
	files := map[export.Format]string{}
	for _, format := range []export.Format{export.FormatMarkdown, export.FormatHTML, export.FormatJSON} {
		file, err := c.Copier.Export(id, format)
		testkit.OK(t, err)
		files[format] = string(file.Data)
		testkit.Lacks(t, files[format], "sk-very-secret", c.Profile.Data)
	}
	testkit.Contains(t, files[export.FormatMarkdown], "## You", "Wrote a.txt", "**Done**")
	testkit.Contains(
		t,
		files[export.FormatHTML],
		"<strong>Done</strong>",
		"Look &lt;b&gt;",
		"data:image/png;base64,iVBOR",
		"Content-Security-Policy",
	)
	testkit.Lacks(t, files[export.FormatHTML], "<script", "javascript:")

	other := newClient(t)
	hidden := strings.Replace(files[export.FormatJSON], "Look", `Look\udb40\udc41`, 1)
	file, err := other.Importer.File(
		t.Context(),
		testkit.Write(t, other.folder, "chat.json", "\ufeff"+hidden),
		false,
	)
	testkit.OK(t, err)
	imported := file.Chat
	other.follow(imported.ID)
	testkit.Contains(t, other.model.Last().Messages[1].Raw, "Rent: 900", "data:image/png", filepath.Base(imported.ID))
	testkit.Lacks(t, other.view(imported.ID).Entries[0].Prompt, "\U000e0041")
	testkit.Equal(t, other.results(), []string{"Wrote a.txt (4 bytes)."})

	for content, key := range map[string]string{
		"[]": "problem.notAChat", `{"kind":"gander-chat","version":2}`: "problem.chatTooNew",
		`{"kind":"gander-chat","version":1,"entries":[{"prompt":"a"}],"files":{"../x":""}}`: "problem.notAChat",
	} {
		_, err := other.Importer.File(t.Context(), testkit.Write(t, other.folder, "bad.json", content), false)
		testkit.Problem(t, err, key)
	}
}

func TestABackupOpensOnAnotherComputer(t *testing.T) {
	c := newClient(t, done)
	id := c.withAttachments()
	_, err := c.Memory.Save(memorystore.Note{Text: "Likes tea"})
	testkit.OK(t, err)
	testkit.OK(t, c.Secrets.Set(t.Context(), "key", "sk-very-secret"))
	ref, err := c.Recipes.Save("", "title: Letter\ndescription: Writes one\nprompt: Write\n")
	testkit.OK(t, err)
	_, err = c.Schedules.Save(
		schedule.Schedule{Recipe: ref, Folder: c.folder, Times: schedule.Times{Cron: "0 9 * * 1"}},
	)
	testkit.OK(t, err)
	var packed bytes.Buffer
	missing, err := c.Backups.Write(t.Context(), &packed, "open sesame")
	testkit.OK(t, err)
	testkit.Equal(t, missing, backup.Omissions{})
	path := testkit.Write(t, t.TempDir(), "all.zip", packed.String())

	other := newClient(t)
	other.model = c.model
	testkit.Write(t, other.Profile.Config, "settings.yaml", "theme: dark\n")
	_, err = other.Backups.Restore(t.Context(), path, "wrong")
	testkit.Problem(t, err, "problem.passphrase")
	testkit.Equal(t, other.list(), nil)
	for _, want := range []int{1, 0} {
		report := other.restore(path, map[int]string{1: "open sesame"}[want])
		testkit.Equal(
			t,
			[]int{report.Chats, report.Notes, report.Schedules, report.Library, report.Keys},
			[]int{want, want, want, want, want},
		)
		testkit.Equal(t, report.KeysLeftOut, want == 0)
	}
	key, err := other.Secrets.Get(t.Context(), "key")
	testkit.OK(t, err)
	testkit.Equal(t, key, "sk-very-secret")
	schedules, _ := other.Schedules.All()
	testkit.Equal(
		t,
		[]any{schedules[0].Paused, schedules[0].Recipe},
		[]any{true, filepath.Join(other.Profile.RecipesFolder(), "letter.yaml")},
	)
	other.follow(id)
	testkit.Contains(t, other.model.Last().Messages[1].Raw, "data:image/png")
	other.talked("Hi", "Hello")
	testkit.Contains(t, other.model.Last().System(), "Likes tea")

	_, err = other.Backups.Restore(t.Context(), testkit.Write(t, other.folder, "x.zip", "text"), "")
	testkit.Problem(t, err, "problem.notABackup")
}

func TestACopyHoldsNoSecretAndNoFileThatItsHistoryLacks(t *testing.T) {
	c := newClient(t, done, done)
	letter, err := docwrite.Parse("The key is sk-very-secret")
	testkit.OK(t, err)
	packed, err := letter.Write(t.Context(), docwrite.Word, nil)
	testkit.OK(t, err)
	wide := "\xff\xfe" + strings.Join(strings.Split("sk-very-secret", ""), "\x00") + "\x00"
	id := c.startWith(session.ChatOptions{Folder: c.folder}, tasks.UserMessage{Prompt: "One", Files: []string{
		testkit.Write(
			t,
			c.folder,
			"env.txt",
			"KEY=sk-very-secret",
		),
		testkit.Write(t, c.folder, "wide.txt", wide),
		testkit.Write(t, c.folder, "key.docx", string(packed)),
	}}).ID
	c.ends(id, chat.ReasonDone)
	second := len(c.view(id).Entries) + 1
	testkit.OK(
		t,
		c.Tasks.Send(
			id,
			tasks.UserMessage{Prompt: "Two", Files: []string{testkit.Write(t, c.folder, "later.txt", "private")}},
		),
	)
	c.ends(id, chat.ReasonDone)
	testkit.OK(t, c.Secrets.Set(t.Context(), "key", "sk-very-secret"))

	c = c.restarted()
	branch, err := c.Copier.Branch(id, second)
	testkit.OK(t, err)
	testkit.Equal(t, len(testkit.Names(c.Profile.Data, "chats", branch.ID, "files")), 3)
	testkit.Write(t, filepath.Join(c.Profile.Data, "chats", branch.ID, "files"), "rewound.txt", "private")
	file, err := c.Copier.Export(branch.ID, export.FormatJSON)
	testkit.OK(t, err)
	whole, err := export.Read("chat.json", file.Data)
	testkit.OK(t, err)
	files := c.view(id).Entries[0].Files
	testkit.Equal(t, whole.Files, map[string][]byte{
		files[0].File: []byte(
			"KEY=[hidden]",
		),
		files[1].File: []byte("\xff\xfe[\x00h\x00i\x00d\x00d\x00e\x00n\x00]\x00"),
	})
}

func TestAPastedFileGoesOnceItIsAttached(t *testing.T) {
	c := newClient(t, done)
	own := testkit.Write(t, c.folder, "own.txt", "mine")
	pasted := testkit.Write(t, c.Profile.HeldFolder(), "abc/pasted.txt", "pasted")
	c.ends(
		c.startWith(session.ChatOptions{Folder: c.folder}, tasks.UserMessage{Files: []string{pasted, own}}).ID,
		chat.ReasonDone,
	)
	testkit.Equal(t, len(testkit.Names(c.Profile.HeldFolder())), 0)
	testkit.Equal(t, testkit.Read(t, own), "mine")
}

func (c *client) backedUp() string {
	c.t.Helper()
	var packed bytes.Buffer
	_, err := c.Backups.Write(c.t.Context(), &packed, "")
	testkit.OK(c.t, err)
	return testkit.Write(c.t, c.t.TempDir(), "all.zip", packed.String())
}

func TestARestoreAddsToWhatIsHere(t *testing.T) {
	c := newClient(t)
	other := newClient(t)
	for i, one := range []*client{c, other} {
		_, err := one.Memory.Save(memorystore.Note{Text: fmt.Sprint("Note ", i)})
		testkit.OK(t, err)
		testkit.Write(t, one.Profile.Config, "blocked-domains.txt", fmt.Sprintf("both.example\r\n%d.example", i))
		testkit.Write(t, one.Profile.LedgerFolder(), "2024-01.jsonl", fmt.Sprintf("\n{\"task\":%d}\n", i))
		testkit.Write(t, one.Profile.Config, "recipes/both.yaml", fmt.Sprint(i))
	}
	carried := []string{"recipes/a.yaml", "skills/a/scripts/run.sh", "prompts/a.md", "apps/a/index.html"}
	for _, name := range carried {
		testkit.Write(t, c.Profile.Config, name, name)
	}
	testkit.OK(t, c.scheduleStore.Update(func(all *[]schedule.Schedule) error {
		*all = []schedule.Schedule{{ID: "daily"}}
		return nil
	}))
	path := c.backedUp()
	for range 2 {
		other.restore(path, "")
	}
	testkit.Contains(t, testkit.Read(t, other.scheduleStore.Path), "daily", `"paused": true`)
	notes, err := other.Memory.All()
	testkit.OK(t, err)
	testkit.Equal(t, len(notes), 2)
	testkit.Equal(
		t,
		strings.Fields(testkit.Read(t, other.Profile.BlockedFile())),
		[]string{"both.example", "1.example", "0.example"},
	)
	testkit.Equal(
		t,
		strings.Fields(testkit.Read(t, other.Profile.LedgerFolder(), "2024-01.jsonl")),
		[]string{`{"task":1}`, `{"task":0}`},
	)
	testkit.Equal(t, testkit.Read(t, other.Profile.Config, "recipes/both.yaml"), "1")
	for _, name := range carried {
		testkit.Equal(t, testkit.Read(t, other.Profile.Config, name), name)
	}
}

func TestARestoredChatIsAtHomeAndReplacesADamagedOne(t *testing.T) {
	c := newClient(t, done)
	other := newClient(t)
	first := c.startWith(
		session.ChatOptions{},
		tasks.UserMessage{Files: []string{testkit.Write(t, c.folder, "note.txt", "Rent")}},
	)
	c.ends(first.ID, chat.ReasonDone)
	path := c.backedUp()
	folder := filepath.Join(other.Profile.Data, "chats", first.ID)
	testkit.OK(t, os.RemoveAll(first.Folder))
	testkit.Write(t, folder, "chat.db", "torn")
	testkit.Equal(t, other.restore(path, "").Chats, 1)
	testkit.Equal(t, testkit.Read(t, folder, testkit.Names(folder)[1]), "torn")

	view := other.view(first.ID)
	file := view.Entries[0].Files[0]
	testkit.Contains(t, file.Told, filepath.Join(folder, "files", file.File))
	testkit.Equal(t, testkit.Read(t, folder, "files", file.File), "Rent")
	testkit.Equal(t, view.Summary.Folder, filepath.Join(other.Profile.Workspaces, filepath.Base(first.Folder)))
	testkit.Equal(t, testkit.Names(other.Profile.Workspaces), []string{filepath.Base(first.Folder)})
}
