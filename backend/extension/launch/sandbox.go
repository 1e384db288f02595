package launch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/extension/config"
	"gander/backend/platform/disk"
	"gander/backend/platform/runtimes"
	"gander/backend/platform/settings"
	"gander/backend/safety/sandbox"
)

// An Access is what the program of an extension can reach.
type Access string

const (
	// AccessFolders is the chat's folders, its own folders and a home of its own.
	AccessFolders Access = "folders"
	// AccessFiles is all that the user can reach, apart from Gander's own data.
	AccessFiles Access = "files"
	// AccessContainer is whatever its container is given.
	AccessContainer Access = "container"
	// AccessAll is for a computer without a sandbox.
	AccessAll Access = "all"
)

// AccessOf returns what an entry's program can reach on this computer. It is empty for an entry without one.
func (l *Launcher) AccessOf(entry settings.Extension) Access {
	switch {
	case entry.Cmd == "" || (config.Entry{Extension: entry}).IsRemote():
		return ""
	case entry.Container != "" || isContainerEngine(entry.Cmd):
		return AccessContainer
	case l.Sandbox().Kind == sandbox.None:
		return AccessAll
	case entry.Confined:
		return AccessFolders
	default:
		return AccessFiles
	}
}

// isContainerEngine reports whether a program is the system's Docker or Podman. Docker does its
// work in a service that no sandbox of ours would hold, and Podman cannot start inside one.
func isContainerEngine(program string) bool {
	folder, name := filepath.Split(program)
	return (name == "docker" || name == "podman") &&
		slices.Contains([]string{"", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"}, folder)
}

// enclose puts a process into the sandbox that its entry calls for, if there is one.
func (l *Launcher) enclose(p *Process, e config.Entry, chatFolder string) error {
	access := l.AccessOf(e.Extension)
	if access != AccessFolders && access != AccessFiles {
		return nil
	}
	enclosure, err := l.baseEnclosure(e, chatFolder)
	if err != nil {
		return err
	}
	enclosure.Nested = p.exported
	if access == AccessFolders {
		if err := l.confine(&enclosure, e, p); err != nil {
			return err
		}
	} else if l.Sandbox().Kind == sandbox.Landlock {
		makeCaches(e)
	}
	p.Enclosed, err = l.Sandbox().Enclose(p.Command, enclosure)
	return err
}

// baseEnclosure returns what every sandboxed extension gets. It hides Gander's data,
// apart from the code that the extension runs on.
func (l *Launcher) baseEnclosure(e config.Entry, chatFolder string) (sandbox.Enclosure, error) {
	for _, folder := range l.Config.OwnData {
		// Only what is there can be hidden, and a key may be saved in it later.
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return sandbox.Enclosure{}, err
		}
	}
	current, err := l.Config.Settings.Read()
	read := []string{runtimes.Node.Home(l.Config.Folder), runtimes.UV.Home(l.Config.Folder)}
	if e.Type == settings.TypePython {
		read = append(read, e.ScriptFile())
	}
	if certificates := current.Network.Certificates; certificates != "" {
		read = append(read, certificates)
	}
	write := []string{chatFolder}
	if e.Bundle != "" {
		write = append(write, l.Config.BundleFolder(e.Bundle))
	}
	if plugin := e.Envs["PLUGIN_ROOT"]; filepath.Dir(disk.Real(plugin)) == disk.Real(l.Plugins) {
		write = append(write, plugin)
	}
	if !e.Confined {
		write = append(write, l.Config.NotOwnData...)
	}
	return sandbox.Enclosure{Hidden: l.Config.OwnData, Read: disk.RealAll(read), Write: disk.RealAll(write)}, err
}

// confine narrows an enclosure to the extension's folders, and gives it a home and a temporary folder of its own.
func (l *Launcher) confine(enclosure *sandbox.Enclosure, e config.Entry, p *Process) (err error) {
	enclosure.Strict = true
	enclosure.Screen = e.Screen
	enclosure.Home = l.HomeOf(e)
	if err := prepareHome(enclosure.Home); err != nil {
		return err
	}
	// The temporary folder is not in the home, whose path leaves no room for the name of a socket.
	enclosure.Temp, err = os.MkdirTemp("", "gander-")
	if err != nil {
		return err
	}
	p.Temp = enclosure.Temp

	// An entry may come from anyone, so nothing that it names opens Gander's data.
	outside := func(paths []string) []string { return slices.DeleteFunc(slices.Clone(paths), l.Config.IsOwnData) }
	enclosure.Write = append(enclosure.Write, outside(e.Granted.Write)...)
	enclosure.Read = append(enclosure.Read, outside(e.Granted.Read)...)
	enclosure.Chosen = outside(e.Folders)
	for _, path := range config.PathsIn(p.Command.Args, p.variables) {
		resolved := disk.Real(path)
		isGiven := slices.ContainsFunc(
			enclosure.Chosen,
			func(folder string) bool { return disk.Within(resolved, folder) },
		)
		switch {
		case isGiven:
			// The path is named as written too, so that the links on its way can be followed.
			enclosure.Named = append(enclosure.Named, path)
		case config.IsCode(path):
			enclosure.Named = append(enclosure.Named, path, projectOf(resolved))
		}
	}
	return nil
}

// projectMarkers are the files that lie at the top of a project.
var projectMarkers = []string{
	"package.json", "deno.json", "pyproject.toml", "requirements.txt", "Gemfile", "composer.json",
}

// projectOf returns the folder that holds a script with its libraries, or the script if it stands alone.
func projectOf(script string) string {
	if before, _, found := strings.Cut(script, "/node_modules/"); found {
		return filepath.Join(before, "node_modules")
	}
	folder := filepath.Dir(script)
	for !config.HoldsHome(folder) && folder != filepath.Dir(folder) {
		for _, marker := range projectMarkers {
			if _, err := os.Stat(filepath.Join(folder, marker)); err == nil {
				return folder
			}
		}
		folder = filepath.Dir(folder)
	}
	return script
}
