package doctor

import (
	"os"

	"gander/backend/chat"
	"gander/backend/platform/disk"
)

// scratchFolder makes a folder in parent, or among the system's temporary files if that is empty.
func scratchFolder(parent string) (folder string, remove func(), err error) {
	if parent != "" {
		err = os.MkdirAll(parent, 0o700)
	}
	if err == nil {
		folder, err = os.MkdirTemp(parent, "gander-check-")
	}
	if err != nil {
		return "", nil, noRoom(err)
	}
	// What cannot be removed is a few small files, and no reason to fail the check.
	remove = func() { _ = os.RemoveAll(folder) }
	// The sandbox and undo take only paths without links.
	return disk.Real(folder), remove, nil
}

// writeFiles makes files, given their paths and contents.
func writeFiles(files map[string]string) error {
	for path, content := range files {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return noRoom(err)
		}
	}
	return nil
}

func noRoom(cause error) error { return chat.NewProblem("doctor.noRoom").Because(cause) }
