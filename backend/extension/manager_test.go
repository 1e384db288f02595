package extension

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/launch"
	"gander/backend/extension/osv"
	"gander/backend/extension/provenance"
	"gander/backend/extension/tool"
	"gander/backend/model/provider"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/network"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/safety/sandbox"
	"gander/backend/testkit"
)

// A fixture is a manager with a profile and a folder of its own.
type fixture struct {
	*Manager
	*config.Store
	*launch.Launcher
	t               *testing.T
	profile, folder string
	network         *network.Network
}

var detectSandbox = sync.OnceValue(sandbox.Detect)

func newFixture(t *testing.T, builtins ...tool.Builtin) *fixture {
	b := &fixture{t: t, profile: t.TempDir(), folder: t.TempDir()}
	file := settings.NewFile(filepath.Join(b.profile, "settings.yaml"), func() {})
	secrets := secret.NewStore(filepath.Join(b.profile, "secrets.json"), &testkit.Keychain{})
	b.network = network.New(file, secrets)
	audit := provenance.AuditLog(filepath.Join(b.profile, "audit.log"))
	b.Store = &config.Store{
		Settings: file,
		Secrets:  secrets,
		Builtins: builtins,
		Audit:    audit,
		Folder:   filepath.Join(b.profile, "extensions"),
		OwnData:  []string{b.profile},
		Granted:  func(chat.Summary) config.GrantedFolders { return config.GrantedFolders{} },
	}
	b.Launcher = &launch.Launcher{
		Config:   b.Store,
		Malware:  &osv.Checker{HTTP: &http.Client{Transport: b.network}, Audit: audit},
		ChildEnv: b.network.ChildEnv,
		Plugins:  filepath.Join(b.profile, "extensions", "plugins"),
		Sandbox:  detectSandbox,
	}
	b.Manager = NewManager(Options{
		Config:    b.Store,
		Launcher:  b.Launcher,
		Network:   b.network,
		StartWait: testkit.Patience,
		Changed:   func() {},
	})
	t.Cleanup(b.Close)
	return b
}

// withServer returns a fixture with the test server as the extension "kit".
func withServer(t *testing.T, quirks ...string) *fixture {
	b := newFixture(t)
	b.add("Kit", testkit.ServerCommand(quirks...))
	return b
}

func (b *fixture) configure(key string, entry settings.Extension) {
	b.t.Helper()
	entry.Enabled = true
	testkit.OK(b.t, b.Settings.Apply(settings.ExtensionKey(key).Set(entry)))
}

func (b *fixture) add(name, command string) {
	b.t.Helper()
	line, err := cmdline.Parse(command)
	testkit.OK(b.t, err)
	testkit.OK(b.t, b.Save(b.t.Context(), settings.Extension{Name: name, Cmd: line.Program, Args: line.Args}, line.Env))
}

func (b *fixture) addRemote(name, address, key string) {
	b.t.Helper()
	entry := settings.Extension{
		Name:    name,
		URI:     address,
		Headers: map[string]string{"Authorization": "Bearer ${TOKEN}"},
	}
	testkit.OK(b.t, b.Save(b.t.Context(), entry, map[string]string{"TOKEN": key}))
}

func (b *fixture) tools() *tool.Set { return b.toolsOf(chat.Summary{Folder: b.folder}) }

func (b *fixture) toolsOf(summary chat.Summary) *tool.Set {
	b.t.Helper()
	set, err := b.Toolset(b.t.Context(), summary)
	testkit.OK(b.t, err)
	return set
}

func (b *fixture) card(key string) Card {
	b.t.Helper()
	cards, err := b.Cards(b.folder)
	testkit.OK(b.t, err)
	i := slices.IndexFunc(cards, func(card Card) bool { return card.Key == key })
	if i < 0 {
		b.t.Fatalf("there is no card %q in %+v", key, cards)
	}
	return cards[i]
}

func try(ctx context.Context, set *tool.Set, name string, pairs ...any) (tool.Output, error) {
	called := set.Lookup(name)
	if called == nil {
		return tool.Output{}, fmt.Errorf("%s is not among %v; the failures are %v", name, names(set), set.Failures)
	}
	return called.Call(
		ctx,
		tool.Invocation{CallID: chat.NewCallID(), Arguments: testkit.Arguments(pairs...), Progress: func(string) {}},
	)
}

func use(t *testing.T, set *tool.Set, name string, pairs ...any) string {
	t.Helper()
	output, err := try(t.Context(), set, name, pairs...)
	testkit.OK(t, err)
	return output.Text
}

