//go:build unix

package developer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

func TestALinkDoesNotLeadToWhatAnotherChatHasIndexed(t *testing.T) {
	other, stored := newFixture(t).withIndex()
	secret := other.put("secret.txt", "medlar")
	testkit.Eventually(t, "the file is in the index", func() bool {
		other.use("search_files", "query", "medlar")
		return strings.Contains(stored(), "medlar")
	})
	f := other
	f.folder = disk.Real(t.TempDir())
	testkit.OK(t, os.Symlink(secret, filepath.Join(f.folder, "out.txt")))
	testkit.OK(t, os.Symlink(f.put("own.txt", "a medlar"), filepath.Join(f.folder, "in.txt")))
	testkit.Equal(
		t,
		f.use("search_files", "query", "medlar"),
		"[Not searched, as links to folders, or to what is out of reach: out.txt.]\n"+
			"in.txt:1: a medlar\n[Identical to in.txt: own.txt.]"+oneMatch,
	)
}
