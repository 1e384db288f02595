package backup

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"gander/backend/platform/sharedfile"
)

// A backup is unpacked into a staging folder, whose name begins so.
const stagingPrefix = "restoring-"

// lockStaging lets one restore work at a time. Any staging folder that it then finds was left by a kill,
// so it clears those away.
func (a *Archiver) lockStaging(ctx context.Context) (unlock func(), _ error) {
	unlock, err := sharedfile.Lock(ctx, filepath.Join(a.deps.Profile.Data, "restore"))
	if err != nil {
		return nil, err
	}
	for _, folder := range a.stagingFolders() {
		// ClearKilledRestores tries again.
		_ = os.RemoveAll(folder)
	}
	return unlock, nil
}

func (a *Archiver) stagingFolders() []string {
	// A new profile has no data folder.
	entries, _ := os.ReadDir(a.deps.Profile.Data)
	var folders []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), stagingPrefix) {
			folders = append(folders, filepath.Join(a.deps.Profile.Data, entry.Name()))
		}
	}
	return folders
}

// ClearKilledRestores removes what a restore had unpacked when its process was killed.
func (a *Archiver) ClearKilledRestores(ctx context.Context) error {
	if a.stagingFolders() == nil {
		return nil
	}
	unlock, err := a.lockStaging(ctx)
	if err != nil {
		return err
	}
	unlock()
	return nil
}
