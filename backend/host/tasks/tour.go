package tasks

import (
	"os"
	"path/filepath"
	"time"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/userfile"
	"gander/backend/platform/locale"
)

// tourFiles holds the names and the last lines of the files that the tour sorts.
var tourFiles = map[string]string{
	"receipt-bakery.txt": "4.20",
	"receipt-books.txt":  "31.90",
	"receipt-train.txt":  "18.00",
	"recipe-soup.txt":    "1 + 2 + 3",
	"recipe-bread.txt":   "500 g",
}

// StartTour begins a real task on a few sample files, in the mode that asks before each step.
func (r *Runner) StartTour() (chat.Summary, error) {
	// Without a model, no folder should be left behind.
	if _, err := r.deps.Defaults.UsualModel(); err != nil {
		return chat.Summary{}, err
	}
	title := locale.Text(chat.NewPhrase("dialog.tourTitle"))
	folder, err := userfile.NewWorkspace(r.deps.Defaults.Workspaces, title, time.Now())
	if err != nil {
		return chat.Summary{}, err
	}
	firstLine := locale.Text(chat.NewPhrase("dialog.tourSample"))
	for name, lastLine := range tourFiles {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(firstLine+"\n"+lastLine+"\n"), 0o666); err != nil {
			return chat.Summary{}, chat.NewProblem("problem.folderNotMade", "path", folder).Because(err)
		}
	}
	options := session.ChatOptions{Name: title, Folder: folder, Mode: chat.ModeApprove, Tour: true}
	return r.Start(options, UserMessage{Prompt: locale.Text(chat.NewPhrase("dialog.tourTask"))})
}
