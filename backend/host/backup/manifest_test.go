package backup

import (
	"path/filepath"
	"testing"

	"gander/backend/testkit"
)

func TestPathsAreCarriedFromAnotherSystem(t *testing.T) {
	from := manifest{
		Config:     `C:\Users\Ann\AppData\Local\gander`,
		Data:       `C:\Users\Ann\AppData\Local\gander`,
		Workspaces: `C:\Users\Ann\Documents\Gander`,
	}
	to := manifest{Config: "config", Workspaces: "work", Home: "home"}
	for path, want := range map[string]string{
		`C:\Users\Ann\Letters\2026`:     "home/Letters/2026",
		`C:\Users\Ann`:                  "home",
		from.Workspaces + `\Soup`:       "work/Soup",
		from.Config + `\recipes\a.yaml`: "config/recipes/a.yaml",
		`C:\Users\Anna\Letters`:         `C:\Users\Anna\Letters`,
		`D:\Photos`:                     `D:\Photos`,
		"":                              "",
	} {
		testkit.Equal(t, from.translate(path, to), filepath.FromSlash(want))
	}
}
