package userfile

import (
	"errors"
	"os"
	"testing"

	"gander/backend/testkit"
)

func TestAFileHasItsNameOnlyOnceItIsWhole(t *testing.T) {
	folder := t.TempDir()
	testkit.Write(t, folder, "all.zip", "older")
	path, err := SaveNew(folder, "all.zip", func(file *os.File) error {
		testkit.Equal(t, testkit.Names(folder), []string{"Being saved by Gander - all.zip", "all.zip"})
		_, err := file.WriteString("newer")
		return err
	})
	testkit.OK(t, err)
	testkit.Equal(t, testkit.Read(t, path), "newer")
	_, err = SaveNew(folder, "all.zip", func(*os.File) error { return errors.New("the disk is full") })
	testkit.Problem(t, err, "problem.notSaved")
	testkit.Equal(t, testkit.Names(folder), []string{"all (2).zip", "all.zip"})
}
