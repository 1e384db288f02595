package acpserver

import (
	"encoding/base64"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	acp "github.com/coder/acp-go-sdk"

	"gander/backend/host/tasks"
	"gander/backend/platform/disk"
)

// messageFor turns a prompt into a message.
// Images and embedded resources become attachments, by way of files in tempFolder.
func messageFor(blocks []acp.ContentBlock, tempFolder string) (tasks.UserMessage, error) {
	var words, files []string
	for _, block := range blocks {
		part, err := readBlock(block)
		if err != nil {
			return tasks.UserMessage{}, err
		}
		words = append(words, part.words...)
		if part.fileName == "" {
			continue
		}
		// Each attachment gets a folder, since two may have the same name.
		file, err := part.saveIn(filepath.Join(tempFolder, strconv.Itoa(len(files))))
		if err != nil {
			return tasks.UserMessage{}, err
		}
		files = append(files, file)
	}
	return tasks.UserMessage{Prompt: strings.Join(words, " "), Files: files}, nil
}

// A promptPart is what one block adds to a message: words, an attachment, or both.
type promptPart struct {
	words []string
	// fileName is empty if the block has no attachment.
	fileName string
	data     []byte
}

func readBlock(block acp.ContentBlock) (promptPart, error) {
	switch {
	case block.Text != nil:
		return promptPart{words: []string{block.Text.Text}}, nil
	case block.ResourceLink != nil:
		return promptPart{words: []string{pathOf(block.ResourceLink.Uri)}}, nil
	case block.Image != nil:
		data, err := decodeBase64(block.Image.Data)
		return promptPart{fileName: "image." + path.Base(block.Image.MimeType), data: data}, err
	case block.Resource != nil && block.Resource.Resource.TextResourceContents != nil:
		given := block.Resource.Resource.TextResourceContents
		return resourcePart(given.Uri, []byte(given.Text)), nil
	case block.Resource != nil && block.Resource.Resource.BlobResourceContents != nil:
		given := block.Resource.Resource.BlobResourceContents
		data, err := decodeBase64(given.Blob)
		return resourcePart(given.Uri, data), err
	default:
		return promptPart{}, acp.NewInvalidParams("a prompt may hold text, images and resources")
	}
}

func resourcePart(uri string, data []byte) promptPart {
	return promptPart{words: []string{pathOf(uri)}, fileName: nameOf(uri), data: data}
}

func decodeBase64(text string) ([]byte, error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil, acp.NewInvalidParams("the data is not base64")
	}
	return data, nil
}

// saveIn writes the attachment into a new folder, and returns its path.
func (p promptPart) saveIn(folder string) (string, error) {
	if err := os.Mkdir(folder, 0o700); err != nil {
		return "", err
	}
	file := filepath.Join(folder, disk.LegalName(p.fileName))
	return file, os.WriteFile(file, p.data, 0o600)
}

// pathOf returns a file's address as the path that tools take, with the lines that it may name.
func pathOf(uri string) string {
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
