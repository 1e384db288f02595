package background

import (
	"context"
	"errors"
	"io"
	"testing"

	"gander/backend/testkit"
)

func TestWaitOutlastsTheJobsThatCancelEnds(t *testing.T) {
	group := NewGroup()
	ended := false
	started := group.Go(func() {
		<-group.Context().Done()
		ended = true
	})
	testkit.Equal(t, started, true)
	group.Cancel()
	group.Wait()
	testkit.Equal(t, ended, true)
}

func TestACancelledGroupRunsNothing(t *testing.T) {
	group := NewGroup()
	fail := func() error { return io.EOF }
	testkit.Equal(t, errors.Is(group.Do(fail), io.EOF), true)
	group.Cancel()
	testkit.Equal(t, group.Go(func() { t.Error("the job ran") }), false)
	testkit.Equal(t, errors.Is(group.Do(fail), context.Canceled), true)
	group.Wait()
}
