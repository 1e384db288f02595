package app

import (
	"strings"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"gander/backend/chat"
	"gander/backend/platform/locale"
)

// PickFolder implements api.Native.
func (w *window) PickFolder(start string) (string, error) {
	return runtime.OpenDirectoryDialog(w.handle(), runtime.OpenDialogOptions{
		Title: say("dialog.folder"), DefaultDirectory: start, CanCreateDirectories: true,
	})
}

// PickFile implements api.Native.
func (w *window) PickFile(start string, endings []string) (string, error) {
	options := runtime.OpenDialogOptions{Title: say("dialog.file"), DefaultDirectory: start}
	if len(endings) > 0 {
		pattern := "*" + strings.Join(endings, ";*")
		options.Filters = []runtime.FileFilter{{DisplayName: pattern, Pattern: pattern}}
	}
	return runtime.OpenFileDialog(w.handle(), options)
}

// Copy implements api.Native.
func (w *window) Copy(text string) error { return runtime.ClipboardSetText(w.handle(), text) }

// confirmQuit uses the system's dialog, which works even if the page has hung.
func (w *window) confirmQuit() bool {
	quit := say("dialog.quit")
	stay := say("dialog.stay")
	answer, err := runtime.MessageDialog(w.handle(), runtime.MessageDialogOptions{
		Type: runtime.QuestionDialog, Title: say("dialog.quitTitle"), Message: say("dialog.quitMessage"),
		Buttons: []string{quit, stay}, DefaultButton: "No", CancelButton: stay,
	})
	// Only macOS shows our own buttons; elsewhere they are Yes and No.
	return err != nil || answer == quit || answer == "Yes"
}

func say(key string) string { return locale.Text(chat.NewPhrase(key)) }
