package host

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
	"gander/backend/platform/disk"
	"gander/backend/platform/settings"
	"gander/backend/platform/sharedfile"
	"gander/backend/platform/unpack"
)

// A backup is unpacked into a folder whose name begins so.
const stagingPrefix = "restoring-"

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
	host     *Host
	staging  string
	from, to origin
	// renamed holds the new path of each recipe whose name was taken.
	renamed map[string]string
	report  Restored
}

// RestoreBackup adds a backup to what is here. It replaces only the chats and keys that cannot be read.
// Without a passphrase it leaves the keys out. An error means that nothing has changed.
func (h *Host) RestoreBackup(ctx context.Context, path, passphrase string) (Restored, error) {
	notBackup := chat.NewProblem("problem.notABackup", "name", filepath.Base(path))
	archive, err := zip.OpenReader(path)
	if err != nil {
		return Restored{}, notBackup.Because(err)
	}
	defer archive.Close()
	r := &restorer{
		host:    h,
		to:      h.origin(),
		staging: filepath.Join(h.Profile.Data, stagingPrefix+chat.NewID()),
		renamed: map[string]string{},
	}
	if err := decodeFrom(archive, backupMark, &r.from); err != nil {
		return Restored{}, notBackup.Because(err)
	}
	if r.from.Format > backupFormat {
		return Restored{}, chat.NewProblem("problem.backupTooNew")
	}
	secrets, err := secretsIn(archive, passphrase)
	if err != nil {
		return Restored{}, err
	}

	failed := chat.NewProblem("problem.restoreFailed")
	unlock, err := h.lockStaging(ctx)
	if err != nil {
		return Restored{}, failed.Because(err)
	}
	defer unlock()
	defer os.RemoveAll(r.staging)
	limits := unpack.Limits{Bytes: 200 << 30, Files: 2_000_000}
	if err := cmp.Or(os.MkdirAll(r.staging, 0o700), unpack.Zip(ctx, &archive.Reader, r.staging, limits)); err != nil {
		return Restored{}, failed.Because(err)
	}
	if err := errors.Join(r.restoreSecrets(ctx, secrets), r.restoreChats(), r.restoreFiles()); err != nil {
		r.report.Problem = failed.Because(err)
	}
	return r.report, nil
}

// lockStaging lets one restore work at a time. So any staging folder that it finds was left by a kill, and it clears those away.
func (h *Host) lockStaging(ctx context.Context) (unlock func(), _ error) {
	unlock, err := sharedfile.Lock(ctx, filepath.Join(h.Profile.Data, "restore"))
	if err != nil {
		return nil, err
	}
	for _, folder := range h.stagingFolders() {
		_ = os.RemoveAll(folder) // The next start tries again.
	}
	return unlock, nil
}

func (h *Host) stagingFolders() (folders []string) {
	entries, _ := os.ReadDir(h.Profile.Data) // A new profile has none.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), stagingPrefix) {
			folders = append(folders, filepath.Join(h.Profile.Data, entry.Name()))
		}
	}
	return folders
}

// clearKilledRestores removes what they have unpacked.
func (h *Host) clearKilledRestores(ctx context.Context) error {
	if h.stagingFolders() == nil {
		return nil
	}
	unlock, err := h.lockStaging(ctx)
	if err == nil {
		unlock()
	}
	return err
}

func decodeFrom(archive fs.FS, name string, into any) error {
	file, err := archive.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return json.NewDecoder(file).Decode(into)
}

func secretsIn(archive fs.FS, passphrase string) (secrets map[string]string, _ error) {
	sealed, err := archive.Open(backupSecrets)
	if err != nil || passphrase == "" {
		return nil, nil // it was made without secrets
	}
	defer sealed.Close()
	identity, _ := age.NewScryptIdentity(passphrase) // it is not empty
	plain, err := age.Decrypt(sealed, identity)
	if err != nil {
		return nil, chat.NewProblem("problem.passphrase").Because(err)
	}
	err = json.NewDecoder(plain).Decode(&secrets)
	return secrets, err
}

func (r *restorer) restoreSecrets(ctx context.Context, secrets map[string]string) error {
	if secrets == nil {
		r.report.KeysLeftOut = true
		return nil
	}
	here, err := r.host.Secrets.Inventory(ctx)
	if err != nil {
		return err
	}
	for name, value := range secrets {
		_, isReadable := here.Values[name]
		// One that is only locked may be newer than the backup's.
		if isReadable || here.Locked != nil && r.host.Secrets.Has(name) {
			continue
		}
		if err := r.host.Secrets.Set(ctx, name, value); err != nil {
			return err
		}
		r.report.Keys++
	}
	return nil
}

func (r *restorer) restoreChats() (err error) {
	folder := filepath.Join(r.staging, "chats")
	chats, _ := os.ReadDir(folder) // it may have none
	for _, one := range chats {
		if !one.IsDir() {
			continue
		}
		adopted, adoptErr := r.host.Chats.store.Import(filepath.Join(folder, one.Name()), r.rehome)
		if adopted && adoptErr == nil {
			r.report.Chats++
		}
		err = errors.Join(err, adoptErr)
	}
	return errors.Join(err, r.host.Chats.survey())
}

// rehome has a chat name this computer's folders.
func (r *restorer) rehome(view *chat.View) error {
	if r.from.Data == "" {
		return nil
	}
	files, err := r.host.Chats.store.Attachments(view.Summary.ID)
	if err != nil {
		return err
	}
	view.Entries = moved(
		view.Entries,
		strings.Join([]string{r.from.Data, "chats", view.Summary.ID, "files"}, r.from.separator()),
		string(files),
	)
	old := view.Summary.Folder
	view.Summary.Folder = r.folderFor(old)
	if view.Summary.Folder != old {
		view.Entries = moved(view.Entries, old, view.Summary.Folder)
	}
	return nil
}

// pathFor returns the place here of one of the backup's paths. That is the old one if only that exists.
func (r *restorer) pathFor(old string) string {
	path := r.from.carry(old, r.to)
	if path != old && !isThere(path) && isThere(old) {
		return old
	}
	return cmp.Or(r.renamed[path], path)
}

// folderFor is pathFor for a folder. It makes one that Gander had made on the other computer, and reports any other that is missing.
func (r *restorer) folderFor(old string) string {
	folder := r.pathFor(old)
	if disk.Within(folder, r.to.Workspaces) {
		_ = os.MkdirAll(folder, 0o777) // If that fails, it is reported as missing.
	}
	if folder != "" && !isThere(folder) && !slices.Contains(r.report.MissingFolders, folder) {
		r.report.MissingFolders = append(r.report.MissingFolders, folder)
	}
	return folder
}
