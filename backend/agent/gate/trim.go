package gate

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/invisible"
	"gander/backend/platform/picture"
)

const (
	maxResultBytes   = 50_000
	excerptBytes     = 8_000 // from each end of a longer result
	maxProgressBytes = 4_000
	maxImageBytes    = 20 << 20
)

// trim fills a result from a tool's output: without secrets, and with whatever
// is large in files beside the chat.
func (g Gate) trim(result chat.Result, output tool.Output) chat.Result {
	result.From = output.From
	result.Text = invisible.Reveal(strings.ToValidUTF8(g.Secrets.Redact(g.deliver(output)), "\uFFFD"))
	limit := min(cmp.Or(g.MaxResult, maxResultBytes), maxResultBytes)
	result.Versions = g.versionsShown(output, len(result.Text) > limit)
	if whole, excerpt := result.Text, min(excerptBytes, limit*2/5); len(whole) > limit {
		note := "it could not be saved"
		// Named by its content, so that a result that repeats reads the same.
		if path, err := g.Chat.Attach(hashOf(whole)+".txt", []byte(whole)); err == nil {
			note = "search all of it, or read a few lines at a time, in " + path
		}
		result.Text = fmt.Sprintf("%s\n\n[… The middle of this %d-byte result is left out; %s …]\n\n%s",
			chat.Head(whole, excerpt), len(whole), note, chat.Tail(whole, excerpt))
	}
	result.App = g.saveForApp(result.CallID, output)
	for i, given := range output.Pictures {
		image, err := g.saveImage(fmt.Sprintf("%s-%d", result.CallID, i+1), given)
		if err != nil {
			result.Text += fmt.Sprintf("\n(An image is left out: %v.)", err)
			if output.Raw != nil { // an extension's image is nowhere else
				result.Text += "\n" + g.saveFile(tool.File{MediaType: given.MediaType, Data: given.Data})
			}
			continue
		}
		result.Images = append(result.Images, image)
	}
	return result
}

// saveImage goes by the bytes and not by the label, because providers refuse an image whose label is wrong.
func (g Gate) saveImage(name string, given tool.Picture) (chat.Image, error) {
	mediaType := http.DetectContentType(given.Data)
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, mediaType) {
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
