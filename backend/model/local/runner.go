// Package local runs a model on this computer, with llama.cpp's server, for as long as it is needed.
package local

import (
	"context"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

const (
	// DefaultWindow holds a long task, and takes about a gigabyte.
	DefaultWindow = 32_768
	idleLimit     = 10 * time.Minute
)

// graphicsError matches the errors, Vulkan's and Metal's, of a server that survives the failure of its graphics chip.
var graphicsError = regexp.MustCompile(`vk::|Compute error`)

// A Runner keeps at most one model in memory.
type Runner struct {
	folder    string
	http      *http.Client
	env       func(context.Context) ([]string, error)
	idleLimit time.Duration

	// turn is a lock that can be waited for with a context. It is held for each request, since the server answers one
	// at a time, and guards the fields below.
	turn   chan struct{}
	server *server
	idle   *time.Timer
	closed bool
	// failedOnGraphics holds the models' files that stay on the processor for this launch.
	failedOnGraphics map[string]bool
}

// NewRunner returns a runner that keeps what it downloads in a folder. env gives the PATH to search.
func NewRunner(folder string, client *http.Client, env func(context.Context) ([]string, error)) *Runner {
	return &Runner{
		folder: folder, http: client, env: env, idleLimit: idleLimit,
		turn: make(chan struct{}, 1), failedOnGraphics: map[string]bool{},
	}
}

func (r *Runner) weights() string { return filepath.Join(r.folder, "weights") }

// takeTurn waits until no request is under way. The caller ends its turn with endTurn.
func (r *Runner) takeTurn(ctx context.Context) error {
	select {
	case r.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *Runner) endTurn() { <-r.turn }

// Use waits for its turn, loads a model unless that is in memory, and passes its client to work.
func (r *Runner) Use(ctx context.Context, file string, window int, work func(provider.Client) error) (err error) {
	if err := r.takeTurn(ctx); err != nil {
		return err
	}
	defer r.endTurn()
	if r.closed {
		return context.Canceled
	}
	wanted := configFor(file, window)
	if r.server == nil || !r.server.serves(wanted) {
		r.unload()
		r.server, err = r.load(ctx, wanted)
		if err != nil {
			return err
		}
	}
	defer r.unloadWhenIdle()
	err = work(r.server.client)
	if err == nil || ctx.Err() != nil {
		return err
	}
	hasDied := r.server.hasDied(err)
	switch {
	// The error is one that callers try again after, and that try runs on the processor.
	case !r.server.onProcessor && (hasDied || graphicsError.MatchString(err.Error())):
		r.failedOnGraphics[file] = true
		r.unload()
	case hasDied:
		return r.server.failure()
	}
	return err
}

// load starts a server on the graphics chip if there is one, and on the processor if that is faster or the chip fails.
func (r *Runner) load(ctx context.Context, wanted serverConfig) (*server, error) {
	if err := Check(wanted.file); err != nil {
		return nil, err
	}
	found, err := r.locate(ctx)
	if err != nil {
		return nil, err
	}
	if r.failedOnGraphics[wanted.file] || r.speed().prefersProcessor() {
		return r.start(ctx, found, wanted, true)
	}
	started, err := r.start(ctx, found, wanted, false)
	if err == nil || ctx.Err() != nil {
		return started, err
	}
	slog.Info("a model did not load, so it is tried on the processor alone", "error", err)
	started, err = r.start(ctx, found, wanted, true)
	r.failedOnGraphics[wanted.file] = err == nil
	return started, err
}

func (r *Runner) unloadWhenIdle() {
	if r.idle != nil {
		r.idle.Stop()
	}
	r.idle = time.AfterFunc(r.idleLimit, func() {
		select {
		case r.turn <- struct{}{}:
			r.unload()
			r.endTurn()
		default:
			// The server is in use again, and that request sets a new timer.
		}
	})
}

func (r *Runner) unload() {
	if r.server != nil {
		r.server.tree.Kill()
		r.server = nil
	}
}

// Remove deletes all that was downloaded.
func (r *Runner) Remove() error {
	select {
	case r.turn <- struct{}{}:
		defer r.endTurn()
	default:
		return chat.NewProblem("problem.modelInUse")
	}
	r.unload()
	return os.RemoveAll(r.folder)
}

// Close waits for the request under way, and frees the memory.
func (r *Runner) Close() {
	r.turn <- struct{}{}
	defer r.endTurn()
	r.closed = true
	r.unload()
}
