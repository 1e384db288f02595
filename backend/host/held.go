package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"gander/backend/chat"
)

// StageFile keeps a file that has no path, such as a pasted one, until it is sent. It returns its path.
func (c *Chats) StageFile(name string, data []byte) (string, error) {
	return SaveNew(filepath.Join(c.host.Profile.HeldFolder(), chat.NewID()), name, func(file *os.File) error {
		_, err := file.Write(data)
		return err
	})
}

// StagedAttachments is the attachments of a message, ready to be sent again.
type StagedAttachments struct {
	Paths []string `json:"paths"`
	// Missing names those of which the chat has no copy any more.
	Missing []string `json:"missing"`
}

// StageAttachments holds a copy of each file that went with one of the user's messages, as it was then.
func (c *Chats) StageAttachments(id string, seq int) (StagedAttachments, error) {
	view, err := c.View(id)
	if err != nil {
		return StagedAttachments{}, err
	}
	if seq < 1 || seq > len(view.Entries) {
		return StagedAttachments{}, errors.New("there is no such message")
	}
	var held StagedAttachments
	for _, file := range view.Entries[seq-1].Files {
		data, err := c.Attachment(id, file.File)
		if errors.Is(err, fs.ErrNotExist) {
			held.Missing = append(held.Missing, file.Name)
			continue
		}
		if err != nil {
			return StagedAttachments{}, chat.NewProblem("problem.fileMissing", "path", file.Name).Because(err)
		}
		path, err := c.StageFile(file.Name, data)
		if err != nil {
			return StagedAttachments{}, err
		}
		held.Paths = append(held.Paths, path)
	}
	return held, nil
}

// releaseHeld deletes the held files among a message's. It must wait until that is stored, since they may be the only copies.
func (c *Chats) releaseHeld(uploads []upload) {
	for _, file := range uploads {
		folder := filepath.Dir(file.path)
		if filepath.Dir(folder) == c.host.Profile.HeldFolder() {
			_ = errors.Join(os.Remove(file.path), os.Remove(folder)) // Any that stay go after a day.
		}
	}
}
