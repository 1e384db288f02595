package chat

import (
	"errors"
	"fmt"
	"testing"
)

func TestTheDetailOfAWrappedProblemHasNoKey(t *testing.T) {
	inner := NewProblem("problem.downloadFailed", "host", "example.test").Because(errors.New("HTTP 500"))
	outer := NewProblem("problem.unexpected").Because(fmt.Errorf("get prices: %w", inner))
	if want := "get prices: HTTP 500"; outer.Detail != want {
		t.Errorf("got %q, want %q", outer.Detail, want)
	}
}
