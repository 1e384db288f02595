package cli

import (
	"archive/zip"
	"bytes"
	"fmt"
	"path/filepath"
	"testing"

	"gander/backend/host"
	"gander/backend/platform/profile"
	"gander/backend/testkit"
)

func TestTheTextOfSearchedFilesIsKeptOnlyInAProfileAndStaysThere(t *testing.T) {
	search := testkit.Use(testkit.Tool("search_files", "query", "medlar"))
	u := newUser(t, search, done, search, done)
	where := profile.Under(u.home)
	testkit.Write(t, u.folder, "a.txt", "medlar")
	testkit.Write(t, u.folder, "b.txt", "quince")

	u.run(0, "--no-session", "-t", "Search")
	testkit.Equal(
		t,
		u.model.Last().Texts("tool"),
		[]string{"a.txt:1: medlar\n[All matches are shown. Passages: 1. Files: 1.]"},
	)
	testkit.Lacks(t, fmt.Sprint(testkit.Tree(t, u.home), testkit.Tree(t, u.temp)), "quince")

	u.run(0, "-t", "Search")
	testkit.Contains(t, fmt.Sprint(testkit.Tree(t, where.FileIndexFolder())), "quince")

	// A chat cannot read the index, even from the folder above the profile.
	h := host.New(host.Options{Profile: where, Keychain: &testkit.Keychain{}, Audience: host.Window})
	defer h.Close()
	refusal := h.Gate.Fence(filepath.Dir(u.home), nil).Refusal(where.FileIndexFolder(), false)
	testkit.Contains(t, fmt.Sprint(refusal), "never opened")

	var backup bytes.Buffer
	_, err := h.Backups.Write(t.Context(), &backup, "")
	testkit.OK(t, err)
	archive, err := zip.NewReader(bytes.NewReader(backup.Bytes()), int64(backup.Len()))
	testkit.OK(t, err)
	for _, file := range archive.File {
		testkit.Lacks(t, file.Name, filepath.Base(where.FileIndexFolder()))
	}
}
