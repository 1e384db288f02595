package host

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/locale"
)

// StartTour begins a real task on a few sample files, in the mode that asks before each step.
func (c *Chats) StartTour() (chat.Summary, error) {
	say := func(key string) string { return locale.Text(chat.NewPhrase(key)) }
	if _, err := c.checkedDefaults(); err != nil {
		return chat.Summary{}, err
	}
	folder, err := newWorkspace(c.host.Profile.Workspaces, say("dialog.tourTitle"), time.Now())
	if err != nil {
		return chat.Summary{}, err
	}
	for name, text := range map[string]string{
		"receipt-bakery.txt": "4.20", "receipt-books.txt": "31.90", "receipt-train.txt": "18.00", "recipe-soup.txt": "1 + 2 + 3", "recipe-bread.txt": "500 g",
	} {
		err = errors.Join(
			err,
			os.WriteFile(filepath.Join(folder, name), []byte(say("dialog.tourSample")+"\n"+text+"\n"), 0o666),
		)
	}
	if err != nil {
		return chat.Summary{}, chat.NewProblem("problem.folderNotMade", "path", folder).Because(err)
	}
	return c.Start(
		ChatOptions{Name: say("dialog.tourTitle"), Folder: folder, Mode: chat.ModeApprove, Tour: true},
		UserMessage{Prompt: say("dialog.tourTask")},
	)
}

// EndTour makes the tour's chat an ordinary one.
func (c *Chats) EndTour(id string) error {
	return c.with(id, func(o *session) error { return o.amend(func(summary *chat.Summary) { summary.Tour = false }) })
}
