package extension

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.yaml.in/yaml/v3"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/network"
	"gander/backend/platform/settings"
)

// A config is one extension as it is to be run.
type config struct {
	settings.Extension
	Key string
	// Owner is the id of the chat that it belongs to; it is empty for those in the settings.
	Owner string
	// Stamp changes with its secrets, whichever process saved them.
	Stamp string

	builtin *tool.Builtin
	granted GrantedFolders // by the chat that uses it, if it is confined
}

func (c config) title() string { return cmp.Or(c.Name, c.Key) }

func (c config) isRemote() bool { return c.Type == settings.TypeHTTP || c.Type == settings.TypeSSE }

// hasServer is false for an extension whose tools are answered without one.
func (c config) hasServer() bool {
	return c.Type != settings.TypeFrontend && (c.builtin == nil || c.builtin.Portable && c.Container != "")
}

func (c config) hasProcess() bool { return c.hasServer() && !c.isRemote() }

// reach takes a server at an address of this computer to have the run of its files.
func (c config) reach() tool.Reach {
	switch {
	case !c.hasServer():
		return tool.ReachWindow
	case c.isRemote() && c.Socket == "" && !network.IsLocal(c.URI):
		return tool.ReachService
	default:
		return tool.ReachComputer
	}
}

// recipient names the service that a tool's arguments go to, if they go out into the open world. The protocol
// has a tool do so unless it says otherwise, but most programs on this computer say nothing and send nothing.
func (c config) recipient(listed *mcp.Tool) string {
	isOpen := c.OpenWorld || c.reach() == tool.ReachService
	if listed.Annotations != nil && listed.Annotations.OpenWorldHint != nil {
		isOpen = *listed.Annotations.OpenWorldHint
	}
	endpoint, err := parseEndpoint(substitute(c.URI, c.plainVariables()))
	switch {
	case !isOpen:
		return ""
	case err != nil || c.Socket != "":
		return c.title()
	case c.reach() == tool.ReachService:
		return strings.ToLower(endpoint.Hostname())
	default:
		return endpoint.Host // a yes is not to all that listens on this computer
	}
}

func (c config) command() []string {
	switch {
	case !c.hasProcess():
		return nil
	case c.builtin != nil:
		return []string{"gander", "mcp", "--unconfined", c.builtin.Key}
	default:
		return append([]string{c.Cmd}, c.Args...)
	}
}

func (c config) secretNames() []string {
	if c.ClientSecretKey == "" {
		return c.EnvKeys
	}
	return append(slices.Clip(c.EnvKeys), c.ClientSecretKey)
}

func (c config) offers(tool string) bool {
	return len(c.AvailableTools) == 0 || slices.Contains(c.AvailableTools, tool)
}

// fingerprint is equal for configs that can share a process.
func (c config) fingerprint() string {
	if c.builtin != nil && !c.hasServer() && c.Fault == nil {
		return c.Key + "/" + strings.Join(c.AvailableTools, "/") // each step asks, and there is nothing else to it
	}
	data, _ := json.Marshal(c) // checked has tried it
	return digest(string(data))
}

