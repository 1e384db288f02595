package gate

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// catchPanic turns a panic into an error, so that a bug on the way of one call does not take the app down with it.
func catchPanic(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a call met a panic", "stack", string(debug.Stack()))
			err = fmt.Errorf("%v", cause)
		}
	}()
	work()
	return nil
}

// panicked is the refusal of a call that met a panic before it began.
func panicked(cause error) *refusal {
	return failed(fmt.Sprintf("Gander broke while it looked at this call: %v", cause))
}
