package pdf

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"gander/backend/office/reading"
)

const (
	pdfiumMemory = 1 << 30
	wasmPage     = 64 << 10
)

// pdfiumPool starts at the first PDF. Compiling takes seconds, so the result is kept on disk.
var pdfiumPool = sync.OnceValues(func() (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(pdfiumMemory / wasmPage).
		WithCloseOnContextDone(true)
	start := func(config wazero.RuntimeConfig) (pdfium.Pool, error) {
		return webassembly.Init(webassembly.Config{
			Context: experimental.WithCompilationWorkers(
				context.Background(),
				runtime.GOMAXPROCS(0),
			),
			RuntimeConfig: config,
			MaxTotal:      runtime.GOMAXPROCS(0),
			Stdout:        io.Discard,
			Stderr:        io.Discard,
			FSConfig:      wazero.NewFSConfig(), // without one, it is given the whole disk
		})
	}
	// A cache that is full, read-only or damaged only makes the start slow.
	if folder, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(folder, "gander")); err == nil {
			if pool, err := start(config.WithCompilationCache(cache)); err == nil {
				return pool, nil
			}
		}
	}
	return start(config)
})

// withPDFium lends a fresh instance, so that nothing of one file is left for the next, and ends it with the context.
func withPDFium(ctx context.Context, use func(pdfium.Pdfium) error) error {
	started := make(chan struct{})
	go func() {
		defer close(started)
		_, _ = pdfiumPool() // asked for again below
	}()
	select {
	case <-started:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	pool, err := pdfiumPool()
	if err != nil {
		return fmt.Errorf("the PDF reader did not start: %w", err)
	}
	ctx, cancel := context.WithTimeoutCause(
		ctx,
		pdfTime,
		fmt.Errorf("%w: reading took more than %v; ask for fewer pages", reading.ErrTooLarge, pdfTime),
	)
	defer cancel()
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return fmt.Errorf("the PDF reader did not start: %w", err)
	}
	spare := context.AfterFunc(ctx, func() { _ = instance.Kill() })
	defer func() {
		if spare() {
			_ = instance.Close() // it is thrown away either way
		}
	}()
	err = use(instance)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
