package disk

import (
	"errors"
	"io/fs"
	"os"
	"testing"
)

func TestADiskWithAPlainRenameAlsoSparesATakenName(t *testing.T) {
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	finish := func(content string) error {
		return errors.Join(root.WriteFile(Unfinished("a"), []byte(content), 0o600), finishInSteps(root, "a"))
	}
	if err := finish("first"); err != nil {
		t.Fatal(err)
	}
	if err := finish("second"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	if content, _ := root.ReadFile("a"); string(content) != "first" {
		t.Errorf("the file holds %q", content)
	}
}
