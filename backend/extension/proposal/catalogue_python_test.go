package proposal

import (
	"testing"

	"gander/backend/extension/osv"
	"gander/backend/testkit"
)

func TestTheCataloguesPythonEntriesNeedNoCompilerAndCanBeChecked(t *testing.T) {
	proposals, err := FromCatalogue()
	testkit.OK(t, err)
	count := 0
	for _, p := range proposals {
		if len(p.Command) == 0 || p.Command[0] != "uvx" {
			continue
		}
		count++
		testkit.Equal(t, p.Command[1:len(p.Command)-1], []string{"--python", "3.13", "--no-build"})
		packages, whole := osv.Packages(p.Command)
		testkit.Equal(t, whole, true)
		testkit.Equal(t, packages[0].Name, p.Command[len(p.Command)-1])
	}
	testkit.Equal(t, count > 0, true)
}
