package config

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"gander/backend/chat"
	"gander/backend/extension/provenance"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/process"
	"gander/backend/platform/settings"
	"gander/backend/platform/text"
)

// OwnEntry returns the entry for a program that belongs to one chat, and is not in the settings.
func OwnEntry(owner string, own chat.OwnExtension) Entry {
	return Entry{Key: keyFor(own.Name), Owner: owner, Extension: settings.Extension{
		Enabled: true,
		Type:    settings.TypeStdio,
		Name:    own.Name,
		Cmd:     own.Command,
		Args:    own.Args,
		EnvKeys: own.EnvKeys,
		SHA256:  own.SHA256,
	}}
}

// ForChat makes an extension of any type one chat's own. It drops the checksum and the bundle,
// so that a recipe cannot bring along a yes to a suspect program.
func ForChat(extension settings.Extension) chat.OwnExtension {
	extension.SHA256 = ""
	extension.Bundle = ""
	// The extension was decoded from YAML or JSON, so it can be encoded.
	written, _ := yaml.Marshal(extension)
	return chat.OwnExtension{Name: extension.Name, Entry: string(written)}
}

var namePrefix = regexp.MustCompile(`(?s)^\s*([\w-]+):(.*)$`)

// ParseForChat turns "[name:]VAR=value program arguments" into an extension of one chat, beside its others.
func (s *Store) ParseForChat(
	ctx context.Context, summary chat.Summary, text string, others []chat.OwnExtension,
) (chat.OwnExtension, error) {
	name := ""
	// In C:\tools\server.exe the letter is a drive, and not a name.
	hasDrive := filepath.VolumeName(strings.TrimSpace(text)) != ""
	if match := namePrefix.FindStringSubmatch(text); match != nil && !hasDrive {
		name = match[1]
		text = match[2]
	}
	line, err := cmdline.Parse(text)
	if err := cmp.Or(err, refuseDangerous(line.Env)); err != nil {
		return chat.OwnExtension{}, err
	}
	name = cmp.Or(name, line.Name())
	hasSameKey := func(other chat.OwnExtension) bool { return keyFor(other.Name) == keyFor(name) }
	if s.Builtin(keyFor(name)) != nil || slices.ContainsFunc(others, hasSameKey) {
		return chat.OwnExtension{}, chat.NewProblem("problem.extensionExists", "name", name)
	}
	own := chat.OwnExtension{Name: name, Command: line.Program, Args: line.Args}
	return s.acceptProgram(ctx, summary, own, line.Env)
}

// acceptProgram saves the variables of a program that the user has named, and pins it if its place is suspect.
func (s *Store) acceptProgram(
	ctx context.Context, summary chat.Summary, own chat.OwnExtension, variables map[string]string,
) (chat.OwnExtension, error) {
	// Typing a program's path is a yes to its place, for the file as it is now. Without a PATH, no bare name is found.
	program, err := process.Find(own.Command, summary.Folder, nil)
	if err == nil && summary.Container == "" && s.Suspect(ctx, program) != "" {
		own.SHA256, err = provenance.SHA256(program)
		if err != nil {
			return chat.OwnExtension{}, err
		}
		s.Audit.Write("place", program, "allowed by the user", own.SHA256)
	}
	own.EnvKeys, err = s.saveSecrets(ctx, OwnEntry(summary.ID, own), variables)
	return own, err
}

// A ServerSpec is an MCP server as one program names it to another, with its secrets. It has a Command or an Address.
type ServerSpec struct {
	Name      string
	Command   string
	Args      []string
	Variables map[string]string
	Address   string
	Headers   map[string]string
	SSE       bool
	// Timeout is in seconds.
	Timeout int
}

// ImportServer makes another program's server an extension of one chat. Its variables, headers and query
// go among the secrets, as does an argument that looks like a key.
func (s *Store) ImportServer(ctx context.Context, summary chat.Summary, spec ServerSpec) (chat.OwnExtension, error) {
	own := chat.OwnExtension{Name: cmp.Or(spec.Name, "server")}
	if s.Builtin(keyFor(own.Name)) != nil {
		own.Name += "-editor"
	}
	secrets := map[string]string{}
	if spec.Address == "" {
		maps.Copy(secrets, spec.Variables)
		own.Command = spec.Command
		own.Args = extractSecretArgs(spec.Args, secrets)
		return s.acceptProgram(ctx, summary, own, secrets)
	}

	extension := settings.Extension{
		Name:    own.Name,
		Type:    settings.TypeHTTP,
		URI:     spec.Address,
		Timeout: spec.Timeout,
		Headers: map[string]string{},
	}
	if spec.SSE {
		extension.Type = settings.TypeSSE
	}
	if address, query, found := strings.Cut(spec.Address, "?"); found {
		extension.URI = address + "?${QUERY}"
		secrets["QUERY"] = query
	}
	for name, value := range spec.Headers {
		variable := "HEADER_" + text.ShortHash(name)[:8]
		extension.Headers[name] = "${" + variable + "}"
		secrets[variable] = value
	}
	var err error
	extension.EnvKeys, err = s.saveSecrets(ctx, OwnEntry(summary.ID, own), secrets)
	return ForChat(extension), err
}
