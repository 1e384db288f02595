package extension

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const refusalBytes = 4 << 10

var (
	// errNoSession is an answer that reads as if the server had forgotten the session.
	errNoSession = errors.New("the server refused the request")
	// errExpired means that a call has not run, because its session was gone.
	errExpired = errors.New("not run, because the server keeps ending the session")
)

// aboutSession matches the words with which many servers answer an unknown session with a 400.
// The protocol asks for a 404.
var aboutSession = regexp.MustCompile(`(?i)session|not initiali[sz]ed`)

// post sends a message, and counts it for its call unless the server refuses it unread.
// It returns a forgotten session as an error, since at that response the SDK would give up the other calls too.
func (r *remote) post(request *http.Request) (*http.Response, error) {
	call, _ := request.Context().Value(callKey{}).(*activeCall)
	count := func(delta int32) {
		if call != nil {
			call.delivered.Add(delta)
		}
	}
	if call == nil {
		// A server may close an idle connection just as we use it. With this mark, which is not
		// sent, Go tries a new one. A call never gets it, since it may have run.
		request.Header["Idempotency-Key"] = nil
	}
	count(1)
	response, err := r.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	r.status.Store(int32(response.StatusCode))
	switch response.StatusCode {
	case http.StatusUnauthorized, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		count(-1)
	case http.StatusNotFound, http.StatusBadRequest:
		if err := sessionRefusal(request, response); err != nil {
			count(-1)
			return nil, err
		}
	}
	return response, nil
}

// sessionRefusal returns an error for a response that says that the session is unknown, and closes it.
// It leaves any other response to be read.
func sessionRefusal(request *http.Request, response *http.Response) error {
	if request.Header.Get("Mcp-Session-Id") == "" {
		return nil
	}
	body := response.Body
	// If the body cannot be read, the status alone decides.
	start, _ := io.ReadAll(io.LimitReader(body, refusalBytes))
	lacksMethod := gjson.GetBytes(start, "error.code").Int() == jsonrpc.CodeMethodNotFound
	if lacksMethod || response.StatusCode == http.StatusBadRequest && !aboutSession.Match(start) {
		response.Body = readCloser{Reader: io.MultiReader(bytes.NewReader(start), body), close: body.Close}
		return nil
	}
	body.Close()
	return fmt.Errorf("%w: %s %s", errNoSession, response.Status, bytes.TrimSpace(start))
}

// hasExpired reports whether a call failed because the session is gone. A tool that has run may
// answer with the same status, so a ping has to be turned away too.
func (c *connection) hasExpired(call *activeCall, err error) bool {
	failedOtherwise := !errors.Is(err, errNoSession) && call.delivered.Load() > 0
	if !c.isLegacy() || failedOtherwise || c.remote.wantsKey() {
		return false
	}
	ctx, cancel := context.WithTimeout(call.ctx, defaultTiming.healthLimit)
	defer cancel()
	err = c.session.Ping(ctx, nil)
	if errors.Is(err, errNoSession) || errors.Is(err, mcp.ErrSessionMissing) ||
		errors.Is(err, mcp.ErrConnectionClosed) {
		c.remote.expired.Store(true)
		return true
	}
	return false
}
