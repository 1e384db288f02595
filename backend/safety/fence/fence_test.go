package fence_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
	"gander/backend/safety/forecast"
	"gander/backend/testkit"
)

// A tree is a temporary folder, in which paths are written with slashes.
type tree string

func newTree(t *testing.T, files ...string) tree {
	top := disk.Real(t.TempDir())
	for _, name := range files {
		testkit.Write(t, top, name, "content of "+name)
	}
	return tree(top)
}

func (top tree) at(name string) string { return filepath.Join(string(top), name) }

func (top tree) all(names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, top.at(name))
	}
	return paths
}

func (top tree) link(t *testing.T, name, target string) {
	t.Helper()
	err := os.Symlink(top.at(target), top.at(name))
	if err != nil && runtime.GOOS == "windows" {
		testkit.NotApplicable(t, "this account may not make links")
	}
	testkit.OK(t, err)
}

// expect checks each path's access, for reading and then for writing.
func (top tree) expect(t *testing.T, within *fence.Fence, want map[string][2]fence.Access) {
	t.Helper()
	for name, access := range want {
		path := top.at(name)
		if got := [2]fence.Access{within.Access(path, false), within.Access(path, true)}; got != access {
			t.Errorf("%s: got %v, want %v", name, got, access)
		}
	}
}

var (
	inside   = [2]fence.Access{fence.Inside, fence.Inside}
	outside  = [2]fence.Access{fence.Outside, fence.Outside}
	hidden   = [2]fence.Access{fence.Hidden, fence.Hidden}
	ignored  = [2]fence.Access{fence.Ignored, fence.Ignored}
	readOnly = [2]fence.Access{fence.Inside, fence.Outside}
)

func TestOnlyTheAllowedFoldersAreInside(t *testing.T) {
	top := newTree(t)
	within := &fence.Fence{Folder: top.at("chat"), Write: top.all("out"), Read: top.all("photos")}
	top.expect(t, within, map[string][2]fence.Access{
		"chat":             inside,
		"chat/new/a.txt":   inside,
		"chat/..name":      inside,
		"out/a.txt":        inside,
		"photos":           readOnly,
		"photos/a.jpg":     readOnly,
		".":                outside,
		"chat2/a.txt":      outside,
		"photos old/a.jpg": outside,
	})
}

func TestAHiddenPlaceOpensOnlyForAFolderInsideIt(t *testing.T) {
	top := newTree(t)
	within := &fence.Fence{
		Folder: string(top),
		Write:  top.all(".ssh", "profile/work"),
		Read:   top.all("profile/chats/a"),
		Hidden: top.all(".ssh", "profile"),
	}
	top.expect(t, within, map[string][2]fence.Access{
		".ssh":                hidden,
		".ssh/key":            hidden,
		".SSH/key":            hidden,
		".ssh-notes":          inside,
		"profile/secrets":     hidden,
		"profile/work/a.txt":  inside,
		"profile/chats/a/png": {fence.Inside, fence.Hidden},
		"profile/chats/b/png": hidden,
	})
	top.expect(t, &fence.Fence{Folder: top.at("chat"), Hidden: top.all(".ssh")}, map[string][2]fence.Access{
		".ssh/key": hidden,
	})
}

func TestAPathIsResolvedBeforeItIsJudged(t *testing.T) {
	top := newTree(t, "chat/a.txt", "home/b.txt")
	t.Setenv("HOME", top.at("home"))
	t.Setenv("USERPROFILE", top.at("home"))
	within := &fence.Fence{Folder: top.at("chat")}
	for written, want := range map[string]string{
		"":                   "chat",
		"./sub/../a.txt":     "chat/a.txt",
		"../home/b.txt":      "home/b.txt",
		"sub/../../new.txt":  "new.txt",
		"~":                  "home",
		"~/b.txt":            "home/b.txt",
		"~draft.txt":         "chat/~draft.txt",
		top.at("home/b.txt"): "home/b.txt",
	} {
		testkit.Equal(t, within.Resolve(written), top.at(want))
		testkit.Equal(t, within.Follow(written), top.at(want))
	}
}

func TestALinkIsJudgedByWhereItLeads(t *testing.T) {
	top := newTree(t, "chat/a.txt", "other/b.txt")
	top.link(t, "chat/folder", "other")
	top.link(t, "chat/file", "other/b.txt")
	top.link(t, "chat/own", "chat/a.txt")
	within := &fence.Fence{Folder: top.at("chat")}

	testkit.Equal(t, within.Resolve("folder/new.txt"), top.at("other/new.txt"))
	testkit.Equal(t, within.Access(within.Follow("file"), false), fence.Outside)
	testkit.Equal(t, within.Follow("own"), top.at("chat/a.txt"))
	// The link itself lies in the folder, and may be renamed or removed.
	testkit.Equal(t, within.Resolve("file"), top.at("chat/file"))
}

