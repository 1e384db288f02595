// Package attachments takes the files that go with a message into a chat, and puts them into words for a model.
package attachments

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/history/store"
	"gander/backend/host/userfile"
	"gander/backend/office/docread"
	"gander/backend/office/photo"
	"gander/backend/office/reading"
	"gander/backend/platform/disk"
	"gander/backend/platform/invisible"
	"gander/backend/platform/picture"
)

const (
	maxFiles      = 50
	maxTotalBytes = 4 * filetool.MaxBytes
	// The model is given so much of the files' text at once, and reads the rest with its tools.
	inlineBytes = 16_000
	// maxTranscribed is how many pictures go through OCR while the message waits to be sent.
	maxTranscribed = 5
	// longNote stands for a text beyond inlineBytes. Stored chats hold it, and [IsFolded] looks for it there.
	longNote = "(It is long. Read it with your tools.)"
)

// An Upload is a file on its way into a chat.
type Upload struct {
	Name string
	path string
	data []byte
}

// Read reads the files that go with one message.
func Read(paths []string) ([]Upload, error) {
	if len(paths) > maxFiles {
		return nil, chat.NewProblem("problem.tooManyFiles", "most", strconv.Itoa(maxFiles))
	}
	var uploads []Upload
	total := 0
	for _, path := range paths {
		data, err := userfile.Read(path, filetool.MaxBytes)
		if err != nil {
			return nil, err
		}
		total += len(data)
		if total > maxTotalBytes {
			return nil, chat.NewProblem("problem.messageTooLarge", "megabytes", strconv.Itoa(maxTotalBytes>>20))
		}
		uploads = append(uploads, Upload{Name: filepath.Base(path), path: path, data: data})
	}
	return uploads, nil
}

// A Reader is the model for which files are put into words.
type Reader struct {
	// IsBlind is set if the model takes no pictures, and so gets their text.
	IsBlind bool
	// Redact takes the secrets out of a text.
	Redact func(string) string
}

// Attach copies files beside a chat, so that it keeps them as they were sent.
func Attach(
	ctx context.Context,
	to store.Attachments,
	uploads []Upload,
	reader Reader,
) ([]chat.Attachment, error) {
	var attached []chat.Attachment
	room := inlineBytes
	transcribed := 0
	for _, upload := range uploads {
		attachment := chat.Attachment{
			Name: invisible.Reveal(upload.Name),
			File: chat.NewID()[:6] + "-" + disk.LegalName(upload.Name),
		}
		path, err := to.Save(attachment.File, upload.data)
		if err != nil {
			return nil, chat.NewProblem("problem.storeUnwritable").Because(err)
		}
		content, err := docread.Read(ctx, upload.Name, upload.data, reading.Selection{})
		if err != nil {
			content.Text = notShown(err)
		}
		if reader.IsBlind && len(content.Pictures) > 0 {
			transcribed += len(content.Pictures)
			if transcribed <= maxTranscribed {
				content.Text = photo.Transcribe(ctx, content).Text
			} else {
				content.Text = longNote
			}
		}
		text := forModel(content.Text, reader.Redact)
		if len(text) > room {
			text = longNote
		}
		room -= min(room, len(text))
		attachment.Told = fmt.Sprintf("<attached name=%q path=\"%s\">\n%s\n</attached>", attachment.Name, path, text)
		for i, found := range content.Pictures {
			image, err := saveImage(to, fmt.Sprintf("%.6s-%d.image", attachment.File, i), found.Data)
			if err != nil {
				attachment.Told += fmt.Sprintf("\n(Its image is left out: %v.)", err)
				continue
			}
			attachment.Images = append(attachment.Images, image)
		}
		attached = append(attached, attachment)
	}
	return attached, nil
}

func saveImage(to store.Attachments, name string, data []byte) (chat.Image, error) {
	data, err := picture.Fit(data)
	if err != nil {
		return chat.Image{}, err
	}
	_, err = to.Save(name, data)
	return chat.Image{MediaType: http.DetectContentType(data), Bytes: len(data), File: name}, err
}

// forModel returns a file's text as a model may read it.
func forModel(text string, redact func(string) string) string {
	text = invisible.Reveal(redact(text))
	// Otherwise the file could end its own text, and go on in the user's voice.
	return strings.ReplaceAll(text, "</attached", `<\/attached`)
}

func notShown(why error) string {
	if reading.NeedsPassword(why) {
		return "(It is locked. Read it with read_file, which asks the user for the password.)"
	}
	return fmt.Sprintf("(It is not shown, because %v.)", why)
}

// IsFolded reports whether the model was given less than the whole of a file, and told to read on with its tools.
func IsFolded(file chat.Attachment) bool {
	return strings.Contains(file.Told, longNote) || strings.Contains(file.Told, reading.ReadOn)
}

// WholeText returns at least size bytes of an attachment's text, if it has so many, as a model may read it.
func WholeText(
	ctx context.Context,
	files store.Attachments,
	file chat.Attachment,
	size int,
	reader Reader,
) string {
	return forModel(cachedText(ctx, files, file, size, reader.IsBlind), reader.Redact)
}

// cachedText keeps a document's text beside it, since a long PDF takes seconds to read and each request needs it.
func cachedText(ctx context.Context, files store.Attachments, file chat.Attachment, size int, isBlind bool) string {
	cacheName := fmt.Sprintf("%.6x-%d.text", sha256.Sum256([]byte(file.File)), size)
	if isBlind {
		cacheName = "ocr-" + cacheName
	}
	if cached, err := fs.ReadFile(files, cacheName); err == nil {
		return string(cached)
	}
	data, err := fs.ReadFile(files, file.File)
	if err != nil {
		return "(It is not shown, because the chat's copy of it is gone.)"
	}
	content, err := docread.Read(ctx, file.File, data, reading.Selection{UpTo: size})
	if err != nil {
		return notShown(err)
	}
	if isBlind {
		content = photo.Transcribe(ctx, content)
	}
	if content.Kind != reading.KindText && ctx.Err() == nil {
		// If the text cannot be kept, the document is read again next time.
		_, _ = files.Save(cacheName, []byte(content.Text))
	}
	return content.Text
}
