// Package plugin reads and installs folders that bring skills, hooks and MCP servers.
package plugin

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gander/backend/library/hook"
	"gander/backend/library/skill"
	"gander/backend/platform/disk"
	"gander/backend/platform/settings"
	"gander/backend/platform/text"
)

const (
	maxManifestBytes = 1 << 20
	maxFiles         = 20_000
	maxBytes         = 200 << 20

	geminiManifest = "gemini-extension.json"
	hooksFile      = "hooks/hooks.json"
	serversFile    = ".mcp.json"
)

// manifests names the files that can describe a plugin. The first that exists counts.
var manifests = []string{
	"plugin.json",
	".plugin/plugin.json",
	".goose-plugin/plugin.json",
	".claude-plugin/plugin.json",
	geminiManifest,
}

// A Plugin is what one folder brings.
type Plugin struct {
	Name        string      `json:"name"`
	Version     string      `json:"version"`
	Description string      `json:"description"`
	Folder      string      `json:"folder"`
	Hooks       []hook.Hook `json:"hooks"`
	Servers     []Server    `json:"servers"`
	// Fault is why the plugin cannot be used.
	Fault string `json:"fault"`

	gemini bool
}

// A Server is an MCP server as a manifest names it.
type Server struct {
	Name    string            `json:"name"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
	Cwd     string            `json:"cwd"`
	URL     string            `json:"url"`
}

var legalName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,62}[A-Za-z0-9]$`)

// Read returns the plugin in a folder. The name is for a plugin that has no manifest.
func Read(folder, name string) Plugin {
	p := Plugin{Name: name, Folder: folder}
	root, err := os.OpenRoot(folder)
	if err == nil {
		defer root.Close()
		err = p.read(root.FS())
	}
	if err != nil {
		return Plugin{Name: name, Folder: folder, Fault: err.Error()}
	}
	return p
}

func (p *Plugin) read(files fs.FS) error {
	var manifest struct {
		Name, Version, Description string
		Servers                    json.RawMessage `json:"mcpServers"`
	}
	exists := func(name string) bool {
		_, err := fs.Stat(files, name)
		return err == nil
	}
	if i := slices.IndexFunc(manifests, exists); i >= 0 {
		p.gemini = manifests[i] == geminiManifest
		if err := decode(files, manifests[i], &manifest); err != nil {
			return err
		}
	} else if !slices.ContainsFunc([]string{hooksFile, serversFile, "skills"}, exists) {
		return errors.New("it has no plugin.json, gemini-extension.json, hooks or skills")
	}
	p.Name = cmp.Or(manifest.Name, p.Name)
	p.Version = manifest.Version
	p.Description = manifest.Description
	if !legalName.MatchString(p.Name) {
		return fmt.Errorf("its name %q is not made of letters, digits and hyphens", p.Name)
	}
	var raw json.RawMessage
	err := decode(files, hooksFile, &raw)
	// Gemini's hooks are of another kind, and are not read.
	if raw != nil && !p.gemini {
		p.Hooks, err = hook.Parse(raw, p.Name, p.Folder)
		if err != nil {
			err = fmt.Errorf("%s: %w", hooksFile, err)
		}
	}
	return cmp.Or(err, p.readServers(files, manifest.Servers))
}

// readServers takes the manifest's value as a map of servers, a path, or several paths.
func (p *Plugin) readServers(files fs.FS, value json.RawMessage) error {
	var named struct {
		Paths     []string
		Exclusive bool
	}
	var single string
	servers := map[string]Server{}
	switch {
	case value == nil:
	case json.Unmarshal(value, &single) == nil:
		named.Paths = []string{single}
	case json.Unmarshal(value, &named) == nil && named.Paths != nil:
	default:
		if err := json.Unmarshal(value, &servers); err != nil {
			return fmt.Errorf("mcpServers: %w", err)
		}
	}
	if !named.Exclusive {
		named.Paths = append(named.Paths, serversFile)
	}
	for _, name := range named.Paths {
		var file struct {
			Servers map[string]Server `json:"mcpServers"`
		}
		if err := decode(files, path.Clean(name), &file); err != nil {
			return err
		}
		maps.Copy(servers, file.Servers)
	}
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		server := servers[name]
		server.Name = name
		p.Servers = append(p.Servers, server)
	}
	return nil
}

