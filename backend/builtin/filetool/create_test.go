package filetool

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"testing"

	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

func openRoot(t *testing.T) *os.Root {
	root, err := os.OpenRoot(t.TempDir())
	testkit.OK(t, err)
	t.Cleanup(func() { _ = root.Close() })
	return root
}

// A kill leaves the folder as it is while fill runs.
func TestANewFileGetsItsNameOnlyWhenItIsWhole(t *testing.T) {
	root := openRoot(t)
	testkit.Write(t, root.Name(), disk.Unfinished("a.pdf"), "left by a crash")
	testkit.OK(t, Create(root, "a.pdf", 0o666, func(file io.Writer) error {
		_, err := io.WriteString(file, "whole")
		testkit.Equal(t, testkit.Names(root.Name()), []string{disk.Unfinished("a.pdf")})
		return err
	}))
	testkit.Equal(t, testkit.Names(root.Name()), []string{"a.pdf"})
	testkit.Equal(t, testkit.Read(t, root.Name(), "a.pdf"), "whole")
}

func TestANewFileSparesOneThatAppearedMeanwhile(t *testing.T) {
	root := openRoot(t)
	err := Create(root, "a.pdf", 0o666, func(file io.Writer) error {
		testkit.Write(t, root.Name(), "a.pdf", "the user's")
		_, err := io.WriteString(file, "downloaded")
		return err
	})
	testkit.Equal(t, errors.Is(err, fs.ErrExist), true)
	testkit.Equal(t, testkit.Names(root.Name()), []string{"a.pdf"})
	testkit.Equal(t, testkit.Read(t, root.Name(), "a.pdf"), "the user's")
}
