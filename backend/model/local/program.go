package local

import (
	"context"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/process"
	"gander/backend/platform/runtimes"
)

const (
	serverName = "llama-server"
	// A virus scanner reads a new program through before it may start, and a graphics driver compiles its shaders.
	runTimeout = 3 * time.Minute
	// startedMarker is a file in the folder of the Vulkan build, once that has been seen to start.
	startedMarker = "proven"
	keptOutput    = 4000
)

// A program is one of llama.cpp's, with the environment to run it in.
type program struct {
	path string
	env  []string
	// isOwn is set if Gander has downloaded it, and so may write beside it.
	isOwn bool
}

// Install downloads llama.cpp from its makers, unless it is on the PATH or here already, and proves that it starts.
func (r *Runner) Install(ctx context.Context, progress func(done, total int64)) error {
	if found, err := r.locate(ctx); err == nil && !found.isOwn {
		return found.checkStarts(ctx)
	}
	err := r.installBuild(ctx, runtimes.LlamaVulkan, progress)
	mark := filepath.Join(runtimes.LlamaVulkan.Home(r.folder), startedMarker)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil:
		return os.WriteFile(mark, nil, 0o600)
	}
	slog.Info("llama.cpp's Vulkan build is passed over", "error", err)
	// The marker is there only if this build once worked, so it is usually missing.
	_ = os.Remove(mark)
	return r.installBuild(ctx, runtimes.Llama, progress)
}

func (r *Runner) installBuild(ctx context.Context, build runtimes.Runtime, progress func(done, total int64)) error {
	var installer *runtimes.Installer
	installer = runtimes.NewInstaller(r.folder, r.http, func() {
		done, total, _ := installer.Progress(build)
		progress(done, total)
	})
	if err := installer.Install(ctx, build); err != nil {
		return err
	}
	env, err := r.env(ctx)
	if err != nil {
		return err
	}
	installed, err := r.ownProgram(build, process.CleanEnv(env...))
	if err != nil {
		return err
	}
	return installed.checkStarts(ctx)
}

// Check proves that llama.cpp starts, and downloads nothing.
func (r *Runner) Check(ctx context.Context) error {
	found, err := r.locate(ctx)
	if err != nil {
		return err
	}
	return found.checkStarts(ctx)
}

// locate returns the server on the PATH, else the build that can use the graphics chip, else the plain one.
func (r *Runner) locate(ctx context.Context) (program, error) {
	env, err := r.env(ctx)
	if err != nil {
		return program{}, err
	}
	env = process.CleanEnv(env...)
	if path, err := process.Find(serverName, r.folder, env); err == nil {
		return program{path: path, env: env}, nil
	}
	if exists(filepath.Join(runtimes.LlamaVulkan.Home(r.folder), startedMarker)) {
		return r.ownProgram(runtimes.LlamaVulkan, env)
	}
	return r.ownProgram(runtimes.Llama, env)
}

func (r *Runner) ownProgram(build runtimes.Runtime, env []string) (program, error) {
	path, err := process.Find(serverName, r.folder, process.CleanEnv("PATH="+build.Home(r.folder)))
	if err != nil {
		return program{}, chat.NewProblem("problem.noLlama").Offer(chat.RemedyModel).Because(err)
	}
	return program{path: path, env: env, isOwn: true}, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// beside returns another of the programs that came with this one.
func (p program) beside(name string) (program, error) {
	folder := filepath.Dir(p.path)
	path, err := process.Find(name, folder, process.CleanEnv("PATH="+folder))
	return program{path: path, env: p.env, isOwn: p.isOwn}, err
}

// with returns the program with more variables.
func (p program) with(variables ...string) program {
	p.env = slices.Concat(p.env, variables)
	return p
}

// withoutGraphics hides Vulkan's drivers, since a broken one can end the program merely by being loaded.
func (p program) withoutGraphics() program {
	return p.with("VK_LOADER_DRIVERS_DISABLE=*", "VK_LOADER_LAYERS_DISABLE=~all~")
}

// checkStarts fails, with the cause, if the program cannot start even on the processor.
func (p program) checkStarts(ctx context.Context) error {
	_, err := p.runOnProcessor(ctx, "--version")
	return err
}

// runOnProcessor is like run. With no driver to blame, a crash on Windows is worth a try with another C++ runtime.
func (p program) runOnProcessor(ctx context.Context, args ...string) (string, error) {
	p = p.withoutGraphics()
	output, err := p.run(ctx, args...)
	if !p.isOwn || !chat.IsProblem(err, "problem.llamaRuntime") {
		return output, err
	}
	copyVCRuntime(filepath.Dir(p.path), func() bool {
		output, err = p.run(ctx, args...)
		return err == nil
	})
	return output, err
}

// run waits for the program to end, and returns its standard output.
func (p program) run(ctx context.Context, args ...string) (string, error) {
	answer := &process.Capture{Keep: 64 << 10}
	output := &process.Capture{Keep: keptOutput}
	tree, err := p.start(io.MultiWriter(answer, output), output, args...)
	if err != nil {
		return "", err
	}
	limited, cancel := context.WithTimeout(ctx, runTimeout)
	defer cancel()
	select {
	case <-tree.Exited():
		err = tree.Wait()
	case <-limited.Done():
		tree.Kill()
		err = limited.Err()
	}
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		return "", exitStatusOf(err, output.String()).programProblem()
	}
	return answer.String(), nil
}

func (p program) start(stdout, stderr io.Writer, args ...string) (*process.Tree, error) {
	command, err := process.Command(filepath.Dir(p.path), p.env, p.path, args...)
	if err != nil {
		return nil, err
	}
	command.Stdout = stdout
	command.Stderr = stderr
	tree, err := process.Start(command)
	if err != nil {
		return nil, exitStatusOf(err, "").programProblem()
	}
	return tree, nil
}
