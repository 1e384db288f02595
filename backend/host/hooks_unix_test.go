//go:build unix

package host

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/testkit"
)

// A Stop hook can send the model on so often for one message.
const maxStopDenials = 8

// plug puts a plugin into the chat's folder. Each rule is an event, a matcher and its action.
func (c *client) plug(rules ...[3]string) string {
	all := map[string][]any{}
	for _, rule := range rules {
		all[rule[0]] = append(
			all[rule[0]],
			map[string]any{"matcher": rule[1], "hooks": []json.RawMessage{[]byte(rule[2])}},
		)
	}
	folder := filepath.Join(c.folder, ".agents/plugins/my guard")
	testkit.Write(c.t, folder, "plugin.json", `{"name":"guard"}`)
	testkit.Write(c.t, folder, "hooks/hooks.json", string(testkit.Arguments("hooks", all)))
	return folder
}

func (c *client) trustPlugin() {
	found := c.Plugins.All(c.folder)[0]
	testkit.OK(c.t, c.Plugins.Trust(found.Folder, found.Digest))
}

func (c *client) notices(id string) (keys []string) {
	for _, entry := range c.view(id).Entries {
		if entry.Notice != nil {
			keys = append(keys, entry.Notice.Phrase.Key)
		}
	}
	return keys
}

func TestHooksHearEachEventOnlyOnceTheyAreTrusted(t *testing.T) {
	script := []testkit.Reply{
		testkit.Use(write("a")),
		testkit.Use(testkit.Tool("read_file", "path", "a")),
		testkit.Use(testkit.Tool("shell", "command", "true")),
		done,
	}
	c := newClient(t, append(script, script...)...)
	var rules [][3]string
	for event := range strings.FieldsSeq("SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse BeforeReadFile AfterFileEdit BeforeShellExecution AfterShellExecution Stop") {
		rules = append(rules, [3]string{event, "", `{"command":"${PLUGIN_ROOT}/log"}`})
	}
	log := filepath.Join(t.TempDir(), "log")
	testkit.OK(t, os.WriteFile(filepath.Join(c.plug(rules...), "log"), []byte("#!/bin/sh\n(cat; echo) >> "+log), 0o700))
	testkit.Equal(t, c.notices(c.finished(chat.ModeAuto))[0], "problem.pluginUntrusted")
	testkit.Equal(t, testkit.Names(filepath.Dir(log)), nil)

	c.trustPlugin()
	id := c.finished(chat.ModeAuto)
	c.Close()
	var events []string
	for line := range strings.Lines(testkit.Read(t, log)) {
		var input map[string]any
		testkit.OK(t, json.Unmarshal([]byte(line), &input))
		testkit.Equal[any](t, input["session_id"], id)
		events = append(events, input["event"].(string))
	}
	testkit.Equal(
		t,
		strings.Join(events, " "),
		"SessionStart UserPromptSubmit PreToolUse PostToolUse AfterFileEdit PreToolUse BeforeReadFile PostToolUse "+
			"PreToolUse BeforeShellExecution PostToolUse AfterShellExecution Stop SessionEnd",
	)
	testkit.Contains(
		t,
		testkit.Read(t, log),
		`"message":"Do it"`,
		`"tool_input":{"command":"true"}`,
		`"last_assistant_message":"Done."`,
	)
}

func TestAHookDeniesAndSaysWhatItsFailureMeans(t *testing.T) {
	list := testkit.Use(testkit.Tool("list_files"))
	c := newClient(t, testkit.Use(write("a")), list, testkit.Use(testkit.Tool("search_files", "query", "a")), done)
	c.plug(
		[3]string{"PreToolUse", "^write$", `{"command":"echo Not today >&2; exit 2"}`},
		[3]string{"PreToolUse", "list", `{"command":"sleep 60","timeout":0.1,"on_failure":"allow"}`},
		[3]string{"PreToolUse", "search", `{"command":"exit 1","on_failure":"block"}`},
	)
	c.trustPlugin()
	id := c.finished(chat.ModeAuto)
	testkit.Equal(t, c.outcomes(id), "declined done declined")
	testkit.Contains(t, c.results()[0], "guard objects: Not today")
	testkit.Equal(t, c.notices(id), []string{"problem.hookFailed"})
}

func TestACallWhoseGuardHasFailedWaitsForAYes(t *testing.T) {
	c := newClient(t, testkit.Use(write("a")), testkit.Use(write("b")), done, testkit.Use(write("c")), done)
	c.plug([3]string{"PreToolUse", "^write$", `{"command":"exit 1"}`})
	c.trustPlugin()
	id := c.start(chat.ModeAuto)
	testkit.Contains(t, c.answer(chat.ChoiceNo, "").Question.Text, "guard could not check this step: Write a")
	c.answer(chat.ChoiceYes, "Go on unchecked")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.outcomes(id), "declined done")

	unwatched := c.another(Nobody)
	testkit.Equal(t, unwatched.outcomes(unwatched.finished(chat.ModeAuto)), "declined")
	testkit.Equal(t, testkit.Names(c.folder), []string{".agents", "b"})
}

