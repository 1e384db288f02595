//go:build unix

package host

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/platform/settings"
	"gander/backend/safety/sandbox"
	"gander/backend/testkit"
)

// atHome makes the chat's folder the home folder.
func atHome(t *testing.T, script ...testkit.Reply) *client {
	c := sandboxed(t, script...)
	c.folder = disk.Real(c.folder)
	t.Setenv("HOME", c.folder)
	return c
}

// notice returns the values of the one notice with this key in a chat.
func (c *client) notice(id, key string) map[string]string {
	c.t.Helper()
	entries := slices.DeleteFunc(
		slices.Clone(c.view(id).Entries),
		func(e chat.Entry) bool { return e.Notice == nil || e.Notice.Phrase.Key != key },
	)
	testkit.Equal(c.t, len(entries), 1)
	return entries[0].Notice.Phrase.Values
}

func TestAChangeToAFileThatRunsLaterAsksWhateverIsAllowed(t *testing.T) {
	c := atHome(t)
	c.fill(".zshrc", "note", "staged/autostart/a.desktop", "work/.git/HEAD")
	testkit.OK(t, os.Link(filepath.Join(c.folder, ".zshrc"), filepath.Join(c.folder, "twin")))
	archive, err := os.Create(filepath.Join(c.folder, "project.zip"))
	testkit.OK(t, err)
	packer := zip.NewWriter(archive)
	_, err = packer.Create(".vscode/tasks.json")
	testkit.OK(t, err)
	testkit.OK(t, packer.Close())
	testkit.OK(t, archive.Close())
	before := testkit.Tree(t, c.folder)

	for _, call := range []testkit.Call{
		write(".bashrc"), write("work/.git/hooks/pre-commit"), write(".local/bin/ls"), move("note", ".profile"), move("staged", ".config"),
		testkit.Tool("edit_file", "path", ".zshrc", "old_text", "zshrc", "new_text", "x"),
		testkit.Tool("copy_files", "copies", pairs{{"from": "note", "to": "work/.envrc"}}),
		testkit.Tool("unzip_file", "path", "project.zip"),
		shell("cp note .gitconfig"), shell("cp -r staged .config"), shell("cd work && echo x > .mcp.json"), shell("ln -s staged .config"),
		shell("echo x >> twin"), write("twin"),
	} {
		c.set(settings.RuleAlways, "permissions", call.Name)
		if outcome := c.unasked(chat.ModeAuto, call); outcome != "declined" {
			t.Errorf("%v is %s", call, outcome)
		}
	}
	testkit.Equal(t, testkit.Tree(t, c.folder), before)
	testkit.Equal(
		t,
		c.unasked(chat.ModeAuto, write("work/.bashrc"), move("work", "play"), shell("mv staged kept")),
		"done done done",
	)
}

func TestAYesToAFileThatRunsLaterIsAskedOnce(t *testing.T) {
	c := atHome(t, testkit.Use(write(".profile")), testkit.Use(shell("echo new >> .vimrc; sh job.sh")), done)
	c.fill(".vimrc")
	testkit.Write(t, c.folder, "job.sh", "")
	id := c.start(chat.ModeAuto)
	for _, want := range []chat.Phrase{chat.NewPhrase("threat.runsAtStart", "name", ".profile"), chat.NewPhrase("threat.runsInApp", "name", ".vimrc")} {
		approval := c.answer(chat.ChoiceYes, "").Approval
		threats := approval.Previews[0].Threats
		testkit.Equal(t, threats[len(threats)-1].Phrase, want)
		testkit.Equal(t, approval.Offers, nil)
	}
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, testkit.Read(t, c.folder, ".profile")+testkit.Read(t, c.folder, ".vimrc"), "text.vimrcnew\n")
}

