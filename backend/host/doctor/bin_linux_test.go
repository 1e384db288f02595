package doctor

import (
	"testing"

	"gander/backend/testkit"
)

func TestTheBinIsLeftAsItWas(t *testing.T) {
	share := t.TempDir()
	data := t.TempDir()
	t.Setenv("XDG_DATA_HOME", share)
	testkit.Write(t, share, "Trash/files/A letter.txt", "the user's")
	testkit.Write(t, share, "Trash/info/A letter.txt.trashinfo", "[Trash Info]")
	expect(t, Bin{data}.Step(), "bin works doctor.bin")
	testkit.Equal(t, testkit.Names(share, "Trash/files"), []string{"A letter.txt"})
	testkit.Equal(t, testkit.Names(share, "Trash/info"), []string{"A letter.txt.trashinfo"})
	testkit.Equal(t, testkit.Names(data), nil)
}

func TestABinThatTakesNothingIsAFailure(t *testing.T) {
	share := t.TempDir()
	data := t.TempDir()
	t.Setenv("XDG_DATA_HOME", share)
	testkit.Write(t, share, "Trash", "a file where the folder should be")
	expect(t, Bin{data}.Step(), "bin failed doctor.binFailed")
	testkit.Equal(t, testkit.Names(data), nil)

	expect(t, Bin{testkit.Write(t, data, "file", "")}.Step(), "bin failed doctor.noRoom")
}
