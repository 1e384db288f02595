package backup

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"filippo.io/age"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/userfile"
	"gander/backend/platform/disk"
	"gander/backend/platform/settings"
	"gander/backend/platform/unpack"
)

var unpackLimits = unpack.Limits{Bytes: 200 << 30, Files: 2_000_000}

// Restored says what a backup has added, and what it has not.
type Restored struct {
	Chats     int `json:"chats"`
	Notes     int `json:"notes"`
	Schedules int `json:"schedules"`
	// Library counts recipes, skills, apps, agents, prompts and files of hints.
	Library  int                   `json:"library"`
	Keys     int                   `json:"keys"`
	Settings settings.ImportResult `json:"settings"`
	// KeptFiles names what is different in the library here, and stays so.
	KeptFiles []string `json:"keptFiles"`
	// KeysLeftOut is set if the backup has no keys, or they were not unlocked.
	KeysLeftOut bool `json:"keysLeftOut"`
	// MissingFolders are those of its chats, notes and schedules that this computer lacks.
	MissingFolders []string `json:"missingFolders"`
	// Problem is set if a part could not be restored.
	Problem *chat.Problem `json:"problem,omitzero"`
}

// A restorer brings one unpacked backup in.
type restorer struct {
	*Archiver
	staging string
	// from describes the computer that made the backup, and to describes this one.
	from, to manifest
	// renamed holds the new path of each recipe whose name was taken.
	renamed map[string]string
	report  Restored
}

// Restore adds a backup to what is here. It replaces only the chats and keys that cannot be read.
// Without a passphrase it leaves the keys out. An error means that nothing has changed.
func (a *Archiver) Restore(ctx context.Context, path, passphrase string) (Restored, error) {
	notBackup := chat.NewProblem("problem.notABackup", "name", filepath.Base(path))
	archive, err := zip.OpenReader(path)
	if err != nil {
		return Restored{}, notBackup.Because(err)
	}
	defer archive.Close()
	from, err := readManifest(archive)
	if err != nil {
		return Restored{}, notBackup.Because(err)
	}
	if from.Format > currentFormat {
		return Restored{}, chat.NewProblem("problem.backupTooNew")
	}
	secrets, err := readSecrets(archive, passphrase)
	if err != nil {
		return Restored{}, err
	}

	failed := chat.NewProblem("problem.restoreFailed")
	unlock, err := a.lockStaging(ctx)
	if err != nil {
		return Restored{}, failed.Because(err)
	}
	defer unlock()
	staging := filepath.Join(a.deps.Profile.Data, stagingPrefix+chat.NewID())
	defer os.RemoveAll(staging)
	if err := os.MkdirAll(staging, 0o700); err != nil {
		return Restored{}, failed.Because(err)
	}
	if err := unpack.Zip(ctx, &archive.Reader, staging, unpackLimits); err != nil {
		return Restored{}, failed.Because(err)
	}
	r := &restorer{Archiver: a, staging: staging, from: from, to: a.manifest(), renamed: map[string]string{}}
	if err := errors.Join(r.restoreSecrets(ctx, secrets), r.restoreChats(), r.restoreFiles()); err != nil {
		r.report.Problem = failed.Because(err)
	}
	return r.report, nil
}

func readManifest(archive fs.FS) (manifest, error) {
	file, err := archive.Open(manifestName)
	if err != nil {
		return manifest{}, err
	}
	defer file.Close()
	var read manifest
	err = json.NewDecoder(file).Decode(&read)
	return read, err
}

// readSecrets returns nil if the backup was made without secrets, or there is no passphrase.
func readSecrets(archive fs.FS, passphrase string) (map[string]string, error) {
	if passphrase == "" {
		return nil, nil
	}
	sealed, err := archive.Open(secretsName)
	if err != nil {
		return nil, nil
	}
	defer sealed.Close()
	identity, err := age.NewScryptIdentity(passphrase)
	if err != nil {
		return nil, err
	}
	plain, err := age.Decrypt(sealed, identity)
	if err != nil {
		return nil, chat.NewProblem("problem.passphrase").Because(err)
	}
	var secrets map[string]string
	err = json.NewDecoder(plain).Decode(&secrets)
	return secrets, err
}

func (r *restorer) restoreSecrets(ctx context.Context, secrets map[string]string) error {
	if secrets == nil {
		r.report.KeysLeftOut = true
		return nil
	}
	here, err := r.deps.Secrets.Inventory(ctx)
	if err != nil {
		return err
	}
	for name, value := range secrets {
		_, isReadable := here.Values[name]
		// A key that is only locked may be newer than the backup's.
		isLocked := here.Locked != nil && r.deps.Secrets.Has(name)
		if isReadable || isLocked {
			continue
		}
		if err := r.deps.Secrets.Set(ctx, name, value); err != nil {
			return err
		}
		r.report.Keys++
	}
	return nil
}

func (r *restorer) restoreChats() error {
	folder := filepath.Join(r.staging, chatsName)
	// A backup without chats has no such folder.
	chats, _ := os.ReadDir(folder)
	var errs []error
	for _, one := range chats {
		if !one.IsDir() {
			continue
		}
		added, err := r.deps.Store.Import(filepath.Join(folder, one.Name()), r.translateChat)
		if added && err == nil {
			r.report.Chats++
		}
		errs = append(errs, err)
	}
	errs = append(errs, r.deps.Search.Rescan())
	return errors.Join(errs...)
}

// translateChat has a chat name this computer's folders.
func (r *restorer) translateChat(view *chat.View) error {
	if r.from.Data == "" {
		return nil
	}
	files, err := r.deps.Store.Attachments(view.Summary.ID)
	if err != nil {
		return err
	}
	oldFiles := strings.Join([]string{r.from.Data, "chats", view.Summary.ID, "files"}, r.from.separator())
	view.Entries = session.ReplaceFolder(view.Entries, oldFiles, string(files))
	oldFolder := view.Summary.Folder
	view.Summary.Folder = r.folderHere(oldFolder)
	if view.Summary.Folder != oldFolder {
		view.Entries = session.ReplaceFolder(view.Entries, oldFolder, view.Summary.Folder)
	}
	return nil
}

// pathHere returns the place on this computer of one of the backup's paths. That is the old one if only that exists.
func (r *restorer) pathHere(old string) string {
	path := r.from.translate(old, r.to)
	if path != old && !userfile.Exists(path) && userfile.Exists(old) {
		return old
	}
	return cmp.Or(r.renamed[path], path)
}

// folderHere is pathHere for a folder. It makes a folder that Gander had made on the other computer,
// and reports any other that is missing.
func (r *restorer) folderHere(old string) string {
	folder := r.pathHere(old)
	if disk.Within(folder, r.to.Workspaces) {
		// If this fails, the folder is reported as missing.
		_ = os.MkdirAll(folder, 0o777)
	}
	if folder != "" && !userfile.Exists(folder) && !slices.Contains(r.report.MissingFolders, folder) {
		r.report.MissingFolders = append(r.report.MissingFolders, folder)
	}
	return folder
}
