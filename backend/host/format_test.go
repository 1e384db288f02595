package host

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gander/backend/chat"
	"gander/backend/library/memorystore"
	"gander/backend/library/schedule"
	"gander/backend/platform/profile"
	"gander/backend/testkit"
)

var storeAs = flag.String("store", "", "write a profile of today's format to testdata, under this name")

// contents returns all that a user can see of a profile, as plain JSON values.
func (c *client) contents() (plain any) {
	c.t.Helper()
	all := map[string]any{"skills": c.Folders.AllSkills("")[0].Name, "apps": c.SmallApps.All()[0].Name}
	keep := func(name string) func(any, error) {
		return func(value any, err error) {
			c.t.Helper()
			testkit.OK(c.t, err)
			all[name] = value
		}
	}
	for _, summary := range c.list() {
		view := c.view(summary.ID)
		all[summary.ID] = []any{view.Summary, view.Entries}
		for _, entry := range view.Entries {
			if entry.Changed != nil {
				changes, err := c.Changes.List(summary.ID, entry.Changed.Set)
				keep(fmt.Sprint(summary.ID, " changes ", entry.Seq))(len(changes), err)
			}
			for _, file := range entry.Files {
				keep(summary.ID + " " + file.Name)(c.Chats.Attachment(summary.ID, file.File))
			}
		}
		keep(summary.ID + " cost")(c.Ledger.OfChat(summary.ID, summary.Created))
	}
	current, err := c.Settings.Read()
	keep("settings")([]any{current.Model, current.Theme, current.Permissions, current.Faults}, err)
	keep("secrets")(c.Secrets.All(c.t.Context()))
	keep("grants")(c.Grants.Read())
	keep("memory")(c.Memory.All())
	keep("schedules")(c.Schedules.All())
	source, err := c.Recipes.Trusted("letter", "")
	testkit.OK(c.t, err)
	all["recipe"] = source.Text
	data, err := json.Marshal(all)
	testkit.OK(c.t, errors.Join(err, json.Unmarshal(data, &plain)))
	return plain
}

// holds fails unless all that was there is there still. A later version may have more fields.
func holds(t *testing.T, path string, now, then any) {
	t.Helper()
	object, _ := now.(map[string]any)
	list, _ := now.([]any)
	switch then := then.(type) {
	case map[string]any:
		for key, value := range then {
			holds(t, path+"."+key, object[key], value)
		}
	case []any:
		if len(list) != len(then) {
			t.Fatalf("%s has %d items, and had %d", path, len(list), len(then))
		}
		for i, value := range then {
			holds(t, fmt.Sprint(path, ".", i), list[i], value)
		}
	default:
		if now != then {
			t.Errorf("%s is %v, and was %v", path, now, then)
		}
	}
}

// The files in testdata are never changed or removed. A new format adds one.
func TestEveryStoredProfileOpensWhole(t *testing.T) {
	archives, _ := filepath.Glob("testdata/format-*.zip")
	testkit.Equal(t, len(archives) > 0, true)
	for _, path := range archives {
		archive, err := zip.OpenReader(path)
		testkit.OK(t, err)
		root := t.TempDir()
		testkit.OK(t, errors.Join(os.CopyFS(root, archive), archive.Close()))
		c := &client{
			t:        t,
			model:    testkit.NewModel(t),
			keychain: &testkit.Keychain{},
			Host:     &Host{Profile: profile.Under(root)},
		}
		testkit.OK(t, c.keychain.Write(testkit.Read(t, root, "keychain")))
		c = c.another(Window)
		var then any
		testkit.OK(t, json.Unmarshal([]byte(testkit.Read(t, root, "contents.json")), &then))
		holds(t, path, c.contents(), then)

		found, err := c.Search.Search(t.Context(), "lease")
		testkit.OK(t, err)
		testkit.Equal(t, len(found), 1)
		c.set(c.model.URL, "providers", "test", "base_url")
		for _, summary := range c.list() {
			testkit.OK(t, c.ChatEditor.Change(summary.ID, chat.SettingsChange{Folder: t.TempDir()}))
			c.follow(summary.ID)
		}
	}
}

func TestStoreAProfile(t *testing.T) {
	if *storeAs == "" {
		testkit.NotApplicable(t, "only with -store")
	}
	c := newClient(t, testkit.Reply{Reasoning: "Hm.", Text: "Writing.", Calls: []testkit.Call{write("a.txt")}}, done)
	c.set("dark", "theme")
	c.set("never", "permissions", "shell")
	id := c.start(chat.ModeApprove)
	c.take(forChat)
	c.ends(id, chat.ReasonDone)
	testkit.OK(t, c.ChatEditor.Change(id, chat.SettingsChange{Mode: chat.ModeAuto}))
	testkit.OK(t, c.Changes.Rewind(t.Context(), id, c.again(id, "Once more", write("b.txt"))))
	c.again(id, "Rename it", move("a.txt", "c.txt"), testkit.Tool("shell", "command", "ls"))
	testkit.OK(t, errors.Join(c.ChatEditor.Rename(id, "Tidying"), c.ChatEditor.Shelve(id, chat.ShelfPinned)))

	c.model.Script(done)
	c.withAttachments()
	id = c.talked("What of the lease? 租约", "It runs until **May**.")
	c.model.SetSideReply(testkit.Say("It runs until May."))
	testkit.OK(t, c.Tasks.Compact(id))
	c.ends(id, chat.ReasonDone)

	testkit.Write(t, c.Profile.SkillsFolder(), "bake/SKILL.md", "---\nname: bake\ndescription: Bread\n---\nKnead.")
	ref, err := c.Recipes.Save("", "title: Letter\ndescription: Writes one\nprompt: Write a letter\n")
	testkit.OK(t, err)
	_, scheduleErr := c.Schedules.Save(
		schedule.Schedule{Recipe: ref, Folder: c.folder, Times: schedule.Times{Cron: "0 9 * * 1", Zone: "UTC"}},
	)
	_, memoryErr := c.Memory.Save(memorystore.Note{Text: "Likes tea"})
	testkit.OK(
		t,
		errors.Join(
			scheduleErr,
			memoryErr,
			c.SmallApps.Save("Timer", "<p>Tick"),
			c.Secrets.Set(t.Context(), "example", "not-a-real-key"),
		),
	)

	c = c.restarted()
	contents, err := json.MarshalIndent(c.contents(), "", " ")
	key, _ := c.keychain.Read()
	c.Close()
	testkit.Write(t, c.Profile.Data, "contents.json", string(contents))
	testkit.Write(t, c.Profile.Data, "keychain", key)
	file, createErr := os.OpenFile(filepath.Join("testdata", *storeAs+".zip"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	testkit.OK(t, errors.Join(err, createErr))
	archive := zip.NewWriter(file)
	testkit.OK(t, errors.Join(archive.AddFS(os.DirFS(c.Profile.Data)), archive.Close(), file.Close()))
}
