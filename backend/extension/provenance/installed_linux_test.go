package provenance

import (
	"os"
	"testing"

	"gander/backend/testkit"
)

func TestThePackageManagerDisownsWhatItDidNotInstall(t *testing.T) {
	if _, err := os.Stat("/usr/bin/dpkg-query"); err != nil {
		testkit.Missing(t, "dpkg")
	}
	testkit.Equal(t, installed(t.Context(), "/usr/bin/dpkg-query"), true)
	testkit.Equal(t, installed(t.Context(), "/usr/bin/dpkg-quer?"), false)
	testkit.Equal(t, installed(t.Context(), testkit.Write(t, t.TempDir(), "program", "")), false)
}

func TestAnyManagersYesCounts(t *testing.T) {
	path := testkit.Write(t, t.TempDir(), "program", "")
	yes := manager{"/bin/sh", succeeds("-c", `test -f "$0"`)}
	no := manager{"/bin/sh", succeeds("-c", "exit 1")}
	testkit.Equal(t, ownedBy(t.Context(), path, []manager{no, yes}), true)
	testkit.Equal(t, ownedBy(t.Context(), path, []manager{no}), false)
}

func TestWithoutAManagerRootsFilesCountAsInstalled(t *testing.T) {
	path := testkit.Write(t, t.TempDir(), "program", "")
	if os.Getuid() == 0 {
		testkit.OK(t, os.Chown(path, 1, 1))
	}
	testkit.Equal(t, ownedBy(t.Context(), path, []manager{{program: path + "-absent"}}), false)
	testkit.Equal(t, ownedBy(t.Context(), "/bin/sh", []manager{{program: path + "-absent"}}), true)
}
