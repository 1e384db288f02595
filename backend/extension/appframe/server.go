// Package appframe serves the pages of MCP Apps. They are strangers' code, so they come from a
// port of their own, which has no services behind it, under a policy that they cannot shed.
package appframe

import (
	"context"
	"crypto/rand"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// holdDrops is added to each page. A file or link that is dropped on a frame
// would otherwise replace the whole window with itself.
const holdDrops = `<script>for (const type of ["dragover", "drop"]) addEventListener(type, (event) => {
	if (event.dataTransfer.types.some((kind) => kind === "Files" || kind === "text/uri-list")) event.preventDefault();
})</script>`

// A Server listens from its first page on. The zero value is ready.
type Server struct {
	mu     sync.Mutex
	server *http.Server
	origin string
	// pages is keyed by path.
	pages map[string]Page
}

// Serve shows a page at an address that cannot be guessed, until ctx ends.
func (s *Server) Serve(ctx context.Context, page Page) (address string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server == nil {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			return "", err
		}
		server := &http.Server{Handler: http.HandlerFunc(s.show), ReadHeaderTimeout: 10 * time.Second}
		s.server = server
		s.origin = "http://" + listener.Addr().String()
		s.pages = map[string]Page{}
		// Serve always returns an error, which after Close only says so.
		go func() { _ = server.Serve(listener) }()
	}
	path := "/" + rand.Text()
	s.pages[path] = page
	context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.pages, path)
	})
	return s.origin + path, nil
}

func (s *Server) show(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	page, found := s.pages[r.URL.Path]
	s.mu.Unlock()
	header := w.Header()
	header.Set("Content-Security-Policy", page.Domains.policy())
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Dns-Prefetch-Control", "off")
	if !found {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	// A write fails only if the frame has gone.
	_, _ = io.WriteString(w, page.HTML+holdDrops)
}

// Close stops listening.
func (s *Server) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server != nil {
		// Gander is closing, so nothing can be done about a failure.
		_ = s.server.Close()
	}
}
