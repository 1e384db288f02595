//go:build unix

package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/platform/process"
	"gander/backend/testkit"
)

// A computer has a home with a chat's folder in it, which commands may write to.
type computer struct {
	*testing.T
	Sandbox
	home, folder string
	env          []string
	policy       Policy
	refused      []string
}

func inEachKind(t *testing.T, test func(c *computer)) {
	for _, kind := range kinds() {
		t.Run(string(kind), func(t *testing.T) { test(newComputer(t, kind)) })
	}
}

func newComputer(t *testing.T, kind Kind) *computer {
	if kind != None {
		if err := try(kind); err != nil {
			testkit.Missing(t, "this sandbox: %v", err)
		}
	}
	home := realPaths([]string{t.TempDir()})[0]
	self, err := os.Executable()
	testkit.OK(t, err)
	c := &computer{T: t, Sandbox: Sandbox{Kind: kind}, home: home, folder: filepath.Join(home, "my chat")}
	c.env = []string{"HOME=" + home, "PATH=/usr/bin:/bin", "SELF=" + self, "GORACE=atexit_sleep_ms=0"}
	c.policy.Write = []string{c.folder}
	c.file("my chat/notes.txt", "notes")
	return c
}

func (c *computer) file(name, content string) string { return testkit.Write(c, c.home, name, content) }

func (c *computer) program(name, script string) {
	testkit.OK(c, os.Chmod(c.file(name, "#!/bin/sh\n"+script+"\n"), 0o700))
}

func (c *computer) link(name, target string) {
	testkit.OK(c, os.MkdirAll(filepath.Dir(filepath.Join(c.home, name)), 0o700))
	testkit.OK(c, os.Symlink(target, filepath.Join(c.home, name)))
}

func (c *computer) start(script string) (*Run, *process.Capture, error) {
	output := &process.Capture{Keep: 64 << 10}
	command := exec.CommandContext(c.Context(), "/bin/sh", "-c", script)
	command.Dir = c.folder
	command.Env = c.env
	command.Stdout = output
	command.Stderr = output
	run, err := c.Start(command, c.policy)
	return run, output, err
}

func (c *computer) run(script string) (string, error) {
	c.Helper()
	run, output, err := c.start(script)
	if err != nil {
		c.Fatal(err, output)
	}
	defer run.Close()
	testkit.Receive(c, run.Exited())
	c.refused = run.Refused()
	return output.String(), run.Wait()
}

func (c *computer) works(script string) string {
	c.Helper()
	output, err := c.run(script)
	if err != nil {
		c.Errorf("%s: %v\n%s", script, err, output)
	}
	return output
}

func (c *computer) fails(scripts ...string) (output string) {
	c.Helper()
	for _, script := range scripts {
		var err error
		output, err = c.run(script)
		if err == nil {
			c.Errorf("this worked: %s\n%s", script, output)
		}
		testkit.Lacks(c, output, "canary")
	}
	return output
}

func TestWithoutASandboxTheCommandJustRuns(t *testing.T) {
	c := newComputer(t, None)
	c.works("echo out > ../outside")
	testkit.Equal(t, c.refused, nil)
}

func TestAnUnknownKindRunsNothing(t *testing.T) {
	c := newComputer(t, None)
	c.Kind = ""
	if _, _, err := c.start("true"); err == nil {
		t.Error("it started")
	}
}

func TestDetectTriesOnlyTheChosenKind(t *testing.T) {
	inEachKind(t, func(c *computer) {
		c.Setenv(kindVariable, string(c.Kind))
		found := Detect()
		testkit.Equal(c, found.Kind, c.Kind)
		testkit.Equal(c, found.Why == "", c.Kind == kinds()[0])
	})
}

func TestWritesStayInTheFolder(t *testing.T) {
	inEachKind(t, func(c *computer) {
		c.policy.Read = []string{filepath.Dir(c.file("library/book", "book"))}
		c.works("mkdir a && mv notes.txt a/ && cp ../library/book . && echo > /dev/null && echo hello > /dev/stderr")
		testkit.Equal(c, testkit.Names(c.folder), []string{"a", "book"})
		for _, script := range []string{"echo > ../outside", "echo > ../library/book", "rm ../library/book", "mkdir ~/new"} {
			if output := c.fails(script); !LooksStopped(output) {
				c.Errorf("this does not look stopped: %s", output)
			}
		}
		testkit.Equal(c, testkit.Names(c.home), []string{"library", "my chat"})
		testkit.Equal(c, testkit.Read(c, c.home, "library/book"), "book")
		_, err := c.run("exit 7")
		testkit.Equal(c, fmt.Sprint(err), "exit status 7")
	})
}