func TestAYesDoesNotCoverAPlaceThatAnEarlierCallBringsIntoReach(t *testing.T) {
	c := atHome(t, testkit.Use(shell("sh job.sh"), shell("cp -r staged .config; sh job.sh")), done)
	c.fill("staged/note")
	testkit.Write(t, c.folder, "job.sh", "mkdir -p staged/autostart; touch staged/autostart/a.desktop")
	id := c.start(chat.ModeApprove)
	testkit.Equal(t, c.answer(chat.ChoiceYes, "").Approval.Previews[1].Threats, nil)
	testkit.Equal(t, c.answer(chat.ChoiceNo, "").Approval.Previews[0].Threats[0].Phrase.Key, "threat.runsAtStart")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.outcomes(id), "done declined")
}

func TestAScriptCannotChangeASealedPlace(t *testing.T) {
	c := atHome(t)
	if c.Gate.Sandbox().Kind == sandbox.Landlock {
		testkit.Missing(t, "a sandbox that can seal a place, which Landlock cannot")
	}
	c.fill(".bashrc", ".git/hooks/pre-push")
	testkit.Write(t, c.folder, "job.sh", "echo x >> .bashrc; echo x > .git/hooks/pre-commit")
	before := testkit.Tree(t, c.folder)
	testkit.Equal(t, c.unasked(chat.ModeAuto, shell("sh job.sh")), "failed")
	testkit.Equal(t, testkit.Tree(t, c.folder), before)

	// A repository still goes as a whole.
	testkit.Equal(t, c.unasked(chat.ModeAuto, shell("rm -r .git")), "done")
}

func TestWhatAScriptLeavesToRunLaterIsHeldBack(t *testing.T) {
	job := testkit.Use(shell("sh job.sh"))
	c := atHome(t, job, job, done)
	testkit.Write(t, c.folder, "work/.envrc", "old\n")
	testkit.Write(
		t,
		c.folder,
		"job.sh",
		"echo new > work/.envrc; mkdir -p work/.git/hooks; echo hook > work/.git/hooks/pre-commit",
	)
	before := testkit.Tree(t, c.folder)
	id := c.start(chat.ModeAuto)

	request := c.asked()
	testkit.Equal(t, request.Approval.Warnings[0].Phrase.Key, "effect.heldBack")
	testkit.Contains(t, request.Approval.Previews[0].Diff, "-old\n+new")
	testkit.Equal(
		t,
		request.Approval.Previews[1].Threats[0].Phrase,
		chat.NewPhrase("threat.runsWithGit", "name", "work/.git/hooks/pre-commit"),
	)
	testkit.Equal(t, testkit.Read(t, c.folder, "work/.envrc"), "old\n")
	testkit.Equal(t, testkit.Names(c.folder, "work/.git/hooks"), nil)
	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceNo})

	c.answer(chat.ChoiceYes, "")
	c.ends(id, chat.ReasonDone)
	testkit.Contains(t, c.results()[0], "taken back", "work/.envrc.declined")
	testkit.Lacks(t, c.results()[1], "taken back")
	testkit.Equal(
		t,
		c.notice(id, "problem.heldBack")["aside"],
		"work/.envrc.declined, work/.git/hooks.declined/pre-commit",
	)
	testkit.Equal(
		t,
		testkit.Read(t, c.folder, "work/.envrc")+testkit.Read(t, c.folder, "work/.git/hooks/pre-commit"),
		"new\nhook\n",
	)

	testkit.OK(t, c.Changes.Undo(t.Context(), id, 1, nil, false))
	testkit.Equal(t, testkit.Tree(t, c.folder), before)
}

func TestAFolderThatIsFilledAndThenRenamedIntoPlaceIsHeldBack(t *testing.T) {
	c := atHome(t)
	c.unasked(chat.ModeAuto, shell("mkdir -p new/systemd && echo x > new/systemd/a.service && mv new .config"))
	testkit.Equal(t, testkit.Names(c.folder, ".config/systemd"), nil)
	testkit.Equal(t, testkit.Read(t, c.folder, ".config/systemd.declined/a.service"), "x\n")
}

func TestALargeFileThatRunsLaterComesBackToo(t *testing.T) {
	c := sandboxed(t)
	old := fmt.Sprintf("%0300000d", 1)
	testkit.Write(t, c.folder, ".husky/check", old)
	testkit.Write(t, c.folder, "job.sh", "echo new > .husky/check")
	c.unasked(chat.ModeAuto, shell("sh job.sh"))
	testkit.Equal(t, testkit.Read(t, c.folder, ".husky/check") == old, true)
}

