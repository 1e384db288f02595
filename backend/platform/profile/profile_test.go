package profile

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestGanderHomeHoldsEverythingAtAnAbsolutePath(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GANDER_HOME", "portable")
	root, _ := filepath.Abs("portable")
	p, err := Current()
	for _, path := range []string{p.SettingsFile(), p.SecretsFile(), p.Data, p.Workspaces} {
		if err != nil || !strings.HasPrefix(path, root) {
			t.Errorf("%s is not under %s (%v)", path, root, err)
		}
	}
}

func TestUsualPlacesAreFoldersOfGandersOwn(t *testing.T) {
	t.Setenv("GANDER_HOME", "")
	p, err := Current()
	for _, path := range []string{p.Config, p.Data, p.Workspaces} {
		if err != nil || !filepath.IsAbs(path) || !strings.EqualFold(filepath.Base(path), "gander") {
			t.Errorf("got %s, %v", path, err)
		}
	}
}
