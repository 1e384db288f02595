package extension

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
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

func (c config) editable() bool {
	return c.Fault == nil && (c.isRemote() || c.Type == settings.TypeStdio || c.Type == "")
}

// EditForm returns the form for an extension.
func (m *Manager) EditForm(key string) (EditForm, error) {
	c, err := m.config(key)
	form := EditForm{Name: c.title(), Address: c.URI, Variables: c.plainVariables(), Secrets: map[string]string{}}
	for _, name := range c.secretNames() {
		form.Secrets[name] = ""
	}
	if words := c.command(); len(words) > 0 {
		first := len(words)
		for first > 1 && isFolder(words[first-1]) {
			first--
		}
		form.Command = cmdline.Join(words[:first]...)
		form.Folders = words[first:]
	}
	return form, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return filepath.IsAbs(path) && err == nil && info.IsDir()
}

// Edit saves a form. It touches only those fields of the entry, which keeps its key, its rules and its comments.
func (m *Manager) Edit(ctx context.Context, key string, form EditForm) error {
	c, err := m.config(key)
	if err != nil {
		return err
	}
	var edits []settings.Edit
	set := func(field string, value any, isEmpty bool) {
		if isEmpty {
			value = nil
		}
		edits = append(edits, settings.Set(value, "extensions", key, field))
	}
	secrets := map[string]string{}
	for name, value := range form.Secrets {
		value = strings.TrimSpace(value)
		if value != "" {
			secrets[name] = value
		}
	}
	if c.isRemote() {
		form.Address = strings.TrimSpace(form.Address)
		if err := c.mayMoveTo(form.Address, form.Variables, secrets); err != nil {
			return err
		}
		set("uri", form.Address, false)
	} else {
		line, err := cmdline.Parse(form.Command)
		if err != nil {
			return err
		}
		maps.Copy(secrets, line.Env)
		set("cmd", line.Program, false)
		set("args", append(line.Args, form.Folders...), false)
		if c.Confined {
			edited := settings.Extension{Args: append(line.Args, form.Folders...), Cwd: c.Cwd, Envs: form.Variables}
			edits = append(edits, setFolders(key, m.foldersAfter(ctx, c, edited, secrets)))
		}
		set("sha256", c.SHA256, c.SHA256 == "" || line.Program != c.Cmd)
	}

	name := cmp.Or(strings.TrimSpace(form.Name), c.title())
	if err := cmp.Or(refuseDangerous(form.Variables, secrets), m.refuseTakenName(name, key)); err != nil {
		return err
	}
	names, err := m.keep(ctx, c, secrets)
	if err != nil {
		return err
	}
	names = slices.Compact(slices.Sorted(slices.Values(append(names, c.EnvKeys...))))
	maps.DeleteFunc(
		form.Variables,
		func(name, _ string) bool { return secrets[name] != "" },
	) // or it would win over the secret
	set("name", name, false)
	set("env_keys", names, len(names) == 0)
	set("envs", form.Variables, len(form.Variables) == 0)
	set("env", nil, true)
	return m.change(key, edits...)
}

// mayMoveTo refuses to send the keys that were saved for one host to another.
func (c config) mayMoveTo(address string, variables, newSecrets map[string]string) error {
	if address == c.URI && maps.Equal(variables, c.plainVariables()) {
		return nil
	}
	to, err := parseEndpoint(substitute(address, variables))
	if err != nil {
		return err
	}
	if from, err := parseEndpoint(
		substitute(c.URI, c.plainVariables()),
	); err == nil && from.Scheme == to.Scheme &&
		from.Host == to.Host {
		return nil
	}
	for _, value := range c.Headers {
		if !reference.MatchString(value) {
			return chat.NewProblem("problem.extensionHeaders").Offer(chat.RemedySettings)
		}
	}
	if slices.ContainsFunc(c.secretNames(), func(name string) bool { return newSecrets[name] == "" }) {
		return chat.NewProblem("problem.extensionMoved", "host", to.Host)
	}
	return nil
}