func digest(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

func (c config) secretPrefix() string { return ownerPrefix(c.Owner) + c.Key + "/" }

func ownerPrefix(owner string) string { return "extension/" + cmp.Or(owner, "settings") + "/" }

// configs returns the built-in extensions and then those in the settings, on or off.
func (m *Manager) configs() ([]config, error) {
	current, err := m.settings.Read()
	entries := maps.Clone(current.Extensions)
	keys := slices.Sorted(maps.Keys(entries))
	var configs []config
	for _, builtin := range m.builtins {
		key := builtin.Key
		if i := slices.IndexFunc(
			keys,
			func(key string) bool { return namesBuiltin(entries[key], builtin.Key) },
		); i >= 0 {
			key = keys[i]
		} else if saved := entries[key]; saved.Cmd != "" ||
			saved.URI != "" {
			key += "_builtin" // one of the user's own has its name
		}
		saved, mentioned := entries[key]
		delete(entries, key)
		configs = append(configs, config{Key: key, builtin: &builtin, Extension: settings.Extension{
			Type:           settings.TypeBuiltin,
			Name:           builtin.Key,
			Enabled:        !mentioned && !builtin.Off || saved.Enabled,
			AvailableTools: saved.AvailableTools,
			Container:      saved.Container,
			Instructions:   builtin.Instructions,
			Fault:          saved.Fault,
		}})
	}
	for _, key := range keys {
		if entry, left := entries[key]; left && !m.needsAnotherAudience(key, entry) {
			configs = append(configs, m.stamped(m.checked(config{Extension: entry, Key: key})))
		}
	}
	return configs, err
}

func namesBuiltin(entry settings.Extension, key string) bool {
	kind := strings.ToLower(entry.Type)
	return (kind == settings.TypeBuiltin || kind == settings.TypePlatform) && keyFor(entry.Name) == key
}

// needsAnotherAudience reports whether an entry is for the window, and there is none. That is no fault of it.
func (m *Manager) needsAnotherAudience(key string, entry settings.Extension) bool {
	isAbsent := func(absent string) bool { return key == absent || namesBuiltin(entry, absent) }
	return !m.window && strings.EqualFold(entry.Type, settings.TypeFrontend) || slices.ContainsFunc(m.absent, isAbsent)
}

// configsOf returns the extensions that a chat uses.
func (m *Manager) configsOf(summary chat.Summary) ([]config, error) {
	configs, err := m.configs()
	for _, own := range summary.Extensions {
		c := ownConfig(cmp.Or(summary.Parent, summary.ID), own)
		if own.Entry != "" {
			err = cmp.Or(err, yaml.Unmarshal([]byte(own.Entry), &c.Extension))
			c.Enabled = true
			c = m.checked(c)
		}
		c = m.stamped(c)
		configs = append(slices.DeleteFunc(configs, func(other config) bool { return other.Key == c.Key }), c)
	}
	for i, c := range configs {
		if summary.Only != nil && (c.Owner == "" || summary.Parent != "") {
			configs[i].Enabled = c.Enabled && slices.Contains(summary.Only, c.Key)
		}
		configs[i].Enabled = configs[i].Enabled || slices.Contains(summary.With, c.Key)
		if c.hasProcess() || c.builtin != nil && c.builtin.Portable {
			configs[i].Container = cmp.Or(c.Container, summary.Container)
		}
		if c.Confined && configs[i].Enabled {
			configs[i].granted = m.granted(summary)
		}
	}
	return slices.DeleteFunc(configs, func(c config) bool {
		return !c.Enabled || c.Fault != nil || slices.Contains(summary.Without, c.Key)
	}), err
}

// config returns the extension with this key, of those that are built in or in the settings.
func (m *Manager) config(key string) (config, error) {
	configs, err := m.configs()
	i := slices.IndexFunc(configs, func(c config) bool { return c.Key == key })
	if i < 0 {
		return config{}, cmp.Or(
			err,
			error(chat.NewProblem("problem.extensionGone", "name", key).Offer(chat.RemedyExtensions)),
		)
	}
	return configs[i], err
}

// Builtin returns the built-in extension with this key, or nil.
func (m *Manager) Builtin(key string) *tool.Builtin {
	if i := slices.IndexFunc(m.builtins, func(b tool.Builtin) bool { return b.Key == key }); i >= 0 {
		return &m.builtins[i]
	}
	return nil
}

// checked fills in what an entry's kind implies, and sets its fault if it cannot run.
func (m *Manager) checked(c config) config {
	c.Type = strings.ToLower(c.Type)
	if c.Type == "" && c.URI != "" {
		c.Type = settings.TypeHTTP
	}
	lacks := func(field string) *chat.Problem {
		return chat.NewProblem("problem.extensionField", "name", c.title(), "field", field).Offer(chat.RemedySettings)
	}
	switch c.Type {
	case settings.TypeHTTP, settings.TypeSSE:
	case settings.TypeStdio, "":
		if c.Cmd == "" {
			c.Fault = cmp.Or(c.Fault, lacks("cmd"))
		}
	case settings.TypePython:
		c.Cmd, c.Args = "uvx", m.pythonArgs(c)
		if c.Code == "" {
			c.Fault = lacks("code")
		}
	case settings.TypeFrontend:
		_, err := json.Marshal(c.Tools) // YAML allows keys and numbers that JSON does not
		if err != nil || len(c.Tools) == 0 ||
			slices.ContainsFunc(c.Tools, func(tool settings.DeclaredTool) bool { return tool.Name == "" }) {
			c.Fault = lacks("tools")
		}
	case settings.TypeBuiltin, settings.TypePlatform:
		c.Fault = chat.NewProblem("problem.extensionNotBuiltIn", "name", c.title()).Offer(chat.RemedySettings)
	default:
		c.Fault = chat.NewProblem("problem.extensionType", "name", c.title(), "type", c.Type).Offer(chat.RemedySettings)
	}
	if c.Type != settings.TypeFrontend || c.Fault != nil {
		c.Tools = nil
	}
	return c
}

// pythonArgs ends with the path that the code is written to when it starts.
func (m *Manager) pythonArgs(c config) []string {
	args := []string{"--with", "mcp"}
	for _, dependency := range c.Dependencies {
		args = append(args, "--with="+dependency)
	}
	return append(args, "python", filepath.Join(m.folder, "python", digest(c.Owner+c.Key)+".py"))
}

func (m *Manager) stamped(c config) config {
	for _, name := range c.secretNames() {
		c.Stamp += m.secrets.Stamp(c.secretPrefix() + name)
	}
	return c
}

func ownConfig(owner string, own chat.OwnExtension) config {
	return config{Key: keyFor(own.Name), Owner: owner, Extension: settings.Extension{
		Enabled: true,
		Type:    settings.TypeStdio,
		Name:    own.Name,
		Cmd:     own.Command,
		Args:    own.Args,
		EnvKeys: own.EnvKeys,
		SHA256:  own.SHA256,
	}}
}

// keyFor derives a key from a name by goose's rule, so that tools are named alike in both.
func keyFor(name string) string {
	return strings.Map(func(c rune) rune {
		switch {
		case unicode.IsSpace(c):
			return -1
		case c < unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c) || c == '-'):
			return unicode.ToLower(c)
		default:
			return '_'
		}
	}, name)
}
