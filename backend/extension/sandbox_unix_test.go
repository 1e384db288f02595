//go:build unix

package extension

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/launch"
	"gander/backend/extension/tool"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/disk"
	"gander/backend/platform/settings"
	"gander/backend/safety/sandbox"
	"gander/backend/testkit"
)

func inEachSandbox(t *testing.T, test func(b *fixture)) {
	kinds := []sandbox.Kind{sandbox.Bubblewrap, sandbox.Landlock}
	if runtime.GOOS == "darwin" {
		kinds = []sandbox.Kind{sandbox.Seatbelt}
	}
	for _, kind := range kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Setenv("GANDER_SANDBOX", string(kind))
			found := sandbox.Detect()
			if found.Kind == sandbox.None {
				testkit.Missing(t, "this sandbox: %s", found.Why)
			}
			t.Setenv("HOME", disk.Real(t.TempDir()))
			b := newFixture(t)
			b.Sandbox = func() sandbox.Sandbox { return found }
			test(b)
		})
	}
}

func kitWithFiles(args ...string) settings.Extension {
	words := testkit.Server("files")
	return settings.Extension{Name: "Kit", Cmd: words[0], Args: append(words[1:], args...)}
}

func (b *fixture) addConfined(entry settings.Extension, secrets map[string]string) {
	b.t.Helper()
	testkit.OK(b.t, b.Save(b.t.Context(), b.Confined(entry, secrets), secrets))
}

// can tries the tool "read" or "write" on a path.
func (b *fixture) can(tool, path string, want bool) tool.Output {
	b.t.Helper()
	output, err := try(b.t.Context(), b.tools(), "kit__"+tool, "text", path)
	testkit.OK(b.t, err)
	if output.Failed == want {
		b.t.Errorf("%s %s: %s; want it to work: %v", tool, path, output.Text, want)
	}
	return output
}

// atHome writes a file in the user's home.
func (b *fixture) atHome(name string) string {
	return testkit.Write(b.t, os.Getenv("HOME"), name, "text")
}

func TestNoExtensionReadsGandersData(t *testing.T) {
	inEachSandbox(t, func(b *fixture) {
		stored := testkit.Write(b.t, b.profile, "chats/one.db", "words")
		for _, confined := range []bool{false, true} {
			entry := kitWithFiles(b.profile, stored)
			entry.Confined = confined
			entry.Folders = []string{filepath.Dir(b.profile), b.profile, filepath.Dir(stored), stored}
			entry.Envs = map[string]string{"PLUGIN_ROOT": filepath.Dir(stored)}
			b.configure("kit", entry)
			b.tools()
			savedLater := testkit.Write(b.t, b.profile, "later.json", "key")
			for _, path := range []string{stored, savedLater, filepath.Join(b.profile, "settings.yaml")} {
				output := b.can("read", path, false)
				testkit.Contains(b.t, output.Text, "Gander's own data")
				testkit.Equal(b.t, output.Notice, nil)
				b.can("write", path, false)
			}
		}
		testkit.Problem(b.t, b.SetFolders("kit", []string{b.Folder}), "problem.extensionOwnData")
	})
}

func TestAnExtensionFromTheSettingsKeepsTheRestOfTheComputer(t *testing.T) {
	inEachSandbox(t, func(b *fixture) {
		diary := b.atHome("Diary/a")
		key := b.atHome(".aws/credentials")
		b.configure("kit", kitWithFiles())
		b.can("read", key, true)
		b.can("write", diary, true)
		testkit.Equal(b.t, use(b.t, b.tools(), "kit__env", "text", "HOME"), os.Getenv("HOME"))
		testkit.Equal(b.t, b.card("kit").Access, launch.AccessFiles)
	})
}

func TestAConfinedExtensionHasTheChatsFoldersItsSetUpAndAHome(t *testing.T) {
	inEachSandbox(t, func(b *fixture) {
		books := b.atHome("My books/a")
		vault := b.atHome("Vault/a")
		diary := b.atHome("Diary/a")
		shared := b.atHome("Shared/a")
		link := filepath.Join(os.Getenv("HOME"), "link")
		testkit.OK(b.t, os.Symlink(filepath.Dir(books), link))
		b.addConfined(
			kitWithFiles("--books="+link),
			map[string]string{"STORE": filepath.Join(filepath.Dir(vault), "new.json")},
		)
		testkit.Equal(b.t, b.card("kit").Folders, []string{filepath.Dir(books), filepath.Dir(vault)})
		for _, path := range []string{filepath.Join(b.folder, "new"), filepath.Join(link, "a"), vault} {
			testkit.Equal(b.t, b.can("write", path, true).Notice, nil)
		}
		b.can("read", diary, false)
		b.can("read", shared, false)

		b.Granted = func(chat.Summary) config.GrantedFolders {
			return config.GrantedFolders{Read: []string{filepath.Dir(shared)}}
		}
		b.can("read", shared, true)
		testkit.Equal(b.t, b.can("write", shared, false).Notice.Phrase.Values["folder"], filepath.Dir(shared))
		b.Granted = func(chat.Summary) config.GrantedFolders { return config.GrantedFolders{} }
		b.can("read", shared, false)

		state := filepath.Join(use(b.t, b.tools(), "kit__env", "text", "HOME"), "state")
		testkit.Equal(b.t, b.can("write", state, true).Text, "written")
		b.Restart("kit")
		b.can("read", state, true)
		testkit.OK(b.t, b.Remove("kit"))
		b.addConfined(kitWithFiles(), nil)
		b.can("read", state, false)
	})
}