func pidOf(t *testing.T, set *tool.Set) int {
	t.Helper()
	pid, err := strconv.Atoi(use(t, set, "kit__pid"))
	testkit.OK(t, err)
	return pid
}

func names(set *tool.Set) []string {
	var names []string
	for _, tool := range set.Offered {
		names = append(names, tool.Name)
	}
	return names
}

// hang returns once a call that never answers is under way.
func hang(ctx context.Context, t *testing.T, set *tool.Set) <-chan error {
	progress := make(chan string, 1)
	ended := make(chan error, 1)
	go func() {
		_, err := set.Lookup("kit__hang").Call(ctx, tool.Invocation{
			CallID:    "call",
			Arguments: testkit.Arguments("text", "working"),
			Progress:  func(text string) { progress <- text },
		})
		ended <- err
	}()
	testkit.Equal(t, testkit.Receive(t, progress), "working")
	return ended
}

func builtin(answer string) tool.Builtin {
	where := func(context.Context, tool.Invocation) (tool.Output, error) { return tool.Output{Text: answer}, nil }
	return tool.Builtin{
		Key:   "own",
		Tools: []tool.Tool{{Tool: provider.Tool{Name: "where"}, Presenter: presenterOf(&mcp.Tool{}, ""), Call: where}},
	}
}

func TestToolsAreNamedSortedAndCallable(t *testing.T) {
	b := newFixture(t, builtin("here"))
	b.add("Zoo", testkit.ServerCommand())
	b.add("Kit", testkit.ServerCommand("noisy"))
	set := b.tools()

	if all := names(set); !slices.IsSorted(all) || !slices.Contains(all, "zoo__pid") {
		t.Errorf("the tools are unsorted, or the last page is missing: %v", all)
	}
	testkit.Equal(t, use(t, set, "where"), "here")
	testkit.Equal(t, use(t, set, "kit__echo", "text", "grüß"), "grüß")
	testkit.Equal(t, set.Guides, []tool.Guide{
		{Name: "Kit", Instructions: "Handle with care."},
		{Name: "Zoo", Instructions: "Handle with care."},
	})
	testkit.Equal(t, []bool{set.Lookup("kit__echo").ReadOnly, set.Lookup("kit__note").ReadOnly}, []bool{true, false})
	testkit.Equal(t, string(set.Lookup("kit__echo").Schema), `{"properties":{},"type":"object"}`)
}

func TestLookalikeNamesReachTheirOwnServers(t *testing.T) {
	b := newFixture(t)
	for _, name := range []string{"文件", "笔记", strings.Repeat("long", 20) + "1", strings.Repeat("long", 20) + "2"} {
		b.add(name, "WHO="+name+" "+testkit.ServerCommand())
	}
	set := b.tools()
	reached := map[string]bool{}
	for _, name := range names(set) {
		testkit.Equal(t, chat.LegalToolName(name), name)
		if action := set.Lookup(name).Describe("", nil); action.Object == "Env" {
			testkit.Equal(t, use(t, set, name, "text", "WHO"), action.Source)
			reached[action.Source] = true
		}
	}
	testkit.Equal(t, len(reached), 4)
}

func TestTheToolsetIsCachedUntilTheToolsChange(t *testing.T) {
	b := withServer(t)
	first := b.tools()
	if b.tools() != first {
		t.Error("an unchanged toolset was built again")
	}
	use(t, first, "kit__grow", "text", "fresh")
	testkit.Eventually(t, "the new tool is offered", func() bool { return b.tools().Lookup("kit__fresh") != nil })
	testkit.Equal(t, use(t, b.tools(), "kit__fresh"), "fresh")
	testkit.Equal(t, first.Lookup("kit__fresh"), nil)
}

func TestChatsShareOneProcessForEachConfigAndFolder(t *testing.T) {
	elsewhere := t.TempDir()
	b := withServer(t)
	sets := make([]*tool.Set, 8)
	var chats sync.WaitGroup
	for i := range sets {
		chats.Go(func() { sets[i], _ = b.Toolset(t.Context(), chat.Summary{ID: chat.NewID(), Folder: b.folder}) })
	}
	chats.Wait()
	shared := pidOf(t, sets[0])
	for _, set := range sets {
		testkit.Equal(t, pidOf(t, set), shared)
	}

	other := b.toolsOf(chat.Summary{Folder: elsewhere})
	use(t, other, "kit__note", "text", "here")
	testkit.Equal(t, testkit.Read(t, elsewhere, "notes"), "here")
	testkit.EditYAML(t, b.Settings.Path(), "1", "extensions", "kit", "envs", "CHANGED")
	if pidOf(t, b.tools()) == shared {
		t.Error("a changed config is served by the old process")
	}
}

