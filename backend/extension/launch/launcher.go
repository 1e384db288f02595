// Package launch turns an extension's entry into a command that is safe to start: it finds the program, checks it
// and its packages, gives it a clean environment, and puts it into its sandbox or container.
package launch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/container"
	"gander/backend/extension/osv"
	"gander/backend/platform/disk"
	"gander/backend/platform/process"
	"gander/backend/platform/runtimes"
	"gander/backend/platform/settings"
	"gander/backend/safety/sandbox"
)

// A Launcher prepares the commands of extensions. It starts none of them.
type Launcher struct {
	Config  *config.Store
	Malware *osv.Checker
	// ChildEnv returns the variables that every child gets: its PATH, proxy and certificates.
	ChildEnv func(context.Context) ([]string, error)
	// Plugins holds a folder for each plugin that Gander has installed.
	Plugins string
	Sandbox func() sandbox.Sandbox
}

// A Process is an extension's process, ready to be started.
type Process struct {
	Command *exec.Cmd
	// ContainerFolder is where the chat's folder is for a process in a container. It is empty for any other.
	ContainerFolder string
	// Enclosed is nil for a process outside a sandbox.
	Enclosed *sandbox.Enclosed
	// Temp is a folder that was made for the process, and that the caller removes. It may be empty.
	Temp string

	// variables are the extension's own.
	variables map[string]string
	// exported is set if another program will start the process.
	exported bool
}

// Prepare returns the process of an extension, in its sandbox. The caller has called VetPackages.
// Temp may be set even with an error.
func (l *Launcher) Prepare(ctx context.Context, e config.Entry, folder string) (Process, error) {
	p, err := l.resolve(ctx, e, folder)
	if err == nil {
		err = l.enclose(&p, e, folder)
	}
	return p, err
}

// resolve finds and vets the program of an extension, and returns its process without a sandbox.
func (l *Launcher) resolve(ctx context.Context, e config.Entry, folder string) (Process, error) {
	variables, err := l.Config.Variables(ctx, e)
	if err != nil {
		return Process{}, err
	}
	if e.Container != "" {
		return l.resolveInContainer(ctx, e, folder, variables)
	}
	env, err := l.environment(ctx, variables)
	if err != nil {
		return Process{}, err
	}
	// The last value of a name counts, so the entry's own wins.
	env = append(runtimes.PythonEnv(e.Cmd, e.Args), env...)
	cwd := config.Substitute(e.Cwd, variables)
	if !filepath.IsAbs(cwd) {
		cwd = filepath.Join(folder, cwd)
	}
	if _, err := os.Stat(cwd); err != nil {
		return Process{}, chat.NewProblem("problem.folderMissing", "path", cwd).Offer(chat.RemedyExtensions)
	}
	program, err := process.Find(e.Cmd, cwd, env)
	if err != nil {
		return Process{}, explainNotFound(e, err)
	}
	if err := l.vetProgram(ctx, e, program); err != nil {
		return Process{}, err
	}
	if e.Type == settings.TypePython {
		if err := WriteIfChanged(e.ScriptFile(), e.Code); err != nil {
			return Process{}, err
		}
	}
	command, err := process.Command(cwd, env, program, config.FillSecrets(e.Args, variables)...)
	return Process{Command: command, variables: variables}, err
}

func (l *Launcher) resolveInContainer(
	ctx context.Context, e config.Entry, folder string, variables map[string]string,
) (Process, error) {
	if e.SHA256 != "" {
		return Process{}, chat.NewProblem("problem.containerChecksum", "name", e.Title()).Offer(chat.RemedySettings)
	}
	for name := range variables {
		if container.SteersEngine(name) {
			refusal := chat.NewProblem("problem.dangerousVariable", "variable", name)
			return Process{}, refusal.Offer(chat.RemedyExtensions)
		}
	}
	env, err := l.environment(ctx, nil)
	if err != nil {
		return Process{}, err
	}
	found, err := container.Find(ctx, e.Container, env)
	if err != nil {
		return Process{}, err
	}
	inside := found.Folder(folder)
	cwd := config.Substitute(e.Cwd, variables)
	if !path.IsAbs(cwd) {
		cwd = path.Join(inside, cwd)
	}
	words := config.FillSecrets(e.Command(), variables)
	if e.Type == settings.TypePython {
		// The container cannot see the script file, so the code goes in an argument.
		words = append(words[:len(words)-1], "-c", e.Code)
	}
	words, env = found.Exec(cwd, variables, words)
	command, err := process.Command("", env, words[0], words[1:]...)
	return Process{Command: command, ContainerFolder: inside}, err
}

// environment returns a clean environment with an extension's own variables added.
func (l *Launcher) environment(ctx context.Context, variables map[string]string) ([]string, error) {
	env, err := l.ChildEnv(ctx)
	for name, value := range variables {
		env = append(env, name+"="+value)
	}
	return process.CleanEnv(env...), err
}

// MissingRuntime returns the runtime that has to be installed before a program can run, if Gander can install it.
func (l *Launcher) MissingRuntime(ctx context.Context, program string) (runtimes.Runtime, bool) {
	runtime, known := runtimes.Providing(program)
	if !known {
		return "", false
	}
	// Only the PATH is needed, and it is there even if the proxy cannot be read.
	env, _ := l.environment(ctx, nil)
	_, err := process.Find(program, "", env)
	return runtime, err != nil
}

// explainNotFound turns the failure to find a program into a problem for the user.
func explainNotFound(e config.Entry, err error) error {
	if !errors.Is(err, exec.ErrNotFound) && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	problem := chat.NewProblem("problem.extensionMissing", "name", e.Title(), "program", e.Cmd).Because(err)
	if runtime, known := runtimes.Providing(e.Cmd); known {
		problem = chat.NewProblem("problem.extensionRuntime", "name", e.Title(), "runtime", runtime.Title())
	}
	return problem.Offer(chat.RemedyExtensions)
}

// WriteIfChanged writes a file and makes its folder. It leaves a file that has this text already,
// because Windows replaces no file that another process is reading.
func WriteIfChanged(path, text string) error {
	if old, err := os.ReadFile(path); err == nil && string(old) == text {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.Replace(path, []byte(text))
}
