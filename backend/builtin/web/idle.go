package web

import (
	"context"
	"errors"
	"io"
	"time"

	"gander/backend/extension/tool"
)

const idleLimit = time.Minute

var errIdle = errors.New("the server sent nothing for a minute")

// An idleTimer ends a request whose server has fallen silent. Time that the user takes to answer does not count.
type idleTimer struct {
	timer *time.Timer
	stop  context.CancelCauseFunc
}

// withIdleTimer returns a context that its timer cancels. The caller must stop the timer.
func withIdleTimer(ctx context.Context, call tool.Invocation) (context.Context, *idleTimer) {
	ctx, stop := context.WithCancelCause(ctx)
	t := &idleTimer{timer: time.NewTimer(idleLimit), stop: stop}
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-t.timer.C:
				if !call.Waited() {
					stop(errIdle)
				}
				t.timer.Reset(idleLimit)
			}
		}
	}()
	return ctx, t
}

// Write notes that something has arrived.
func (t *idleTimer) Write(data []byte) (int, error) {
	t.timer.Reset(idleLimit)
	return len(data), nil
}

// copy copies while it keeps the timer from running out. It fails with tooLarge after limit bytes.
func (t *idleTimer) copy(to io.Writer, from io.Reader, limit int64, tooLarge error) (int64, error) {
	copied, err := io.Copy(io.MultiWriter(t, to), io.LimitReader(from, limit+1))
	if copied > limit {
		err = tooLarge
	}
	return copied, err
}
