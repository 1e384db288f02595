package extension

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestDangerousVariablesAreRefusedOrDropped(t *testing.T) {
	b := withServer(t)
	testkit.Equal(
		t,
		chat.IsProblem(
			b.Save(
				t.Context(),
				settings.Extension{Name: "Bad", Cmd: "npx"},
				map[string]string{"node_options": "--inspect"},
			),
			"problem.dangerousVariable",
		),
		true,
	)

	own := map[string]string{"PYTHONPATH": "planted", "GOROOT=x": "planted", "FINE": "kept"}
	testkit.OK(t, b.Settings.Apply(settings.ExtensionKey("kit").Env().Set(own)))
	for name, want := range map[string]string{"PYTHONPATH": "", "GOROOT": "", "FINE": "kept"} {
		testkit.Equal(t, use(t, b.tools(), "kit__env", "text", name), want)
	}
}

func TestAnEntryNarrowsItsToolsAndNamesItsFolder(t *testing.T) {
	b := withServer(t, "noisy")
	testkit.OK(t, os.Mkdir(filepath.Join(b.folder, "inner"), 0o700))
	testkit.EditYAML(t, b.Settings.Path(), []string{"note"}, "extensions", "kit", "available_tools")
	testkit.EditYAML(t, b.Settings.Path(), "inner", "extensions", "kit", "cwd")
	testkit.Equal(t, names(b.tools()), []string{"kit__note"})
	use(t, b.tools(), "kit__note", "text", "here")
	testkit.Equal(t, testkit.Read(t, b.folder, "inner", "notes"), "here")
	testkit.Contains(t, b.Log("kit"), "INFO ready")
}

func TestAFailedStartIsTriedAgainAfterItsPause(t *testing.T) {
	b := withServer(t)
	testkit.EditYAML(t, b.Settings.Path(), "later", "extensions", "kit", "cwd")
	testkit.Equal(t, b.tools().Failures[0].Phrase.Key, "problem.folderMissing")
	testkit.OK(t, os.Mkdir(filepath.Join(b.folder, "later"), 0o700))
	testkit.Equal(t, len(b.tools().Failures), 1)

	failed := b.allServers()[0]
	failed.mu.Lock()
	failed.retryAt = time.Time{}
	failed.mu.Unlock()
	testkit.Eventually(t, "it has joined", func() bool { return b.tools().Lookup("kit__echo") != nil })
}
