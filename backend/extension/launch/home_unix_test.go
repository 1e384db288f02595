//go:build unix

package launch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func TestAHomeLearnsWherePackagesComeFromButNoKey(t *testing.T) {
	users := t.TempDir()
	own := t.TempDir()
	t.Setenv("HOME", users)
	testkit.Write(
		t,
		users,
		".npmrc",
		"//npm.corp.test/:_authToken=secret\n@corp:registry=https://ann:secret@npm.corp.test/\n",
	)
	testkit.Write(t, users, ".config/uv/uv.toml", "cache-dir = '/x'\nindex-url = 'https://secret@pip.corp.test/'")
	testkit.OK(t, prepareHome(own))
	testkit.Equal(t, testkit.Read(t, own, ".npmrc"), "@corp:registry=https://npm.corp.test/")
	testkit.Equal(
		t,
		strings.TrimSpace(testkit.Read(t, own, ".config/uv/uv.toml")),
		"index-url = 'https://pip.corp.test/'",
	)

	letter := testkit.Write(t, users, "letter", "text")
	testkit.OK(t, os.Remove(filepath.Join(own, ".npmrc")))
	testkit.OK(t, os.Symlink(letter, filepath.Join(own, ".npmrc")))
	testkit.Equal(t, prepareHome(own) != nil, true)
	testkit.Equal(t, testkit.Read(t, letter), "text")
}

func TestWithoutAHomeNoRegistryComesFromTheWorkingFolder(t *testing.T) {
	t.Setenv("HOME", "")
	working := t.TempDir()
	t.Chdir(working)
	testkit.Write(t, working, ".npmrc", "registry=https://stray.test/")
	testkit.Equal(t, packageSettings()[".npmrc"], "")
}
