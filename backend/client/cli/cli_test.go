package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/zalando/go-keyring"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/platform/profile"
	"gander/backend/testkit"
)

// asGander makes the test binary the program itself. Extensions do not inherit it.
const asGander = "TEST_AS_GANDER"

func TestMain(m *testing.M) {
	if os.Getenv(asGander) != "" {
		// On macOS and Windows no variable hides the real keychain.
		keyring.MockInitWithError(errors.New("there is no keychain"))
		os.Exit(Main(fstest.MapFS{"index.html": {Data: []byte("the page")}}))
	}
	testkit.Main(m)
}

// A user runs the program in a folder, with a fresh profile and a scripted model.
type user struct {
	t                  *testing.T
	model              *testkit.Model
	home, folder, temp string
	env                []string
	input              string
}

func newUser(t *testing.T, script ...testkit.Reply) *user {
	t.Parallel()
	u := &user{t: t, model: testkit.NewModel(t, script...), home: t.TempDir(), folder: t.TempDir(), temp: t.TempDir()}
	u.env = append(
		os.Environ(),
		asGander+"=1",
		"GORACE=atexit_sleep_ms=0",
		"GANDER_HOME="+u.home,
		"TMPDIR="+u.temp,
		"TMP="+u.temp,
		"GANDER_PROVIDER=openai",
		"GANDER_MODEL=scripted",
		"GANDER_MODE=auto",
		"OPENAI_BASE_URL="+u.model.URL,
		"OPENAI_API_KEY=a-secret-key",
	)
	return u
}

// A screen is output that can be read while it is written.
type screen struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *screen) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(data)
}

