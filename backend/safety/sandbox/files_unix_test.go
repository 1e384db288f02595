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

// A fixture has a home with a chat's folder in it, which commands may write to.
type fixture struct {
	*testing.T
	Sandbox
	home, folder string
	env          []string
	policy       Policy
	refused      []string
}

func inEachKind(t *testing.T, test func(f *fixture)) {
	for _, kind := range kinds() {
		t.Run(string(kind), func(t *testing.T) { test(newFixture(t, kind)) })
	}
}

func newFixture(t *testing.T, kind Kind) *fixture {
	if kind != None {
		if err := try(kind); err != nil {
			testkit.Missing(t, "this sandbox: %v", err)
		}
	}
	home := realPaths([]string{t.TempDir()})[0]
	self, err := os.Executable()
	testkit.OK(t, err)
	f := &fixture{T: t, Sandbox: Sandbox{Kind: kind}, home: home, folder: filepath.Join(home, "my chat")}
	f.env = []string{"HOME=" + home, "PATH=/usr/bin:/bin", "SELF=" + self, "GORACE=atexit_sleep_ms=0"}
	f.policy.Write = []string{f.folder}
	f.file("my chat/notes.txt", "notes")
	return f
}

func (f *fixture) file(name, content string) string { return testkit.Write(f, f.home, name, content) }

func (f *fixture) program(name, script string) {
	testkit.OK(f, os.Chmod(f.file(name, "#!/bin/sh\n"+script+"\n"), 0o700))
}

func (f *fixture) link(name, target string) {
	testkit.OK(f, os.MkdirAll(filepath.Dir(filepath.Join(f.home, name)), 0o700))
	testkit.OK(f, os.Symlink(target, filepath.Join(f.home, name)))
}

func (f *fixture) start(script string) (*Run, *process.Capture, error) {
	output := &process.Capture{Keep: 64 << 10}
	command := exec.CommandContext(f.Context(), "/bin/sh", "-c", script)
	command.Dir = f.folder
	command.Env = f.env
	command.Stdout = output
	command.Stderr = output
	run, err := f.Start(command, f.policy)
	return run, output, err
}

func (f *fixture) run(script string) (string, error) {
	f.Helper()
	run, output, err := f.start(script)
	if err != nil {
		f.Fatal(err, output)
	}
	defer run.Close()
	testkit.Receive(f, run.Exited())
	f.refused = run.Refused()
	return output.String(), run.Wait()
}

func (f *fixture) works(script string) string {
	f.Helper()
	output, err := f.run(script)
	if err != nil {
		f.Errorf("%s: %v\n%s", script, err, output)
	}
	return output
}

func (f *fixture) fails(scripts ...string) (output string) {
	f.Helper()
	for _, script := range scripts {
		var err error
		output, err = f.run(script)
		if err == nil {
			f.Errorf("this worked: %s\n%s", script, output)
		}
		testkit.Lacks(f, output, "canary")
	}
	return output
}

func TestWithoutASandboxTheCommandJustRuns(t *testing.T) {
	f := newFixture(t, None)
	f.works("echo out > ../outside")
	testkit.Equal(t, f.refused, nil)
}

func TestAnUnknownKindRunsNothing(t *testing.T) {
	f := newFixture(t, None)
	f.Kind = ""
	if _, _, err := f.start("true"); err == nil {
		t.Error("it started")
	}
}

func TestDetectTriesOnlyTheChosenKind(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		f.Setenv(kindVariable, string(f.Kind))
		found := Detect()
		testkit.Equal(f, found.Kind, f.Kind)
		testkit.Equal(f, found.Why == "", f.Kind == kinds()[0])
	})
}

