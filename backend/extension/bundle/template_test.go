package bundle

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/adrg/xdg"

	"gander/backend/chat"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestOptionsBecomeInputsInTheManifestsOrder(t *testing.T) {
	b := opened(t, zipped(t, "manifest.json", manifestWith(`
		"server": {"type": "node", "entry_point": "main.js", "mcp_config": {"command": "node",
			"args": ["${__dirname}${/}main.js", "--size", "${user_config.size}", "--log", "${user_config.log}", "--all", "${user_config.roots}"],
			"env": {"KEY": "${user_config.api key}", "OUT": "${DOWNLOADS}${pathSeparator}${unknown}"}}},
		"user_config": {
			"size": {"type": "number", "title": "Size", "description": "In bytes", "default": 10000000, "min": 0},
			"roots": {"type": "directory", "multiple": true, "default": ["${HOME}/Notes", "${DESKTOP}"]},
			"api key": {"type": "string", "sensitive": true, "required": true, "default": ""},
			"log": {"type": "file"},
			"fast": {"type": "boolean", "default": false}}`)))
	folder := t.TempDir()
	home, _ := os.UserHomeDir()
	entry, inputs := b.Template(folder)
	testkit.Equal(t, entry, settings.Extension{
		Type: "stdio",
		Name: "notes",
		Cmd:  "node",
		Cwd:  folder,
		Args: []string{
			filepath.Join(folder, "main.js"),
			"--size",
			"${input:size}",
			"--log=${input:log}",
			"--all",
			"${input:roots}",
		},
		Envs: map[string]string{
			"KEY": "${input:api_key}",
			"OUT": xdg.UserDirs.Download + string(filepath.Separator) + "${unknown}",
		},
	})
	testkit.Equal(t, inputs, []chat.Input{
		{
			Name:    "size",
			Kind:    chat.InputNumber,
			Label:   "Size",
			Hint:    "In bytes",
			Default: []string{"10000000"},
			Min:     new(0.0),
		},
		{
			Name:    "roots",
			Kind:    chat.InputFolders,
			Label:   "roots",
			Default: []string{filepath.Join(home, "Notes"), xdg.UserDirs.Desktop},
		},
		{Name: "api_key", Kind: chat.InputSecret, Label: "api key", Required: true},
		{Name: "log", Kind: chat.InputFile, Label: "log"},
		{Name: "fast", Kind: chat.InputSwitch, Label: "fast", Default: []string{"false"}},
	})
}

func TestEachTypeOfServerGetsItsCommand(t *testing.T) {
	const overridden = `"command": "${__dirname}/bin/notes", "args": ["a"], "env": {"A": "1"}, "platform_overrides": {"win32": {"args": [], "env": {"B": "2"}}}`
	for _, c := range []struct{ platform, kind, config, library, want string }{
		{"linux", "binary", overridden, "", "/b/bin/notes a A=1"},
		{"win32", "binary", overridden, "", "/b/bin/notes.exe B=2"},
		{"linux", "binary", `"command": "main"`, "", "/b/main"},
		{"win32", "binary", `"command": "docker"`, "", "docker"},
		{"linux", "uv", ``, "", "uv run --directory /b /b/main"},
		{"linux", "uv", `"command": "uv", "args": ["run", "main"]`, "", "uv run main"},
		{"linux", "python", `"command": "python3", "args": ["main"]`, "", "uv run --no-project --python >=3.9.0,<4 python main"},
		{"linux", "python", `"command": "python3.12"`, "", "uv run --no-project --python 3.12 python"},
		{"linux", "python", `"command": "venv/bin/python"`, "", "/b/venv/bin/python"},
		{"linux", "python", `"command": "python", "env": {"PYTHONPATH": "${__dirname}:lib"}`, "lib/_core.cpython-311-darwin.so",
			"uv run --no-project --python 3.11 python -c … /b:/b/lib python"},
		{"win32", "python", `"command": "python", "env": {"PYTHONPATH": "lib;${__dirname}/../other"}`, "lib/_core.cp313-win_amd64.pyd",
			"uv run --no-project --python 3.13 python PYTHONPATH=lib:/b/../other"},
	} {
		b := opened(t, zipped(t, "manifest.json", manifestWith(`"compatibility": {"runtimes": {"python": ">=3.9.0 <4"}},
			"server": {"type": "`+c.kind+`", "entry_point": "main", "mcp_config": {`+c.config+`}}`), "./"+c.library, ""))
		b.platform = c.platform
		entry, _ := b.Template("/b")
		words := append([]string{entry.Cmd}, entry.Args...)
		for name, value := range entry.Envs {
			words = append(words, name+"="+value)
		}
		testkit.Equal(
			t,
			strings.NewReplacer(withLibraries, "…", `\`, "/", ";", ":").Replace(strings.Join(words, " ")),
			c.want,
		)
	}
}

func TestOnlyTheBundlesOwnFoldersCountAsLibraries(t *testing.T) {
	for _, written := range []string{"/usr/lib", "../lib", "${__dirname}-other", "${__dirname}${/}..", "${HOME}/lib", "lib:${user_config.path}"} {
		if _, ok := ownLibraries(written, "/b"); ok {
			t.Errorf("%s counts as the bundle's own", written)
		}
	}
}

func TestAPythonBundleFindsItsLibrariesWithoutTheVariable(t *testing.T) {
	testkit.UseUV(t, t.TempDir())
	t.Setenv("UV_OFFLINE", "1")
	t.Setenv("UV_NO_CACHE", "1")
	path := packed(
		t,
		`"compatibility": {"runtimes": {"python": ">=3.8 <4"}}, "server": {"type": "python", "entry_point": "server/main.py",
		"mcp_config": {"command": "python", "args": ["-u", "${__dirname}/server/main.py", "a b"], "env": {"PYTHONPATH": "${__dirname}/server/lib"}}}`,
		"server/main.py",
		"import sys, greeting\nprint(greeting.WORD, input(), sys.argv[1:])",
		"server/lib/greeting.py",
		"WORD = 'hello'",
	)
	testkit.Equal(t, run(t, path, "Ada\n"), "hello Ada ['a b']")
}
