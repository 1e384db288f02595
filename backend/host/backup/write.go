package backup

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

	"filippo.io/age"
)

// Omissions are what a backup lacks, because it could not be read.
type Omissions struct {
	// Chats holds the titles of the chats.
	Chats []string `json:"chats"`
	// Keys names the services and extensions that the keys are for.
	Keys []string `json:"keys"`
}

// Write writes everything as one zip file. Secrets go in only under a passphrase.
func (a *Archiver) Write(ctx context.Context, to io.Writer, passphrase string) (Omissions, error) {
	var missing Omissions
	summaries, err := a.deps.List.All()
	if err != nil {
		return missing, err
	}
	archive := zipWriter{zip.NewWriter(to)}
	missing.Keys, err = a.addSecrets(ctx, archive, passphrase)
	if err := errors.Join(err, a.addFiles(archive)); err != nil {
		return missing, err
	}
	for _, summary := range summaries {
		if err := ctx.Err(); err != nil {
			return missing, err
		}
		s, err := a.deps.Chats.Hold(summary.ID)
		if err != nil {
			missing.Chats = append(missing.Chats, summary.Title)
			continue
		}
		err = errors.Join(
			archive.add(path.Join(chatsName, s.ID(), "chat.db"), s),
			archive.addFolder(path.Join(chatsName, s.ID(), "files"), s.Attachments()),
		)
		s.Release()
		if err != nil {
			return missing, err
		}
	}
	return missing, archive.Close()
}

// addFiles adds all but the chats and the keys.
func (a *Archiver) addFiles(archive zipWriter) error {
	about, err := json.Marshal(a.manifest())
	if err != nil {
		return err
	}
	errs := []error{
		archive.add(manifestName, bytes.NewReader(about)),
		archive.addFolder(ledgerName, a.deps.Profile.LedgerFolder()),
	}
	for _, file := range a.hintFiles() {
		errs = append(errs, archive.addFile(path.Join(hintsName, filepath.Base(file)), file))
	}
	for _, file := range a.singleFiles() {
		errs = append(errs, archive.addFile(filepath.Base(file), file))
	}
	for _, folder := range a.libraryFolders() {
		errs = append(errs, archive.addFolder(filepath.Base(folder), folder))
	}
	return errors.Join(errs...)
}

// addSecrets adds the keys, encrypted with the passphrase, and returns the titles of those that it cannot read.
func (a *Archiver) addSecrets(ctx context.Context, archive zipWriter, passphrase string) ([]string, error) {
	if passphrase == "" {
		return nil, nil
	}
	secrets, err := a.deps.Secrets.Inventory(ctx)
	if err != nil {
		return nil, err
	}
	recipient, err := age.NewScryptRecipient(passphrase)
	if err != nil {
		return nil, err
	}
	var sealed bytes.Buffer
	writer, err := age.Encrypt(&sealed, recipient)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(json.NewEncoder(writer).Encode(secrets.Values), writer.Close()); err != nil {
		return nil, err
	}
	return secrets.Unreadable, archive.add(secretsName, &sealed)
}

// A zipWriter adds files and folders to a zip file. It passes over those that do not exist.
type zipWriter struct{ *zip.Writer }

func (z zipWriter) add(name string, content io.WriterTo) error {
	entry, err := z.Create(name)
	if err != nil {
		return err
	}
	_, err = content.WriteTo(entry)
	return err
}

func (z zipWriter) addFile(name, from string) error {
	file, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	header := &zip.FileHeader{Name: name, Method: zip.Deflate}
	// The mode is kept, since a skill may have scripts.
	header.SetMode(info.Mode().Perm())
	entry, err := z.CreateHeader(header)
	if err != nil {
		return err
	}
	_, err = file.WriteTo(entry)
	return err
}

func (z zipWriter) addFolder(name, from string) error {
	return eachFile(
		from,
		func(file string) error { return z.addFile(path.Join(name, file), filepath.Join(from, file)) },
	)
}