func TestWritesStayInTheFolder(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		f.policy.Read = []string{filepath.Dir(f.file("library/book", "book"))}
		f.works("mkdir a && mv notes.txt a/ && cp ../library/book . && echo > /dev/null && echo hello > /dev/stderr")
		testkit.Equal(f, testkit.Names(f.folder), []string{"a", "book"})
		for _, script := range []string{"echo > ../outside", "echo > ../library/book", "rm ../library/book", "mkdir ~/new"} {
			if output := f.fails(script); !LooksStopped(output) {
				f.Errorf("this does not look stopped: %s", output)
			}
		}
		testkit.Equal(f, testkit.Names(f.home), []string{"library", "my chat"})
		testkit.Equal(f, testkit.Read(f, f.home, "library/book"), "book")
		_, err := f.run("exit 7")
		testkit.Equal(f, fmt.Sprint(err), "exit status 7")
	})
}

func TestAReadOnlyCommandChangesNothing(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		f.policy = Policy{Read: []string{f.folder}}
		testkit.Equal(f, f.works("ls; cat notes.txt"), "notes.txt\nnotes")
		f.fails("touch new", "echo > notes.txt", "rm notes.txt")
	})
}

func TestHomeAndOtherTempFilesAreHidden(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		f.link("my chat/shortcut", f.file("diary", "canary"))
		f.env = append(f.env, "OTHER="+testkit.Write(f, f.TempDir(), "file", "canary"))
		f.fails("cat ~/diary", "cat shortcut", "ln ~/diary here", `cat "$OTHER"`, "ls ~ | grep diary")
	})
}

func TestTheNearestEntryDecides(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		f.file(".ssh/key", "canary")
		f.file("data/chats", "canary")
		f.file("data/work/draft", "draft")
		f.file("dotfiles/netrc", "canary")
		f.link(".netrc", "dotfiles/netrc")
		f.link(".bash_history", os.DevNull)
		f.policy = Policy{
			Write:  []string{f.home, filepath.Join(f.home, "data/work"), filepath.Join(f.home, "unplugged")},
			Hidden: []string{filepath.Join(f.home, "data"), filepath.Join(f.home, "absent/too")},
		}
		before := testkit.Names(f.home)
		f.works("ls ~ > /dev/null && touch new && cat ~/data/work/draft && touch ~/data/work/new")
		f.fails(
			"cat ~/.ssh/key",
			"touch ~/.ssh/new",
			"cat ~/data/chats",
			"touch ~/data/new",
			"cat ~/.netrc",
			"echo > ~/dotfiles/netrc",
		)
		testkit.Equal(f, testkit.Names(f.home), before)
	})
}

func TestAHiddenFileCannotBeMovedIntoView(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		f.policy.Hidden = []string{f.file("my chat/a/b/.env", "canary")}
		f.fails("mv a z", "mv a/b a/z", "mv a/b/.env a/b/z", "ln a/b/.env a/b/z", "rm -r a")
		f.fails("grep -r canar .")
		testkit.Equal(f, testkit.Read(f, f.policy.Hidden[0]), "canary")
		if f.Kind != Landlock {
			// A hard link, like a rename, needs both paths on one mount.
			f.works("ln notes.txt a/b/linked && touch new")
		}
	})
}

func TestManyHiddenFiles(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		for i := range 200 {
			f.policy.Hidden = append(f.policy.Hidden, f.file(fmt.Sprintf("my chat/%d/.env", i), "canary"))
		}
		testkit.Equal(f, f.works("cat */.env 2>/dev/null; cat notes.txt"), "notes")
	})
}

func TestAFolderThatBecameALinkIsRefused(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		f.link("my chat/second", f.home)
		f.policy.Write = append(f.policy.Write, filepath.Join(f.folder, "second"))
		_, _, err := f.start("true")
		testkit.Contains(f, fmt.Sprint(err), "without links")
	})
}

