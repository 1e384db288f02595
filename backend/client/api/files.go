package api

import (
	"context"
	"encoding/base64"
	"errors"
	"os"
	"time"

	"gander/backend/history/export"
	"gander/backend/host"
	"gander/backend/host/attachments"
	"gander/backend/host/backup"
	"gander/backend/host/importer"
	"gander/backend/host/userfile"
	"gander/backend/platform/desktop"
)

// Files brings files in and takes them out. What it saves goes to the user's Downloads, under a name that is free.
type Files struct{ host *host.Host }

// Stage keeps a file that has no path, such as a pasted one, until it is sent. It returns its path.
func (f Files) Stage(name, base64Data string) (string, error) {
	data, err := base64.StdEncoding.DecodeString(base64Data)
	if err != nil {
		return "", err
	}
	return f.host.Staging.Add(name, data)
}

// StageAttachments stages the files of one of the user's messages, so that they can go with its edited version.
func (f Files) StageAttachments(chatID string, seq int) (attachments.StagedAttachments, error) {
	return f.host.Staging.AddFromMessage(chatID, seq)
}

// SavePicture saves a chart.
func (f Files) SavePicture(name, base64Data string) (string, error) {
	data, err := base64.StdEncoding.DecodeString(base64Data)
	if err != nil {
		return "", err
	}
	return userfile.SaveBytes(f.host.Profile.Downloads, name+".png", data)
}

// An Export is a chat that has been saved.
type Export struct {
	Path string `json:"path"`
	// Unreadable names the keys that could not be looked for in it.
	Unreadable []string `json:"unreadable"`
}

// Export saves a chat.
func (f Files) Export(chatID string, format export.Format) (Export, error) {
	file, err := f.host.Copier.Export(chatID, format)
	if err != nil {
		return Export{}, err
	}
	path, err := userfile.SaveBytes(f.host.Profile.Downloads, file.Name, file.Data)
	return Export{Path: path, Unreadable: file.Unreadable}, err
}

// Import makes a chat of an exported one, or of another agent's transcript.
func (f Files) Import(ctx context.Context, path string) (importer.Imported, error) {
	return f.host.Importer.File(ctx, path, false)
}

// A Backup is a backup that has been saved.
type Backup struct {
	Path    string           `json:"path"`
	Missing backup.Omissions `json:"missing"`
}

// BackUp saves everything as one file.
func (f Files) BackUp(ctx context.Context, passphrase string) (backup Backup, err error) {
	backup.Path, err = userfile.SaveNew(
		f.host.Profile.Downloads,
		time.Now().Format("Gander 2006-01-02")+".zip",
		func(file *os.File) (err error) {
			backup.Missing, err = f.host.Backups.Write(ctx, file, passphrase)
			return errors.Join(err, file.Sync())
		},
	)
	return backup, err
}

// Restore brings a backup in, and says what that did.
func (f Files) Restore(ctx context.Context, path, passphrase string) (backup.Restored, error) {
	return f.host.Backups.Restore(ctx, path, passphrase)
}

// A FilePreview is the start of a file.
type FilePreview struct {
	Bytes int    `json:"bytes"`
	Text  string `json:"text"`
	// Picture is a data URL.
	Picture string `json:"picture"`
}

// Preview reads the start of a file.
func (Files) Preview(ctx context.Context, path string) (FilePreview, error) {
	start, err := userfile.Preview(ctx, path)
	preview := FilePreview{Bytes: start.Bytes, Text: start.Text}
	if start.Picture != nil {
		preview.Picture = dataURL(start.Picture)
	}
	return preview, err
}

// Reveal shows a file in its folder.
func (Files) Reveal(path string) error { return desktop.Reveal(path) }

// IndexBytes returns how much of the disk the text of searched files takes.
func (f Files) IndexBytes() int64 { return f.host.FileIndex.Size() }

// ClearIndex removes the text of searched files. The next search reads them again.
func (f Files) ClearIndex() error { return f.host.FileIndex.Clear() }
