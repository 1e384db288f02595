// Package desktop hands files and links to the user's other apps.
package desktop

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/process"
)

// failureWait is how long an opener gets to fail. After that it has started the app, and may stay as long as that does.
const failureWait = 2 * time.Second

// IsLink reports whether target is a link that is safe to hand over. Other
// schemes can start any program that has registered one.
func IsLink(target string) bool {
	link, err := url.Parse(target)
	if err != nil {
		return false
	}
	isWeb := link.Scheme == "http" || link.Scheme == "https"
	return link.Scheme == "mailto" || isWeb && link.Host != ""
}

// OpenLink shows a link in the browser or the mail app.
func OpenLink(link string) error {
	if !IsLink(link) {
		return chat.NewProblem("problem.link")
	}
	return open(link)
}

// OpenFile shows a file or folder in its usual app.
func OpenFile(path string) error {
	if err := checkExists(path); err != nil {
		return err
	}
	return open(path)
}

func checkExists(path string) error {
	if _, err := os.Stat(path); err != nil || !filepath.IsAbs(path) {
		return chat.NewProblem("problem.fileMissing", "path", path)
	}
	return nil
}

// open starts the opener itself, because the libraries for it pass on the whole environment, keys and all.
func open(target string) error {
	words := []string{"xdg-open", target}
	switch runtime.GOOS {
	case "darwin":
		words = []string{"/usr/bin/open", target}
	case "windows":
		words = []string{"rundll32.exe", "url.dll,FileProtocolHandler", target}
	}
	if err := Launch(words[0], words[1:]...); err != nil {
		return chat.NewProblem("problem.open", "target", target).Because(err)
	}
	return nil
}

// Reveal shows a file in its folder. On Linux, whose file managers agree on no way to select one, it opens the folder.
func Reveal(path string) error {
	if err := checkExists(path); err != nil {
		return err
	}
	switch runtime.GOOS {
	case "darwin":
		return Launch("/usr/bin/open", "-R", path)
	case "windows":
		// Explorer reports a failure even when it has shown the file.
		_ = Launch("explorer.exe", "/select,", path)
		return nil
	default:
		return open(filepath.Dir(path))
	}
}

// Launch starts a program that may outlive Gander.
func Launch(program string, arguments ...string) error {
	command := exec.Command(program, arguments...) //nolint:noctx // the app is meant to outlive the call
	process.CloseInherited(command)
	command.Env = process.CleanEnv()
	failed := make(chan error, 1)
	go func() { failed <- command.Run() }()
	select {
	case err := <-failed:
		return err
	case <-time.After(failureWait):
		return nil
	}
}
