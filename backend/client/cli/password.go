package cli

import (
	"io"
	"os"

	"golang.org/x/term"

	"gander/backend/chat"
	"gander/backend/platform/locale"
)

// A console is the keyboard and the screen as one stream.
type console struct {
	io.Reader
	io.Writer
}

func (t *terminal) askPassword(prompt chat.PasswordPrompt) chat.Answer {
	if prompt.WasWrong {
		t.say(locale.Text(chat.NewPhrase("dialog.passwordWrong")))
	} else {
		t.say("\n" + locale.Text(chat.NewPhrase("dialog.password", "name", prompt.File)))
		t.say(locale.Text(chat.NewPhrase("dialog.passwordPrivate")))
	}
	// Raw mode stops the echo before the prompt invites typing.
	before, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return chat.Answer{Choice: chat.ChoiceNo, Text: "this terminal cannot hide what is typed"}
	}
	t.beforeRaw.Store(before)
	defer t.restore()
	screen := term.NewTerminal(console{Reader: t.input, Writer: os.Stderr}, "")
	// Ctrl-C and the end of input give no password, which counts as a no.
	password, _ := screen.ReadPassword(locale.Text(chat.NewPhrase("terminal.password")) + " ")
	if password == "" {
		return chat.Answer{Choice: chat.ChoiceNo}
	}
	return chat.Answer{Choice: chat.ChoiceYes, Password: password}
}

// restore ends raw mode. It also has to be called before the program ends, since a password may still be awaited.
func (t *terminal) restore() {
	if before := t.beforeRaw.Swap(nil); before != nil {
		// This fails only if the terminal is gone.
		_ = term.Restore(int(os.Stdin.Fd()), before)
	}
}