func TestTheLongestIdleProcessMakesRoomAndComesBack(t *testing.T) {
	root := t.TempDir()
	b := withServer(t)
	busy := b.tools()
	pids := []int{pidOf(t, busy)}
	ended := hang(t.Context(), t, busy)
	var sets []*tool.Set
	for i := range maxProcesses + 1 {
		folder := filepath.Dir(testkit.Write(t, root, fmt.Sprint(i, "/file"), ""))
		sets = append(sets, b.toolsOf(chat.Summary{Folder: folder}))
		pids = append(pids, pidOf(t, sets[i]))
	}
	testkit.Gone(t, pids[1])
	testkit.Equal(t, []bool{testkit.Alive(pids[0]), testkit.Alive(pids[len(pids)-1])}, []bool{true, true})
	testkit.Equal(t, len(ended), 0)
	testkit.Equal(t, use(t, sets[0], "kit__echo", "text", "back"), "back")
}

func TestMoreExtensionsThanTheCapAllStart(t *testing.T) {
	b := newFixture(t)
	for i := range maxProcesses + 2 {
		b.add(fmt.Sprint("kit", i), testkit.ServerCommand())
	}
	testkit.Equal(t, len(b.tools().Guides), maxProcesses+2)
}

func TestAFailedStartIsExplainedAndSpoilsNoOther(t *testing.T) {
	b := withServer(t)
	b.add("Exits", "TOKEN=a-secret-token "+testkit.ServerCommand("exits"))
	b.add("Missing", `"`+filepath.Join(b.folder, "no-such-program")+`"`)
	testkit.OK(
		t,
		b.Settings.Apply(
			settings.ExtensionKey("needy").
				Set(settings.Extension{Enabled: true, Cmd: "any", EnvKeys: []string{"NEVER_SET"}}),
		),
	)
	set := b.tools()

	testkit.Equal(t, use(t, set, "kit__echo", "text", "fine"), "fine")
	if len(set.Failures) != 3 {
		t.Fatalf("the failures are %v", set.Failures)
	}
	for i, key := range []string{"problem.extensionExited", "problem.extensionMissing", "problem.extensionVariable"} {
		testkit.Problem(t, set.Failures[i], key)
		testkit.Equal(t, set.Failures[i].Remedy, chat.RemedyExtensions)
	}
	card := b.card("exits")
	testkit.Equal(t, card.Health, HealthFailed)
	testkit.Contains(t, card.Problem.Detail, "the token is refused: [hidden]", "exit status 3")
}

func TestASlowExtensionJoinsLater(t *testing.T) {
	b := withServer(t, "gated")
	b.startWait = time.Millisecond
	testkit.Equal(t, names(b.tools()), nil)
	testkit.Equal(t, b.card("kit").Health, HealthStarting)
	testkit.Write(t, b.folder, "gate", "")
	testkit.Eventually(t, "its tools are offered", func() bool { return b.tools().Lookup("kit__echo") != nil })
}

func TestACrashFailsTheCallAndTheNextStartsAfresh(t *testing.T) {
	b := withServer(t)
	set := b.tools()
	for range 3 {
		_, err := try(t.Context(), set, "kit__crash", "text", "x")
		testkit.Contains(t, fmt.Sprint(err), "stopped during the call", "out of memory", "exit status 7")
	}
	testkit.Equal(t, use(t, set, "kit__echo", "text", "back"), "back")
	// No call was made twice.
	testkit.Equal(t, testkit.Read(t, b.folder, "notes"), "xxx")
}

func TestAnErrorOrAStopLeavesTheProcessRunning(t *testing.T) {
	b := withServer(t)
	set := b.tools()
	pid := pidOf(t, set)
	_, err := try(t.Context(), set, "kit__fail")
	testkit.Contains(t, fmt.Sprint(err), "out of order")

	ctx, stop := context.WithCancel(t.Context())
	ended := hang(ctx, t, set)
	stop()
	testkit.Equal(t, testkit.Receive(t, ended), context.Canceled)
	testkit.Equal(t, pidOf(t, set), pid)
}

func TestACallWithoutASignOfLifeTimesOut(t *testing.T) {
	t.Parallel()
	b := withServer(t)
	testkit.EditYAML(t, b.Settings.Path(), 1, "extensions", "kit", "timeout")
	_, err := try(t.Context(), b.tools(), "kit__hang")
	testkit.Contains(t, fmt.Sprint(err), "no answer for 1s")
}

