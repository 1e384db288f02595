package network

import (
	"context"
	"net/url"
	"sync"
	"time"
)

// scriptLifetime is how old an answer of the set-up script may be before it is asked again.
const scriptLifetime = 2 * time.Minute

// A proxyScript remembers what the system's set-up script (a PAC file) has answered for each server.
// Windows searches the network for one at every question, which can take seconds.
type proxyScript struct {
	ask func(*url.URL) string

	mu      sync.Mutex
	answers map[string]*scriptAnswer
}

type scriptAnswer struct {
	ready chan struct{}
	// These are set once ready is closed.
	proxy string
	given time.Time
}

// proxyFor returns the host of the proxy for an address, or "". Requests to one server share one question.
func (s *proxyScript) proxyFor(ctx context.Context, address *url.URL) (string, error) {
	answer := s.answerFor(&url.URL{Scheme: address.Scheme, Host: address.Host, Path: "/"})
	select {
	case <-answer.ready:
		return answer.proxy, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (s *proxyScript) answerFor(server *url.URL) *scriptAnswer {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, answer := range s.answers {
		if answer.isStale() {
			delete(s.answers, name)
		}
	}
	if answer := s.answers[server.String()]; answer != nil {
		return answer
	}
	if s.answers == nil {
		s.answers = map[string]*scriptAnswer{}
	}
	answer := &scriptAnswer{ready: make(chan struct{})}
	s.answers[server.String()] = answer
	go func() {
		answer.proxy = s.ask(server)
		answer.given = time.Now()
		close(answer.ready)
	}()
	return answer
}

func (a *scriptAnswer) isStale() bool {
	select {
	case <-a.ready:
		return time.Since(a.given) > scriptLifetime
	default:
		return false
	}
}
