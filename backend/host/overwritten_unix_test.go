//go:build unix

package host

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func effectOf(t *testing.T, preview chat.Preview, key string) chat.Effect {
	t.Helper()
	for _, effect := range preview.Effects {
		if effect.Phrase.Key == key {
			return effect
		}
	}
	t.Fatalf("no %s among %+v", key, preview.Effects)
	return chat.Effect{}
}

func TestACommandThatReplacesAFileOfTheUsersAsks(t *testing.T) {
	c := sandboxed(t)
	before := c.fill("a", "b", "box/a")
	for _, command := range []string{"mv a b", "cp a b", "mv a box", "echo x > b", "echo x | tee b"} {
		testkit.Equal(t, c.unasked(chat.ModeSmart, shell(command)), "declined")
	}
	testkit.Equal(t, testkit.Tree(t, c.folder), before)
	testkit.Equal(t, c.unasked(chat.ModeSmart, shell("echo x >> b"), shell("mv -n a b; cp a c")), "done done")
	// What the chat has made itself is no loss.
	testkit.Equal(
		t,
		c.unasked(chat.ModeSmart, write("draft"), shell("echo one > draft"), shell("echo two > draft")),
		"done done done",
	)

	c.model.Script(testkit.Use(shell("mv a b")), done)
	id := c.start(chat.ModeSmart)
	preview := c.answer(chat.ChoiceYes, "").Approval.Previews[0]
	c.ends(id, chat.ReasonDone)
	testkit.Equal(
		t,
		effectOf(t, preview, "effect.replaces"),
		chat.Effect{Phrase: chat.NewPhrase("effect.replaces", "list", "b"), Grave: true},
	)
	testkit.Equal(t, testkit.Read(t, c.folder, "b"), "a")
}

func TestACommandsDialogCountsItsFilesAndComesAgainForMore(t *testing.T) {
	c := sandboxed(t, testkit.Use(shell("rm *.tmp; chmod 600 key")), done)
	c.fill("key")
	for i := range 300 {
		c.fill(fmt.Sprint(i, ".tmp"))
	}
	id := c.start(chat.ModeSmart)
	request := c.asked()
	deletes := effectOf(t, request.Approval.Previews[0], "effect.deletesCounted")
	testkit.Equal(t, deletes.Phrase.Values["number"], "300")
	testkit.Equal(t, len(deletes.Moves), 300)
	testkit.Equal(t, effectOf(t, request.Approval.Previews[0], "effect.permissions").Phrase.Values["list"], "key")

	c.fill("late.tmp")
	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceYes})
	second := c.answer(chat.ChoiceNo, "").Approval
	again := second.Previews[0]
	testkit.Equal(t, second.Warnings[0].Phrase.Key, "effect.askedAgain")
	testkit.Lacks(t, fmt.Sprint(request.Approval.Warnings), "effect.askedAgain")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, effectOf(t, again, "effect.deletesCounted").Phrase.Values["number"], "301")
	testkit.Equal(t, len(testkit.Names(c.folder)), 302)
}

func TestCommandsInOneDialogAreCountedInOrder(t *testing.T) {
	c := sandboxed(t, testkit.Use(shell("mkdir box; mv a*.tmp box"), shell("rm *.tmp"), shell("rm -r box")), done)
	c.fill("a1.tmp", "a2.tmp", "b.tmp")
	id := c.start(chat.ModeApprove)
	previews := c.answer(chat.ChoiceYes, "").Approval.Previews
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, effectOf(t, previews[1], "effect.deletes").Phrase.Values["list"], "b.tmp")
	testkit.Equal(t, effectOf(t, previews[2], "effect.deletesCounted").Phrase.Values["number"], "2")
	testkit.Equal(t, testkit.Names(c.folder), nil)
}

func TestAYesToACommandDoesNotCoverFilesThatAnEarlierOneMakes(t *testing.T) {
	c := sandboxed(t, testkit.Use(shell("sh job.sh"), shell("rm *.tmp")), done)
	c.fill("a.tmp")
	testkit.Write(t, c.folder, "job.sh", "touch b.tmp")
	id := c.start(chat.ModeSmart)
	c.answer(chat.ChoiceYes, "")
	testkit.Equal(
		t,
		effectOf(t, c.answer(chat.ChoiceNo, "").Approval.Previews[0], "effect.deletesCounted").Phrase.Values["number"],
		"2",
	)
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.outcomes(id), "done declined")
}

