// Package retry is the one policy for asking a provider again.
package retry

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

const (
	firstPause   = time.Second
	longestPause = 20 * time.Second
	// A server that asks for more than this has shut Gander out, and the user should know.
	longestRetryAfter = 10 * time.Minute
)

// A Policy says how long to keep trying.
type Policy struct {
	// Attempts is the most requests made for one reply, the first included.
	Attempts int
	// WaitOffline tries without limit while the provider cannot be reached.
	WaitOffline bool
}

// Wrap returns a provider that asks inner again when that can help, and
// announces each pause with a [chat.Wait].
func Wrap(inner provider.Provider, policy Policy) provider.Provider {
	return retrying{inner: inner, policy: policy}
}

type retrying struct {
	inner  provider.Provider
	policy Policy
}

func (r retrying) Reply(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	attempts := 0
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		reply, err := r.inner.Reply(ctx, request, show)
		failure, _ := errors.AsType[*provider.Failure](err)
		if failure == nil || ctx.Err() != nil {
			return reply, err
		}
		if failure.Kind != provider.Unreachable || !r.policy.WaitOffline {
			attempts++
		}
		isWorthRetrying := failure.Kind != provider.Permanent && failure.RetryAfter <= longestRetryAfter
		if !isWorthRetrying || attempts >= r.policy.Attempts {
			return chat.Reply{}, err
		}

		// The jitter keeps chats that failed together from coming back together.
		wait := max(failure.RetryAfter, pause-rand.N(pause/4))
		show(chat.Delta{Wait: &chat.Wait{Problem: *failure.Problem, Until: time.Now().Add(wait)}})
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return chat.Reply{}, ctx.Err()
		}
	}
}
