package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/platform/desktop"
)

const (
	maxImageBytes = 20 << 20
	imageTimeout  = time.Minute
)

// Native is what only a real window can do.
type Native interface {
	// PickFolder and PickFile return "" if the user cancels.
	PickFolder(start string) (string, error)
	PickFile(start string, endings []string) (string, error)
	Copy(text string) error
	// Notify shows a system notification, a click on which opens the chat.
	Notify(chatID, title, text string) error
}

// Desktop reaches the rest of the user's computer.
type Desktop struct {
	host   *host.Host
	native Native
}

var errNoWindow = errors.New("this needs Gander's own window")

// PickFolder shows the system's folder dialog, and returns "" if the user cancels.
func (d Desktop) PickFolder(start string) (string, error) {
	if d.native == nil {
		return "", errNoWindow
	}
	return d.native.PickFolder(folderOrHome(start))
}

// PickFile shows the system's dialog for a file with one of these endings, or with any if there are none.
func (d Desktop) PickFile(start string, endings []string) (string, error) {
	if d.native == nil {
		return "", errNoWindow
	}
	return d.native.PickFile(folderOrHome(start), endings)
}

func folderOrHome(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return path
	}
	// Without a home folder, the dialog chooses where to start.
	home, _ := os.UserHomeDir()
	return home
}

// Copy puts text on the clipboard.
func (d Desktop) Copy(text string) error {
	if d.native == nil {
		return errNoWindow
	}
	return d.native.Copy(text)
}

// Notify tells the user that a chat waits for them.
func (d Desktop) Notify(chatID, title, text string) error {
	if d.native == nil {
		return errNoWindow
	}
	return d.native.Notify(chatID, title, text)
}

// OpenLink shows a link in the browser.
func (Desktop) OpenLink(link string) error { return desktop.OpenLink(link) }

// OpenFile shows a file or folder in its usual app.
func (Desktop) OpenFile(path string) error { return desktop.OpenFile(path) }

// A Folder is one level of the disk, for choosing a folder or a file in a browser.
type Folder struct {
	Path   string `json:"path"`
	Parent string `json:"parent"`
	// Children and Files hold the full paths of the folders and of the files in it.
	Children []string `json:"children"`
	Files    []string `json:"files"`
}

// Browse lists what is in path, which is the home folder if empty.
func (Desktop) Browse(path string) (Folder, error) {
	// Without a home folder, paths start at the current folder.
	home, _ := os.UserHomeDir()
	if !filepath.IsAbs(path) {
		path = filepath.Join(home, strings.TrimPrefix(path, "~"))
	}
	path = filepath.Clean(path)
	entries, err := os.ReadDir(path)
	if err != nil {
		return Folder{}, chat.NewProblem("problem.folderMissing", "path", path).Because(err)
	}
	folder := Folder{Path: path, Parent: filepath.Dir(path)}
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		switch info, err := os.Stat(child); {
		case err != nil || strings.HasPrefix(entry.Name(), "."):
		case info.IsDir():
			folder.Children = append(folder.Children, child)
		default:
			folder.Files = append(folder.Files, child)
		}
	}
	return folder, nil
}

// FetchImage returns a remote image as a data URL. The page itself may load
// nothing from outside, so an image in a reply comes only this way, on a click.
func (d Desktop) FetchImage(ctx context.Context, address string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, imageTimeout)
	defer cancel()
	data, err := d.fetch(ctx, address)
	if err == nil && !strings.HasPrefix(http.DetectContentType(data), "image/") {
		err = errors.New("the address gave something other than an image")
	}
	if err != nil {
		return "", chat.NewProblem("problem.image").Because(err)
	}
	return dataURL(data), nil
}

func (d Desktop) fetch(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := d.host.Network.Client().Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(response.Status)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxImageBytes+1))
	if len(data) > maxImageBytes {
		return nil, fmt.Errorf("the image is larger than the limit of %d MB", maxImageBytes>>20)
	}
	return data, err
}
