package web

import (
	"context"
	"errors"
	"io"
	"time"

	"gander/backend/extension/tool"
)

const silenceLimit = time.Minute

var errSilent = errors.New("the server sent nothing for a minute")

// A watch ends a request whose server has fallen silent. Time that the user takes to answer does not count.
type watch struct {
	timer *time.Timer
	stop  context.CancelCauseFunc
}

func watched(ctx context.Context, call tool.Invocation) (context.Context, *watch) {
	ctx, stop := context.WithCancelCause(ctx)
	w := &watch{timer: time.NewTimer(silenceLimit), stop: stop}
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-w.timer.C:
				if !call.Waited() {
					stop(errSilent)
				}
				w.timer.Reset(silenceLimit)
			}
		}
	}()
	return ctx, w
}

// Write notes that something has arrived.
func (w *watch) Write(data []byte) (int, error) {
	w.timer.Reset(silenceLimit)
	return len(data), nil
}

// copy fails if there is more than limit.
func (w *watch) copy(to io.Writer, from io.Reader, limit int64, tooLarge error) (int64, error) {
	copied, err := io.Copy(io.MultiWriter(w, to), io.LimitReader(from, limit+1))
	if copied > limit {
		err = tooLarge
	}
	return copied, err
}
