package attachments

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/userfile"
)

// stagedFor is how long a file that was never sent is kept.
const stagedFor = 24 * time.Hour

// Staging keeps the files that have no path of their own, such as pasted ones, until they are sent.
type Staging struct {
	Folder string
	Chats  *session.Chats
}

// Add keeps a file, and returns the path under which it can be sent.
func (s Staging) Add(name string, data []byte) (string, error) {
	return userfile.SaveBytes(filepath.Join(s.Folder, chat.NewID()), name, data)
}

// StagedAttachments is the attachments of a message, ready to be sent again.
type StagedAttachments struct {
	Paths []string `json:"paths"`
	// Missing names the attachments of which the chat has no copy any more.
	Missing []string `json:"missing"`
}

// AddFromMessage keeps a copy of each file that went with one of the user's messages, as it was then.
func (s Staging) AddFromMessage(chatID string, seq int) (StagedAttachments, error) {
	view, err := s.Chats.View(chatID)
	if err != nil {
		return StagedAttachments{}, err
	}
	if seq < 1 || seq > len(view.Entries) {
		return StagedAttachments{}, session.ErrNoMessage
	}
	var staged StagedAttachments
	for _, file := range view.Entries[seq-1].Files {
		data, err := s.Chats.Attachment(chatID, file.File)
		if errors.Is(err, fs.ErrNotExist) {
			staged.Missing = append(staged.Missing, file.Name)
			continue
		}
		if err != nil {
			return StagedAttachments{}, chat.NewProblem("problem.fileMissing", "path", file.Name).Because(err)
		}
		path, err := s.Add(file.Name, data)
		if err != nil {
			return StagedAttachments{}, err
		}
		staged.Paths = append(staged.Paths, path)
	}
	return staged, nil
}

// Release deletes the staged files among a message's uploads.
// Call it only once the message is stored, since they may be the only copies.
func (s Staging) Release(uploads []Upload) {
	for _, upload := range uploads {
		folder := filepath.Dir(upload.path)
		if filepath.Dir(folder) == s.Folder {
			// ClearOld deletes whatever stays.
			_ = errors.Join(os.Remove(upload.path), os.Remove(folder))
		}
	}
}

// ClearOld deletes what has been staged for a day.
func (s Staging) ClearOld() error {
	// The folder does not exist until something has been staged.
	entries, _ := os.ReadDir(s.Folder)
	var errs []error
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > stagedFor {
			errs = append(errs, os.RemoveAll(filepath.Join(s.Folder, entry.Name())))
		}
	}
	return errors.Join(errs...)
}
