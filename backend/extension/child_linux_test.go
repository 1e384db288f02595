package extension

import (
	"fmt"
	"strconv"
	"syscall"
	"testing"

	"gander/backend/testkit"
)

func TestACrashIsNoticedThoughADaemonKeepsThePipeOpen(t *testing.T) {
	t.Parallel()
	b := newFixture(t)
	b.add("Kit", `sh -c 'setsid sleep 120 & printf $! > daemon; exec "$@"' sh `+testkit.ServerCommand())
	set := b.tools()
	daemon, err := strconv.Atoi(testkit.Read(t, b.folder, "daemon"))
	testkit.OK(t, err)
	defer func() { _ = syscall.Kill(daemon, syscall.SIGKILL) }()

	ended := make(chan error, 1)
	go func() {
		_, err := try(t.Context(), set, "kit__crash")
		ended <- err
	}()
	testkit.Contains(t, fmt.Sprint(testkit.Receive(t, ended)), "stopped during the call")
}