func TestToolchainsOnThePathAreReadable(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		f.program(".pyenv/shims/snake", `exec ~/.pyenv/versions/3/snake`)
		f.program(".pyenv/versions/3/snake", "echo snake")
		f.program("data/node/lib/cli.js", "echo packer")
		f.link("data/node/bin/packer", "../lib/cli.js")
		f.program(".local/share/tools/tidy-1.2/bin/tidy", `cat ~/.local/share/tools/tidy/lib/text`)
		f.file(".local/share/tools/tidy-1.2/lib/text", "tidy\n")
		f.link(".local/share/tools/tidy", "tidy-1.2")
		f.link(".local/bin/tidy", "../share/tools/tidy/bin/tidy")
		f.link("my chat/bin", "../Documents")
		private := []string{
			".local/share/diary",
			"data/chats",
			"data/node/lib/token",
			"Documents/letter",
			".ssh/bin/key",
		}
		for _, name := range private {
			f.file(name, "canary")
		}
		f.policy.Hidden = []string{filepath.Join(f.home, "data"), filepath.Join(f.home, "data/node/lib/token")}
		f.env = append(
			f.env,
			strings.ReplaceAll(
				"PATH=~/.pyenv/shims:~/data/node/bin:~/.local/bin:~/my chat/bin:~/.ssh/bin:~:/usr/bin:/bin",
				"~",
				f.home,
			),
		)

		testkit.Equal(f, f.works("snake && packer && tidy"), "snake\npacker\ntidy\n")
		f.fails("touch ~/.local/bin/new")
		for _, name := range private {
			f.fails("cat ~/" + name)
		}
	})
}

func TestTheTempFolderIsPrivateAndRemoved(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		temp := f.works(`mkdir -p "$GOMODCACHE/a" "$XDG_CACHE_HOME" && chmod 500 "$GOMODCACHE" && printf %s "$TMPDIR"`)
		if _, err := os.Stat(temp); !filepath.IsAbs(temp) || err == nil {
			f.Errorf("%q is still there", temp)
		}
	})
}

func TestWhatIsLeftInTheTempFolderIsListed(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		script := `mkdir "$TMPDIR/box" "$PIP_CACHE_DIR"; echo > "$PIP_CACHE_DIR/a"; cp notes.txt "$TMPDIR/box/copy"`
		want := []string{"box/copy"}
		if f.Kind == Bubblewrap {
			script += "; mv notes.txt /dev/shm"
			want = append(want, "shm/notes.txt")
		}
		run, _, err := f.start(script)
		testkit.OK(f, err)
		testkit.OK(f, run.Wait())
		run.Close()
		var names []string
		for _, left := range run.Leftovers() {
			names = append(names, left.Name)
		}
		testkit.Equal(f, names, want)
	})
}

func TestASealedPlaceIsReadAndNotChanged(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		f.policy.Sealed = []string{
			filepath.Dir(f.file("my chat/a/hooks/one", "hook")),
			filepath.Join(f.folder, "absent"),
		}
		testkit.Equal(f, f.works("touch new a/new && cat a/hooks/one"), "hook")
		if f.Kind != Landlock {
			f.fails("echo > a/hooks/one", "touch a/hooks/two", "mv a z", "mv a/hooks a/z", "ln a/hooks/one alias")
		}
	})
}

func TestTheEnvironmentLeadsNowhereElse(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		f.env = append(
			f.env,
			"DISPLAY=canary",
			"DBUS_SESSION_BUS_ADDRESS=canary",
			"SSH_AUTH_SOCK=canary",
			"https_proxy=canary",
			"NO_PROXY=canary",
			"KEPT=yes",
		)
		env := f.works("env")
		testkit.Lacks(f, env, "canary")
		testkit.Contains(f, env, "KEPT=yes", "https_proxy=http://127.0.0.1:")
	})
}

func TestGitWorksWithItsSettingsHidden(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		f.needs("git")
		f.file(".gitconfig", "[user]\nname = canary\n")
		f.file(".config/git/config", "[user]\nname = canary\n")
		testkit.Lacks(f, f.works("git init -q && git add . && git config --list"), "canary")
	})
}

func (f *fixture) needs(program string) {
	if _, err := process.Find(program, f.folder, f.env); err != nil {
		testkit.Missing(f, "the program %s: %v", program, err)
	}
}
