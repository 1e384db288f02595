package host

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"filippo.io/age"

	"gander/backend/safety/fence"
)

const (
	backupMark    = "gander-backup.json"
	backupFormat  = 1
	backupSecrets = "secrets.age"
	backupHints   = "hints"
)

// loose names the files that a backup holds beside the chats and the ledger. Grants are not among them: they are for one computer's folders.
func (h *Host) loose() []string {
	return append(
		h.lists(),
		h.Profile.SettingsFile(),
		h.Profile.MemoryFile(),
		h.Schedules.Book.Path,
		h.Recipes.accepted.Path,
	)
}

// lists names the files that say, a line each, what Gander must keep away from.
func (h *Host) lists() []string {
	files := []string{h.Profile.BlockedFile()}
	for _, name := range fence.IgnoreNames {
		files = append(files, filepath.Join(h.Profile.Config, name))
	}
	return files
}

// hintFiles names the hints beside the settings, which hold for every chat.
func (h *Host) hintFiles() (files []string) {
	for _, name := range h.hintNames() {
		file := filepath.Join(h.Profile.Config, filepath.Base(name))
		if !slices.Contains(files, file) && file != h.Profile.SecretsFile() {
			files = append(files, file)
		}
	}
	return files
}

// trees gives the folders that a backup holds whole, by their names in it.
func (h *Host) trees() map[string]string {
	trees := map[string]string{}
	p := h.Profile
	for _, folder := range []string{p.AppsFolder(), p.RecipesFolder(), p.ArrivalsFolder(), p.SkillsFolder(), p.AgentsFolder(), p.PromptsFolder()} {
		trees[filepath.Base(folder)] = folder
	}
	return trees
}

// Omissions are what a backup lacks, because it could not be read.
type Omissions struct {
	// Chats holds their titles.
	Chats []string `json:"chats"`
	// Keys names the services and extensions that they are for.
	Keys []string `json:"keys"`
}

// BackUp writes everything as one zip file. Secrets go in only under a passphrase.
func (h *Host) BackUp(ctx context.Context, to io.Writer, passphrase string) (missing Omissions, err error) {
	summaries, err := h.Chats.List()
	if err != nil {
		return missing, err
	}
	archive := zip.NewWriter(to)
	mark, _ := json.Marshal(h.origin()) // it is plain
	missing.Keys, err = h.addSecrets(ctx, archive, passphrase)
	err = errors.Join(
		err,
		addTo(archive, backupMark, bytes.NewReader(mark)),
		addFolder(archive, "usage", h.Profile.LedgerFolder()),
	)
	for _, file := range h.hintFiles() {
		err = errors.Join(err, addFile(archive, path.Join(backupHints, filepath.Base(file)), file))
	}
	for _, file := range h.loose() {
		err = errors.Join(err, addFile(archive, filepath.Base(file), file))
	}
	for name, folder := range h.trees() {
		err = errors.Join(err, addFolder(archive, name, folder))
	}
	for _, summary := range summaries {
		if err = errors.Join(err, ctx.Err()); err != nil {
			return missing, err
		}
		o, openErr := h.Chats.hold(summary.ID)
		if openErr != nil {
			missing.Chats = append(missing.Chats, summary.Title)
			continue
		}
		err = errors.Join(
			addTo(archive, path.Join("chats", o.id, "chat.db"), o.file),
			addFolder(archive, path.Join("chats", o.id, "files"), o.Attachments()),
		)
		o.release()
	}
	return missing, errors.Join(err, archive.Close())
}

func addTo(archive *zip.Writer, name string, content io.WriterTo) error {
	entry, err := archive.Create(name)
	if err == nil {
		_, err = content.WriteTo(entry)
	}
	return err
}

func addFile(archive *zip.Writer, name, from string) error {
	file, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	header := &zip.FileHeader{Name: name, Method: zip.Deflate}
	header.SetMode(info.Mode().Perm()) // a skill may have scripts
	entry, err := archive.CreateHeader(header)
	if err == nil {
		_, err = file.WriteTo(entry)
	}
	return err
}

func addFolder(archive *zip.Writer, name, from string) error {
	return eachFile(
		from,
		func(file string) error { return addFile(archive, path.Join(name, file), filepath.Join(from, file)) },
	)
}

// eachFile visits the files below a folder, if it is there, by their paths in it. It follows no link.
func eachFile(folder string, visit func(name string) error) error {
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil || !entry.Type().IsRegular() {
			return err
		}
		return visit(name)
	})
}

// addSecrets returns the titles of those that it cannot read.
func (h *Host) addSecrets(ctx context.Context, archive *zip.Writer, passphrase string) (unreadable []string, _ error) {
	if passphrase == "" {
		return nil, nil
	}
	secrets, err := h.Secrets.Inventory(ctx)
	recipient, recipientErr := age.NewScryptRecipient(passphrase)
	if err := errors.Join(err, recipientErr); err != nil {
		return nil, err
	}
	var sealed bytes.Buffer
	writer, err := age.Encrypt(&sealed, recipient)
	if err != nil {
		return nil, err
	}
	return secrets.Unreadable, errors.Join(
		json.NewEncoder(writer).Encode(secrets.Values),
		writer.Close(),
		addTo(archive, backupSecrets, &sealed),
	)
}