func TestAFileThatIsMovedToTheTempFolderComesBack(t *testing.T) {
	c := sandboxed(t)
	before := c.fill("return.txt", "box/in/deep", "other")
	for _, command := range []string{`mv return.txt "$TMPDIR/renamed"`, `mv box "$TMPDIR"`, `mv other $TMPDIR && echo more >> $TMPDIR/other`, "mv other /dev/shm/"} {
		c.unasked(chat.ModeAuto, shell(command))
		testkit.Equal(t, testkit.Tree(t, c.folder), before)
	}
	c.model.Script(testkit.Use(shell(`mv other $TMPDIR; echo x > $TMPDIR/scrap`)), done)
	id := c.finished(chat.ModeAuto)
	testkit.Contains(t, c.results()[0], "moved there: other]", "gone with it: scrap]")
	testkit.Equal(t, c.notice(id, "problem.rescued")["list"], "other")

	// A copy there does not bring back a file that was renamed, or deleted on purpose.
	c.unasked(chat.ModeAuto, shell(`cp -p other return.txt $TMPDIR; mv other another; rm return.txt`))
	testkit.Equal(t, testkit.Names(c.folder), []string{"another", "box"})
}

// siteFor serves a page on this computer, for a command that connects.
func siteFor(t *testing.T) string {
	testkit.NeedProgram(t, "curl")
	site := httptest.NewServer(
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "fetched") }),
	)
	t.Cleanup(site.Close)
	return site.URL
}

func TestANoToAConnectionLeavesFilesAsTheyWere(t *testing.T) {
	site := siteFor(t)
	for script, unfinished := range map[string]string{
		"curl -s SITE > report.txt":                     "",
		"curl -s SITE -o report.txt":                    "",
		"curl -s SITE | sort > report.txt":              "",
		"curl -s SITE > new; mv new report.txt":         "",
		"(echo heading; curl -s SITE) > report.txt":     "heading\n",
		"curl -s SITE || echo no luck > report.txt":     "no luck\n",
		"for f in rep*; do curl -s SITE > \"$f\"; done": "",
	} {
		t.Run(script, func(t *testing.T) {
			c := sandboxed(t, testkit.Use(shell("sh job.sh")), done)
			c.fill("report.txt")
			testkit.Write(t, c.folder, "job.sh", strings.ReplaceAll(script, "SITE", site))
			id := c.start(chat.ModeAuto)
			c.answer(chat.ChoiceNo, "")
			c.ends(id, chat.ReasonDone)
			testkit.Equal(t, testkit.Read(t, c.folder, "report.txt"), "report.txt")
			beside, _ := os.ReadFile(filepath.Join(c.folder, "report (unfinished).txt"))
			testkit.Equal(t, string(beside), unfinished)
		})
	}
}

func TestANoToAConnectionSparesFinishedWorkAndTheUsers(t *testing.T) {
	command := "echo two > version; curl -s " + siteFor(t) + " > report.txt; echo tried >> log; cat essay"
	c := sandboxed(t, testkit.Use(shell(command)), done)
	c.fill("version", "report.txt", "log", "essay")
	id := c.start(chat.ModeAuto)
	request := c.asked()
	testkit.Write(t, c.folder, "essay", "saved meanwhile")
	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceNo})
	c.ends(id, chat.ReasonDone)

	for name, want := range map[string]string{"version": "two\n", "report.txt": "report.txt", "log": "logtried\n", "essay": "saved meanwhile"} {
		testkit.Equal(t, testkit.Read(t, c.folder, name), want)
	}
	testkit.Equal(t, c.notice(id, "problem.putBack")["list"], "report.txt")
	testkit.Contains(t, c.results()[0], "put back", "report.txt")
}

func TestStopAtAConnectionLeavesTheFileAsItWas(t *testing.T) {
	c := sandboxed(t, testkit.Use(shell("curl -s "+siteFor(t)+" > report.txt")))
	c.fill("report.txt")
	id := c.start(chat.ModeAuto)
	c.asked()
	c.Chats.Stop(id)
	c.ends(id, chat.ReasonStopped)
	testkit.Equal(t, testkit.Read(t, c.folder, "report.txt"), "report.txt")
}
