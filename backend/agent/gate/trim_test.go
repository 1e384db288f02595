package gate

import (
	"testing"

	"gander/backend/extension/tool"
	"gander/backend/testkit"
)

func TestAnExtensionsFilesAreSavedUnderSafeNames(t *testing.T) {
	p := newTestGate(t, "", answering(tool.Output{
		Raw: []byte("{}"),
		Files: []tool.File{
			{Name: `..\..\a b.csv`, Data: []byte("1")},
			{MediaType: "application/pdf", Data: []byte("22")},
		},
		Pictures: []tool.Picture{{MediaType: "image/png", Data: []byte("odd")}},
	}))
	testkit.Contains(
		t,
		p.results(t)[0].Text,
		"-.._.._a_b.csv, where",
		"-file.pdf, where",
		"A file of 3 bytes (image/png) is saved",
	)
}