func TestAReadOnlyCommandChangesNothing(t *testing.T) {
	inEachKind(t, func(c *computer) {
		c.policy = Policy{Read: []string{c.folder}}
		testkit.Equal(c, c.works("ls; cat notes.txt"), "notes.txt\nnotes")
		c.fails("touch new", "echo > notes.txt", "rm notes.txt")
	})
}

func TestHomeAndOtherTempFilesAreHidden(t *testing.T) {
	inEachKind(t, func(c *computer) {
		c.link("my chat/shortcut", c.file("diary", "canary"))
		c.env = append(c.env, "OTHER="+testkit.Write(c, c.TempDir(), "file", "canary"))
		c.fails("cat ~/diary", "cat shortcut", "ln ~/diary here", `cat "$OTHER"`, "ls ~ | grep diary")
	})
}

func TestTheNearestEntryDecides(t *testing.T) {
	inEachKind(t, func(c *computer) {
		c.file(".ssh/key", "canary")
		c.file("data/chats", "canary")
		c.file("data/work/draft", "draft")
		c.file("dotfiles/netrc", "canary")
		c.link(".netrc", "dotfiles/netrc")
		c.link(".bash_history", os.DevNull)
		c.policy = Policy{
			Write:  []string{c.home, filepath.Join(c.home, "data/work"), filepath.Join(c.home, "unplugged")},
			Hidden: []string{filepath.Join(c.home, "data"), filepath.Join(c.home, "absent/too")},
		}
		before := testkit.Names(c.home)
		c.works("ls ~ > /dev/null && touch new && cat ~/data/work/draft && touch ~/data/work/new")
		c.fails(
			"cat ~/.ssh/key",
			"touch ~/.ssh/new",
			"cat ~/data/chats",
			"touch ~/data/new",
			"cat ~/.netrc",
			"echo > ~/dotfiles/netrc",
		)
		testkit.Equal(c, testkit.Names(c.home), before)
	})
}

func TestAHiddenFileCannotBeMovedIntoView(t *testing.T) {
	inEachKind(t, func(c *computer) {
		c.policy.Hidden = []string{c.file("my chat/a/b/.env", "canary")}
		c.fails("mv a z", "mv a/b a/z", "mv a/b/.env a/b/z", "ln a/b/.env a/b/z", "rm -r a")
		c.fails("grep -r canar .")
		testkit.Equal(c, testkit.Read(c, c.policy.Hidden[0]), "canary")
		if c.Kind != Landlock {
			c.works("ln notes.txt a/b/linked && touch new") // a link, like a rename, needs both on one mount
		}
	})
}

func TestManyHiddenFiles(t *testing.T) {
	inEachKind(t, func(c *computer) {
		for i := range 200 {
			c.policy.Hidden = append(c.policy.Hidden, c.file(fmt.Sprintf("my chat/%d/.env", i), "canary"))
		}
		testkit.Equal(c, c.works("cat */.env 2>/dev/null; cat notes.txt"), "notes")
	})
}

func TestAFolderThatBecameALinkIsRefused(t *testing.T) {
	inEachKind(t, func(c *computer) {
		c.link("my chat/second", c.home)
		c.policy.Write = append(c.policy.Write, filepath.Join(c.folder, "second"))
		_, _, err := c.start("true")
		testkit.Contains(c, fmt.Sprint(err), "without links")
	})
}

