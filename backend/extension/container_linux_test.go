package extension

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestAChatWorksInARealContainerUntilItGoes(t *testing.T) {
	programs := t.TempDir()
	build := exec.CommandContext(
		t.Context(),
		"go",
		"build",
		"-trimpath",
		"-o",
		filepath.Join(programs, "gander"),
		"../client/cli/gander-cli",
	)
	build.Env = slices.Concat(testkit.StartingEnv, []string{"CGO_ENABLED=0"})
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%s", output)
	}
	developer := builtin("outside")
	developer.Key, developer.Portable = "developer", true
	b := newFixture(t, developer)
	b.timing.afterCrash = time.Millisecond
	b.timing.afterFailure = 50 * time.Millisecond
	box := testkit.NewContainer(t, b.folder+":/work", programs+":/usr/local/bin")
	testkit.Write(t, b.folder, "letters/note.txt", "from outside")
	summary := chat.Summary{Folder: filepath.Join(b.folder, "letters"), Container: box.ID}

	testkit.OK(t, b.Save(t.Context(), settings.Extension{
		Name:      "Boxed",
		Cmd:       "sh",
		Args:      []string{"-c", `echo "$TOKEN" > token; exec gander mcp developer`},
		Container: box.ID,
	}, map[string]string{"TOKEN": "a-secret-token"}))
	set := b.toolsOf(summary)
	testkit.Equal(t, set.Lookup("where"), nil)
	testkit.Equal(t, use(t, set, "shell", "command", "pwd"), "/work/letters")
	testkit.Contains(t, use(t, set, "boxed__read_file", "path", "note.txt"), "from outside")
	testkit.Equal(t, testkit.Read(t, summary.Folder, "token"), "a-secret-token\n")
	for _, pid := range testkit.Names("/proc") {
		words, _ := os.ReadFile(filepath.Join("/proc", pid, "cmdline"))
		testkit.Lacks(t, string(words), "a-secret-"+"token")
	}

	box.Do("kill")
	testkit.Eventually(t, "it shows as stopped", func() bool { return b.card("boxed").Health == HealthStopped })
	testkit.Eventually(t, "the chat is told", func() bool { return len(b.toolsOf(summary).Failures) == 2 })
	testkit.Problem(t, b.toolsOf(summary).Failures[0], "problem.containerStopped")
	box.Do("start")
	testkit.Eventually(t, "it is back", func() bool { return b.card("boxed").Health == HealthOn })
}

func TestWithoutAnEngineNothingRunsOutsideTheContainer(t *testing.T) {
	b := withServer(t)
	set := b.toolsOf(chat.Summary{Folder: b.folder, Container: "box"})
	testkit.Equal(t, names(set), nil)
	testkit.Problem(t, set.Failures[0], "problem.containerEngine")
}

func TestWhatCannotHoldInAContainerIsRefused(t *testing.T) {
	b := newFixture(t)
	b.configure("pinned", settings.Extension{Cmd: "srv", Container: "box", SHA256: "00"})
	b.configure(
		"steering",
		settings.Extension{Cmd: "srv", Container: "box", Envs: map[string]string{"DOCKER_HOST": "x"}},
	)
	testkit.Problem(t, b.tools().Failures[0], "problem.containerChecksum")
	testkit.Problem(t, b.tools().Failures[1], "problem.dangerousVariable")
}
