package process

import (
	"errors"
	"syscall"
	"testing"
	"time"
)

func TestAChildHoldsNoPipeThatWasLeftOpenToIt(t *testing.T) {
	var pipe [2]int
	if err := syscall.Pipe2(pipe[:], syscall.O_NONBLOCK); err != nil {
		t.Fatal(err)
	}
	defer syscall.Close(pipe[0])
	start(t, "ready linger")
	_ = syscall.Close(pipe[1])
	// Another test's child may hold it for the moment between its fork and its start.
	for range 100 {
		if _, err := syscall.Read(pipe[0], make([]byte, 1)); !errors.Is(err, syscall.EAGAIN) {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Error("the pipe has not ended")
}