func readThrough(within *fence.Fence, path string, write bool) (string, error) {
	root, name, err := within.Open(path, write)
	if err != nil {
		return "", err
	}
	defer root.Close()
	content, err := root.ReadFile(name)
	return string(content), err
}

func TestOpenGivesWhatIsInsideAndSaysWhyNotTheRest(t *testing.T) {
	top := newTree(t, "chat/a.txt", "chat/keys/key", "chat/diary.txt", "photos/b.jpg", "other/c.txt")
	testkit.Write(t, string(top), "chat/.ganderignore", "diary.txt")
	within := &fence.Fence{Folder: top.at("chat"), Read: top.all("photos"), Hidden: top.all("chat/keys")}
	for _, name := range []string{"chat/a.txt", "photos/b.jpg"} {
		content, err := readThrough(within, top.at(name), false)
		testkit.OK(t, err)
		testkit.Equal(t, content, "content of "+name)
	}
	for name, reason := range map[string]string{
		"chat/keys/key":  "never opened",
		"chat/diary.txt": ".ganderignore",
		"photos/b.jpg":   "outside this chat's folders",
		"other/c.txt":    "outside this chat's folders",
	} {
		_, err := readThrough(within, top.at(name), true)
		testkit.Contains(t, fmt.Sprint(err), top.at(name), reason)
	}
}

func TestALinkThatAppearsAfterResolvingDoesNotLeadOut(t *testing.T) {
	top := newTree(t, "chat/a.txt", "other/b.txt")
	within := &fence.Fence{Folder: top.at("chat")}
	path := within.Follow("sub/b.txt")
	top.link(t, "chat/sub", "other")
	testkit.Equal(t, testkit.Read(t, path), "content of other/b.txt")
	if content, err := readThrough(within, path, false); err == nil {
		t.Errorf("read %q from outside the folder", content)
	}
}

func TestTheRootIsTheOutermostAllowedFolder(t *testing.T) {
	top := newTree(t)
	within := &fence.Fence{Folder: top.at("a/b/c"), Write: top.all("a/b"), Read: top.all("a")}
	testkit.Equal(t, within.Root(top.at("a/b/c/file"), true), top.at("a/b"))
	testkit.Equal(t, within.Root(top.at("a/b/c/file"), false), top.at("a"))
	testkit.Equal(t, within.Root(top.at("a/file"), true), "")
}

func TestWideningLeavesTheFirstFenceAsItWas(t *testing.T) {
	top := newTree(t)
	narrow := &fence.Fence{Folder: top.at("chat"), Write: make([]string, 0, 4)}
	wide := narrow.With(top.all("photos"), top.all("out"))
	other := narrow.With(nil, top.all("elsewhere"))
	top.expect(t, wide, map[string][2]fence.Access{"photos/a": readOnly, "out/a": inside, "elsewhere/a": outside})
	top.expect(t, other, map[string][2]fence.Access{"out/a": outside, "elsewhere/a": inside})
	top.expect(t, narrow, map[string][2]fence.Access{"photos/a": outside, "out/a": outside})
}

func TestAForecastCountsForAPlanAndNotForTheCall(t *testing.T) {
	top := newTree(t)
	within := &fence.Fence{Folder: string(top), Forecast: forecast.New()}
	within.Forecast.Write(top.at("a\u00a0b.txt"), nil)
	testkit.Equal(t, within.Resolve("a b.txt"), top.at("a\u00a0b.txt"))
	testkit.Equal(t, within.OnRealDisk().Resolve("a b.txt"), top.at("a b.txt"))
}

func TestPathsAreNamedAsTheUserWouldSayThem(t *testing.T) {
	top := newTree(t)
	folder := top.at("chat")
	testkit.Equal(t, fence.Short(folder, folder), "chat")
	testkit.Equal(t, fence.Short(folder, top.at("chat/sub/a.txt")), filepath.Join("sub", "a.txt"))
	testkit.Equal(t, fence.Short(folder, "../chat2/a.txt"), top.at("chat2/a.txt"))

	names := []string{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"}
	testkit.Equal(t, fence.List(folder, names[:10]), "a, b, c, d, e, f, g, h, i, j")
	testkit.Equal(t, fence.List(folder, names), "a, b, c, d, e, f, g, h, i, j, … (+2)")
}
