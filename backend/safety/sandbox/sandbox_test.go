package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

// roles are what the test binary can do as a command, by its first argument.
var roles = map[string]func(args []string) error{}

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && roles[os.Args[1]] != nil {
		fmt.Println(os.Args[1], roles[os.Args[1]](os.Args[2:]))
		return
	}
	testkit.Main(m)
}

func TestDetectSaysWhyThereIsNone(t *testing.T) {
	for _, chosen := range []string{"none", "misspelt"} {
		t.Setenv(kindVariable, chosen)
		testkit.Equal(t, Detect(), Sandbox{None, "GANDER_SANDBOX is " + chosen})
	}
}

func TestSecretsAreAbsoluteAndFollowTheEnvironment(t *testing.T) {
	home, _ := os.UserHomeDir()
	config := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	t.Setenv("GNUPGHOME", "relative")
	secrets := Secrets()
	for _, want := range []string{filepath.Join(home, ".ssh"), filepath.Join(home, ".config", "gh"), filepath.Join(config, "Bitwarden CLI")} {
		if !slices.Contains(secrets, want) {
			t.Errorf("%s is missing", want)
		}
	}
	for _, path := range secrets {
		if !filepath.IsAbs(path) || path == home || path == config {
			t.Errorf("%q is no place for a secret", path)
		}
	}
}

func TestOtherProgramsKeysAreSecretsAndTheirSkillsAreNot(t *testing.T) {
	home, _ := os.UserHomeDir()
	apps, _ := os.UserConfigDir()
	isSecret := func(path ...string) bool {
		return slices.ContainsFunc(
			Secrets(),
			func(secret string) bool { return disk.Within(filepath.Join(path...), secret) },
		)
	}
	for _, name := range []string{".claude.json", ".cursor/mcp.json", ".pi/agent/auth.json", ".local/share/opencode/auth.json", ".codeium/windsurf/mcp_config.json"} {
		testkit.Equal(t, isSecret(home, name), true)
	}
	testkit.Equal(t, isSecret(apps, "Claude/claude_desktop_config.json"), true)
	testkit.Equal(t, isSecret(apps, "Code/User/mcp.json"), true)
	for _, name := range []string{".claude/skills/a/SKILL.md", ".claude/CLAUDE.md", ".agents/plugins/a", "Documents/mcp.json"} {
		testkit.Equal(t, isSecret(home, name), false)
	}
}

func TestLooksStopped(t *testing.T) {
	for output, want := range map[string]bool{
		"touch: cannot touch '/etc/x': Read-only file system": true,
		"mkdir: /Users/ann/x: Operation not permitted":        true,
		"curl: (56) CONNECT tunnel failed, response 403":      true,
		"npm error code EACCES":                               true,
		"sh: 1: pandoc: not found":                            false,
		"FAIL: TestSandbox (0.00s)":                           false,
		"":                                                    false,
	} {
		if LooksStopped(output) != want {
			t.Errorf("LooksStopped(%q) is not %v", output, want)
		}
	}
}

func TestSeatbeltTakesPathsOnlyAsParameters(t *testing.T) {
	const odd = `/Users/ann/PATH %d")) (allow default) ;`
	args := seatbeltArgs(
		[]rule{{"/", readable}, {"/Users", hidden}, {odd, writable}, {odd + "/a/.env", hidden}},
		[]string{odd + "/a"},
		4242,
	)
	profile := args[len(args)-2]
	testkit.Equal(t, args, []string{
		"/usr/bin/sandbox-exec",
		"-D",
		"P0=/",
		"-D",
		"P1=/Users",
		"-D",
		"P2=" + odd,
		"-D",
		"P3=" + odd + "/a/.env",
		"-D",
		"P4=" + odd + "/a",
		"-p",
		profile,
		"--",
	})
	testkit.Contains(t, profile, "(version 1)\n(deny default)\n", `(remote tcp "localhost:4242")`, `
(allow file-read* (subpath (param "P0"))) (deny file-write* (subpath (param "P0")))
(deny file-read* file-write* (subpath (param "P1")))
(allow file-read* file-write* (subpath (param "P2")))
(deny file-read* file-write* (subpath (param "P3")))
(deny file-write-unlink (literal (param "P4")))
`)
	testkit.Lacks(
		t,
		profile,
		"Users",
		"allow default",
		"%",
		"Security",
		"securityd",
		"trustd",
		"appleevent",
		"lsopen",
		"launchservices",
	)
	testkit.Equal(t, strings.Count(profile, "network"), 1)
	testkit.Equal(t, strings.Count(profile, "("), strings.Count(profile, ")"))
}
