package host

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"gander/backend/platform/disk"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/history/store"
	"gander/backend/office/docread"
	"gander/backend/platform/invisible"
	"gander/backend/platform/picture"
)

const (
	maxAttachments = 50
	// The model is given so much of the files' text at once, and reads the rest with its tools.
	inlineBytes = 16_000
	// longNote stands for a text beyond that. Stored chats hold it, and an [unfolder] finds it there.
	longNote = "(It is long. Read it with your tools.)"
)

// An upload is a file on its way into a chat.
type upload struct {
	name, path string
	data       []byte
}

func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := openAtMost(path, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

func openAtMost(path string, limit int64) (*os.File, error) {
	name := filepath.Base(path)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, chat.NewProblem("problem.fileMissing", "path", path).Because(err)
	case !disk.IsFile(info.Mode()):
		return nil, chat.NewProblem("problem.notAFile", "name", name)
	case info.Size() > limit:
		return nil, chat.NewProblem("problem.fileTooLarge", "name", name, "megabytes", strconv.FormatInt(limit>>20, 10))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, chat.NewProblem("problem.fileMissing", "path", path).Because(err)
	}
	return file, nil
}

func readUploads(paths []string) (uploads []upload, _ error) {
	if len(paths) > maxAttachments {
		return nil, chat.NewProblem("problem.tooManyFiles", "most", strconv.Itoa(maxAttachments))
	}
	total := 0
	for _, path := range paths {
		data, err := readAtMost(path, filetool.MaxBytes)
		if err != nil {
			return nil, err
		} else if total += len(data); total > 4*filetool.MaxBytes {
			return nil, chat.NewProblem("problem.messageTooLarge", "megabytes", strconv.Itoa(4*filetool.MaxBytes>>20))
		}
		uploads = append(uploads, upload{filepath.Base(path), path, data})
	}
	return uploads, nil
}

// attach copies files beside a chat, so that it keeps them as they were sent.
func (c *Chats) attach(to store.Attachments, uploads []upload) (attachments []chat.Attachment, _ error) {
	room := inlineBytes
	for _, file := range uploads {
		attachment := chat.Attachment{
			Name: invisible.Reveal(file.name),
			File: chat.NewID()[:6] + "-" + FileName(file.name),
		}
		path, err := to.Save(attachment.File, file.data)
		if err != nil {
			return nil, chat.NewProblem("problem.storeUnwritable").Because(err)
		}
		text, pictures, err := glance(c.life, file)
		if err != nil {
			text = notShown(err)
		}
		text = c.told(text)
		if len(text) > room {
			text = longNote
		}
		room -= min(room, len(text))
		attachment.Told = fmt.Sprintf("<attached name=%q path=\"%s\">\n%s\n</attached>", attachment.Name, path, text)
		for i, data := range pictures {
			data, err = picture.Fit(data)
			if err == nil {
				image := chat.Image{
					MediaType: http.DetectContentType(data),
					Bytes:     len(data),
					File:      fmt.Sprintf("%.6s-%d.image", attachment.File, i),
				}
				if _, err = to.Save(image.File, data); err == nil {
					attachment.Images = append(attachment.Images, image)
				}
			}
			if err != nil {
				attachment.Told += fmt.Sprintf("\n(Its image is left out: %v.)", err)
			}
		}
		attachments = append(attachments, attachment)
	}
	return attachments, nil
}

// told returns a file's text as a model may read it.
func (c *Chats) told(text string) string {
	text = invisible.Reveal(c.host.Secrets.Redact(text))
	// Or the file could end its own text, and go on in the user's voice.
	return strings.ReplaceAll(text, "</attached", `<\/attached`)
}

func notShown(why error) string { return fmt.Sprintf("(It is not shown, because %v.)", why) }

// glance returns a file as text and pictures.
func glance(ctx context.Context, file upload) (text string, pictures [][]byte, _ error) {
	content, err := docread.Read(ctx, file.name, file.data, docread.Selection{})
	for _, picture := range content.Pictures {
		pictures = append(pictures, picture.Data)
	}
	return content.Text, pictures, err
}

// A FilePreview is the start of a file, for its card.
type FilePreview struct {
	Bytes   int    `json:"bytes"`
	Text    string `json:"text"`
	Picture []byte `json:"-"`
}

// PreviewFile reads the start of a file.
func PreviewFile(ctx context.Context, path string) (FilePreview, error) {
	data, err := readAtMost(path, filetool.MaxBytes)
	if err != nil {
		return FilePreview{}, err
	}
	text, pictures, _ := glance(ctx, upload{filepath.Base(path), path, data}) // then its card has only its name
	glimpse := FilePreview{Bytes: len(data), Text: invisible.Reveal(chat.Head(text, 600))}
	if len(pictures) > 0 {
		glimpse.Picture, _ = picture.Fit(pictures[0]) // then it has none
	}
	return glimpse, nil
}
