package provenance

import (
	"os/exec"
	"testing"

	"gander/backend/testkit"
)

func TestAFolderIsJudgedByItsAccessListAndAFileByItsOwner(t *testing.T) {
	folder := t.TempDir()
	path := testkit.Write(t, folder, "program.exe", "")
	testkit.Equal(t, system{}.suspect(t.Context(), path), "")
	testkit.Equal(
		t,
		system{systemFolders: []string{folder}, installed: installed}.suspect(t.Context(), path),
		NotFromSystem,
	)

	testkit.OK(t, exec.CommandContext(t.Context(), "icacls", folder, "/grant", "*S-1-1-0:(W)").Run())
	testkit.Equal(t, system{}.suspect(t.Context(), path), WorldWritable)
}
