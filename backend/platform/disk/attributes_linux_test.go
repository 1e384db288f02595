package disk

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"golang.org/x/sys/unix"

	"gander/backend/testkit"
)

// sharedWith returns a POSIX access list that lets one more user read.
func sharedWith(user uint32) []byte {
	const nobody = ^uint32(0)
	list := binary.LittleEndian.AppendUint32(nil, 2)
	for _, entry := range [][3]uint32{{0x01, 6, nobody}, {0x02, 4, user}, {0x04, 4, nobody}, {0x10, 4, nobody}, {0x20, 0, nobody}} {
		list = binary.LittleEndian.AppendUint32(list, entry[0]|entry[1]<<16)
		list = binary.LittleEndian.AppendUint32(list, entry[2])
	}
	return list
}

func must(t *testing.T, err error) {
	t.Helper()
	if errors.Is(err, errors.ErrUnsupported) {
		testkit.Missing(t, "a disk that holds extended attributes")
	}
	if err != nil {
		t.Fatal(err)
	}
}

func emptyFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, nil, 0o600))
	return path
}

func TestStoredAttributesPassToAnotherFile(t *testing.T) {
	from := emptyFile(t)
	must(t, unix.Setxattr(from, "user.xdg.tags", []byte("tax"), 0))
	must(t, unix.Setxattr(from, accessListName, sharedWith(4321), 0))
	if os.Geteuid() == 0 {
		must(t, os.Chown(from, 1234, 5678))
	}
	want, err := ReadAttributes(from)
	must(t, err)

	var stored bytes.Buffer
	var loaded Attributes
	must(t, gob.NewEncoder(&stored).Encode(want))
	must(t, gob.NewDecoder(&stored).Decode(&loaded))
	to := emptyFile(t)
	must(t, loaded.Apply(to))

	got, err := ReadAttributes(to)
	must(t, err)
	if !reflect.DeepEqual(got, want) || string(got.Named["user.xdg.tags"]) != "tax" ||
		!bytes.Equal(got.AccessList, sharedWith(4321)) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOnlyAttributesThatWereReadTakeAnAccessListAway(t *testing.T) {
	private, err := ReadAttributes(emptyFile(t))
	must(t, err)
	shared := emptyFile(t)
	must(t, unix.Setxattr(shared, accessListName, sharedWith(4321), 0))
	for _, attributes := range []Attributes{{}, private} {
		must(t, attributes.Apply(shared))
		got, err := ReadAttributes(shared)
		must(t, err)
		if kept := len(got.AccessList) > 0; kept != attributes.IsZero() {
			t.Errorf("after %+v the list is %v", attributes, got.AccessList)
		}
	}
}
