//go:build unix

package cli

import (
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"gander/backend/testkit"
)

// A keyboard is the program on a real terminal.
type keyboard struct {
	*program
	terminal *os.File
	answered int
}

func (u *user) atTerminal(args ...string) *keyboard {
	p := u.command(append([]string{"run"}, args...)...)
	p.Env = append(p.Env, "GANDER_MODE=approve")
	p.Stdin = nil
	p.Stdout = nil
	p.Stderr = nil
	terminal, err := pty.Start(p.Cmd)
	testkit.OK(u.t, err)
	u.t.Cleanup(func() { _ = terminal.Close() })
	go func() { _, _ = io.Copy(&p.out, terminal) }()
	return &keyboard{program: p, terminal: terminal}
}

var prompt = regexp.MustCompile(`Allow\?|Your answer`)

// press types once the next prompt is there.
func (k *keyboard) press(keys string) {
	k.t.Helper()
	testkit.Eventually(
		k.t,
		"there is a prompt",
		func() bool { return len(prompt.FindAllString(k.out.String(), -1)) > k.answered },
	)
	k.answered++
	_, err := k.terminal.WriteString(keys)
	testkit.OK(k.t, err)
}

// finishes waits for the task to be done, and returns all that the terminal showed.
func (k *keyboard) finishes() string {
	k.t.Helper()
	k.exits(0)
	testkit.Eventually(
		k.t,
		"the last words are shown",
		func() bool { return strings.Contains(k.out.String(), done.Text) },
	)
	return k.out.String()
}

func TestApprovalsArePromptsOnATerminal(t *testing.T) {
	u := newUser(t, write("yes"), write("no"), write("enter"), write("note"), write("always"), write("unasked"), done)
	k := u.atTerminal("-t", "Write")
	for _, keys := range []string{"Y\n", "n\n", "\n", "yes, but call it b\n", "a\n"} {
		k.press(keys)
	}
	testkit.Contains(t, k.finishes(), "Write yes?", "Makes a new file", "+text", "undo this")
	testkit.Equal(t, testkit.Names(u.folder), []string{"always", "unasked", "yes"})
	testkit.Contains(t, u.model.Last().Texts("tool")[3], "declined", "yes, but call it b")
}

func TestATerminalListsTheFilesBehindAPattern(t *testing.T) {
	u := newUser(t, testkit.Use(testkit.Tool("shell", "command", "rm *.tmp")), done)
	testkit.Write(t, u.folder, "draft.tmp", "")
	k := u.atTerminal("-t", "Tidy")
	k.press("n\n")
	testkit.Contains(t, k.finishes(), "Deletes draft.tmp")
}

func TestQuestionsArePromptsOnATerminal(t *testing.T) {
	ask := testkit.Use(testkit.Tool("ask_user", "question", "Which?", "choices", []string{"Red", "Blue"}))
	u := newUser(t, ask, ask, ask, done)
	k := u.atTerminal("-t", "Paint")
	for _, keys := range []string{"2\n", "3\n", "\x04"} {
		k.press(keys)
	}
	testkit.Contains(t, k.finishes(), "Which?", "1. Red", "2. Blue")
	testkit.Equal(
		t,
		u.model.Last().Texts("tool"),
		[]string{"The user answered: Blue", "The user answered: 3", "The user chose not to answer."},
	)
}

func TestAModelCannotRedrawTheTerminal(t *testing.T) {
	u := newUser(
		t,
		testkit.Reply{
			Text:  "\x1b[2JHello",
			Calls: []testkit.Call{testkit.Tool("shell", "command", "rm a #\r\x1b[Kls")},
		},
		done,
	)
	k := u.atTerminal("-t", "Tidy")
	k.press("n\n")
	shown := k.finishes()
	testkit.Contains(t, shown, `\x1b[2JHello`, `rm a #\r\x1b[Kls`)
	testkit.Lacks(t, shown, "\x1b", "#\r")
}

func TestCtrlCAtAPromptApprovesNothing(t *testing.T) {
	u := newUser(t, write("a"))
	k := u.atTerminal("-t", "Write")
	k.press("\x03")
	k.exits(exitStopped)
	testkit.Equal(t, testkit.Names(u.folder), nil)
}

func TestASignalEndsTheCommandAndKeepsTheChat(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			u := newUser(t, testkit.Use(testkit.Tool("shell", "command", testkit.StubbornCommand)), done)
			p := u.start("run", "-t", "Wait")
			pids := testkit.StubbornPIDs(t, u.folder)
			testkit.OK(t, p.Process.Signal(signal))
			p.exits(exitStopped)
			testkit.Gone(t, pids...)

			u.run(0, "-r", "-t", "Hi")
			testkit.Contains(t, u.model.Last().Texts("tool")[0], "stopped this call")
		})
	}
}

func TestAKilledRunResumesWithoutRepeatingItsCalls(t *testing.T) {
	u := newUser(
		t,
		testkit.Use(
			testkit.Tool("kit__note", "text", "once"),
			testkit.Tool("shell", "command", testkit.StubbornCommand),
		),
		done,
	)
	p := u.start(
		"run",
		"-n",
		"job",
		"-t",
		"Work",
		"--output-format",
		"stream-json",
		"--with-extension",
		"kit:"+testkit.ServerCommand(),
	)
	// Once these processes are there, the second call has begun.
	pids := testkit.StubbornPIDs(t, u.folder)
	p.kill()
	testkit.Gone(t, pids...)

	out, errOut := u.run(0, "-r", "-n", "job", "-t", "Go on")
	testkit.Equal(
		t,
		[]string{out, errOut},
		[]string{"All done.\n", "Files changed: 2. “gander undo” takes that back.\n"},
	)
	testkit.Contains(t, strings.Join(u.model.Last().Texts("tool"), "|"), "noted|Interrupted, result unknown")
	testkit.Equal(t, testkit.Read(t, u.folder, "notes"), "once")
}

func TestWebPrintsItsLinkAndServesUntilItIsStopped(t *testing.T) {
	p := newUser(t).start("web")
	link := regexp.MustCompile(`http://127\.0\.0\.1:\d+/#token=\w+\n`)
	testkit.Eventually(t, "the link is printed", func() bool { return link.MatchString(p.out.String()) })
	request, err := http.NewRequestWithContext(
		t.Context(),
		http.MethodGet,
		strings.TrimSpace(link.FindString(p.out.String())),
		nil,
	)
	testkit.OK(t, err)
	response, err := http.DefaultClient.Do(request)
	testkit.OK(t, err)
	defer response.Body.Close()
	testkit.Equal(t, response.StatusCode, http.StatusOK)
	testkit.OK(t, p.Process.Signal(os.Interrupt))
	p.exits(0)
}
