package bundle

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"gander/backend/testkit"
)

const nodeServer = `"server": {"type": "node", "entry_point": "main.js", "mcp_config": {"command": "node", "args": ["main.js"]}}`

func manifestWith(members string) string {
	return `{"manifest_version": "0.4", "name": "notes", "version": "1.2.0", "description": "Keeps notes", "author": {"name": "Ada"}, ` + members + `}`
}

// mcpb runs the format's own tool.
func mcpb(t *testing.T, args ...string) {
	t.Helper()
	tool := "../../../frontend/node_modules/@anthropic-ai/mcpb/dist/cli/cli.js"
	if _, err := os.Stat(tool); err != nil {
		testkit.Missing(t, "mcpb: run npm ci in frontend")
	}
	if output, err := exec.CommandContext(t.Context(), "node", append([]string{tool}, args...)...).
		CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// packed and zipped take alternating names and contents.
func packed(t *testing.T, members string, files ...string) string {
	folder := t.TempDir()
	path := filepath.Join(t.TempDir(), "notes.mcpb")
	testkit.Write(t, folder, "manifest.json", manifestWith(members))
	for i := 0; i < len(files); i += 2 {
		testkit.Write(t, folder, files[i], files[i+1])
	}
	mcpb(t, "pack", folder, path)
	return path
}

func zipped(t *testing.T, files ...string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for i := 0; i < len(files); i += 2 {
		file, err := archive.Create(files[i])
		testkit.OK(t, err)
		_, _ = io.WriteString(file, files[i+1])
	}
	testkit.OK(t, archive.Close())
	return saved(t, data.Bytes())
}

func saved(t *testing.T, data []byte) string {
	return testkit.Write(t, t.TempDir(), "notes.mcpb", string(data))
}

func opened(t *testing.T, path string) *Bundle {
	t.Helper()
	b, err := Open(path)
	testkit.OK(t, err)
	t.Cleanup(b.Close)
	return b
}

// run unpacks a bundle, starts its entry, and returns what it prints.
func run(t *testing.T, path, input string) string {
	t.Helper()
	b := opened(t, path)
	folder := filepath.Join(t.TempDir(), "my notes")
	testkit.OK(t, b.Unpack(t.Context(), folder))
	entry, _ := b.Template(folder)
	command := exec.CommandContext(t.Context(), entry.Cmd, entry.Args...)
	command.Dir = entry.Cwd
	command.Stdin = strings.NewReader(input)
	command.Stderr = t.Output()
	output, err := command.Output()
	testkit.OK(t, err)
	return strings.TrimSpace(string(output))
}

func TestAPackedBundleIsDescribedAndRuns(t *testing.T) {
	t.Parallel()
	path := packed(t, `"display_name": "My Notes", `+nodeServer, "main.js", `console.log("ready")`)
	b := opened(t, path)
	testkit.Equal(
		t,
		[]string{b.Name, b.Title, b.Version, b.About, b.Author},
		[]string{"notes", "My Notes", "1.2.0", "Keeps notes", "Ada"},
	)
	testkit.Equal(t, b.SHA256, fmt.Sprintf("%x", sha256.Sum256([]byte(testkit.Read(t, path)))))
	testkit.Equal(t, b.Signature, Signature{})
	testkit.Equal(t, run(t, path, ""), "ready")
}

func TestABinaryRunsThoughPackedWithoutItsBit(t *testing.T) {
	if runtime.GOOS == "windows" {
		testkit.NotApplicable(t, "Windows has no such bit")
	}
	server := `"server": {"type": "binary", "entry_point": "bin/notes", "mcp_config": {"command": "bin/notes"}}`
	testkit.Equal(
		t,
		run(t, zipped(t, "manifest.json", manifestWith(server), "bin/notes", "#!/bin/sh\necho ready"), ""),
		"ready",
	)
}

func TestAnOlderManifestWithAByteOrderMarkIsRead(t *testing.T) {
	b := opened(
		t,
		zipped(
			t,
			"manifest.json",
			"\ufeff"+`{"dxt_version": "0.1", "name": "notes", "user_config": null, `+nodeServer+`}`,
		),
	)
	testkit.Equal(t, b.Title, "notes")
}

func TestWhatIsNoBundleIsRefusedWithTheCause(t *testing.T) {
	for cause, path := range map[string]string{
		"not a valid zip": saved(t, []byte("notes")),
		"not a file":      t.TempDir(),
		"does not exist":  zipped(t, "notes/manifest.json", manifestWith(nodeServer)),
		"manifest.json:":  zipped(t, "manifest.json", "{"),
		"limit of 8 MB":   zipped(t, "manifest.json", strings.Repeat(" ", maxManifestBytes+1)),
		`"0.5"`:           zipped(t, "manifest.json", manifestWith(nodeServer+`, "manifest_version": "0.5"`)),
		`"ruby"`:          zipped(t, "manifest.json", manifestWith(`"server": {"type": "ruby"}`)),
		"entry point":     zipped(t, "manifest.json", manifestWith(`"server": {"type": "node"}`)),
		"not an object":   zipped(t, "manifest.json", manifestWith(nodeServer+`, "user_config": []`)),
		"has no start":    saved(t, []byte(footer)),
		"cut short":       saved(t, []byte(header+footer)),
	} {
		_, err := Open(path)
		testkit.Problem(t, err, "problem.bundleUnreadable")
		testkit.Contains(t, fmt.Sprint(err), cause, filepath.Base(path))
	}
}

func TestABundleForAnotherSystemIsRefused(t *testing.T) {
	forOnly := func(platforms string) string {
		return zipped(t, "manifest.json", manifestWith(nodeServer+`, "compatibility": {"platforms": [`+platforms+`]}`))
	}
	opened(t, forOnly(`"darwin", "win32", "linux"`))
	_, err := Open(forOnly(`"aix"`))
	testkit.Problem(t, err, "problem.bundleSystem")
}

func TestWhatIsUnpackedIsWhatWasOpened(t *testing.T) {
	path := zipped(t, "manifest.json", manifestWith(nodeServer), "main.js", "first")
	folder := t.TempDir()
	b := opened(t, path)
	testkit.OK(
		t,
		os.WriteFile(
			path,
			[]byte(testkit.Read(t, zipped(t, "manifest.json", manifestWith(nodeServer), "main.js", "other"))),
			0o600,
		),
	)
	testkit.OK(t, b.Unpack(t.Context(), folder))
	testkit.Equal(t, testkit.Read(t, folder, "main.js"), "first")
}

func TestABombStopsAtTheLimit(t *testing.T) {
	b := opened(t, zipped(t, "manifest.json", manifestWith(nodeServer), "zeros", strings.Repeat("\x00", 4<<20)))
	folder := t.TempDir()
	b.limits.Bytes = 1 << 20
	testkit.Problem(t, b.Unpack(t.Context(), folder), "problem.bundleUnreadable")
	testkit.Equal(t, testkit.Names(folder), nil)
}

func TestANameCannotLeadOut(t *testing.T) {
	b := opened(t, zipped(t, "manifest.json", manifestWith(nodeServer), "../escaped", ""))
	outer := t.TempDir()
	testkit.Problem(t, b.Unpack(t.Context(), filepath.Join(outer, "notes")), "problem.bundleUnreadable")
	testkit.Equal(t, testkit.Names(outer), []string{"notes"})
}
