package local

import (
	"context"
	"crypto/rand"
	"net"
	"strconv"
	"time"

	"github.com/pbnjay/memory"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/completions"
	"gander/backend/model/provider/wire"
	"gander/backend/platform/process"
)

const (
	// loadTimeout is long, because a large model takes minutes to load from a slow disk.
	loadTimeout = 10 * time.Minute
	pollEvery   = 100 * time.Millisecond
)

// A serverConfig is what a server is started for.
type serverConfig struct {
	file string
	// projector is the file that lets the model see, if there is one.
	projector string
	window    int
}

func configFor(file string, window int) serverConfig {
	wanted := serverConfig{file: file, window: window}
	if exists(projectorOf(file)) {
		wanted.projector = projectorOf(file)
	}
	return wanted
}

func (s serverConfig) arguments(port string, onProcessor bool) []string {
	args := []string{
		"--model", s.file,
		"--host", "127.0.0.1",
		"--port", port,
		"--ctx-size", strconv.Itoa(s.window),
		"--parallel", "1",
		"--jinja",
	}
	if s.projector != "" {
		args = append(args, "--mmproj", s.projector)
	}
	if onProcessor {
		args = append(args, "--device", "none", "--no-mmproj-offload")
	}
	return args
}

// cacheLimits bounds what the server keeps of earlier prompts, which is otherwise 8 GiB and 32 copies of the model's
// state.
// The limits are environment variables, since an older server on the PATH ignores those where it would refuse a flag.
func cacheLimits(memoryBytes uint64) []string {
	mebibytes := min(max(memoryBytes>>20/16, 512), 2048)
	return []string{"LLAMA_ARG_CACHE_RAM=" + strconv.FormatUint(mebibytes, 10), "LLAMA_ARG_CTX_CHECKPOINTS=4"}
}

// A server is a running llama-server.
type server struct {
	config      serverConfig
	onProcessor bool
	tree        *process.Tree
	output      *process.Capture
	client      provider.Client
}

func (r *Runner) start(ctx context.Context, p program, wanted serverConfig, onProcessor bool) (*server, error) {
	port, err := freePort(ctx)
	if err != nil {
		return nil, err
	}
	// Without a key, any web page could use the server.
	endpoint := provider.Endpoint{Title: "llama.cpp", BaseURL: "http://127.0.0.1:" + port + "/v1", Key: rand.Text()}
	p = p.with("LLAMA_API_KEY=" + endpoint.Key).with(cacheLimits(memory.TotalMemory())...)
	if onProcessor {
		p = p.withoutGraphics()
	}
	s := &server{
		config:      wanted,
		onProcessor: onProcessor,
		output:      &process.Capture{Keep: keptOutput},
		client:      completions.New(endpoint, r.http),
	}
	s.tree, err = p.start(s.output, s.output, wanted.arguments(port, onProcessor)...)
	if err != nil {
		return nil, err
	}
	if err := s.awaitLoaded(ctx, wire.New(endpoint, r.http)); err != nil {
		s.tree.Kill()
		return nil, err
	}
	return s, nil
}

func freePort(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}

func (s *server) awaitLoaded(ctx context.Context, link *wire.Link) error {
	limited, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	for {
		body, err := link.Do(limited, link.Endpoint.BaseURL+"/health", nil)
		if err == nil {
			return body.Close()
		}
		select {
		case <-time.After(pollEvery):
			continue
		case <-s.tree.Exited():
		case <-limited.Done():
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return s.failure()
	}
}

func (s *server) serves(wanted serverConfig) bool {
	select {
	case <-s.tree.Exited():
		return false
	default:
		return s.config == wanted
	}
}

// hasDied reports whether a request failed because the server has gone, which it may do a moment after its connection.
func (s *server) hasDied(err error) bool {
	if !chat.IsProblem(err, "problem.cut") && !chat.IsProblem(err, "problem.notRunning") {
		return false
	}
	select {
	case <-s.tree.Exited():
		return true
	case <-time.After(time.Second):
		return false
	}
}

// failure ends the server, if it has not ended by itself, and says what went wrong.
func (s *server) failure() *chat.Problem {
	s.tree.Kill()
	return exitStatusOf(s.tree.Wait(), s.output.String()).modelProblem()
}
