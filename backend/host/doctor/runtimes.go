package doctor

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/process"
	"gander/backend/platform/runtimes"
)

// A virus scanner can hold up a program's first start.
const versionTimeout = 30 * time.Second

// Runtimes checks the programs that extensions and the model on this computer are run with.
type Runtimes struct {
	// Env gives the PATH that extensions get.
	Env func(ctx context.Context) ([]string, error)
	// NeededBy names the extensions that are switched on and need a runtime.
	NeededBy func(runtime runtimes.Runtime) []string
	// StartLlama starts llama.cpp with no model. Its problem is problem.noLlama if that is not installed.
	StartLlama func(ctx context.Context) error
}

// Step starts each runtime that is installed.
func (r Runtimes) Step() Step {
	return Step{Doing: chat.NewPhrase("doctor.tryingRuntimes"), Try: r.try}
}

func (r Runtimes) try(ctx context.Context) []Finding {
	return []Finding{
		r.tryForExtensions(ctx, runtimes.Node, "npx"),
		r.tryForExtensions(ctx, runtimes.UV, "uvx"),
		r.tryLlama(ctx),
	}
}

// tryForExtensions starts a runtime. It only looks for the launcher, since starting npx may ask a registry for updates.
func (r Runtimes) tryForExtensions(ctx context.Context, runtime runtimes.Runtime, launcher string) Finding {
	check := string(runtime)
	added, err := r.Env(ctx)
	if err != nil {
		return failed(check, err)
	}
	env := process.CleanEnv(added...)
	path, err := process.Find(string(runtime), "", env)
	if err == nil {
		_, err = process.Find(launcher, "", env)
	}
	if err != nil {
		return r.missing(runtime)
	}
	version, err := versionOf(ctx, path, env)
	if err != nil {
		broken := chat.NewProblem("doctor.runtimeBroken", "runtime", runtime.Title(), "path", path)
		return failed(check, broken.Because(err))
	}
	finding := works(check, chat.NewPhrase("doctor.runtime", "runtime", runtime.Title()))
	finding.Detail = version + "\n" + path
	return finding
}

func (r Runtimes) missing(runtime runtimes.Runtime) Finding {
	names := r.NeededBy(runtime)
	if len(names) == 0 {
		return notInstalled(runtime)
	}
	problem := chat.NewProblem("doctor.runtimeNeeded", "runtime", runtime.Title(), "names", strings.Join(names, ", "))
	return failed(string(runtime), problem.Offer(chat.RemedyExtensions))
}

func notInstalled(runtime runtimes.Runtime) Finding {
	return note(string(runtime), chat.NewPhrase("doctor.runtimeAbsent", "runtime", runtime.Title()))
}

func (r Runtimes) tryLlama(ctx context.Context) Finding {
	check := string(runtimes.Llama)
	err := r.StartLlama(ctx)
	switch {
	case chat.IsProblem(err, "problem.noLlama"):
		return notInstalled(runtimes.Llama)
	case err != nil:
		return failed(check, err)
	default:
		return works(check, chat.NewPhrase("doctor.runtime", "runtime", runtimes.Llama.Title()))
	}
}

func versionOf(ctx context.Context, path string, env []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	command, err := process.Command(os.TempDir(), env, path, "--version")
	if err != nil {
		return "", err
	}
	output := &process.Capture{Keep: detailBytes / 2}
	command.Stdout = output
	command.Stderr = output
	tree, err := process.Start(command)
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, tree.Kill)()
	if err := tree.Wait(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return strings.TrimSpace(output.String()), nil
}
