// Package goose reads what goose keeps on this computer, and never writes to it.
package goose

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"go.yaml.in/yaml/v3"

	"gander/backend/chat"
	"gander/backend/platform/settings"
	"gander/backend/platform/sharedfile"
	"gander/backend/platform/text"
)

// A Profile is goose's two folders.
type Profile struct{ Config, Data string }

// Find returns the first of goose's usual places that holds settings or chats.
func Find() (_ Profile, found bool) {
	for _, p := range places() {
		if exists(p.ConfigFile()) || exists(p.Database()) {
			return p, true
		}
	}
	return Profile{}, false
}

func places() []Profile {
	under := func(root string) Profile {
		return Profile{Config: filepath.Join(root, "config"), Data: filepath.Join(root, "data")}
	}
	home, homeErr := os.UserHomeDir()
	system, systemErr := os.UserConfigDir()
	switch root := os.Getenv("GOOSE_PATH_ROOT"); {
	case filepath.IsAbs(root):
		return []Profile{under(root)}
	case homeErr != nil || systemErr != nil:
		return nil
	case runtime.GOOS == "windows":
		return []Profile{under(filepath.Join(system, "Block", "goose"))}
	}
	onMac := filepath.Join(system, "Block", "goose")
	xdg := Profile{
		Config: filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "goose"),
		Data:   filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "goose"),
	}
	return []Profile{xdg, {Config: onMac, Data: onMac}, under(onMac)}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// ConfigFile is the path of goose's settings.
func (p Profile) ConfigFile() string { return filepath.Join(p.Config, "config.yaml") }

// Database is the path of goose's chats.
func (p Profile) Database() string { return filepath.Join(p.Data, "sessions", "sessions.db") }

// readText returns the text of a file, or "" if it is not there.
func readText(path string) (string, error) {
	raw, err := sharedfile.Read(path)
	if err != nil {
		return "", err
	}
	file, err := text.Decode(raw)
	return text.UnixLines(file.Text), err
}

func readWith[T any](unmarshal func([]byte, any) error, path string) (value T, _ error) {
	content, err := readText(path)
	if err == nil && content != "" {
		err = unmarshal([]byte(content), &value)
	}
	if err != nil {
		return value, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}

// A Config is goose's config.yaml, by its top-level keys.
type Config map[string]yaml.Node

// ReadConfig reads the user's own file, and not the system's or the environment.
func (p Profile) ReadConfig() (Config, error) {
	return readWith[Config](yaml.Unmarshal, p.ConfigFile())
}

func (c Config) text(key string) string { return c[key].Value }

// Mode returns goose's mode, which is unset if the user has never chosen one.
func (c Config) Mode() chat.Mode {
	// A mode that Gander does not know counts as unset.
	mode, _ := chat.ParseMode(c.text("GOOSE_MODE"))
	return mode
}

// SlashCommands returns the names that the user has given to recipes.
func (c Config) SlashCommands() (names []string) {
	var commands []settings.Command
	// If the list cannot be read, goose has no commands either.
	_ = new(c["slash_commands"]).Decode(&commands)
	for _, command := range commands {
		names = append(names, "/"+command.Command)
	}
	return names
}

// Extensions returns every entry. One that cannot be read has a fault.
func (c Config) Extensions() (all []settings.Extension, _ error) {
	var nodes map[string]yaml.Node
	section := c["extensions"]
	if err := section.Decode(&nodes); err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(nodes)) {
		var entry settings.Extension
		if err := new(nodes[key]).Decode(&entry); err != nil {
			entry = settings.Extension{Fault: chat.NewProblem("problem.moveUnreadable").Because(err)}
		}
		entry.Name = cmp.Or(entry.Name, key)
		all = append(all, entry)
	}
	return all, nil
}

// A Keyring reads an item of the system's keychain, or "" if there is none.
type Keyring func(service, account string) (string, error)

// Secrets returns goose's keys by name. On some systems that makes the keychain ask the user.
func (p Profile) Secrets(keyring Keyring) (map[string]string, error) {
	secrets := map[string]string{}
	// YAML's own error is not passed on, since it quotes what it could not read, which may be a key.
	take := func(data string) error {
		var values Config
		if yaml.Unmarshal([]byte(data), &values) != nil {
			return errors.New("goose's keys are not in the form that it writes")
		}
		for name := range values {
			secrets[name] = values.text(name)
		}
		return nil
	}
	inFile, fileErr := readText(filepath.Join(p.Config, "secrets.yaml"))
	inKeyring, keyringErr := keyring("goose", "secrets")
	if inFile != "" {
		// goose writes that file where there is no keychain, so the failure is expected.
		keyringErr = nil
	}
	return secrets, errors.Join(fileErr, keyringErr, take(inFile), take(inKeyring))
}