func TestADataFileInTheSetUpIsGivenWithoutItsFolder(t *testing.T) {
	inEachSandbox(t, func(b *fixture) {
		data := b.atHome("notes.db")
		beside := b.atHome("diary.txt")
		b.addConfined(kitWithFiles("--store", data), nil)
		b.can("write", data, true)
		b.can("read", beside, false)
	})
}

func TestAnExtensionThatIsStoppedIsOfferedMore(t *testing.T) {
	inEachSandbox(t, func(b *fixture) {
		diary := b.atHome("Diary/a")
		letter := b.atHome("Letters/a")
		key := b.atHome(".ssh/id")
		b.addConfined(kitWithFiles(), nil)
		b.can("read", filepath.Join(b.folder, "missing"), false)
		b.can("read", "/search", false)
		testkit.Equal(b.t, b.card("kit").Stopped, nil)
		for _, tooMuch := range []string{key, b.atHome("note")} {
			testkit.Equal(b.t, b.can("read", tooMuch, false).Notice.Phrase.Key, "problem.extensionKept")
		}

		testkit.Contains(b.t, b.can("read", diary, false).Text, "kept to its folders")
		offered := b.card("kit").Stopped.Phrase.Values["folder"]
		testkit.Equal(b.t, offered, filepath.Dir(diary))
		testkit.OK(b.t, b.SetFolders("kit", []string{offered}))
		b.can("read", diary, true)
		testkit.Equal(b.t, b.card("kit").Stopped, nil)

		b.can("read", letter, false)
		testkit.OK(b.t, b.SetConfined(b.t.Context(), "kit", false))
		b.can("read", letter, true)
		testkit.OK(b.t, b.SetConfined(b.t.Context(), "kit", true))
		b.can("read", diary, false)
	})
}

func TestAStartThatTheLimitStopsIsOfferedTheFolder(t *testing.T) {
	inEachSandbox(t, func(b *fixture) {
		needed := b.atHome("Set up/a")
		script := append([]string{"-c", `cat "` + needed + `" >&2 && exec "$@"`, "sh"}, testkit.Server()...)
		b.addConfined(settings.Extension{Name: "Kit", Cmd: "sh", Args: script}, nil)
		testkit.Equal(b.t, len(b.tools().Failures), 1)
		testkit.OK(b.t, b.SetFolders("kit", []string{b.card("kit").Stopped.Phrase.Values["folder"]}))
		testkit.Equal(b.t, use(b.t, b.tools(), "kit__echo", "text", "started"), "started")
	})
}

func TestAnEditMovesTheFoldersOfTheSetUpAndKeepsTheOthers(t *testing.T) {
	inEachSandbox(t, func(b *fixture) {
		old := filepath.Dir(b.atHome("Old/a"))
		next := filepath.Dir(b.atHome("Next/a"))
		chosen := filepath.Dir(b.atHome("Chosen/a"))
		b.addConfined(kitWithFiles(old), nil)
		testkit.OK(b.t, b.SetFolders("kit", []string{old, chosen}))
		form, err := b.EditForm("kit")
		testkit.OK(b.t, err)
		form.Folders = []string{next}
		testkit.OK(b.t, b.Edit(b.t.Context(), "kit", form))
		testkit.Equal(b.t, b.card("kit").Folders, []string{chosen, next})
		b.can("read", filepath.Join(old, "a"), false)
	})
}

func TestARealServerStartsFromAProjectInTheHomeFolder(t *testing.T) {
	inEachSandbox(t, func(b *fixture) {
		home := os.Getenv("HOME")
		testkit.Write(b.t, home, "Project/package.json", "{}")
		testkit.Write(b.t, home, "Project/lib.mjs", `import "`+everything(b.t)+`"`)
		script := testkit.Write(b.t, home, "Project/dist/main.mjs", `import "../lib.mjs"`)
		b.addConfined(
			settings.Extension{Name: "Demo", Cmd: "node", Args: []string{script, "stdio", everything(b.t)}},
			nil,
		)
		testkit.Contains(b.t, use(b.t, b.tools(), "demo__echo", "message", "hello"), "hello")
		testkit.Equal(b.t, b.card("demo").Folders, nil)
	})
}

func TestAnExtensionThatIsLentKeepsItsSandbox(t *testing.T) {
	inEachSandbox(t, func(b *fixture) {
		b.addConfined(kitWithFiles(), nil)
		loans, _, err := b.ExportServers(b.t.Context(), chat.Summary{Folder: b.folder})
		testkit.OK(b.t, err)
		command := exec.CommandContext(b.t.Context(), loans[0].Command, loans[0].Args...)
		session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).
			Connect(b.t.Context(), &mcp.CommandTransport{Command: command}, nil)
		testkit.OK(b.t, err)
		defer session.Close()
		for path, refused := range map[string]bool{
			testkit.Write(b.t, b.folder, "a", ""): false, b.atHome("Diary/a"): true, filepath.Join(b.profile, "settings.yaml"): true,
		} {
			result, err := session.CallTool(
				b.t.Context(),
				&mcp.CallToolParams{Name: "read", Arguments: map[string]string{"text": path}},
			)
			testkit.OK(b.t, err)
			testkit.Equal(b.t, result.IsError, refused)
		}
	})
}

func TestACardSaysWhereNoSandboxHolds(t *testing.T) {
	b := newFixture(t)
	b.Sandbox = func() sandbox.Sandbox { return sandbox.Sandbox{Kind: sandbox.None} }
	for command, want := range map[string]launch.Access{"docker run image": launch.AccessContainer, "./docker": launch.AccessAll, "npx server": launch.AccessAll} {
		line, err := cmdline.Parse(command)
		testkit.OK(t, err)
		testkit.Equal(t, b.AccessOf(settings.Extension{Cmd: line.Program, Confined: true}), want)
	}
}