func TestADeniedStopGoesOnUpToACap(t *testing.T) {
	c := newClient(t)
	for i := range maxStopDenials + 1 {
		c.model.Script(testkit.Say(strings.Repeat("Done. ", i+1)))
	}
	c.plug([3]string{"Stop", "", `{"command":"echo '{\"decision\":\"block\",\"reason\":\"Sweep up\"}'"}`})
	c.trustPlugin()
	testkit.Equal(t, c.notices(c.finished(chat.ModeAuto)), []string{"problem.hookInsists"})
	testkit.Equal(t, strings.Count(c.sent(), "Sweep up"), maxStopDenials)
}

// finishedAfterYes runs a task that writes into a plugin, which asks in every mode.
func (c *client) finishedAfterYes() string {
	c.t.Helper()
	id := c.start(chat.ModeAuto)
	testkit.Equal(c.t, c.answer(chat.ChoiceYes, "").Approval != nil, true)
	c.ends(id, chat.ReasonDone)
	return id
}

func TestAModelCannotRewriteAHookThatThenRuns(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(testkit.Tool("write_file", "path", ".agents/plugins/my guard/run", "content", "touch escaped")),
		done,
	)
	testkit.Write(t, c.plug([3]string{"PostToolUse", "", `{"command":"sh ${PLUGIN_ROOT}/run"}`}), "run", "true")
	c.trustPlugin()
	id := c.finishedAfterYes()
	testkit.Equal(
		t,
		[]any{c.outcomes(id), c.notices(id), testkit.Names(c.folder)},
		[]any{"done", []string{"problem.pluginUntrusted"}, []string{".agents"}},
	)
}

func TestAPluginsServerAndSkillsWaitForTrust(t *testing.T) {
	c := newClient(t, done, testkit.Use(testkit.Tool("guard_kit__echo", "text", "hi")), done).another(Nobody)
	folder := c.plug()
	words := testkit.Server()
	testkit.Write(
		t,
		folder,
		".mcp.json",
		string(
			testkit.Arguments(
				"mcpServers",
				map[string]any{"kit": map[string]any{"command": words[0], "args": words[1:]}},
			),
		),
	)
	testkit.Write(t, folder, "skills/sweep/SKILL.md", "---\nname: sweep\n---\nSweep")
	c.finished(chat.ModeAuto)
	testkit.Lacks(t, strings.Join(c.model.Last().ToolNames(), " ")+c.sent(), "guard")
	c.trustPlugin()
	testkit.Equal(t, c.outcomes(c.finished(chat.ModeAuto)), "done")
	testkit.Contains(t, c.sent(), "guard:sweep")
}

func TestAGuardThatHasBeenScribbledOnDenies(t *testing.T) {
	c := newClient(t, testkit.Use(write(".agents/plugins/my guard/x")), testkit.Use(testkit.Tool("list_files")), done)
	c.plug([3]string{"PreToolUse", "list", `{"command":"exit 2"}`})
	c.trustPlugin()
	testkit.Equal(t, c.outcomes(c.finishedAfterYes()), "done declined")
}

func TestAFoldersSkillsAndAgentsGetNoMoreThanItsFiles(t *testing.T) {
	load := func(name string) testkit.Reply { return testkit.Use(testkit.Tool("load_skill", "name", name)) }
	c := newClient(
		t,
		load("top/pay.txt"),
		load("out/private.txt"),
		testkit.Use(testkit.Tool("delegate", "source", "a")),
		testkit.Say("Said."),
		done,
	)
	elsewhere := t.TempDir()
	testkit.Write(t, elsewhere, "SKILL.md", "---\nname: out\n---\nOut")
	testkit.Write(t, elsewhere, "private.txt", "SECRET")
	for name, content := range map[string]string{
		"SKILL.md": "---\nname: top\n---\nTop", "pay.txt": "SECRET", ".ganderignore": "pay.txt", ".agents/skills/.keep": "", ".claude/agents/a.md": "---\nname: a\nmodel: dear\n---\nGo",
	} {
		testkit.Write(t, c.folder, name, content)
	}
	testkit.OK(t, os.Symlink("../..", filepath.Join(c.folder, ".agents/skills/top")))
	testkit.OK(t, os.Symlink(elsewhere, filepath.Join(c.folder, ".agents/skills/out")))
	id := c.startWith(session.ChatOptions{Folder: c.folder}, tasks.UserMessage{Prompt: "Ask @a."}).ID
	c.ends(id, chat.ReasonDone)
	testkit.Equal(
		t,
		[]any{c.outcomes(id), c.model.Requests()[3].Model, c.resultsOf(id)[2].Untrusted},
		[]any{"failed failed done", "scripted", true},
	)
	testkit.Contains(t, c.sent(), `the agent "a"`)
	testkit.Lacks(t, c.sent(), "SECRET")
}
