package extension

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"gander/backend/testkit"
)

// A sessionProxy stands before a real server. It counts the calls that it lets in, and can forget every session.
type sessionProxy struct {
	status int
	words  string
	// instead may answer a call that has been let in.
	instead func(http.ResponseWriter) (answered bool)
	calls   atomic.Int32
	// known says for each session whether it is still good.
	known sync.Map
}

func (d *sessionProxy) forget() {
	d.known.Range(func(id, _ any) bool { d.known.Store(id, false); return true })
}

func (d *sessionProxy) intercept(w http.ResponseWriter, r *http.Request) bool {
	id := r.Header.Get("Mcp-Session-Id")
	if good, _ := d.known.LoadOrStore(id, true); id != "" && good == false {
		http.Error(w, d.words, d.status)
		return true
	}
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	if !bytes.Contains(body, []byte("tools/call")) {
		return false
	}
	d.calls.Add(1)
	return d.instead != nil && d.instead(w)
}

func TestAnExpiredSessionIsRenewedUnseenAndEachCallRunsOnce(t *testing.T) {
	for _, d := range []*sessionProxy{
		{status: http.StatusNotFound, words: "session not found"},
		{status: http.StatusNotFound, words: `{"jsonrpc":"2.0","id":"server-error","error":{"code":-32600,"message":"Session not found"}}`},
		{status: http.StatusBadRequest, words: `{"jsonrpc":"2.0","error":{"code":-32000,"message":"Bad Request: No valid session ID provided"}}`},
	} {
		b := withRemote(t, d.intercept)
		set := b.tools()
		for range 3 {
			d.forget()
			var calls sync.WaitGroup
			for range 8 {
				calls.Go(func() {
					if output, err := try(t.Context(), set, "far__ping"); output.Text != "pong" {
						t.Errorf("after %s: %v", d.words, err)
					}
				})
			}
			calls.Wait()
		}
		testkit.Equal(t, d.calls.Load(), 3*8)
		testkit.Equal(t, b.card("far").Health, HealthOn)
	}
}

func TestACallThatMayHaveRunIsNotSentAgain(t *testing.T) {
	d := &sessionProxy{status: http.StatusNotFound}
	for want, instead := range map[string]func(http.ResponseWriter){
		"no such order":          func(w http.ResponseWriter) { http.Error(w, "no such order", http.StatusNotFound) },
		"checkout session ended": func(w http.ResponseWriter) { http.Error(w, "checkout session ended", http.StatusBadRequest) },
		"EOF":                    func(http.ResponseWriter) { d.forget(); panic(http.ErrAbortHandler) },
	} {
		d.calls.Store(0)
		d.instead = func(w http.ResponseWriter) bool {
			isFirst := d.calls.Load() == 1
			if isFirst {
				instead(w)
			}
			return isFirst
		}
		set := withRemote(t, d.intercept).tools()
		_, err := try(t.Context(), set, "far__ping")
		testkit.Contains(t, fmt.Sprint(err), want)
		testkit.Equal(t, d.calls.Load(), 1)
		testkit.Equal(t, use(t, set, "far__ping"), "pong")
	}
}

func TestAServerThatEndsEverySessionAtACallIsNotTriedForEver(t *testing.T) {
	d := &sessionProxy{status: http.StatusNotFound}
	d.instead = func(w http.ResponseWriter) bool {
		d.forget()
		w.WriteHeader(http.StatusNotFound)
		return true
	}
	_, err := try(t.Context(), withRemote(t, d.intercept).tools(), "far__ping")
	testkit.Contains(t, fmt.Sprint(err), "keeps ending the session")
	testkit.Equal(t, d.calls.Load(), 2)
}
