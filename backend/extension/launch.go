package extension

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"

	"gander/backend/chat"
	"gander/backend/extension/container"
	"gander/backend/platform/disk"
	"gander/backend/platform/process"
	"gander/backend/platform/runtimes"
	"gander/backend/platform/settings"
	"gander/backend/safety/sandbox"
)

// A plan is how an extension's process is started.
type plan struct {
	command *exec.Cmd
	// inside is where the chat's folder is, for a process in a container.
	inside    string
	variables map[string]string // the extension's own
	enclosed  *sandbox.Enclosed // nil outside a sandbox
	temp      string            // a folder that was made for it
	lent      bool              // another program starts it
}

// planEnclosed is the plan of an extension, in its sandbox.
func (m *Manager) planEnclosed(ctx context.Context, c config, folder string) (plan, error) {
	planned, err := m.plan(ctx, c, folder)
	if err == nil {
		err = m.enclose(&planned, c, folder)
	}
	return planned, err
}

// plan finds and vets the program of an extension.
func (m *Manager) plan(ctx context.Context, c config, folder string) (plan, error) {
	variables, err := m.variables(ctx, c)
	if err != nil {
		return plan{}, err
	}
	if c.Container != "" {
		return m.planInContainer(ctx, c, folder, variables)
	}
	env, err := m.envFor(ctx, variables)
	if err != nil {
		return plan{}, err
	}
	env = append(runtimes.PythonEnv(c.Cmd, c.Args), env...) // the last of a name counts, so the entry's own wins
	if cwd := substitute(c.Cwd, variables); filepath.IsAbs(cwd) {
		folder = cwd
	} else {
		folder = filepath.Join(folder, cwd)
	}
	if _, err := os.Stat(folder); err != nil {
		return plan{}, chat.NewProblem("problem.folderMissing", "path", folder).Offer(chat.RemedyExtensions)
	}
	program, err := process.Find(c.Cmd, folder, env)
	if err != nil {
		return plan{}, c.notStarted(err)
	}
	if err := m.vetProgram(ctx, c, program); err != nil {
		return plan{}, err
	}
	if c.Type == settings.TypePython {
		if err := writeFile(c.Args[len(c.Args)-1], c.Code); err != nil {
			return plan{}, err
		}
	}
	command, err := process.Command(folder, env, program, withSecrets(c.Args, variables)...)
	return plan{command: command, variables: variables}, err
}

func (m *Manager) planInContainer(
	ctx context.Context,
	c config,
	folder string,
	variables map[string]string,
) (plan, error) {
	if c.SHA256 != "" {
		return plan{}, chat.NewProblem("problem.containerChecksum", "name", c.title()).Offer(chat.RemedySettings)
	}
	for name := range variables {
		if container.SteersEngine(name) {
			return plan{}, chat.NewProblem("problem.dangerousVariable", "variable", name).Offer(chat.RemedyExtensions)
		}
	}
	env, err := m.envFor(ctx, nil)
	if err != nil {
		return plan{}, err
	}
	box, err := container.Find(ctx, c.Container, env)
	if err != nil {
		return plan{}, err
	}
	inside := box.Folder(folder)
	cwd := substitute(c.Cwd, variables)
	if !path.IsAbs(cwd) {
		cwd = path.Join(inside, cwd)
	}
	words := withSecrets(c.command(), variables)
	if c.Type == settings.TypePython {
		words = append(words[:len(words)-1], "-c", c.Code) // our file is not in there
	}
	words, env = box.Exec(cwd, variables, words)
	command, err := process.Command("", env, words[0], words[1:]...)
	return plan{command: command, inside: inside}, err
}

var secretSlot = regexp.MustCompile(`\$\{secret:(\w+)\}`)

// withSecrets serves the servers that take their key only as an argument. A plain
// ${NAME} is left alone, since it may be meant for a shell that the command starts.
func withSecrets(args []string, variables map[string]string) []string {
	filled := make([]string, len(args))
	for i, arg := range args {
		filled[i] = secretSlot.ReplaceAllStringFunc(
			arg,
			func(slot string) string { return variables[secretSlot.FindStringSubmatch(slot)[1]] },
		)
	}
	return filled
}

func writeFile(path, text string) error {
	if old, err := os.ReadFile(path); err == nil && string(old) == text {
		return nil // Windows replaces no file that another process is reading
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.Replace(path, []byte(text))
}

func (c config) notStarted(err error) error {
	if !errors.Is(err, exec.ErrNotFound) && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if runtime, known := c.runtime(); known {
		return chat.NewProblem("problem.extensionRuntime", "name", c.title(), "runtime", runtime.Title()).
			Offer(chat.RemedyExtensions)
	}
	return chat.NewProblem("problem.extensionMissing", "name", c.title(), "program", c.Cmd).
		Because(err).
		Offer(chat.RemedyExtensions)
}
