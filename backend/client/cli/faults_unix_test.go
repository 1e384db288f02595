//go:build unix

package cli

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/history/export"
	"gander/backend/host"
	"gander/backend/platform/profile"
	"gander/backend/testkit"
)

var kills = flag.Int("kills", 10, "how often a run is killed")

// chats opens every chat, as the next start would.
func (u *user) chats() (views []chat.View) {
	u.t.Helper()
	h := host.New(host.Options{Profile: profile.Under(u.home), Keychain: &testkit.Keychain{}, Audience: host.Nobody})
	defer h.Close()
	all, err := h.ChatList.All()
	testkit.OK(u.t, err)
	for _, summary := range all {
		view, err := h.Chats.View(summary.ID)
		testkit.OK(u.t, err)
		views = append(views, view)
	}
	return views
}

// work begins a task with a model of its own, in which each call leaves a word in the folder that no other does.
func (u *user) work(round int, args ...string) *program {
	u.model = testkit.NewModel(u.t)
	for step := range 3 {
		word := func(kind string) string { return fmt.Sprintf("%s-%d-%d-", kind, round, step) }
		u.model.Script(
			testkit.Use(testkit.Tool("write_file", "path", word("file"), "content", "text")),
			testkit.Use(
				testkit.Tool("kit__note", "text", word("note")+"\n"),
				testkit.Tool("shell", "command", "echo "+word("shell")+" >> notes"),
			),
		)
	}
	u.model.Script(done)
	u.env = append(u.env, "OPENAI_BASE_URL="+u.model.URL)
	return u.start(
		append(
			[]string{
				"run",
				"-t",
				"Work",
				"--output-format",
				"stream-json",
				"--with-extension",
				"kit:" + testkit.ServerCommand(),
			},
			args...)...)
}

func TestAKillAtAnyMomentLosesNothingThatWasAnnounced(t *testing.T) {
	u := newUser(t)
	random := rand.New(rand.NewPCG(1, 2))
	began := time.Now()
	u.work(0).exits(0)
	whole := time.Since(began)
	cut := 0
	for round := 1; cut < *kills; round++ {
		var args []string
		if round%10 != 0 {
			args = []string{"--resume"}
		}
		p := u.work(round, args...)
		time.Sleep(time.Duration(random.Int64N(int64(whole))))
		// The program may have finished already.
		_ = p.Process.Kill()
		_ = p.Wait()
		if !p.ProcessState.Exited() {
			cut++
		} else {
			p.exits(0)
		}
		u.checkAgainst(p.out.String())
	}
	views := u.chats()
	for i, view := range views {
		u.work(-1-i, "--resume", "-n", view.Summary.ID).exits(0)
	}
	u.checkAgainst("")
	t.Logf("%d kills; %d chats went on", cut, len(views))
}

// checkAgainst holds the store against what a run has printed, and against what all have done to the folder.
func (u *user) checkAgainst(printed string) {
	u.t.Helper()
	stored := map[string]string{}
	arguments := ""
	for _, view := range u.chats() {
		open := 0
		for _, entry := range view.Entries {
			message := export.ToGoose(view.Summary.ID, entry)
			text, _ := json.Marshal(message)
			stored[message.ID] = string(text)
			if entry.Result != nil {
				open--
			} else if entry.Reply != nil {
				for _, call := range entry.Reply.Calls {
					open++
					arguments += string(call.Arguments)
				}
			}
		}
		testkit.Equal(u.t, open, 0)
	}
	for line := range strings.Lines(printed) {
		var event struct{ Message export.GooseMessage }
		if json.Unmarshal([]byte(line), &event) == nil && event.Message.ID != "" {
			text, _ := json.Marshal(event.Message)
			testkit.Equal(u.t, stored[event.Message.ID], string(text))
		}
	}
	notes, _ := os.ReadFile(filepath.Join(u.folder, "notes"))
	files := slices.DeleteFunc(
		testkit.Names(u.folder),
		func(name string) bool { return !strings.HasPrefix(name, "file-") },
	)
	words := slices.Sorted(slices.Values(append(strings.Fields(string(notes)), files...)))
	testkit.Contains(u.t, arguments, words...)
	testkit.Equal(u.t, slices.Compact(slices.Clone(words)), words)
}

// mounted runs a script, in which "$0" is the program, with some folders mounted otherwise.
func (u *user) mounted(script string, mounts ...string) (out, errOut string) {
	u.t.Helper()
	bwrap, err := exec.LookPath("bwrap")
	if err != nil || exec.CommandContext(u.t.Context(), bwrap, "--dev-bind", "/", "/", "true").Run() != nil {
		testkit.Missing(u.t, "bubblewrap")
	}
	p := u.command()
	p.Path, p.Args = bwrap, slices.Concat(
		[]string{bwrap, "--dev-bind", "/", "/"},
		mounts,
		[]string{"sh", "-ec", script, p.Path},
	)
	testkit.OK(u.t, p.Start())
	return p.exits(0)
}

func TestAFullDiskIsNamedAndTheChatGoesOnOnceThereIsRoom(t *testing.T) {
	u := newUser(t, done, testkit.Reply{Text: strings.Repeat("x", 2<<20), Calls: write("a").Calls}, done)
	_, errOut := u.mounted(`
		"$0" run -t First -n one
		dd if=/dev/zero of="$GANDER_HOME/filler" bs=4k 2>/dev/null || true
		"$0" run -t Refused && exit 1
		truncate -s -256k "$GANDER_HOME/filler"
		"$0" run -t Second -n one --resume && exit 1
		rm "$GANDER_HOME/filler"
		"$0" run -t Third -n one --resume`, "--size", "4000000", "--tmpfs", u.home)
	testkit.Equal(t, strings.Count(errOut, "The disk may be full"), 2)
	testkit.Equal(t, u.model.Last().Texts("user"), []string{"First", "Second", "Third"})
	// A call that could not be stored never ran.
	testkit.Equal(t, testkit.Names(u.folder), nil)
}

func TestAReadOnlyProfileIsNamedAndNotTakenForDamage(t *testing.T) {
	u := newUser(t, done, done)
	u.run(0, "-t", "First", "-n", "one")
	out, errOut := u.mounted(
		`"$0" run -t New && exit 1; "$0" run -t More -n one --resume && exit 1; "$0" session export -n one`,
		"--ro-bind",
		u.home,
		u.home,
	)
	testkit.Equal(t, strings.Count(errOut, "may not write to its own folder"), 2)
	testkit.Contains(t, out, "First", "All done.")
	u.run(0, "-t", "Second", "-n", "one", "--resume")
	testkit.Equal(t, u.model.Last().Texts("user"), []string{"First", "Second"})
}
