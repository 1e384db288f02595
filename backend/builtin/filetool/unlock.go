package filetool

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/office/reading"
	"gander/backend/platform/invisible"
	"gander/backend/safety/fence"
)

// An Unlocker gets the passwords for the locked files of one call.
type Unlocker struct {
	call tool.Invocation
	// refusal is set once no password could be had, so that the call's other files do not ask again.
	refusal error
}

// NewUnlocker returns the unlocker for a call.
func NewUnlocker(call tool.Invocation) *Unlocker {
	call.Passwords = cmp.Or(call.Passwords, tool.NewPasswords())
	return &Unlocker{call: call}
}

// Open calls read without a password. While that gives [reading.ErrLocked], it calls read with the chat's earlier
// passwords, and then with those that it asks of the user. Its error is read's, or says why there is no password.
func (u *Unlocker) Open(ctx context.Context, path string, read func(password string) error) error {
	var tried []string
	tryKnown := func() error {
		for _, password := range slices.Concat([]string{""}, u.call.Passwords.Known()) {
			if slices.Contains(tried, password) {
				continue
			}
			tried = append(tried, password)
			if err := read(password); !reading.NeedsPassword(err) {
				return err
			}
		}
		return reading.ErrLocked
	}
	if err := tryKnown(); !reading.NeedsPassword(err) {
		return err
	}
	done, err := u.call.Passwords.WaitToAsk(ctx)
	if err != nil {
		return err
	}
	defer done()
	// Another call may have been given the password meanwhile.
	if err := tryKnown(); !reading.NeedsPassword(err) {
		return err
	}
	return u.askUntilOpen(ctx, path, read)
}

func (u *Unlocker) askUntilOpen(ctx context.Context, path string, read func(password string) error) error {
	prompt := chat.PasswordPrompt{File: invisible.Reveal(fence.Short(u.call.Fence.Folder, path))}
	for u.refusal == nil {
		password, err := u.ask(ctx, prompt)
		if err != nil {
			u.refusal = err
			break
		}
		if err := read(password); !reading.NeedsPassword(err) {
			// The file has opened, even if it then lacks the page or the sheet that was asked for.
			u.call.Passwords.Add(password)
			return err
		}
		prompt.WasWrong = true
	}
	return u.refusal
}

func (u *Unlocker) ask(ctx context.Context, prompt chat.PasswordPrompt) (password string, _ error) {
	const locked = "it is locked with a password, "
	const advice = "; never ask for a password in the chat"
	answer, err := u.call.Ask(ctx, chat.Request{ChatID: u.call.ChatID, Password: &prompt})
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		return "", fmt.Errorf(locked+"which can be entered only in Gander's window or at a terminal: %w"+advice, err)
	case answer.Choice != chat.ChoiceYes:
		return "", fmt.Errorf(locked+"which was not entered: %s"+advice, cmp.Or(answer.Text, "the user declined"))
	}
	return answer.Password, nil
}
