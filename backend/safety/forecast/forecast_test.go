package forecast_test

import (
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/safety/forecast"
	"gander/backend/testkit"
)

// filled makes a folder with these files, and returns a way to name its paths.
func filled(t *testing.T, names ...string) (at func(string) string) {
	folder := t.TempDir()
	for _, name := range names {
		testkit.Write(t, folder, name, name)
	}
	return func(name string) string { return filepath.Join(folder, name) }
}

func filesIn(future *forecast.Disk, folder string) string {
	var files []string
	future.Walk(folder, func(path string, isFolder bool) bool {
		if !isFolder {
			files = append(files, filepath.ToSlash(path[len(folder)+1:]))
		}
		return true
	})
	return strings.Join(files, " ")
}

func TestChangesShowInTheForecastAndNotOnTheDisk(t *testing.T) {
	at := filled(t, "a", "b", "box/c", "box/d")
	future := forecast.New()
	future.Move(
		[]chat.Move{{From: at("a"), To: at("b")}, {From: at("b"), To: at("a")}, {From: at("box"), To: at("new/crate")}},
	)
	future.Remove(at("new/crate/c"))
	future.Copy(at("new"), at("copy"))
	future.Write(at("copy/crate/e"), []byte("text"))

	testkit.Equal(t, filesIn(future, at("")), "a b copy/crate/d copy/crate/e new/crate/d")
	testkit.Equal(t, filesIn(nil, at("")), "a b box/c box/d")
	testkit.Equal(
		t,
		[]string{future.Source(at("a")), future.Source(at("copy/crate/d"))},
		[]string{at("b"), at("box/d")},
	)
	testkit.Equal(t, []bool{future.Exists(at("box/d")), future.IsFolder(at("new"))}, []bool{false, true})
	content, _ := future.Content(at("copy/crate/e"))
	testkit.Equal(t, string(content), "text")
}

func TestMovesAddUpToOneLineForEachFile(t *testing.T) {
	at := filled(t, "a", "back", "box/b", "box/c", "box/d")
	future := forecast.New()
	future.Move([]chat.Move{{From: at("a"), To: at("box/a")}, {From: at("back"), To: at("away")}})
	future.Move([]chat.Move{{From: at("box"), To: at("crate")}, {From: at("away"), To: at("back")}})
	future.Move([]chat.Move{{From: at("crate/b"), To: at("b")}})
	testkit.Equal(t, future.Moved(), []chat.Move{
		{From: at("a"), To: at("crate/a")},
		{From: at("box"), To: at("crate"), Folder: true, Files: 2},
		{From: at("box/b"), To: at("b")},
	})
}
