//go:build unix

package host

import (
	"os"
	"path/filepath"
	"testing"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

func TestACommandGetsItsNewFolderAndNothingBesideIt(t *testing.T) {
	home := disk.Real(t.TempDir())
	bills := filepath.Join(home, "Bills")
	c := sandboxed(t, testkit.Use(shell("sh job.sh", "folders", []string{bills})), done)
	testkit.Write(t, c.folder, "job.sh", "echo x > "+bills+"/x; echo x > "+home+"/beside; true")
	id := c.start(chat.ModeAuto)
	testkit.Equal(t, c.take(forEver).Folders, []string{bills})
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, testkit.Names(home), []string{"Bills"})
	testkit.Equal(t, testkit.Names(bills), []string{"x"})

	testkit.OK(t, c.Changes.Undo(t.Context(), id, 1, nil, false))
	testkit.Equal(t, testkit.Names(home), nil)
	testkit.Write(t, c.folder, "job.sh", "touch made")
	testkit.Equal(t, c.unasked(chat.ModeAuto, shell("sh job.sh")), "done")
	testkit.Equal(t, testkit.Names(home), nil)
}

func TestACommandsConnectionsHaveLinesOfTheirOwnInActivity(t *testing.T) {
	testkit.NeedProgram(t, "curl")
	address, _ := site(t)
	job := testkit.Use(shell("sh job.sh"))
	c := sandboxed(t, job, job, done)
	testkit.Write(t, c.folder, "job.sh", "curl -sf "+address+"/file")
	id := c.start(chat.ModeAuto)
	c.answer(chat.ChoiceNo, "")
	c.answer(chat.ChoiceYes, "")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(
		t,
		c.activity(),
		[]string{"connect declined why.declined", "run failed why.auto", "connect done why.you", "run done why.auto"},
	)
}

func TestACommandCountsWhatTheOneBeforeItLeaves(t *testing.T) {
	c := sandboxed(t, testkit.Use(shell("mv a.tmp a.txt"), shell("rm *.tmp")), done)
	c.fill("a.tmp", "b.tmp", "c.tmp")
	dialogs := c.approveAll(c.start(chat.ModeApprove))
	testkit.Equal(t, len(dialogs), 1)
	testkit.Equal(t, dialogs[0].Previews[1].Effects[0].Phrase.Values["number"], "2")
}

func TestACommandAsksAgainIfAScriptBeforeItHasMadeMoreToDelete(t *testing.T) {
	c := sandboxed(t, testkit.Use(shell("sh job.sh"), shell("rm *.tmp")), done)
	c.fill("a.tmp", "essay")
	testkit.Write(t, c.folder, "job.sh", "mv essay essay.tmp")
	dialogs := c.approveAll(c.start(chat.ModeApprove))
	testkit.Equal(t, len(dialogs), 2)
	testkit.Equal(t, dialogs[1].Previews[0].Effects[0].Phrase.Values["number"], "2")
}

func TestTheDialogAndTheCardBothCountALinkInAFolder(t *testing.T) {
	c := newClient(t, testkit.Use(move("box", "crate")), done)
	c.fill("box/a")
	testkit.OK(t, os.Symlink("a", filepath.Join(c.folder, "box", "link")))
	id := c.start(chat.ModeApprove)
	shown := listOf(c.approveAll(id)[0])
	changes, err := c.Changes.List(id, 1)
	testkit.OK(t, err)
	testkit.Equal(t, []int{shown[0].Files, changes[0].Files}, []int{2, 2})
}
