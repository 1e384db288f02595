package developer

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

// otherDisk returns a folder in memory, which no rename from a fixture can reach.
func otherDisk(t *testing.T, f fixture) fixture {
	folder, err := os.MkdirTemp("/dev/shm", "gander-test") //nolint:usetesting // it has to be on this disk
	if err != nil {
		testkit.Missing(t, "a second disk: %v", err)
	}
	t.Cleanup(func() { testkit.OK(t, os.RemoveAll(folder)) })
	if deviceOf(folder) == deviceOf(f.folder) {
		testkit.Missing(t, "a temporary folder that is not in memory")
	}
	return fixture{t: t, folder: disk.Real(folder)}
}

type properties struct {
	Attributes disk.Attributes
	Mode       os.FileMode
	Date       int64
}

func propertiesOf(t *testing.T, folder string) (all []properties) {
	for _, path := range []string{folder, filepath.Join(folder, "pay")} {
		attributes, err := disk.ReadAttributes(path)
		testkit.OK(t, err)
		stat, err := disk.Lstat(path)
		testkit.OK(t, err)
		all = append(all, properties{attributes, stat.Mode, stat.MTime})
	}
	return all
}

func TestACopyAndAMoveToAnotherDiskKeepTagsGroupModeAndDate(t *testing.T) {
	f := filled(t, "box/pay")
	box := filepath.Join(f.folder, "box")
	for path, mode := range map[string]os.FileMode{box: 0o750, filepath.Join(box, "pay"): 0o660} {
		testkit.OK(t, unix.Setxattr(path, "user.xdg.tags", []byte("important"), 0))
		testkit.OK(t, os.Chmod(path, mode))
		testkit.OK(t, os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)))
		if os.Getuid() == 0 {
			testkit.OK(t, os.Chown(path, -1, 4321))
		}
	}
	want := propertiesOf(t, box)
	f.use("copy_files", "copies", transfers("box", "copy"))
	testkit.Equal(t, propertiesOf(t, filepath.Join(f.folder, "copy")), want)

	other := otherDisk(t, f)
	if err := unix.Setxattr(other.folder, "user.probe", nil, 0); err != nil {
		testkit.Missing(t, "a second disk that holds extended attributes: %v", err)
	}
	f.run("move_files", f.movingTo(other.folder, transfers("box", other.folder)))
	testkit.Equal(t, propertiesOf(t, filepath.Join(other.folder, "box")), want)
	testkit.Equal(t, testkit.Names(f.folder), []string{"copy"})
}

func TestAPlaceholderStaysBehindWhenTheRestMovesToAnotherDisk(t *testing.T) {
	pretendInCloud(t)
	f := filled(t, "a", "cloud", "z")
	other := otherDisk(t, f)
	output := f.run("move_files", f.movingTo(other.folder, transfers("*", other.folder)))
	testkit.Contains(t, output.Text, "Moved 2 of 2", "Left out cloud")
	testkit.Equal(t, []string{f.files(), other.files()}, []string{"cloud", "a z"})
}

func TestAFolderThatCannotBeCopiedWholeLeavesNoPart(t *testing.T) {
	f := filled(t, "box/a")
	testkit.OK(t, unix.Mkfifo(filepath.Join(f.folder, "box", "pipe"), 0o600))
	testkit.Contains(t, f.refusal("copy_files", "copies", transfers("box", "crate")), "not an ordinary file")
	testkit.Equal(t, testkit.Names(f.folder), []string{"box"})
}

func TestAFolderThatTheSystemCallsBusyWaitsForRetry(t *testing.T) {
	f := filled(t, "box/a")
	call := f.invocation("copy_files", testkit.Arguments("copies", transfers("box", "crate")))
	var busy error = unix.EBUSY
	call.Ask = func(_ context.Context, request chat.Request) (chat.Answer, error) {
		busy = nil
		return retry(request)
	}
	testkit.OK(t, whenReleased(t.Context(), call, filepath.Join(f.folder, "box"), func() error { return busy }))
}
