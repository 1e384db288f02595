package cli

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/history/export"
	"gander/backend/testkit"
)

func (u *user) prints(args ...string) string {
	u.t.Helper()
	out, _ := u.start(args...).exits(0)
	return out
}

func TestImportReportsAndTakesKeysOnlyWhenTold(t *testing.T) {
	u := newUser(t)
	root := t.TempDir()
	u.env = append(u.env, "GOOSE_PATH_ROOT="+root)
	_, errOut := u.start("import", "goose").exits(exitFailed)
	testkit.Contains(t, errOut, "found no settings or chats")

	testkit.Write(t, root, "config/config.yaml", "extensions: {notes: {type: stdio, cmd: notes, env_keys: [TOKEN]}}")
	testkit.Write(t, root, "config/secrets.yaml", "TOKEN: very-secret")
	testkit.Contains(t, u.prints("import", "goose", "--dry-run"), "+ extension   notes", "Nothing was changed")
	testkit.Contains(t, u.prints("import", "goose"), "+ extension   notes", "! secret      TOKEN", "--secrets")
	testkit.Contains(t, u.prints("import", "goose", "--secrets"), "= extension   notes", "+ secret      TOKEN")
}

func TestImportSaysThatTheKeychainHasKeptAKeyFromBeingSaved(t *testing.T) {
	u := newUser(t)
	root := t.TempDir()
	u.env = append(u.env, "GOOSE_PATH_ROOT="+root)
	testkit.Write(t, u.home, "secrets.json", `{"format":1,"secrets":{"older":{"sealed":"AAAA"}}}`)
	testkit.Write(t, root, "config/config.yaml", "extensions: {notes: {type: stdio, cmd: notes, env_keys: [TOKEN]}}")
	testkit.Write(t, root, "config/secrets.yaml", "TOKEN: very-secret")
	_, errOut := u.start("import", "goose", "--secrets").exits(0)
	testkit.Contains(t, errOut, "these keys were not saved: notes (TOKEN)")
	testkit.Lacks(t, testkit.Read(t, u.home, "secrets.json"), "very-secret")
}

func TestAnImportedChatIsListedExportedAndResumed(t *testing.T) {
	u := newUser(t, write("a"), done)
	path, err := filepath.Abs("../../history/transcript/testdata/claude.jsonl")
	testkit.OK(t, err)
	testkit.Contains(t, u.prints("import", path, "--dry-run"), "+ chat        Counting letters", "left out: 1.")
	testkit.Equal(t, u.prints("session", "list", "-f", "json"), "[]\n")
	u.prints("import", path)
	u.run(0, "-r", "-n", "Counting letters", "-t", "Write a-secret-key")
	testkit.Contains(t, u.prints("session", "list", "-l", "1", "-w", u.home), "\tCounting letters\t")
	testkit.Equal(t, u.prints("session", "list", "-w", u.folder), "")

	var session export.GooseSession
	exported := u.prints("session", "export", "--format", "json")
	testkit.OK(t, json.Unmarshal([]byte(exported), &session))
	testkit.Equal(t, session.MessageCount, 10)
	var listed []export.GooseSession
	testkit.OK(t, json.Unmarshal([]byte(u.prints("session", "list", "-f", "json")), &listed))
	testkit.Equal(t, listed[0].MessageCount, 10)
	testkit.Lacks(t, exported, "a-secret-key")
	testkit.Contains(t, u.prints("session", "export", "--format", "yaml"), "name: Counting letters")
	testkit.Contains(t, u.prints("session", "export"), "# Counting letters")
	u.prints("session", "export", "--format", "jsonl", "-o", "calls.jsonl")
	lines := strings.Split(testkit.Read(t, u.folder, "calls.jsonl"), "\n")
	testkit.Equal(t, len(lines), 4)
	testkit.Contains(t, lines[2], `"name":"scripted"`, `"tool":"write_file","arguments":{`, `"outcome":"done"`)
	u.start("session", "export", "--format", "pdf").exits(exitUsage)
}

func TestInteractiveReadsFurtherMessagesAndDebugShowsCalls(t *testing.T) {
	u := newUser(t, write("a"), done, testkit.Say("Again."))
	u.input = "Once more\n\nNot this\n"
	out, errOut := u.run(0, "-s", "--debug", "-t", "Write")
	testkit.Equal(t, out, "All done.\nAgain.\n")
	testkit.Contains(t, errOut, `→ write_file {"`, "(4 bytes)")
}

func TestRepetitionsCanBeLimited(t *testing.T) {
	look := testkit.Use(testkit.Tool("list_files"))
	u := newUser(t, look, look)
	u.run(exitUnfinished, "--max-tool-repetitions", "2", "-t", "Look")
}

func TestFlagsChooseBuiltInAndRemoteExtensions(t *testing.T) {
	u := newUser(t, done)
	server := mcp.NewServer(&mcp.Implementation{Name: "remote"}, nil)
	server.AddTool(&mcp.Tool{Name: "ping", InputSchema: json.RawMessage(`{"type":"object"}`)}, nil)
	remote := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer remote.Close()
	u.run(
		0,
		"--no-profile",
		"--with-builtin",
		"memory",
		"--with-streamable-http-extension",
		remote.URL+" timeout=9",
		"-t",
		"Hi",
	)
	tools := u.model.Last().ToolNames()
	testkit.Contains(t, strings.Join(tools, " "), "remember", "__ping")
	testkit.Equal(t, slices.Contains(tools, "shell"), false)
	_, errOut := u.run(exitFailed, "--with-builtin", "tom", "-t", "Hi")
	testkit.Contains(t, errOut, "tom")
}
