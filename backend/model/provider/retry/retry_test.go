package retry

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

// A script fails with each of its errors in turn, and then answers.
type script struct {
	errs  []error
	asked []time.Time
}

func (s *script) Reply(context.Context, provider.Request, func(chat.Delta)) (chat.Reply, error) {
	s.asked = append(s.asked, time.Now())
	if len(s.asked) <= len(s.errs) {
		return chat.Reply{}, s.errs[len(s.asked)-1]
	}
	return chat.Reply{Text: "hi"}, nil
}

func refused(status int, retryAfter string) error {
	return provider.Endpoint{Key: "a-key"}.Refused(status, http.Header{"Retry-After": {retryAfter}}, "")
}

func times(n int, err error) []error { return slices.Repeat([]error{err}, n) }

func TestOnlyWhatCanPassIsAskedAgain(t *testing.T) {
	offline := provider.Endpoint{}.ConnectionFailure(
		&net.OpError{Op: "dial", Err: errors.New("network is unreachable")},
	)
	window := Policy{Attempts: 3, WaitOffline: true}
	terminal := Policy{Attempts: 3}
	for _, tc := range []struct {
		name     string
		policy   Policy
		errs     []error
		requests int
		problem  string
	}{
		{"server faults that pass", window, []error{refused(500, ""), refused(503, "")}, 3, ""},
		{"server faults that last", window, times(9, refused(502, "")), 3, "problem.server"},
		{"rate limit", window, times(1, refused(429, "")), 2, ""},
		{"shut out for an hour", window, times(1, refused(429, "3600")), 1, "problem.busy"},
		{"spent credit", window, times(1, refused(402, "1")), 1, "problem.credit"},
		{"wrong key", window, times(1, refused(401, "")), 1, "problem.key"},
		{"an error of our own", window, times(1, errors.New("bug")), 1, "problem.unexpected"},
		{"offline in the window", window, append(times(100, offline), refused(500, "")), 102, ""},
		{"offline in a terminal", terminal, times(100, offline), 3, "problem.offline"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				inner := &script{errs: tc.errs}
				var countdowns []time.Time
				reply, err := Wrap(inner, tc.policy).Reply(t.Context(), provider.Request{}, func(d chat.Delta) {
					countdowns = append(countdowns, d.Wait.Until)
				})
				problem := ""
				if err != nil {
					problem = chat.AsProblem(err).Phrase.Key
				}
				if problem != tc.problem || len(inner.asked) != tc.requests || reply.Empty() != (err != nil) {
					t.Errorf("%d requests gave %q, %v", len(inner.asked), reply.Text, err)
				}
				if !slices.EqualFunc(countdowns, inner.asked[1:], time.Time.Equal) {
					t.Errorf("counted down to %v, asked again at %v", countdowns, inner.asked[1:])
				}
			})
		})
	}
}

func TestRetryAfterSetsTheCountdown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, asDate := range []bool{false, true} {
			value := "90"
			want := time.Now().Add(90 * time.Second)
			if asDate {
				value = want.UTC().Format(http.TimeFormat)
			}
			var wait chat.Wait
			_, err := Wrap(&script{errs: times(1, refused(429, value))}, Policy{Attempts: 2}).
				Reply(t.Context(), provider.Request{}, func(d chat.Delta) { wait = *d.Wait })
			if err != nil || !wait.Until.Equal(want) || wait.Problem.Phrase.Key != "problem.busy" {
				t.Errorf("%s: %+v, %v", value, wait, err)
			}
		}
	})
}

func TestPausesDoubleUpToALimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pauses []time.Duration
		_, _ = Wrap(&script{errs: times(7, refused(500, ""))}, Policy{Attempts: 8}).
			Reply(t.Context(), provider.Request{}, func(d chat.Delta) { pauses = append(pauses, time.Until(d.Wait.Until)) })
		if !slices.EqualFunc(pauses, []float64{1, 2, 4, 8, 16, 20, 20}, func(pause time.Duration, most float64) bool {
			return pause.Seconds() <= most && pause.Seconds() >= most*0.75
		}) {
			t.Errorf("pauses = %v", pauses)
		}
	})
}

func TestStopEndsThePauseWithNoFurtherRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		inner := &script{errs: times(1, refused(429, "60"))}
		_, err := Wrap(inner, Policy{Attempts: 3}).Reply(ctx, provider.Request{}, func(chat.Delta) { cancel() })
		if !errors.Is(err, context.Canceled) || len(inner.asked) != 1 {
			t.Errorf("%d requests, %v", len(inner.asked), err)
		}
	})
}