func (s *screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

type program struct {
	*exec.Cmd
	t           *testing.T
	out, errOut screen
}

func (u *user) command(args ...string) *program {
	ctx, cancel := context.WithTimeout(u.t.Context(), testkit.Patience)
	u.t.Cleanup(cancel)
	p := &program{Cmd: exec.CommandContext(ctx, testkit.Server()[0], args...), t: u.t}
	p.Dir = u.folder
	p.Env = u.env
	p.Stdin = strings.NewReader(u.input)
	p.Stdout = &p.out
	p.Stderr = &p.errOut
	return p
}

func (u *user) start(args ...string) *program {
	p := u.command(args...)
	testkit.OK(u.t, p.Start())
	return p
}

// exits waits for the program, which must end with this code.
func (p *program) exits(code int) (out, errOut string) {
	p.t.Helper()
	_ = p.Wait()
	if p.ProcessState.ExitCode() != code {
		p.t.Fatalf("%q ended with %v, want code %d\n%s\n%s", p.Args[1:], p.ProcessState, code, &p.out, &p.errOut)
	}
	return p.out.String(), p.errOut.String()
}

// run is "gander run".
func (u *user) run(code int, args ...string) (out, errOut string) {
	u.t.Helper()
	return u.start(append([]string{"run"}, args...)...).exits(code)
}

func write(name string) testkit.Reply {
	return testkit.Use(testkit.Tool("write_file", "path", name, "content", "text"))
}

var done = testkit.Say("All done.")

func TestWordsGoToStandardOutputAndStepsBeside(t *testing.T) {
	u := newUser(t, write("a"), done, write("b"), done)
	out, errOut := u.run(0, "-t", "Write")
	testkit.Equal(
		t,
		[]string{out, errOut},
		[]string{"All done.\n", "  ✓ Wrote a\nFiles changed: 1. “gander undo” takes that back.\n"},
	)
	testkit.Equal(t, u.model.Last().Key, "a-secret-key")

	out, errOut = u.run(0, "-q", "-t", "Write")
	testkit.Equal(t, []string{out, errOut}, []string{"All done.\n", ""})
	testkit.Equal(t, testkit.Names(u.folder), []string{"a", "b"})
	testkit.Equal(t, u.model.Titles(), 0)
}

func TestWithoutATerminalApprovalsAreDeclined(t *testing.T) {
	u := newUser(t, write("a"), done)
	u.env = append(u.env, "GANDER_MODE=approve")
	u.input = "yes\n"
	_, errOut := u.run(0, "-t", "Write")
	testkit.Contains(t, errOut, "✗ Write a (Not allowed)")
	testkit.Contains(t, u.model.Last().Texts("tool")[0], "nobody is there")
	testkit.Equal(t, testkit.Names(u.folder), nil)
}

func TestFlagsWinOverTheEnvironment(t *testing.T) {
	u := newUser(t, done)
	other := testkit.NewModel(t, done)
	u.env = append(u.env, "LMSTUDIO_BASE_URL="+other.URL)
	u.run(0, "-t", "Hi", "--model", "second", "--system", "Speak like a pirate.")
	testkit.Equal(t, u.model.Last().Model, "second")
	testkit.Contains(t, u.model.Last().System(), "You are Gander", "Speak like a pirate.")

	u.run(0, "-t", "Hi", "--provider", "LMStudio", "--model", "third")
	testkit.Equal(t, []string{other.Last().Model, other.Last().Key}, []string{"third", ""})
}

func TestTheRequestMayComeFromAFileInAnyUnicodeForm(t *testing.T) {
	u := newUser(t, done, done, done, done)
	for _, content := range []string{"é\r\nb\r\n", "\xef\xbb\xbfé\nb", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00"} {
		u.run(0, "-i", testkit.Write(t, u.folder, "request", content))
		testkit.Equal(t, u.model.Last().Texts("user"), []string{"é\nb"})
	}
	u.input = "From a pipe\n"
	u.run(0, "-i", "-")
	testkit.Equal(t, u.model.Last().Texts("user"), []string{"From a pipe"})

	for content, reason := range map[string]string{"caf\xe9": "not text", "a\x00b\x00": "not text", "": "is empty"} {
		u.input = content
		_, errOut := u.run(exitFailed, "-i", "-")
		testkit.Contains(t, errOut, reason)
	}
}

func TestMistakesExitWithAReasonAndAskNoModel(t *testing.T) {
	u := newUser(t)
	for _, test := range []struct {
		args, reason string
		code         int
	}{
		{"", "text instructions", exitUsage},
		{"-t a -i b", "text instructions", exitUsage},
		{"-t a --no-session -r", "no-session resume", exitUsage},
		{"-t a --max-turns 0", "--max-turns", exitUsage},
		{"-t a --output-format xml", "--output-format", exitUsage},
		{"-t a stray", "stray", exitUsage},
		{"-i absent", "could not be read from absent", exitFailed},
		{"-t a -r", "no chat to go on with", exitFailed},
		{"-t a -r -n absent", "no chat named “absent”", exitFailed},
		{"-t a --provider ollama", "No model is chosen", exitFailed},
		{"-t a --provider absent --model m", "“absent” is not connected", exitFailed},
		{"-t a --with-extension kit:", "Enter the command", exitFailed},
	} {
		out, errOut := u.run(test.code, strings.Fields(test.args)...)
		testkit.Equal(t, out, "")
		testkit.Contains(t, errOut, test.reason)
	}
}

func TestTheExitCodeSaysHowTheTaskEnded(t *testing.T) {
	u := newUser(
		t,
		testkit.Reply{Status: http.StatusUnauthorized, Text: "a-secret-key is wrong"},
		write("a"),
		testkit.Reply{Text: "Cut", Finish: "length"},
	)
	_, errOut := u.run(exitFailed, "-q", "-t", "Hi")
	testkit.Contains(t, errOut, "Your key was refused")
	testkit.Lacks(t, errOut, "a-secret-key")
	_, errOut = u.run(exitUnfinished, "-t", "Hi", "--max-turns", "1")
	testkit.Contains(t, errOut, "limit of steps")
	_, errOut = u.run(exitUnfinished, "-t", "Hi")
	testkit.Contains(t, errOut, "length limit")
}

func TestAResumedChatKeepsItsHistoryFolderAndExtensions(t *testing.T) {
	u := newUser(
		t,
		done,
		done,
		testkit.Use(testkit.Tool("kit__env", "text", "PORT"), testkit.Tool("kit__note", "text", "here")),
		done,
		done,
	)
	u.run(
		0,
		"-n",
		"job",
		"-t",
		"First",
		"--system",
		"Be brief.",
		"--with-extension",
		"kit:PORT=80 "+testkit.ServerCommand(),
	)
	u.run(0, "-t", "Another chat")
	testkit.Equal(t, slices.Contains(u.model.Last().ToolNames(), "kit__env"), false)

	first := u.folder
	u.folder = t.TempDir()
	_, errOut := u.run(0, "--resume", "-n", "job", "-t", "Second")
	testkit.Contains(t, errOut, "This chat works in")
	testkit.Equal(t, testkit.Read(t, first, "notes"), "here")

	u.run(0, "-r", "-t", "Third", "--model", "other")
	last := u.model.Last()
	testkit.Equal(t, last.Texts("user"), []string{"First", "Second", "Third"})
	testkit.Equal(t, []string{last.Texts("tool")[0], last.Model}, []string{"80", "other"})
	testkit.Contains(t, last.System(), "Be brief.")
}

func TestNoSessionLeavesNoChatAndNoChanges(t *testing.T) {
	u := newUser(t, write("a"), done, done)
	_, errOut := u.run(0, "--no-session", "-t", "Write")
	testkit.Lacks(t, errOut, "undo")
	testkit.Equal(t, testkit.Names(u.folder), []string{"a"})
	testkit.Equal(t, testkit.Names(u.home), []string{"undo"})
	testkit.Equal(t, testkit.Names(u.home, "undo", "1", "sets"), nil)

	u.run(0, "--no-session", "-t", "Hi", "--with-extension", "kit:TOKEN=a-secret-token "+testkit.ServerCommand())
	testkit.Lacks(t, testkit.Read(t, u.home, "secrets.json"), "TOKEN")
	testkit.Equal(t, testkit.Names(u.temp), nil)
}

func TestItRunsBesideAnOpenWindow(t *testing.T) {
	u := newUser(t, write("a"), done, done)
	window := host.New(
		host.Options{Profile: profile.Under(u.home), Keychain: &testkit.Keychain{}, Audience: host.Window},
	)
	defer window.Close()
	window.Watch()
	testkit.Write(t, u.home, "settings.yaml", u.model.Settings())
	_, err := window.Tasks.Start(
		session.ChatOptions{Name: "busy", Folder: u.folder, Mode: chat.ModeApprove},
		tasks.UserMessage{Prompt: "Write"},
	)
	testkit.OK(t, err)
	testkit.Eventually(t, "the window asks", func() bool { return len(window.Router.Pending()) == 1 })

	u.run(0, "-n", "script", "-t", "Hi")
	_, errOut := u.run(exitFailed, "-r", "-n", "busy", "-t", "Hi")
	testkit.Contains(t, errOut, "another copy of Gander")
	summaries, err := window.ChatList.All()
	testkit.OK(t, err)
	testkit.Equal(t, []any{summaries[0].Title, summaries[1].State}, []any{"script", chat.StateWorking})
}

// shapes decodes each JSON value in text, without the ids and times that differ from run to run.
func shapes(t *testing.T, text string) []any {
	t.Helper()
	var blank func(value any)
	blank = func(value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				blank(item)
			}
		case map[string]any:
			for name, item := range value {
				blank(item)
				if name == "id" || name == "created" {
					value[name] = nil
				}
			}
		}
	}
	var values []any
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var value any
		testkit.OK(t, decoder.Decode(&value))
		values = append(values, value)
	}
	blank(values)
	return values
}

