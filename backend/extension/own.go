package extension

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/provenance"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/process"
)

var namePrefix = regexp.MustCompile(`(?s)^\s*([\w-]+):(.*)$`)

// ParseForChat turns "[name:]VAR=value program arguments" into an extension of one chat, beside its others.
func (m *Manager) ParseForChat(
	ctx context.Context,
	summary chat.Summary,
	text string,
	others []chat.OwnExtension,
) (chat.OwnExtension, error) {
	name := ""
	// In C:\tools\server.exe the letter is a drive.
	if match := namePrefix.FindStringSubmatch(
		text,
	); match != nil &&
		filepath.VolumeName(strings.TrimSpace(text)) == "" {
		name = match[1]
		text = match[2]
	}
	line, err := cmdline.Parse(text)
	if err = cmp.Or(err, refuseDangerous(line.Env)); err != nil {
		return chat.OwnExtension{}, err
	}
	name = cmp.Or(name, line.Name())
	if m.Builtin(keyFor(name)) != nil ||
		slices.ContainsFunc(others, func(other chat.OwnExtension) bool { return keyFor(other.Name) == keyFor(name) }) {
		return chat.OwnExtension{}, chat.NewProblem("problem.extensionExists", "name", name)
	}
	own := chat.OwnExtension{Name: name, Command: line.Program, Args: line.Args}
	return m.settle(ctx, summary, own, line.Env)
}

// settle keeps the variables of a program that the user has named.
func (m *Manager) settle(
	ctx context.Context,
	summary chat.Summary,
	own chat.OwnExtension,
	variables map[string]string,
) (_ chat.OwnExtension, err error) {
	// Typing a program's path is a yes to its place, for the file as it is now. A bare name is not found here.
	if program, err := process.Find(
		own.Command,
		summary.Folder,
		nil,
	); err == nil && summary.Container == "" &&
		m.doubt(ctx, program) != "" {
		own.SHA256, err = provenance.SHA256(program)
		if err != nil {
			return chat.OwnExtension{}, err
		}
		m.audit.Write("place", program, "allowed by the user", own.SHA256)
	}
	own.EnvKeys, err = m.keep(ctx, ownConfig(summary.ID, own), variables)
	return own, err
}

// ForgetChats forgets the secrets of the extensions of deleted chats.
func (m *Manager) ForgetChats(chatIDs ...string) error {
	var err error
	for _, id := range chatIDs {
		err = errors.Join(err, m.secrets.Forget(ownerPrefix(id)))
	}
	return err
}