// decode reads a JSON file. It takes a missing file for an empty one.
func decode(files fs.FS, name string, into any) error {
	info, err := fs.Stat(files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || !disk.IsFile(info.Mode()) || info.Size() > maxManifestBytes {
		return fmt.Errorf("%s: %w", name, cmp.Or(err, errors.New("it is not a file of at most 1 MB")))
	}
	raw, err := fs.ReadFile(files, name)
	file, decodeErr := text.Decode(raw)
	if err := cmp.Or(err, decodeErr, json.Unmarshal([]byte(file.Text), into)); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// Skills returns where the plugin's skills are.
func (p Plugin) Skills() skill.Root {
	root := skill.Root{Path: filepath.Join(p.Folder, "skills"), Origin: skill.OriginPlugin}
	if !p.gemini {
		root.Prefix = p.Name + ":"
	}
	return root
}

// Extensions returns the plugin's servers as they are to be run.
func (p Plugin) Extensions() (extensions []settings.Extension) {
	fill := strings.NewReplacer(
		"${PLUGIN_ROOT}", p.Folder,
		"${CLAUDE_PLUGIN_ROOT}", p.Folder,
		"${extensionPath}", p.Folder,
		"${/}", string(filepath.Separator),
	).Replace
	for _, server := range p.Servers {
		entry := settings.Extension{
			Enabled: true,
			Name:    p.Name + ":" + server.Name,
			Cmd:     fill(server.Command),
			Cwd:     fill(server.Cwd),
			URI:     server.URL,
			Envs:    map[string]string{"PLUGIN_ROOT": p.Folder},
		}
		if server.Cwd != "" && !filepath.IsAbs(entry.Cwd) {
			entry.Cwd = filepath.Join(p.Folder, entry.Cwd)
		}
		for _, argument := range server.Args {
			entry.Args = append(entry.Args, fill(argument))
		}
		for name, value := range server.Env {
			entry.Envs[name] = fill(value)
		}
		extensions = append(extensions, entry)
	}
	return extensions
}

// runs reports whether the plugin has anything to execute.
func (p Plugin) runs() bool { return len(p.Hooks)+len(p.Servers) > 0 }

// digest returns a hash of all that the plugin could execute. If withFiles is set, it takes in every file
// apart from the manifests and the Markdown that no command names.
func (p Plugin) digest(withFiles bool) (string, error) {
	commands, err := json.Marshal([]any{p.Hooks, p.Servers})
	hash := sha256.New()
	hash.Write(commands)
	if withFiles {
		err = errors.Join(err, hashFiles(hash, p.Folder, string(commands)))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

func hashFiles(hash io.Writer, folder, commands string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	count := 0
	var size int64
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && name == ".git" {
			return fs.SkipDir
		}
		isProse := path.Ext(name) == ".md" && !strings.Contains(commands, path.Base(name))
		if entry.IsDir() || isProse || slices.Contains(manifests, name) {
			return nil
		}
		// Stat refuses a link that leads out of the folder.
		info, err := root.Stat(name)
		if err != nil {
			return err
		}
		count++
		size += info.Size()
		if count > maxFiles || size > maxBytes {
			return fmt.Errorf("it has more than %d files or %d MB", maxFiles, maxBytes>>20)
		}
		var content []byte
		if disk.IsFile(info.Mode()) {
			content, err = root.ReadFile(name)
		}
		// A file that is not a link has the empty target.
		target, _ := root.Readlink(name)
		_, writeErr := fmt.Fprintf(hash, "%q %q %x\n", name, target, sha256.Sum256(content))
		return errors.Join(err, writeErr)
	})
}
