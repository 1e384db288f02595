package fence

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestListsAreFoundInEveryFolderAndUnchangedOnesAreReadOnce(t *testing.T) {
	top := t.TempDir()
	put := func(name string) {
		path := filepath.Join(top, name)
		if err := errors.Join(
			os.MkdirAll(filepath.Dir(path), 0o700),
			os.WriteFile(path, []byte("diary"), 0o600),
		); err != nil {
			t.Fatal(err)
		}
	}
	for i := range 300 {
		put(fmt.Sprintf("node_modules/%d/index.js", i))
	}
	put(".notes/deep/.ganderignore")
	put(".keys/.ganderignore")
	expect := func(reads int, folders ...string) {
		t.Helper()
		within := &Fence{Folder: top, Hidden: []string{filepath.Join(top, ".keys")}}
		got := within.scan(top, time.Now().Add(time.Hour))
		for i := range folders {
			folders[i] = filepath.Join(top, folders[i])
		}
		if got.reads != reads || !slices.Equal(got.found, folders) {
			t.Errorf("%d reads found %v, want %d and %v", got.reads, got.found, reads, folders)
		}
	}
	expect(304, ".notes/deep")
	expect(1, ".notes/deep")

	put("node_modules/7/.gooseignore")
	// The test's clock is ahead, so the disk's may not have moved on.
	if err := os.Chtimes(filepath.Join(top, "node_modules/7"), time.Time{}, time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	expect(2, ".notes/deep", "node_modules/7")
}
