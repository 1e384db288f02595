package autorun

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func newHome(t *testing.T) string {
	home := disk.Real(t.TempDir())
	for _, name := range []string{"HOME", "USERPROFILE"} {
		t.Setenv(name, home)
	}
	for _, name := range []string{"APPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		t.Setenv(name, "")
	}
	return home
}

func link(t *testing.T, target, path string) {
	testkit.OK(t, os.MkdirAll(filepath.Dir(path), 0o700))
	if err := os.Symlink(filepath.FromSlash(target), path); err != nil {
		testkit.Missing(t, "symbolic links: %v", err)
	}
	// Wine reports success, and makes none.
	if _, err := os.Readlink(path); err != nil {
		testkit.Missing(t, "symbolic links: %v", err)
	}
}

func expectKinds(t *testing.T, home string, places *Places, want map[string]Kind) {
	t.Helper()
	for name, kind := range want {
		if place, _ := places.Of(filepath.Join(home, name)); place.Kind != kind {
			t.Errorf("%s is %q, want %q", name, place.Kind, kind)
		}
	}
}

func TestPlacesOfAllSystemsAreKnownInAnySpelling(t *testing.T) {
	home := newHome(t)
	t.Setenv("PATH", filepath.Join(home, "tools")+string(os.PathListSeparator)+home)
	testkit.Write(t, home, ".git/config", "[core]\nhooksPath = checks\n")
	testkit.Write(t, home, ".ssh/key", "")
	places := Find([]string{home}, []string{filepath.Join(home, ".ssh"), filepath.Join(home, ".claude.json")})
	expectKinds(t, home, places, map[string]Kind{
		".bashrc":                        AtStart,
		".ZSHRC":                         AtStart,
		".config/systemd/user/a.service": AtStart,
		"Library/LaunchAgents/a.plist":   AtStart,
		"Documents/WindowsPowerShell/profile.ps1":                             AtStart,
		"AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup/a.bat": AtStart,
		".gitconfig":                         WithGit,
		"a/.git/hooks/pre-commit":            WithGit,
		"a/.GIT/config":                      WithGit,
		"a/.git/modules/b/c/hooks/d":         WithGit,
		"checks/pre-push":                    WithGit,
		"a/.vscode/tasks.json":               InApp,
		".agents/plugins/a/hooks/hooks.json": InApp,
		"a/b/.envrc":                         InApp,
		".claude.json":                       InApp,
		".local/bin/ls":                      AsProgram,
		"tools/ls":                           AsProgram,

		"notes.txt":                    "",
		"a/.bashrc":                    "",
		"a/bin/b":                      "",
		"bin/old/letter.txt":           "",
		".config/a/b":                  "",
		"a/hooks/b":                    "",
		"a/.gitignore":                 "",
		".ssh/key":                     "",
		".git/hooks/pre-commit.sample": "",
		".git/refs/heads/config":       "",
		"a/.vscode/extensions.json":    "",
		".agents/skills/a/SKILL.md":    "",
	})
}

func TestAPlaceCountsWhereItsLinkLeads(t *testing.T) {
	home := newHome(t)
	folder := filepath.Dir(testkit.Write(t, home, "dotfiles/bashrc", ""))
	testkit.Write(t, folder, "check.sh", "")
	testkit.Write(t, folder, "editor/tasks.json", "")
	link(t, "dotfiles/bashrc", filepath.Join(home, ".bashrc"))
	link(t, "../../check.sh", filepath.Join(folder, ".git/hooks/pre-commit"))
	link(t, "editor", filepath.Join(folder, ".vscode"))
	expectKinds(
		t,
		folder,
		Find([]string{folder}, nil),
		map[string]Kind{"bashrc": AtStart, "check.sh": WithGit, "editor/tasks.json": InApp, "other": ""},
	)
}

func TestAFolderThatIsMovedIntoPlaceBringsItsFiles(t *testing.T) {
	home := newHome(t)
	testkit.Write(t, home, "staged/autostart/a.desktop", "")
	testkit.Write(t, home, "staged/hooks/pre-commit", "")
	testkit.Write(t, home, "project/.git/hooks/pre-commit", "")
	moved := func(from, to string) []Finding {
		move := chat.Move{From: filepath.Join(home, from), To: filepath.Join(home, to)}
		return Find([]string{home}, nil).Among(nil, []chat.Move{move})
	}
	testkit.Equal(
		t,
		moved("staged", ".config"),
		[]Finding{{filepath.Join(home, ".config/autostart/a.desktop"), AtStart}},
	)
	testkit.Equal(t, moved("staged", "a/.git"), []Finding{{filepath.Join(home, "a/.git/hooks/pre-commit"), WithGit}})
	testkit.Equal(t, moved("staged", "elsewhere"), nil)
	testkit.Equal(t, moved("project", "renamed"), nil)
	link(t, "staged", filepath.Join(home, "door"))
	testkit.Equal(t, len(moved("door", ".config")), 1)
}

