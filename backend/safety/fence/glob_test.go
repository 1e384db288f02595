package fence_test

import (
	"testing"

	"gander/backend/safety/fence"
	"gander/backend/testkit"
)

func glob(t *testing.T, within *fence.Fence, pattern string, limit int) []string {
	t.Helper()
	_, paths, err := within.Glob(pattern, limit)
	testkit.OK(t, err)
	return paths
}

func TestAPatternFindsNothingHiddenOrIgnored(t *testing.T) {
	top := newTree(t, "a.txt", "keys/b.txt", "diary/c.txt", "sub/d.txt", "sub/tax.txt")
	testkit.Write(t, string(top), ".ganderignore", "diary/\ntax*")
	within := &fence.Fence{Folder: string(top), Hidden: top.all("keys")}
	testkit.Equal(t, glob(t, within, "**/*.txt", 100), top.all("a.txt", "sub/d.txt"))
	testkit.Equal(t, glob(t, within, "keys/*", 100), nil)
	testkit.Equal(t, glob(t, within, "diary/*", 100), nil)
	testkit.Equal(t, within.PassedOver("*.txt").Deeper, top.all("sub/d.txt"))
	testkit.Equal(t, within.PassedOver("*").Folders, top.all("sub"))
}

func TestAPatternFollowsNoLinkToAFolder(t *testing.T) {
	top := newTree(t, "chat/a.txt", "other/b.txt")
	top.link(t, "chat/link", "other")
	testkit.Equal(t, glob(t, &fence.Fence{Folder: top.at("chat")}, "**/*.txt", 100), top.all("chat/a.txt"))
}

func TestAPatternStopsAtOneMoreThanItsLimit(t *testing.T) {
	top := newTree(t, "a", "b", "c", "d", "e")
	testkit.Equal(t, glob(t, &fence.Fence{Folder: string(top)}, "*", 2), top.all("a", "b", "c"))
}

func TestNoRemarkNamesAFileOutside(t *testing.T) {
	top := newTree(t, "chat/a.txt", "other/budget.xlsx", "other/sub/b.xlsx")
	within := &fence.Fence{Folder: top.at("chat")}
	testkit.Equal(t, within.PassedOver("../other/*"), fence.Passed{})
	testkit.Lacks(t, within.Missing(top.at("other/budgets.xlsx")).Error(), "nearest")
}
