package gate

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"

	"gander/backend/platform/text"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/invisible"
	"gander/backend/platform/picture"
)

const (
	maxResultBytes = 50_000
	// excerptBytes is how much is kept from each end of a longer result.
	excerptBytes     = 8_000
	maxProgressBytes = 4_000
	maxImageBytes    = 20 << 20
	maxFileNameBytes = 100
)

var unfitForAName = regexp.MustCompile(`[^\p{L}\p{N}._-]+`)

// trim fills a result from a tool's output: without secrets, and with whatever
// is large in files beside the chat.
func (g Gate) trim(result chat.Result, output tool.Output) chat.Result {
	result.From = output.From
	result.Text = invisible.Reveal(strings.ToValidUTF8(g.Secrets.Redact(g.deliver(output)), "\uFFFD"))
	limit := min(cmp.Or(g.MaxResult, maxResultBytes), maxResultBytes)
	result.Versions = g.versionsShown(output, len(result.Text) > limit)
	if len(result.Text) > limit {
		result.Text = g.shorten(result.Text, limit)
	}
	result.App = g.saveForApp(result.CallID, output)
	for i, given := range output.Pictures {
		image, err := g.saveImage(fmt.Sprintf("%s-%d", result.CallID, i+1), given)
		if err != nil {
			result.Text += fmt.Sprintf("\n(An image is left out: %v.)", err)
			// An extension's image exists nowhere else, so it is saved as a file.
			if output.Raw != nil {
				result.Text += "\n" + g.saveFile(tool.File{MediaType: given.MediaType, Data: given.Data})
			}
			continue
		}
		result.Images = append(result.Images, image)
	}
	return result
}

// saveImage keeps a picture beside the chat. It takes the media type from the bytes and not from the label, because
// providers refuse an image whose label is wrong.
func (g Gate) saveImage(name string, given tool.Picture) (chat.Image, error) {
	mediaType := http.DetectContentType(given.Data)
	if !chat.IsImageType(mediaType) {
		return chat.Image{}, fmt.Errorf("models cannot be shown %s", given.MediaType)
	}
	if len(given.Data) > maxImageBytes {
		return chat.Image{}, fmt.Errorf("it is larger than the limit of %d MB", maxImageBytes>>20)
	}
	data, err := picture.Fit(given.Data)
	if err != nil {
		return chat.Image{}, err
	}
	mediaType = http.DetectContentType(data)
	name += "." + strings.TrimPrefix(mediaType, "image/")
	_, err = g.Chat.Attach(name, data)
	return chat.Image{File: name, MediaType: mediaType, Bytes: len(data)}, err
}

// shorten returns the two ends of a result that is too long, and saves all of it beside the chat.
func (g Gate) shorten(whole string, limit int) string {
	note := "it could not be saved"
	// The file is named by its content, so that a result that repeats reads the same.
	if path, err := g.Chat.Attach(text.ShortHash(whole)+".txt", []byte(whole)); err == nil {
		note = "search all of it, or read a few lines at a time, in " + path
	}
	excerpt := min(excerptBytes, limit*2/5)
	return fmt.Sprintf("%s\n\n[… The middle of this %d-byte result is left out; %s …]\n\n%s",
		chat.Head(whole, excerpt), len(whole), note, chat.Tail(whole, excerpt))
}

// deliver passes an output's notice to the chat and saves its files. It returns the text, with the files named.
func (g Gate) deliver(output tool.Output) string {
	if output.Notice != nil {
		g.notify(output.Notice)
	}
	lines := []string{output.Text}
	for _, file := range output.Files {
		lines = append(lines, g.saveFile(file))
	}
	return strings.Join(lines, "\n")
}

// saveFile puts a file beside the chat, and says where. Its content is part of its name, so it replaces no other.
func (g Gate) saveFile(file tool.File) string {
	name := cmp.Or(chat.Tail(unfitForAName.ReplaceAllString(file.Name, "_"), maxFileNameBytes), "file")
	// A media type that cannot be parsed gives no ending.
	if endings, _ := mime.ExtensionsByType(file.MediaType); len(filepath.Ext(name)) < 2 && len(endings) > 0 {
		name += endings[0]
	}
	about := fmt.Sprintf("A file of %d bytes (%s)", len(file.Data), cmp.Or(file.MediaType, "of no stated type"))
	path, err := g.Chat.Attach(text.ShortHash(string(file.Data))+"-"+name, file.Data)
	if err != nil {
		return fmt.Sprintf("(%s could not be saved: %v.)", about, err)
	}
	return fmt.Sprintf("(%s is saved at %s, where you can read or copy it.)", about, path)
}