func namesOf(home string, changes []*Change) (names []string) {
	for _, change := range changes {
		names = append(names, filepath.ToSlash(change.Path[len(home)+1:]))
	}
	return names
}

func TestWhatACommandWroteIsHeldBackAndReleased(t *testing.T) {
	home := newHome(t)
	testkit.Write(t, home, ".profile", "old")
	watch := Find([]string{home}, nil).Watch(false)
	written := []string{".bash_profile", ".config/autostart/a.desktop", ".profile", "deep/in/.git/hooks/pre-commit"}
	for _, name := range append(written, ".zshrc", "notes.txt") {
		testkit.Write(t, home, name, "new")
	}
	after := testkit.Tree(t, home)

	changes := watch.Changes([]Finding{{Path: filepath.Join(home, ".zshrc")}})
	testkit.Equal(t, namesOf(home, changes), written)
	for _, change := range changes {
		testkit.OK(t, change.Hold())
		testkit.Equal(t, testkit.Read(t, change.Aside), "new")
	}
	testkit.Equal(t, testkit.Read(t, home, ".profile"), "old")
	testkit.Equal(t, testkit.Read(t, home, ".config/autostart.declined/a.desktop"), "new")
	testkit.Equal(t, namesOf(home, watch.Changes(nil)), []string{".zshrc"})

	for _, change := range changes {
		testkit.OK(t, change.Release())
	}
	testkit.Equal(t, testkit.Tree(t, home), after)
}

func TestWhatHasChangedWhileItWasHeldBackIsNotReleased(t *testing.T) {
	home := newHome(t)
	watch := Find([]string{home}, nil).Watch(false)
	testkit.Write(t, home, ".profile", "shown")
	change := watch.Changes(nil)[0]
	testkit.OK(t, change.Hold())
	testkit.Write(t, home, ".profile.declined", "something else")
	testkit.Equal(t, change.Release() != nil, true)
	testkit.Equal(t, testkit.Names(home), []string{".profile.declined"})
}

func TestNoHookIsOverlookedAmongManyNewFiles(t *testing.T) {
	home := newHome(t)
	watch := Find([]string{home}, nil).Watch(false)
	for i := range maxPlaceFiles + 5 {
		testkit.Write(t, home, ".git/hooks/"+strconv.Itoa(i), "")
	}
	testkit.Equal(t, len(watch.Changes(nil)), maxPlaceFiles+5)
}

func TestNothingIsHeldBackThroughALink(t *testing.T) {
	home := newHome(t)
	outside := disk.Real(t.TempDir())
	testkit.Write(t, outside, "autostart/a.desktop", "theirs")
	testkit.Write(t, outside, "tasks.json", "theirs")
	before := testkit.Tree(t, outside)
	watch := Find([]string{home}, nil).Watch(false)
	for _, name := range []string{".config", "a/.vscode", "b/.git/hooks.declined"} {
		link(t, outside, filepath.Join(home, name))
	}
	testkit.Write(t, home, "b/.git/hooks/pre-commit", "new")

	changes := watch.Changes(nil)
	testkit.Equal(t, namesOf(home, changes), []string{".config", "a/.vscode", "b/.git/hooks/pre-commit"})
	for _, change := range changes {
		testkit.OK(t, change.Hold())
	}
	testkit.Equal(t, testkit.Tree(t, outside), before)
}

func TestEverydayWorkWithGitIsNoChange(t *testing.T) {
	const own = "[core]\n\tpager = less\n"
	for added, changes := range map[string]int{
		"[remote \"origin\"]\n\turl = https://a.test/b\n[branch \"main\"]\n\tremote = origin\n[user]\n\tname = A\n": 0,
		"[Core]\n\tFSMonitor = ./a\n": 1, "[alias]\n\tst = !a\n": 1, "[include]\n\tpath = ../a\n": 1, "[filter \"a\"]\n\tclean = b\n": 1,
		"[remote \"origin\"]\n\turl = ext::a\n": 1, "[core\n": 1,
	} {
		home := newHome(t)
		testkit.Write(t, home, "a/.git/config", own)
		testkit.Write(t, home, "old/.git/hooks/pre-commit", "theirs")
		watch := Find([]string{home}, nil).Watch(false)
		testkit.Write(t, home, "a/.git/config", own+added)
		testkit.Write(t, home, "a/.git/hooks/pre-push.sample", "")
		testkit.Write(t, home, "a/sub/.git", "gitdir: ../.git/modules/sub\n")
		testkit.OK(t, os.Rename(filepath.Join(home, "old"), filepath.Join(home, "new")))
		if got := namesOf(home, watch.Changes(nil)); len(got) != changes {
			t.Errorf("%q: got %v", added, got)
		}
	}
}
