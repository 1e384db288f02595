package extension

import (
	"os"
	"path/filepath"
	"slices"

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

// GrantedFolders holds the further folders that the user has allowed a chat.
type GrantedFolders struct{ Write, Read []string }

// AccessOf returns what an entry's program can reach on this computer. It is empty for an entry without one.
func (m *Manager) AccessOf(entry settings.Extension) Access {
	switch {
	case entry.Cmd == "" || (config{Extension: entry}).isRemote():
		return ""
	case entry.Container != "" || isContainerEngine(entry.Cmd):
		return AccessContainer
	case m.sandbox().Kind == sandbox.None:
		return AccessAll
	case entry.Confined:
		return AccessFolders
	default:
		return AccessFiles
	}
}

// isContainerEngine reports whether a program is the system's Docker or Podman. The one does its
// work in a service that no sandbox of ours would hold, and the other cannot start inside one.
func isContainerEngine(program string) bool {
	folder, name := filepath.Split(program)
	return (name == "docker" || name == "podman") &&
		slices.Contains([]string{"", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"}, folder)
}

// ScratchFolder returns an empty folder, for an extension that is started only to learn what it has.
func (m *Manager) ScratchFolder() string {
	folder := filepath.Join(m.folder, "scratch")
	_ = os.MkdirAll(folder, 0o700) // an extension that misses it says so
	return folder
}

func (m *Manager) homeOf(c config) string {
	return filepath.Join(m.folder, "homes", digest(c.Owner+"/"+c.Key))
}

// isOwnData reports whether a path that has no links in it lies among Gander's own data.
func (m *Manager) isOwnData(path string) bool {
	holds := func(folder string) bool { return disk.Within(path, disk.Real(folder)) }
	return slices.ContainsFunc(m.ownData, holds) && !slices.ContainsFunc(m.notOwnData, holds)
}

// enclose puts a planned program into the sandbox that it is due.
func (m *Manager) enclose(planned *plan, c config, chatFolder string) error {
	access := m.AccessOf(c.Extension)
	if access != AccessFolders && access != AccessFiles {
		return nil
	}
	enclosure, err := m.enclosure(c, chatFolder)
	if err != nil {
		return err
	}
	enclosure.Nested = planned.lent
	if access == AccessFolders {
		if err := m.confine(&enclosure, c, planned); err != nil {
			return err
		}
	} else if m.sandbox().Kind == sandbox.Landlock {
		makeCaches(c)
	}
	planned.enclosed, err = m.sandbox().Enclose(planned.command, enclosure)
	return err
}

// enclosure hides Gander's data, apart from the code that the extension runs on.
func (m *Manager) enclosure(c config, chatFolder string) (sandbox.Enclosure, error) {
	for _, folder := range m.ownData {
		// Only what is there can be hidden, and a key may be saved in it later.
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return sandbox.Enclosure{}, err
		}
	}
	current, err := m.settings.Read()
	read := []string{runtimes.Node.Home(m.folder), runtimes.UV.Home(m.folder)}
	if c.Type == settings.TypePython {
		read = append(read, c.Args[len(c.Args)-1])
	}
	if certificates := current.Network.Certificates; certificates != "" {
		read = append(read, certificates)
	}
	write := []string{chatFolder}
	if c.Bundle != "" {
		write = append(write, m.BundleFolder(c.Bundle))
	}
	if plugin := c.Envs["PLUGIN_ROOT"]; filepath.Dir(disk.Real(plugin)) == disk.Real(m.plugins) {
		write = append(write, plugin)
	}
	if !c.Confined {
		write = append(write, m.notOwnData...)
	}
	return sandbox.Enclosure{Hidden: m.ownData, Read: disk.RealAll(read), Write: disk.RealAll(write)}, err
}

// confine also keeps the program to its folders.
func (m *Manager) confine(e *sandbox.Enclosure, c config, planned *plan) (err error) {
	e.Strict = true
	e.Screen = c.Screen
	e.Home = m.homeOf(c)
	if err := furnish(e.Home); err != nil {
		return err
	}
	// It is not in the home, whose path leaves no room for the name of a socket.
	e.Temp, err = os.MkdirTemp("", "gander-")
	if err != nil {
		return err
	}
	planned.temp = e.Temp

	// An entry may come from anyone, so nothing that it names opens Gander's data.
	outside := func(paths []string) []string { return slices.DeleteFunc(slices.Clone(paths), m.isOwnData) }
	e.Write = append(e.Write, outside(c.granted.Write)...)
	e.Read = append(e.Read, outside(c.granted.Read)...)
	e.Chosen = outside(c.Folders)
	for _, path := range pathsIn(planned.command.Args, planned.variables) {
		resolved := disk.Real(path)
		isGiven := slices.ContainsFunc(e.Chosen, func(folder string) bool { return disk.Within(resolved, folder) })
		switch {
		case isGiven:
			e.Named = append(e.Named, path) // for the links on its way
		case isCode(path):
			e.Named = append(e.Named, path, projectOf(resolved))
		}
	}
	return nil
}