func message(role, content string) string {
	return `{"id":0,"created":0,"role":"` + role + `","content":[` + content + `],"metadata":{"userVisible":true,"agentVisible":true}}`
}

func TestJSONHasTheShapesThatScriptsRead(t *testing.T) {
	look := testkit.Reply{
		Reasoning: "Hm.",
		Text:      "Looking.",
		Calls:     []testkit.Call{testkit.Tool("list_files", "path", ".")},
	}
	u := newUser(t, look, done, look, done)
	const totals = `"total_tokens":24,"input_tokens":20,"output_tokens":4,"cache_read_input_tokens":0,"cache_write_input_tokens":0`
	messages := []string{
		message("user", `{"type":"text","text":"Look"}`),
		message("assistant", `{"type":"thinking","thinking":"Hm.","signature":""},{"type":"text","text":"Looking."},`+
			`{"type":"toolRequest","id":0,"toolCall":{"status":"success","value":{"name":"list_files","arguments":{"path":"."}}}}`),
		message("user", `{"type":"toolResponse","id":0,"toolResult":{"status":"success",`+
			`"value":{"content":[{"type":"text","text":"(Nothing is there.)"}],"isError":false}}}`),
		message("assistant", `{"type":"text","text":"All done."}`),
	}
	out, _ := u.run(0, "-t", "Look", "--output-format", "json")
	testkit.Equal(
		t,
		shapes(t, out),
		shapes(t, `{"messages":[`+strings.Join(messages, ",")+`],"metadata":{"status":"completed",`+totals+`}}`),
	)

	out, _ = u.run(0, "-t", "Look", "--output-format", "stream-json")
	const opening = `{"type":"message","message":`
	testkit.Equal(
		t,
		shapes(t, out),
		shapes(t, opening+strings.Join(messages[1:], "}"+opening)+`}{"type":"complete",`+totals+`}`),
	)
	testkit.Equal(t, strings.Count(out, "\n"), 4)
}

