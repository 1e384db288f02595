package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	gopdfium "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"gander/backend/office/reading"
)

const (
	maxMemory = 1 << 30
	maxTime   = 2 * time.Minute
	// headStart is how long the first file has the processor to itself before the compiler starts.
	headStart = time.Second
	// compileWorkers is few, because each takes some 280 MB while it works.
	compileWorkers = 2
)

// sharedEngine is made at the first PDF.
var sharedEngine = sync.OnceValue(func() *engine {
	folder, err := os.UserCacheDir()
	if err != nil {
		return newEngine("")
	}
	return newEngine(filepath.Join(folder, "gander", cacheName()))
})

// An engine runs PDFium. Compiling PDFium takes four seconds of processor time, so the result is kept on disk. Until
// it is there, files are read by an interpreter, which starts in a tenth of that time and runs twenty times slower.
// A program that ends before the compiler does leaves no cache, and so the next one interprets again.
type engine struct {
	// cacheFolder is empty if the system has no place for caches.
	cacheFolder string
	isCached    bool
	compiled    *lazyPool
	// interpreting is held for reading while the interpreter is in use, and for writing to close it.
	interpreting sync.RWMutex
	interpreted  *lazyPool
	// retired is done once the interpreter is to be used no more.
	retired          context.Context
	retire           func()
	closeInterpreter func()
}

func newEngine(cacheFolder string) *engine {
	e := &engine{cacheFolder: cacheFolder, isCached: cacheFolder != "" && holdsCompiledCode(cacheFolder)}
	e.compiled = newLazyPool(e.compile)
	e.interpreted = newLazyPool(func() (gopdfium.Pool, error) {
		return newPool(wazero.NewRuntimeConfigInterpreter(), 1)
	})
	e.retired, e.retire = context.WithCancel(e.compiled.made)
	e.closeInterpreter = sync.OnceFunc(e.releaseInterpreter)
	if !e.isCached {
		context.AfterFunc(e.retired, e.closeInterpreter)
	}
	return e
}

// cacheName changes with the libraries, so that the code of an older PDFium is not taken for a filled cache.
func cacheName() string {
	parts := []string{"pdfium"}
	if build, isKnown := debug.ReadBuildInfo(); isKnown {
		for _, module := range build.Deps {
			if strings.HasSuffix(module.Path, "/go-pdfium") || strings.HasSuffix(module.Path, "/wazero") {
				parts = append(parts, module.Version)
			}
		}
	}
	return strings.Join(parts, "-")
}

func holdsCompiledCode(folder string) bool {
	// A folder that cannot be listed holds nothing of use.
	files, _ := fs.Glob(os.DirFS(folder), "*/*")
	// wazero writes to a temporary file, which stays if the program ends just then.
	return slices.ContainsFunc(files, func(file string) bool { return filepath.Ext(file) != ".tmp" })
}

// A job is work for PDFium. It may be stopped and begun again, so it keeps nothing outside its result.
type job func(*pdfium) (reading.Content, error)

// run does a job in a fresh instance, so that nothing of one file is left for the next.
// A job is in bulk if it is one of many, as for an index.
func (e *engine) run(ctx context.Context, isInBulk bool, work job) (reading.Content, error) {
	if ctx.Err() != nil {
		return reading.Content{}, context.Cause(ctx)
	}
	tooSlow := fmt.Errorf("%w: reading took more than %v; ask for fewer pages", reading.ErrTooLarge, maxTime)
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, tooSlow)
	defer cancel()
	if !e.isCached {
		content, err := e.interpret(ctx, isInBulk, work)
		if !errors.Is(err, errRetired) {
			return content, err
		}
	}
	return e.compiled.run(ctx, work)
}

// errRetired ends a job in the interpreter, because beginning again with the compiled code is quicker.
var errRetired = errors.New("the interpreter is retired")

