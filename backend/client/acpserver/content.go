package acpserver

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	acp "github.com/coder/acp-go-sdk"

	"gander/backend/host"
)

// taskFor turns a prompt into a message. Images and embedded resources become attachments, by way of files in held.
func taskFor(blocks []acp.ContentBlock, held string) (task host.UserMessage, err error) {
	var words []string
	attach := func(name string, data []byte) {
		folder := filepath.Join(held, strconv.Itoa(len(task.Files)))
		file := filepath.Join(folder, host.FileName(name))
		task.Files = append(task.Files, file)
		err = cmp.Or(err, os.Mkdir(folder, 0o700), os.WriteFile(file, data, 0o600))
	}
	decoded := func(text string) []byte {
		data, flaw := base64.StdEncoding.DecodeString(text)
		if flaw != nil {
			err = acp.NewInvalidParams("the data is not base64")
		}
		return data
	}
	for _, block := range blocks {
		switch {
		case block.Text != nil:
			words = append(words, block.Text.Text)
		case block.ResourceLink != nil:
			words = append(words, placeOf(block.ResourceLink.Uri))
		case block.Image != nil:
			attach("image."+path.Base(block.Image.MimeType), decoded(block.Image.Data))
		case block.Resource != nil && block.Resource.Resource.TextResourceContents != nil:
			given := block.Resource.Resource.TextResourceContents
			words = append(words, placeOf(given.Uri))
			attach(nameOf(given.Uri), []byte(given.Text))
		case block.Resource != nil && block.Resource.Resource.BlobResourceContents != nil:
			given := block.Resource.Resource.BlobResourceContents
			words = append(words, placeOf(given.Uri))
			attach(nameOf(given.Uri), decoded(given.Blob))
		default:
			return task, acp.NewInvalidParams("a prompt may hold text, images and resources")
		}
	}
	task.Prompt = strings.Join(words, " ")
	return task, err
}

// placeOf returns a file's address as the path that tools take, with the lines that it may name.
func placeOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" {
		return uri
	}
	place := filepath.FromSlash(parsed.Path)
	if drive := strings.TrimPrefix(place, `\`); filepath.VolumeName(drive) != "" {
		place = drive
	}
	return strings.TrimSuffix(place+"#"+parsed.Fragment, "#")
}

func nameOf(uri string) string {
	if parsed, err := url.Parse(uri); err == nil && strings.Trim(parsed.Path, "/.") != "" {
		return path.Base(parsed.Path)
	}
	return "resource"
}
