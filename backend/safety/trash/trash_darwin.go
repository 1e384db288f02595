package trash

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// The script calls Foundation itself. Asking Finder would take the user's permission, and make a sound.
const script = `ObjC.import("Foundation");
function run(paths) {
  const url = $.NSURL.fileURLWithPath(paths[0]);
  if (!$.NSFileManager.defaultManager.trashItemAtURLResultingItemURLError(url, $(), $())) {
    throw new Error("the Trash refused it");
  }
}`

func put(path, origin string) error { return putFrom(path, origin, trash) }

func trash(path string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "/usr/bin/osascript", "-l", "JavaScript", "-e", script, path)
	// Gander's own environment may hold keys.
	command.Env = []string{}
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

// itemsFrom goes by the name, since macOS lets few apps list the Trash.
func itemsFrom(origin string) []item {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	return []item{{file: filepath.Join(home, ".Trash", filepath.Base(origin))}}
}