func TestJSONNeverCallsAFailureComplete(t *testing.T) {
	refusal := testkit.Reply{Status: http.StatusUnauthorized}
	u := newUser(t, refusal, refusal, write("a"))
	const failure = `{"type":"error","kind":"authentication","message":"Your key was refused`
	out, _ := u.run(exitFailed, "-t", "Hi", "--output-format", "json")
	testkit.Contains(t, out, failure, `"status":"error"`)

	out, _ = u.run(exitFailed, "-t", "Hi", "--output-format", "stream-json")
	testkit.Contains(t, out, failure, `{"error":"Your key was refused`)
	testkit.Lacks(t, out, `"complete"`)

	out, _ = u.run(exitUnfinished, "-t", "Hi", "--max-turns", "1", "--output-format", "json")
	testkit.Contains(t, out, `"status":"incomplete"`)
	out, _ = u.run(exitFailed, "-i", filepath.Join(u.folder, "absent"), "--output-format", "json")
	testkit.Equal(t, len(shapes(t, out)), 1)
}

func TestControlCharactersAreSpeltOut(t *testing.T) {
	testkit.Equal(t, printable("a\x1b[2J\rb\u009b\u202ec\r\n\té 👩\u200d👧"), `a\x1b[2J\rb\u009b\u202ec`+"\n\té 👩\u200d👧")
}

func TestRulesThatCannotBeReadAreReportedAndAllowNothing(t *testing.T) {
	u := newUser(t, write("a.txt"), testkit.Say("Not done."))
	testkit.OK(
		t,
		os.WriteFile(filepath.Join(u.home, "settings.yaml"), []byte("permissions:\n  - write_file: never\n"), 0o600),
	)
	_, errOut := u.run(0, "-t", "go")
	if _, err := os.Stat(
		filepath.Join(u.folder, "a.txt"),
	); err == nil ||
		!strings.Contains(errOut, "“permissions” on line 2") {
		t.Errorf("the file is there (%v), or the entry is not named in %q", err, errOut)
	}
}

func TestASecretSavedWithoutTheKeychainIsHiddenFromTheModel(t *testing.T) {
	u := newUser(t, testkit.Use(testkit.Tool("read_file", "path", "copy.json")), testkit.Say("Read."))
	text := `{"format": 1, "secrets": {"provider/other/x": {"plain": "another-secret"}}}`
	testkit.Write(t, u.home, "secrets.json", text)
	testkit.Write(t, u.folder, "copy.json", text)
	if out, _ := u.run(
		0,
		"-t",
		"go",
		"--output-format",
		"json",
	); strings.Contains(out, "another-secret") ||
		!strings.Contains(out, "[hidden]") {
		t.Errorf("the result is not redacted: %s", out)
	}
}

func TestABuiltInExtensionServesAnotherHost(t *testing.T) {
	u := newUser(t)
	testkit.Write(t, u.folder, "a.txt", "some text")
	server := u.command("mcp", "developer")
	server.Stdin, server.Stdout = nil, nil
	session, err := mcp.NewClient(&mcp.Implementation{Name: "other"}, nil).
		Connect(t.Context(), &mcp.CommandTransport{Command: server.Cmd}, nil)
	testkit.OK(t, err)
	result, err := session.CallTool(
		t.Context(),
		&mcp.CallToolParams{Name: "read_file", Arguments: testkit.Arguments("path", "a.txt")},
	)
	testkit.OK(t, errors.Join(err, session.Close()))
	testkit.Equal(t, result.Content[0].(*mcp.TextContent).Text, "some text")
	u.start("mcp", "window").exits(exitUsage)
}
