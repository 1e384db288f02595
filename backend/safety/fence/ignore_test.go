package fence_test

import (
	"slices"
	"strings"
	"testing"

	"gander/backend/safety/fence"
	"gander/backend/testkit"
)

func TestAListReadsLikeGitignoreInAnyLetterCase(t *testing.T) {
	for _, list := range fence.IgnoreNames {
		top := newTree(t, "diary/a.txt", "sub/diary")
		testkit.Write(t, string(top), list, "#notes\r\n*.KEY\r\n!public.key\r\n\r\n  diary/  \r\n/top.txt\r\n")
		top.expect(t, &fence.Fence{Folder: string(top)}, map[string][2]fence.Access{
			"a.key":       ignored,
			"sub/new.Key": ignored,
			"public.key":  inside,
			"diary":       ignored,
			"diary/a.txt": ignored,
			"sub/diary":   inside,
			"top.txt":     ignored,
			"sub/top.txt": inside,
			"#notes":      inside,
		})
	}
}

func TestAListHoldsBelowItsFolderAndNoOtherListTakesItBack(t *testing.T) {
	top := newTree(t)
	testkit.Write(t, string(top), ".ganderignore", "*.key")
	testkit.Write(t, string(top), "chat/.gooseignore", "!*.key")
	testkit.Write(t, string(top), "chat/sub/.ganderignore", "*.txt")
	top.expect(t, &fence.Fence{Folder: top.at("chat")}, map[string][2]fence.Access{
		"chat/a.key":     ignored,
		"chat/sub/a.txt": ignored,
		"chat/a.txt":     inside,
		"other/a.key":    ignored,
	})
}

func TestTheListForEveryFolderStartsAtEachAllowedOne(t *testing.T) {
	top := newTree(t)
	list := testkit.Write(t, string(top), "config/.ganderignore", "/tax\n*.key")
	within := &fence.Fence{Folder: top.at("chat"), IgnoreFiles: []string{list}}
	top.expect(t, within, map[string][2]fence.Access{
		"chat/tax":     ignored,
		"chat/sub/tax": inside,
		"other/a.key":  ignored,
		"other/tax":    outside,
	})
	top.expect(t, within.With(nil, top.all("other")), map[string][2]fence.Access{"other/tax": ignored})
}

func TestAListCanBeReadAndNeverWritten(t *testing.T) {
	top := newTree(t)
	protected := [2]fence.Access{fence.Inside, fence.Ignored}
	top.expect(t, &fence.Fence{Folder: string(top)}, map[string][2]fence.Access{
		".ganderignore":     protected,
		"sub/.GooseIgnore":  protected,
		".ganderignore.bak": inside,
	})
}

func TestAListThatNotepadSavedCounts(t *testing.T) {
	for _, content := range []string{"\ufefftax", "\xff\xfet\x00a\x00x\x00", "\xfe\xff\x00t\x00a\x00x"} {
		top := newTree(t)
		testkit.Write(t, string(top), ".ganderignore", content)
		top.expect(t, &fence.Fence{Folder: string(top)}, map[string][2]fence.Access{"tax": ignored, "other": inside})
	}
}

func TestExcludedNamesTheOutermostOfWhatIsHiddenOrIgnored(t *testing.T) {
	top := newTree(t, "a.txt", "diary/b.txt", "keys/c.txt", "sub/d.key")
	testkit.Write(t, string(top), ".ganderignore", "diary/\n*.key")
	within := &fence.Fence{Folder: string(top), Hidden: top.all("keys")}
	testkit.Equal(t, slices.Collect(within.Excluded(string(top))), top.all("diary", "keys", "sub/d.key"))
}

func TestAFolderUnderAnOuterListIsAnIgnoreRoot(t *testing.T) {
	top := newTree(t, "free/a.txt", "outer/.ganderignore", "outer/chat/a.txt")
	for name, want := range map[string][]string{"free": nil, "outer/chat": top.all("outer/chat")} {
		within := &fence.Fence{Folder: top.at(name)}
		testkit.Equal(t, within.IgnoreRoots(within.Folder), want)
	}
}

func TestAListThatCannotBeReadIgnoresEverything(t *testing.T) {
	top := newTree(t, "odd/.ganderignore/a.txt")
	testkit.Write(t, string(top), "large/.ganderignore", "diary.txt\n"+strings.Repeat("#", 5<<20))
	top.expect(t, &fence.Fence{Folder: string(top)}, map[string][2]fence.Access{
		"large/diary.txt": ignored,
		"large/other.txt": ignored,
		// A folder of that name is no list.
		"odd/a.txt": inside,
	})
}
