// Package webserver serves Gander's interface to a browser on the same computer.
//
// Whoever can call the services can run commands as the user. So the server
// listens on loopback only, wants a token that is made at launch, and checks
// Host and Origin against pages that try to reach it from the user's browser.
package webserver

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"gander/backend/chat"
	"gander/backend/client/api"
	"gander/backend/host/tasks"
)

// maxRequestBytes allows for escaping, which can make a message six times as long.
const maxRequestBytes = 6*tasks.MaxPromptBytes + 1<<20

// A Server is the interface on a loopback port.
type Server struct {
	listener net.Listener
	token    string
	hosts    []string
}

// Listen takes a port, or any free one for 0.
func Listen(ctx context.Context, port int) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, chat.NewProblem("problem.port", "port", strconv.Itoa(port)).Because(err)
	}
	address := listener.Addr().String()
	// The listener's own address is well formed.
	_, taken, _ := net.SplitHostPort(address)
	return &Server{listener: listener, token: rand.Text(), hosts: []string{address, "localhost:" + taken}}, nil
}

// URL is the address to open. The token is in the fragment, which browsers send to no server.
func (s *Server) URL() string { return "http://" + s.hosts[0] + "/#token=" + s.token }

// Serve answers until ctx ends.
func (s *Server) Serve(ctx context.Context, services *api.API, assets fs.FS) error {
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(assets))
	mux.HandleFunc("POST /api/{method}", func(w http.ResponseWriter, r *http.Request) { s.call(services, w, r) })
	server := &http.Server{Handler: s.guard(mux), ReadHeaderTimeout: 10 * time.Second}
	// Serve reports the outcome of closing.
	unwatch := context.AfterFunc(ctx, func() { _ = server.Close() })
	defer unwatch()

	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guard refuses requests that come from another site's page.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		isForeignOrigin := origin != "" && origin != "http://"+r.Host
		if !slices.Contains(s.hosts, r.Host) || isForeignOrigin {
			http.Error(w, "Gander answers only its own page.", http.StatusForbidden)
			return
		}
		// The page's own policy cannot forbid framing, which would let another page steer clicks onto "Allow".
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		next.ServeHTTP(w, r)
	})
}

func (s *Server) call(services *api.API, w http.ResponseWriter, r *http.Request) {
	// The token comes in a header, because a cookie would also go to every other port of this computer.
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.token)) != 1 {
		http.Error(w, "Open the link that Gander printed when it started.", http.StatusUnauthorized)
		return
	}
	arguments, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil {
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	// Writing fails only if the page has gone.
	_, _ = w.Write(services.Call(r.Context(), r.PathValue("method"), arguments))
}
