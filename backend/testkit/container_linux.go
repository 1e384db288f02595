package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A Container is a real container, run by a Podman whose storage is the test's own.
type Container struct {
	ID     string
	t      testing.TB
	podman string
}

// NewContainer starts a container of busybox with these mounts, each "outside:inside", and makes its
// Podman the only engine that Gander asks. If this machine cannot run one, it ends the test as [Missing] does.
func NewContainer(t testing.TB, mounts ...string) *Container {
	t.Helper()
	NeedProgram(t, "podman")
	busybox := NeedProgram(t, "busybox")
	folder, err := os.MkdirTemp("", "pod") //nolint:usetesting // Podman refuses a long path
	OK(t, err)
	// Podman may leave files that belong to a mapped user. They are in the temporary folder, and do no harm.
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	wrapper := fmt.Sprintf("#!/bin/sh\nexec podman --root %[1]s/root --runroot %[1]s/run --tmpdir %[1]s/tmp "+
		"--storage-driver vfs --runtime runc --events-backend none \"$@\"\n", folder)
	c := &Container{ID: "gander-test", t: t, podman: Write(t, folder, "podman", wrapper)}
	system := filepath.Join(folder, "system")
	OK(t, os.Chmod(Write(t, system, "bin/busybox", Read(t, busybox)), 0o700))
	OK(t, os.Chmod(c.podman, 0o700))
	for _, name := range []string{"sh", "sleep", "pwd"} {
		OK(t, os.Symlink("busybox", filepath.Join(system, "bin", name)))
	}

	args := strings.Fields("run -d --network=none --ulimit nofile=1024:1024 --ulimit nproc=1024:1024 --name " + c.ID)
	for _, mount := range mounts {
		args = append(args, "-v", mount)
	}
	// Removing fails if the container never started, which is reported below.
	t.Cleanup(func() { _, _ = c.run("rm", "--force", "--time", "0", c.ID) })
	if output, err := c.run(append(args, "--rootfs", system, "/bin/sleep", "600")...); err != nil {
		Missing(t, "a machine that can run a container: %s", output)
	}
	t.Setenv("GANDER_CONTAINER_ENGINE", c.podman)
	return c
}

func (c *Container) run(args ...string) ([]byte, error) {
	return exec.Command(c.podman, args...).CombinedOutput() //nolint:noctx // it also runs once the test has ended
}

// Do runs a command of Podman's on the container, such as "kill" or "start".
func (c *Container) Do(verb string) {
	c.t.Helper()
	if output, err := c.run(verb, c.ID); err != nil {
		c.t.Fatalf("%s: %s", verb, output)
	}
}
