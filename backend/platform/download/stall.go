package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"time"
)

const stallTimeout = time.Minute

var errStalled = errors.New("nothing arrived")

// get sends a GET request. It limits silence and not the whole request, since a large file may take hours.
func get(
	ctx context.Context,
	client *http.Client,
	address string,
	header http.Header,
	limit time.Duration,
) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(limit, func() { cancel(fmt.Errorf("%w for %s", errStalled, limit)) })
	defer timer.Stop()
	response, err := client.Do(request.WithContext(ctx))
	if err != nil {
		defer cancel(nil)
		return nil, causeOf(ctx, err)
	}
	response.Body = watchedBody{body: response.Body, ctx: ctx, cancel: cancel, timer: timer, limit: limit}
	return response, nil
}

// A watchedBody runs the timer only while it waits, so that a slow disk is no stall.
type watchedBody struct {
	body   io.ReadCloser
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	limit  time.Duration
}

func (w watchedBody) Read(into []byte) (int, error) {
	w.timer.Reset(w.limit)
	defer w.timer.Stop()
	n, err := w.body.Read(into)
	return n, causeOf(w.ctx, err)
}

func (w watchedBody) Close() error {
	defer w.cancel(nil)
	return w.body.Close()
}

// causeOf tells a stall from a cancellation, which HTTP/2 reports alike.
func causeOf(ctx context.Context, err error) error {
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
