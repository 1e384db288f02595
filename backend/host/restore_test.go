package host

import (
	"bytes"
	"path/filepath"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/backup"
	"gander/backend/host/userfile"
	"gander/backend/library/memorystore"
	"gander/backend/library/schedule"
	"gander/backend/platform/disk"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func (c *client) restore(path, passphrase string) backup.Restored {
	c.t.Helper()
	report, err := c.Backups.Restore(c.t.Context(), path, passphrase)
	testkit.OK(c.t, err)
	testkit.Equal(c.t, report.Problem, nil)
	return report
}

func TestARestoreBringsSettingsBackToSomeoneWhoHasAModel(t *testing.T) {
	c := newClient(t)
	other := newClient(t)
	c.set("I run a bakery.", "about_me")
	c.set(7, "limits", "month")
	c.set("dark", "theme")
	testkit.OK(t, other.Settings.Apply(settings.ThemeKey.Set("light")))
	testkit.Write(t, c.Profile.Config, "AGENTS.md", "Write British English.")
	testkit.Write(t, c.Profile.Config, ".ganderignore", "*.kdbx\n")

	report := other.restore(c.backedUp(), "")
	now, err := other.Settings.Read()
	testkit.OK(t, err)
	testkit.Equal(t, []any{now.Limits.Month, now.Theme}, []any{7.0, settings.ThemeLight})
	testkit.Equal(t, report.Settings.Taken, []string{"about_me", "limits"})
	testkit.Equal(t, report.Settings.Kept[len(report.Settings.Kept)-1], "theme")
	testkit.Equal(t, testkit.Read(t, other.Profile.Config, ".ganderignore"), "*.kdbx\n")
	other.talked("Hi", "Hello")
	testkit.Contains(t, other.model.Last().System(), "I run a bakery.", "Write British English.")
}

func TestARestoreSaysThatItCouldNotWriteTheSettings(t *testing.T) {
	c := newClient(t, done)
	other := newClient(t)
	c.finished(chat.ModeSmart)
	testkit.Write(t, other.Profile.Config, "settings.yaml", "mode: [")
	report, err := other.Backups.Restore(t.Context(), c.backedUp(), "")
	testkit.OK(t, err)
	testkit.Problem(t, report.Problem, "problem.restoreFailed")
	testkit.Equal(t, []any{report.Chats, testkit.Read(t, other.Profile.SettingsFile())}, []any{1, "mode: ["})
}

func newHome(t *testing.T) string {
	home := disk.Real(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	return home
}

func TestChatsAndNotesFollowTheirFoldersToAnotherHome(t *testing.T) {
	old := newHome(t)
	c := newClient(t, done)
	c.folder = filepath.Dir(testkit.Write(t, old, ".work/Letters./a.txt", ""))
	id := c.finished(chat.ModeSmart)
	for text, folder := range map[string]string{"Sign as Ann": c.folder, "Keep receipts": filepath.Join(old, "Tax")} {
		_, err := c.Memory.Save(memorystore.Note{Text: text, Folder: folder})
		testkit.OK(t, err)
	}
	path := c.backedUp()

	home := newHome(t)
	other := newClient(t)
	other.folder = filepath.Dir(testkit.Write(t, home, ".work/Letters./a.txt", ""))
	testkit.Equal(t, other.restore(path, "").MissingFolders, []string{filepath.Join(home, "Tax")})
	testkit.Equal(t, other.view(id).Summary.Folder, disk.Real(other.folder))
	other.talked("Hi", "Hello")
	testkit.Contains(t, other.model.Last().System(), "Sign as Ann")
}

func TestARestoredScheduleRunsItsOwnRecipeAndNoSkillIsMixed(t *testing.T) {
	c := newClient(t)
	other := newClient(t, done)
	ref, err := c.Recipes.Save("", "title: Letter\ndescription: One\nprompt: Write to the bank\n")
	testkit.OK(t, err)
	_, err = other.Recipes.Save("", "title: Letter\ndescription: One\nprompt: Write to Mum\n")
	testkit.OK(t, err)
	_, err = c.Schedules.Save(
		schedule.Schedule{Recipe: ref, Folder: c.folder, Times: schedule.Times{Cron: "0 9 * * 1"}},
	)
	testkit.OK(t, err)
	testkit.Write(t, c.Profile.SkillsFolder(), "sweep/SKILL.md", "theirs")
	testkit.Write(t, c.Profile.SkillsFolder(), "sweep/run.sh", "theirs")
	testkit.Write(t, other.Profile.SkillsFolder(), "sweep/SKILL.md", "ours")

	path := c.backedUp()
	for _, added := range []int{1, 0} {
		report := other.restore(path, "")
		testkit.Equal(t, []any{report.Library, report.KeptFiles}, []any{added, []string{"sweep"}})
	}
	testkit.Equal(t, testkit.Names(other.Profile.SkillsFolder(), "sweep"), []string{"SKILL.md"})
	schedules, err := other.Schedules.All()
	testkit.OK(t, err)
	source, err := other.Recipes.Trusted(schedules[0].Recipe, "")
	testkit.OK(t, err)
	testkit.Equal(t, source.Shown.Prompt, "Write to the bank")
}

func TestWhatAKilledRestoreUnpackedGoesAtTheNextStart(t *testing.T) {
	c := newClient(t)
	left := testkit.Write(t, c.Profile.Data, "restoring-killed/chats/a/chat.db", "private")
	c.Watch()
	staging := filepath.Join(c.Profile.Data, "restoring-killed")
	testkit.Eventually(t, "it has gone", func() bool { return !userfile.Exists(left) && !userfile.Exists(staging) })
}

func (c *client) backedUpWithKeys() (string, backup.Omissions) {
	c.t.Helper()
	var backup bytes.Buffer
	missing, err := c.Backups.Write(c.t.Context(), &backup, "open sesame")
	testkit.OK(c.t, err)
	return testkit.Write(c.t, c.t.TempDir(), "all.zip", backup.String()), missing
}
