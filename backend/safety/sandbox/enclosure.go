package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// An Enclosure says what a program that the user has installed may touch, such as an extension.
// Unlike a command, it keeps the network and its process ids. Its paths are absolute, and need not exist.
type Enclosure struct {
	// Hidden places can be neither read nor written, apart from the entries of the other lists that lie in them.
	Hidden []string
	// Write and Read hold no links. One that has become a link is left out.
	Write, Read []string
	// Nested is for a command that another program starts, perhaps inside a sandbox of its own.
	Nested bool

	// Strict also hides the desktop and the rest of the disk, apart from the system's own folders and the programs on
	// the PATH. Without it, all but Hidden is as it is for the user, and the fields below are not used.
	Strict bool
	// Chosen is like Write, and may also name a place among the [Secrets].
	Chosen []string
	// Named holds the paths that the program is started with. They can be read, through their links.
	Named []string
	// Home and Temp are writable, and take the place of the user's.
	Home, Temp string
	// Screen lets it open windows.
	Screen bool
}

// An Enclosed is a command that has been rewritten to run in an enclosure.
type Enclosed struct {
	layout *layout
	// Variables are those that the enclosure has set.
	Variables map[string]string
}

// An enclosureJob is an enclosure with all that each kind of sandbox needs in order to set it up.
type enclosureJob struct {
	Enclosure
	layout *layout
	helper string
	// folder is where the program starts.
	folder string
}

// Enclose rewrites a command so that it runs in the enclosure. The result needs nothing
// from this process, so another program can start it. Without a sandbox it returns nil.
func (s Sandbox) Enclose(command *exec.Cmd, enclosure Enclosure) (*Enclosed, error) {
	if s.Kind == None {
		return nil, nil
	}
	if !slices.Contains(kinds(), s.Kind) {
		return nil, fmt.Errorf("there is no sandbox %q on this system", s.Kind)
	}
	helper, err := findHelper()
	if err != nil {
		return nil, err
	}
	folder, err := filepath.EvalSymlinks(command.Dir)
	if err != nil {
		return nil, err
	}
	env := command.Environ()
	e := enclosureJob{
		Enclosure: enclosure,
		layout:    enclosure.layOut(env, helper, command.Path),
		helper:    helper,
		folder:    folder,
	}
	enclosed := &Enclosed{layout: e.layout}
	wrapper, temp, err := e.wrapper(s.Kind)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Kind, err)
	}
	if enclosure.Strict {
		enclosed.Variables = enclosure.variables(env, temp)
		command.Env = enclosure.withoutDesktop(env)
		for name, value := range enclosed.Variables {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	command.Args = slices.Concat(wrapper, []string{command.Path}, command.Args[1:])
	command.Path = command.Args[0]
	return enclosed, nil
}

// Reads reports whether the program can read a path that has no links in it.
func (e *Enclosed) Reads(path string) bool { return e.layout.access(path) != hidden }

// Writes reports whether the program can change a path that has no links in it.
func (e *Enclosed) Writes(path string) bool { return e.layout.access(path) == writable }

// layOut works out the enclosure's layout. Where two steps name the same path, the later one wins.
func (e Enclosure) layOut(env []string, helper, program string) *layout {
	l := &layout{paths: map[string]access{"/": writable}, links: map[string]string{}}
	var secrets []string
	if e.Strict {
		l.homes = realPaths(slices.Concat(homes(os.Environ()), homes(env)))
		l.set(hidden, l.homes...)
		l.set(hidden, realPaths(append(privatePlaces(), os.TempDir(), envValue(env, "XDG_RUNTIME_DIR")))...)
		l.set(hidden, "/")
		secrets = realPaths(secretsOf(l.homes...))
	}
	for _, path := range withoutLinks(e.Read) {
		// Reading is only ever added, so that a folder inside a writable one stays writable.
		isWritable := withinAny(path, e.Write) || withinAny(path, e.Chosen)
		if !isWritable || withinAny(path, realPaths(e.Hidden)) {
			l.set(readable, path)
		}
	}
	l.set(writable, withoutLinks(e.Write)...)
	l.set(hidden, secrets...)
	l.set(writable, withoutLinks(e.Chosen)...)
	l.set(writable, realPaths([]string{e.Home, e.Temp})...)
	l.set(hidden, realPaths(e.Hidden)...)

	tools := &toolchains{layout: l, untrusted: slices.Concat(e.Write, e.Chosen)}
	if e.Strict {
		for _, folder := range systemFolders {
			tools.show(folder)
		}
		// The way to these may lead through a link, as where /home stands for /var/home.
		for _, folder := range append(homes(env), e.Home, e.Temp) {
			tools.follow(folder)
		}
	}
	tools.show(helper)
	// The remaining paths come from an extension's configuration, which anyone may have written, so they must reveal no
	// secret.
	tools.secrets = slices.Concat(secrets, realPaths(e.Hidden))
	tools.reveal(env, slices.Concat([]string{program, "/etc/resolv.conf"}, e.Named, e.desktop(env)))
	for _, path := range append(realPaths([]string{program}), program) {
		if folder := filepath.Dir(path); filepath.Base(folder) == "bin" {
			// The program may need what lies around it, such as its own Python environment.
			tools.revealPrograms(folder)
		}
	}
	return l
}

func withoutLinks(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		resolved, err := filepath.EvalSymlinks(path)
		return err != nil || !filepath.IsAbs(path) || resolved != path
	})
}

// desktop returns the files through which a program opens windows on Linux.
func (e Enclosure) desktop(env []string) []string {
	if !e.Screen {
		return nil
	}
	wayland := envValue(env, "WAYLAND_DISPLAY")
	if wayland != "" && !filepath.IsAbs(wayland) {
		wayland = filepath.Join(envValue(env, "XDG_RUNTIME_DIR"), wayland)
	}
	return []string{"/tmp/.X11-unix", wayland, xAuthority(env)}
}

func xAuthority(env []string) string {
	if path := envValue(env, "XAUTHORITY"); path != "" {
		return path
	}
	return filepath.Join(envValue(env, "HOME"), ".Xauthority")
}

// versionManagers find their runtimes under the home folder, unless these variables say where.
var versionManagers = map[string]string{
	"VOLTA_HOME": ".volta", "ASDF_DATA_DIR": ".asdf", "MISE_DATA_DIR": ".local/share/mise",
	"NODENV_ROOT": ".nodenv", "PYENV_ROOT": ".pyenv", "RUSTUP_HOME": ".rustup",
}

func (e Enclosure) variables(env []string, temp string) map[string]string {
	variables := map[string]string{"HOME": e.Home, "TMPDIR": temp, "TMP": temp, "TEMP": temp}
	for name, folder := range versionManagers {
		found := realPaths([]string{filepath.Join(envValue(env, "HOME"), folder)})
		if found != nil && envValue(env, name) == "" {
			variables[name] = found[0]
		}
	}
	if e.Screen && envValue(env, "DISPLAY") != "" {
		variables["XAUTHORITY"] = xAuthority(env)
	}
	return variables
}

// withoutDesktop drops the variables that lead to the user's session, or to folders in their home.
func (e Enclosure) withoutDesktop(env []string) []string {
	forWindows := []string{"DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "XDG_SESSION_TYPE"}
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		if slices.Contains(forWindows, name) {
			return !e.Screen
		}
		return name == "XAUTHORITY" || strings.HasPrefix(name, "XDG_") || strings.HasPrefix(name, "DBUS_")
	})
}
