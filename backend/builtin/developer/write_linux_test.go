package developer

import (
	"encoding/binary"
	"errors"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

func TestAWriteKeepsTheTagsGroupAndAccessList(t *testing.T) {
	f := newFixture(t)
	path := f.put("pay.txt", "100")
	// The owner and one colleague may write, and the group may not even read.
	const nobody = ^uint32(0)
	list := binary.LittleEndian.AppendUint32(nil, 2)
	for _, entry := range [][3]uint32{{0x01, 6, nobody}, {0x02, 6, 1234}, {0x04, 0, nobody}, {0x10, 6, nobody}, {0x20, 0, nobody}} {
		list = binary.LittleEndian.AppendUint32(list, entry[0]|entry[1]<<16)
		list = binary.LittleEndian.AppendUint32(list, entry[2])
	}
	err := errors.Join(
		unix.Setxattr(path, "user.xdg.tags", []byte("tax"), 0),
		unix.Setxattr(path, "system.posix_acl_access", list, 0),
	)
	if errors.Is(err, errors.ErrUnsupported) {
		testkit.Missing(t, "a disk that holds extended attributes")
	}
	testkit.OK(t, err)
	if os.Geteuid() == 0 {
		testkit.OK(t, os.Chown(path, -1, 4321))
	}
	before, err := disk.ReadAttributes(path)
	testkit.OK(t, err)

	f.use("edit_file", "path", "pay.txt", "old_text", "100", "new_text", "200")
	f.use("write_file", "path", "pay.txt", "content", "300")
	after, err := disk.ReadAttributes(path)
	testkit.OK(t, err)
	testkit.Equal(t, after, before)
}

// A kill can leave only a name that was there at some moment.
func TestAWriteNeverMakesAHiddenName(t *testing.T) {
	f := newFixture(t)
	f.put("a.txt", "old")
	watcher, err := unix.InotifyInit1(unix.IN_NONBLOCK)
	testkit.OK(t, err)
	defer unix.Close(watcher)
	_, err = unix.InotifyAddWatch(watcher, f.folder, unix.IN_CREATE)
	testkit.OK(t, err)

	f.use("write_file", "path", "a.txt", "content", "new")
	events := make([]byte, 4096)
	size, err := unix.Read(watcher, events)
	testkit.OK(t, err)
	testkit.Equal(t, strings.TrimRight(string(events[unix.SizeofInotifyEvent:size]), "\x00"), disk.Unfinished("a.txt"))
}