func TestAnExtensionThatStopsReadingCannotHoldUpACall(t *testing.T) {
	t.Parallel()
	b := withServer(t)
	set := b.tools()
	pid := pidOf(t, set)
	use(t, set, "kit__deafen")

	ctx, stop := context.WithTimeout(t.Context(), time.Second)
	defer stop()
	ended := make(chan error, 1)
	go func() {
		// The text is more than a pipe holds.
		_, err := try(ctx, set, "kit__echo", "text", strings.Repeat("x", 200<<10))
		ended <- err
	}()
	testkit.Equal(t, testkit.Receive(t, ended), context.DeadlineExceeded)
	testkit.Gone(t, pid)
	testkit.Equal(t, use(t, set, "kit__echo", "text", "back"), "back")
}

func TestSwitchingOffEndsTheProcessAndItsCalls(t *testing.T) {
	b := withServer(t, "stays")
	set := b.tools()
	pid := pidOf(t, set)
	ended := hang(t.Context(), t, set)

	testkit.OK(t, b.SetEnabled("kit", false))
	testkit.Contains(t, fmt.Sprint(testkit.Receive(t, ended)), "switched off")
	testkit.Gone(t, pid)
	_, err := try(t.Context(), set, "kit__echo")
	testkit.Contains(t, fmt.Sprint(err), "switched off")
	testkit.Equal(t, names(b.tools()), nil)
	testkit.Equal(t, b.card("kit").Health, HealthOff)
}

func TestCloseLeavesNoProcessAndStartsNone(t *testing.T) {
	late := t.TempDir()
	b := withServer(t, "stays")
	pid := pidOf(t, b.tools())
	b.Close()
	testkit.Equal(t, testkit.Alive(pid), false)

	launches := make(chan struct{}, 10)
	b.ChildEnv = func(context.Context) ([]string, error) { launches <- struct{}{}; return nil, nil }
	testkit.Equal(t, names(b.toolsOf(chat.Summary{Folder: late})), nil)
	b.Close()
	testkit.Equal(t, len(launches), 0)
}

func TestTheEnvironmentIsCleanButForTheProxy(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "not-for-extensions")
	b := withServer(t)
	set := b.tools()
	testkit.Equal(t, use(t, set, "kit__env", "text", "OPENAI_API_KEY"), "")
	testkit.Equal(t, use(t, set, "kit__env", "text", "PATH"), os.Getenv("PATH"))

	testkit.OK(t, b.network.SetOverride(t.Context(), settings.Network{Proxy: "http://proxy.invalid:8080"}))
	b.Refresh()
	testkit.Equal(t, use(t, set, "kit__env", "text", "HTTPS_PROXY"), "http://proxy.invalid:8080")
}

// A wrong proxy is a common reason for an extension to fail, or to hang while it starts.
func TestRefreshGivesFailedAndStartingExtensionsAnotherTry(t *testing.T) {
	t.Setenv("LATE", "")
	b := withServer(t, "gated")
	b.add("Needy", testkit.ServerCommand())
	testkit.OK(t, b.Settings.Apply(settings.ExtensionKey("needy").EnvKeys().Set([]string{"LATE"})))
	testkit.Eventually(t, "one has failed", func() bool { return b.card("needy").Health == HealthFailed })

	t.Setenv("LATE", "now")
	b.Refresh()
	testkit.Write(t, b.folder, "gate", "")
	testkit.Eventually(
		t,
		"both work",
		func() bool { return b.card("needy").Health == HealthOn && b.card("kit").Health == HealthOn },
	)
}

func TestTheFilesystemServerWorks(t *testing.T) {
	script, err := filepath.Abs("../../frontend/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js")
	testkit.OK(t, err)
	if _, err := os.Stat(script); err != nil {
		testkit.Missing(t, "server-filesystem: run npm ci in frontend")
	}
	testkit.NeedProgram(t, "node")
	b := newFixture(t)
	b.add("Files", `node "`+script+`" .`)
	set := b.tools()
	use(t, set, "files__write_file", "path", "a.txt", "content", "real")
	testkit.Equal(t, testkit.Read(t, b.folder, "a.txt"), "real")
	testkit.Equal(t, use(t, set, "files__read_text_file", "path", "a.txt"), "real")
	testkit.Equal(
		t,
		[]bool{set.Lookup("files__read_text_file").ReadOnly, set.Lookup("files__write_file").ReadOnly},
		[]bool{true, false},
	)

	output, err := try(t.Context(), set, "files__read_text_file", "path", "missing.txt")
	testkit.OK(t, err)
	testkit.Equal(t, output.Failed, true)
}
