package developer

import (
	"testing"

	"gander/backend/testkit"
)

func TestAScriptForWindowsGetsAMarkWithItsFirstAccent(t *testing.T) {
	f := newFixture(t)
	path := f.put("greet.ps1", "")
	for _, step := range []struct{ content, want string }{
		{"'Miller'", "'Miller'"},
		{"'Müller'", "\uFEFF'Müller'"},
		{"'Söder'", "\uFEFF'Söder'"},
	} {
		f.use("write_file", "path", "greet.ps1", "content", step.content)
		testkit.Equal(t, testkit.Read(t, path), step.want)
	}
}