func TestToolchainsOnThePathAreReadable(t *testing.T) {
	inEachKind(t, func(c *computer) {
		c.program(".pyenv/shims/snake", `exec ~/.pyenv/versions/3/snake`)
		c.program(".pyenv/versions/3/snake", "echo snake")
		c.program("data/node/lib/cli.js", "echo packer")
		c.link("data/node/bin/packer", "../lib/cli.js")
		c.program(".local/share/tools/tidy-1.2/bin/tidy", `cat ~/.local/share/tools/tidy/lib/text`)
		c.file(".local/share/tools/tidy-1.2/lib/text", "tidy\n")
		c.link(".local/share/tools/tidy", "tidy-1.2")
		c.link(".local/bin/tidy", "../share/tools/tidy/bin/tidy")
		c.link("my chat/bin", "../Documents")
		private := []string{
			".local/share/diary",
			"data/chats",
			"data/node/lib/token",
			"Documents/letter",
			".ssh/bin/key",
		}
		for _, name := range private {
			c.file(name, "canary")
		}
		c.policy.Hidden = []string{filepath.Join(c.home, "data"), filepath.Join(c.home, "data/node/lib/token")}
		c.env = append(
			c.env,
			strings.ReplaceAll(
				"PATH=~/.pyenv/shims:~/data/node/bin:~/.local/bin:~/my chat/bin:~/.ssh/bin:~:/usr/bin:/bin",
				"~",
				c.home,
			),
		)

		testkit.Equal(c, c.works("snake && packer && tidy"), "snake\npacker\ntidy\n")
		c.fails("touch ~/.local/bin/new")
		for _, name := range private {
			c.fails("cat ~/" + name)
		}
	})
}

func TestTheTempFolderIsPrivateAndRemoved(t *testing.T) {
	inEachKind(t, func(c *computer) {
		temp := c.works(`mkdir -p "$GOMODCACHE/a" "$XDG_CACHE_HOME" && chmod 500 "$GOMODCACHE" && printf %s "$TMPDIR"`)
		if _, err := os.Stat(temp); !filepath.IsAbs(temp) || err == nil {
			c.Errorf("%q is still there", temp)
		}
	})
}

func TestWhatIsLeftInTheTempFolderIsListed(t *testing.T) {
	inEachKind(t, func(c *computer) {
		script := `mkdir "$TMPDIR/box" "$PIP_CACHE_DIR"; echo > "$PIP_CACHE_DIR/a"; cp notes.txt "$TMPDIR/box/copy"`
		want := []string{"box/copy"}
		if c.Kind == Bubblewrap {
			script += "; mv notes.txt /dev/shm"
			want = append(want, "shm/notes.txt")
		}
		run, _, err := c.start(script)
		testkit.OK(c, err)
		testkit.OK(c, run.Wait())
		run.Close()
		var names []string
		for _, left := range run.Leftovers() {
			names = append(names, left.Name)
		}
		testkit.Equal(c, names, want)
	})
}

func TestASealedPlaceIsReadAndNotChanged(t *testing.T) {
	inEachKind(t, func(c *computer) {
		c.policy.Sealed = []string{
			filepath.Dir(c.file("my chat/a/hooks/one", "hook")),
			filepath.Join(c.folder, "absent"),
		}
		testkit.Equal(c, c.works("touch new a/new && cat a/hooks/one"), "hook")
		if c.Kind != Landlock {
			c.fails("echo > a/hooks/one", "touch a/hooks/two", "mv a z", "mv a/hooks a/z", "ln a/hooks/one alias")
		}
	})
}

func TestTheEnvironmentLeadsNowhereElse(t *testing.T) {
	inEachKind(t, func(c *computer) {
		c.env = append(
			c.env,
			"DISPLAY=canary",
			"DBUS_SESSION_BUS_ADDRESS=canary",
			"SSH_AUTH_SOCK=canary",
			"https_proxy=canary",
			"NO_PROXY=canary",
			"KEPT=yes",
		)
		env := c.works("env")
		testkit.Lacks(c, env, "canary")
		testkit.Contains(c, env, "KEPT=yes", "https_proxy=http://127.0.0.1:")
	})
}

func TestGitWorksWithItsSettingsHidden(t *testing.T) {
	inEachKind(t, func(c *computer) {
		c.needs("git")
		c.file(".gitconfig", "[user]\nname = canary\n")
		c.file(".config/git/config", "[user]\nname = canary\n")
		testkit.Lacks(c, c.works("git init -q && git add . && git config --list"), "canary")
	})
}

func (c *computer) needs(program string) {
	if _, err := process.Find(program, c.folder, c.env); err != nil {
		testkit.Missing(c, "the program %s: %v", program, err)
	}
}
