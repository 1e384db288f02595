package config

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/settings"
)

// An EditForm is what the user can change of an extension, as its form shows it and sends it back.
type EditForm struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	// Command is without the folders at its end, which get a picker. Variables in front of it become secrets.
	Command   string            `json:"command"`
	Folders   []string          `json:"folders"`
	Variables map[string]string `json:"variables"`
	// Secrets come without their values, and one that goes back empty stays as it is.
	Secrets map[string]string `json:"secrets"`
}

// IsEditable reports whether an EditForm can change the entry. Other entries are changed in the settings file.
func (e Entry) IsEditable() bool {
	return e.Fault == nil && (e.IsRemote() || e.Type == settings.TypeStdio || e.Type == "")
}

// EditForm returns the form for an extension.
func (s *Store) EditForm(key string) (EditForm, error) {
	e, err := s.Get(key)
	form := EditForm{Name: e.Title(), Address: e.URI, Variables: e.PlainVariables(), Secrets: map[string]string{}}
	for _, name := range e.secretNames() {
		form.Secrets[name] = ""
	}
	if words := e.Command(); len(words) > 0 {
		firstFolder := len(words)
		for firstFolder > 1 && IsFolder(words[firstFolder-1]) {
			firstFolder--
		}
		form.Command = cmdline.Join(words[:firstFolder]...)
		form.Folders = words[firstFolder:]
	}
	return form, err
}

// Edit saves a form. It touches only those fields of the entry, which keeps its key, its rules and its comments.
func (s *Store) Edit(ctx context.Context, key string, form EditForm) error {
	e, err := s.Get(key)
	if err != nil {
		return err
	}
	secrets := form.enteredSecrets()
	var edits []settings.Edit
	if e.IsRemote() {
		edits, err = addressEdits(e, form, secrets)
	} else {
		edits, err = s.commandEdits(ctx, e, form, secrets)
	}
	if err != nil {
		return err
	}

	name := cmp.Or(strings.TrimSpace(form.Name), e.Title())
	if err := cmp.Or(refuseDangerous(form.Variables, secrets), s.refuseTakenName(name, key)); err != nil {
		return err
	}
	secretNames, err := s.saveSecrets(ctx, e, secrets)
	if err != nil {
		return err
	}
	// A plain variable would win over a secret of the same name.
	maps.DeleteFunc(form.Variables, func(name, _ string) bool { return secrets[name] != "" })
	field := settings.ExtensionKey(key)
	edits = append(edits,
		field.Name().Set(name),
		field.EnvKeys().SetOrUnset(sortedSet(secretNames, e.EnvKeys)),
		field.Envs().SetOrUnset(form.Variables),
		field.Env().Unset(),
	)
	return s.change(key, edits...)
}

// enteredSecrets returns the secrets that the user has typed a new value for.
func (form EditForm) enteredSecrets() map[string]string {
	secrets := map[string]string{}
	for name, value := range form.Secrets {
		value = strings.TrimSpace(value)
		if value != "" {
			secrets[name] = value
		}
	}
	return secrets
}

func addressEdits(e Entry, form EditForm, secrets map[string]string) ([]settings.Edit, error) {
	address := strings.TrimSpace(form.Address)
	if err := e.checkMove(address, form.Variables, secrets); err != nil {
		return nil, err
	}
	return []settings.Edit{settings.ExtensionKey(e.Key).URI().Set(address)}, nil
}

// commandEdits returns the edits for a form's command. It adds the variables in front of the command to secrets.
func (s *Store) commandEdits(
	ctx context.Context, e Entry, form EditForm, secrets map[string]string,
) ([]settings.Edit, error) {
	line, err := cmdline.Parse(form.Command)
	if err != nil {
		return nil, err
	}
	maps.Copy(secrets, line.Env)
	args := slices.Concat(line.Args, form.Folders)
	field := settings.ExtensionKey(e.Key)
	edits := []settings.Edit{field.Cmd().Set(line.Program), field.Args().Set(args)}
	if e.Confined {
		edited := settings.Extension{Args: args, Cwd: e.Cwd, Envs: form.Variables}
		edits = append(edits, setFolders(e.Key, s.foldersAfterEdit(ctx, e, edited, secrets)))
	}
	checksum := e.SHA256
	if line.Program != e.Cmd {
		checksum = ""
	}
	return append(edits, field.SHA256().SetOrUnset(checksum)), nil
}

// checkMove refuses a new address at which the keys that were saved for one host would go to another.
func (e Entry) checkMove(address string, variables, newSecrets map[string]string) error {
	if address == e.URI && maps.Equal(variables, e.PlainVariables()) {
		return nil
	}
	to, err := parseEndpoint(Substitute(address, variables))
	if err != nil {
		return err
	}
	from, err := e.Endpoint(e.PlainVariables())
	if err == nil && from.Scheme == to.Scheme && from.Host == to.Host {
		return nil
	}
	for _, value := range e.Headers {
		if !variableReference.MatchString(value) {
			return chat.NewProblem("problem.extensionHeaders").Offer(chat.RemedySettings)
		}
	}
	if slices.ContainsFunc(e.secretNames(), func(name string) bool { return newSecrets[name] == "" }) {
		return chat.NewProblem("problem.extensionMoved", "host", to.Host)
	}
	return nil
}