// interpret does a job in the interpreter, and sees to it that the compiler starts.
func (e *engine) interpret(ctx context.Context, isInBulk bool, work job) (reading.Content, error) {
	e.interpreting.RLock()
	defer e.interpreting.RUnlock()
	if e.retired.Err() != nil {
		return reading.Content{}, errRetired
	}
	e.interpreted.start()
	if isInBulk {
		// Work in bulk that outlasts the head start needs the compiled code anyway, and the interpreter beside the
		// compiler would take half as much memory again.
		time.AfterFunc(headStart, func() {
			e.retire()
			e.compiled.start()
		})
	} else {
		time.AfterFunc(headStart, e.compiled.start)
		defer e.compiled.start()
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stop := context.AfterFunc(e.retired, func() { cancel(errRetired) })
	defer stop()
	return e.interpreted.run(ctx, work)
}

// releaseInterpreter waits for the jobs in the interpreter to stop, and gives its memory back.
func (e *engine) releaseInterpreter() {
	e.interpreting.Lock()
	interpreted := e.interpreted
	e.interpreted = nil
	e.interpreting.Unlock()
	<-interpreted.made.Done()
	if interpreted.err == nil {
		// Closing fails only for a pool that is closed already.
		_ = interpreted.pool.Close()
	}
	debug.FreeOSMemory()
}

// compile loads the compiled code from the cache, or makes it. A cache that is full, read-only or damaged only makes
// the start slow.
func (e *engine) compile() (gopdfium.Pool, error) {
	workers := compileWorkers
	if e.retired.Err() != nil {
		// Work in bulk must stay within 500 MB, so one worker takes over the memory that the interpreter had.
		e.closeInterpreter()
		workers = 1
		go collectOftenUntil(e.compiled.made)
	}
	config := wazero.NewRuntimeConfig()
	if e.cacheFolder == "" {
		return newPool(config, workers)
	}
	cache, err := wazero.NewCompilationCacheWithDir(e.cacheFolder)
	if err != nil {
		return newPool(config, workers)
	}
	pool, err := newPool(config.WithCompilationCache(cache), workers)
	if err != nil {
		// Without the damaged cache, the next program makes a new one. If it stays, that one fails here too.
		_ = os.RemoveAll(e.cacheFolder)
		return newPool(config, workers)
	}
	return pool, nil
}

// collectOftenUntil keeps the compiler's garbage from doubling the heap, which has few pointers and so is quick to
// collect. The last collection comes after the compiler, so that the heap does not grow to its size again.
func collectOftenUntil(done context.Context) {
	for done.Err() == nil {
		select {
		case <-done.Done():
		case <-time.After(300 * time.Millisecond):
		}
		debug.FreeOSMemory()
	}
}

func newPool(config wazero.RuntimeConfig, workers int) (gopdfium.Pool, error) {
	const wasmPage = 64 << 10
	ctx := experimental.WithCompilationWorkers(context.Background(), workers)
	return webassembly.Init(webassembly.Config{
		Context: experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(newLinearMemory)),
		RuntimeConfig: config.
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(maxMemory / wasmPage).
			WithCloseOnContextDone(true),
		MaxTotal: max(runtime.GOMAXPROCS(0), 2),
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		// Without a file system of its own, PDFium is given the whole disk.
		FSConfig: wazero.NewFSConfig(),
	})
}

// A lazyPool is a pool of instances that is made in the background when it is first wanted.
type lazyPool struct {
	build func() (gopdfium.Pool, error)
	start func()
	// made is done once pool or err is set.
	made context.Context
	pool gopdfium.Pool
	err  error
}

func newLazyPool(build func() (gopdfium.Pool, error)) *lazyPool {
	made, finish := context.WithCancel(context.Background())
	l := &lazyPool{build: build, made: made}
	l.start = sync.OnceFunc(func() {
		go func() {
			defer finish()
			l.pool, l.err = l.build()
		}()
	})
	return l
}

func (l *lazyPool) run(ctx context.Context, work job) (content reading.Content, err error) {
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
	}()
	defer reading.RecoverAsDamaged(&err)
	l.start()
	select {
	case <-l.made.Done():
	case <-ctx.Done():
		return content, ctx.Err()
	}
	if l.err != nil {
		return content, fmt.Errorf("the PDF reader did not start: %w", l.err)
	}
	instance, err := l.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return content, fmt.Errorf("the PDF reader did not start: %w", err)
	}
	// The instance is thrown away whether or not it closes cleanly.
	defer instance.Close()
	return work(bind(ctx, instance))
}