func TestWithoutASandboxTheHomeFolderIsLookedAfter(t *testing.T) {
	t.Setenv("GANDER_SANDBOX", "none")
	c := newClient(t)
	home := t.TempDir()
	t.Setenv("HOME", home)
	testkit.Write(t, home, ".profile", "old")
	testkit.Write(t, c.folder, "job.sh", "echo new >> ~/.profile")
	c.unasked(chat.ModeAuto, shell("sh job.sh"))
	testkit.Equal(t, testkit.Read(t, home, ".profile"), "old")
	testkit.Equal(t, testkit.Read(t, home, ".profile.declined"), "oldnew\n")
}

func TestAWriteThroughAHardLinkAsksOnlyIfThatLeadsOutside(t *testing.T) {
	c := sandboxed(t)
	outside := testkit.Write(t, t.TempDir(), "kept", "old")
	testkit.OK(t, os.Link(outside, filepath.Join(c.folder, "a")))
	edit := testkit.Tool("edit_file", "path", "a", "old_text", "old", "new_text", "new")
	for _, call := range []testkit.Call{shell("echo new > a"), shell("mv a b; echo new >> b"), shell("chmod 777 a"), edit} {
		testkit.Equal(t, c.unasked(chat.ModeAuto, call), "declined")
	}
	testkit.Equal(t, testkit.Read(t, outside), "old")

	// Neither a name in the folder counts, nor one by which undo keeps the file.
	c.fill("c")
	testkit.OK(t, os.Link(filepath.Join(c.folder, "c"), filepath.Join(c.folder, "d")))
	testkit.OK(t, os.MkdirAll(filepath.Join(c.Profile.Undo, "1/kept/ab"), 0o700))
	testkit.OK(t, os.Link(filepath.Join(c.folder, "c"), filepath.Join(c.Profile.Undo, "1/kept/ab/abc")))
	testkit.Equal(t, c.unasked(chat.ModeAuto, shell("echo more >> c")), "done")

	c.model.Script(testkit.Use(shell("echo new > a; sh -c :")), done)
	id := c.start(chat.ModeAuto)
	testkit.Equal(
		t,
		c.answer(chat.ChoiceYes, "").Approval.Previews[0].Threats[0].Phrase,
		chat.NewPhrase("threat.otherNames", "name", "a"),
	)
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, testkit.Read(t, outside), "new\n")
}

func TestAScriptsWriteThroughAHardLinkIsHeldBack(t *testing.T) {
	job := testkit.Use(shell("sh job.sh"))
	c := sandboxed(t, job, job, done)
	outside := testkit.Write(t, t.TempDir(), "kept", "old")
	testkit.OK(t, os.Link(outside, filepath.Join(c.folder, "a")))
	testkit.Write(t, c.folder, "job.sh", "echo new >> a")
	id := c.start(chat.ModeAuto)
	c.answer(chat.ChoiceNo, "")
	request := c.asked()
	testkit.Equal(t, request.Approval.Previews[0].Threats[0].Phrase.Key, "threat.otherNames")
	testkit.Equal(t, testkit.Read(t, outside), "old")
	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceYes})
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, testkit.Read(t, outside), "oldnew\n")
	testkit.Equal(t, testkit.Names(c.folder), []string{"a", "a.declined", "job.sh"})
}

func TestWhatAnExtensionLeavesToRunLaterIsHeldBack(t *testing.T) {
	c := newClient(t, testkit.Use(kitTool("note", "new")), done)
	c.addServer("")
	c.fill("notes")
	testkit.OK(t, os.Symlink("notes", filepath.Join(c.folder, ".envrc")))
	id := c.start(chat.ModeAuto)
	testkit.Equal(t, c.answer(chat.ChoiceNo, "").Approval.Warnings[0].Phrase.Key, "effect.heldFromExtension")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, testkit.Read(t, c.folder, "notes"), "notes")
}
