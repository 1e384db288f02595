package trash

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"gander/backend/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestAFileIsSentFromWhereItWasOrElseFromTheHomeFolder(t *testing.T) {
	store := t.TempDir()
	work := t.TempDir()
	system := t.TempDir()
	testkit.Write(t, work, "taken.txt", "the user's new one")
	home, err := os.UserHomeDir()
	testkit.OK(t, err)

	for name, folder := range map[string]string{"free.txt": work, "taken.txt": filepath.Join(home, "Restored from Gander")} {
		testkit.Write(t, store, name, "deleted")
		testkit.OK(t, putFrom(filepath.Join(store, name), filepath.Join(work, name), func(path string) error {
			testkit.Equal(t, path, filepath.Join(folder, name))
			return os.Rename(path, filepath.Join(system, name))
		}))
	}
	testkit.Equal(t, testkit.Names(system), []string{"free.txt", "taken.txt"})
	testkit.Equal(t, testkit.Names(store), nil)
	testkit.Equal(t, testkit.Read(t, work, "taken.txt"), "the user's new one")
	testkit.Equal(t, testkit.Names(home), nil)
}

func TestWhatABinRefusesOrDestroysStays(t *testing.T) {
	for _, send := range []func(string) error{os.RemoveAll, func(string) error { return errors.New("no bin") }} {
		store := t.TempDir()
		work := t.TempDir()
		testkit.Write(t, store, "album/deep/photo", "the only copy")
		err := putFrom(filepath.Join(store, "album"), filepath.Join(work, "album"), send)
		testkit.Equal(t, err != nil, true)
		testkit.Equal(t, testkit.Names(store), []string{"album"})
		testkit.Equal(t, testkit.Read(t, store, "album/deep/photo"), "the only copy")
		testkit.Equal(t, testkit.Names(work), nil)
	}
}
