package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"gander/backend/testkit"
)

func init() {
	roles["namespace"] = func([]string) error {
		child := exec.CommandContext(context.Background(), "/bin/true")
		child.SysProcAttr = &unix.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER}
		return child.Run()
	}
	roles["device"] = func([]string) error {
		socket, _ := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
		untie := unix.BindToDevice(socket, "")
		device, _ := unix.GetsockoptString(socket, unix.SOL_SOCKET, unix.SO_BINDTODEVICE)
		return fmt.Errorf("%s, %w", device, untie)
	}
	roles["fastopen"] = func(args []string) error {
		address, _ := net.ResolveTCPAddr("tcp", args[0])
		socket, _ := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
		return unix.Sendto(
			socket,
			[]byte("hello"),
			unix.MSG_FASTOPEN,
			&unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: address.Port},
		)
	}
	roles["gander"] = func(args []string) error {
		command := exec.CommandContext(context.Background(), "/bin/sh", "-c", args[1])
		folder, _ := os.Getwd()
		run, err := Sandbox{Kind: Kind(args[0])}.Start(command, Policy{Write: []string{folder}})
		if err != nil {
			return err
		}
		return errors.Join(os.WriteFile("started", nil, 0o600), run.Wait())
	}
}

func TestACommandHasNoPrivileges(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		testkit.Contains(f, f.works(`cat /proc/self/status; "$SELF" namespace`),
			"CapEff:\t0000000000000000", "CapPrm:\t0000000000000000", "NoNewPrivs:\t1", "operation not permitted")
		// The last descriptor is that of the listing itself.
		testkit.Equal(f, f.works("exec ls /proc/self/fd"), "0\n1\n2\n3\n")
		if f.Kind == Bubblewrap {
			testkit.Contains(f, f.works("cat /proc/1/status"), "Seccomp:\t2")
		}
	})
}

func TestAbstractSocketsAreOutOfReach(t *testing.T) {
	inEachKind(t, func(f *fixture) { f.cannotDial(f.listen("unix", fmt.Sprint("@gander-test-", os.Getpid())).Addr()) })
}

func TestLandlockLeavesOnlyTheProxy(t *testing.T) {
	f := newFixture(t, Landlock)
	datagrams, err := (&net.ListenConfig{}).ListenPacket(t.Context(), "udp", "127.0.0.1:0")
	testkit.OK(t, err)
	defer datagrams.Close()
	f.cannotDial(datagrams.LocalAddr())
	testkit.Equal(t, f.works(`"$SELF" device`), "device lo, operation not permitted\n")
	testkit.Equal(
		t,
		f.works(`"$SELF" fastopen `+f.listen("tcp", "127.0.0.1:0").Addr().String()),
		"fastopen operation not permitted\n",
	)
}

func TestLandlockIsRefusedWhereItCannotHoldTheNetwork(t *testing.T) {
	_, err := newRuleset(abiPorts - 1)
	testkit.Contains(t, fmt.Sprint(err), "Linux 6.7")
}

func TestAFailedSetUpRunsNothing(t *testing.T) {
	f := newFixture(t, Bubblewrap)
	// Without this folder, the command has none to start in.
	f.policy.Write = nil
	_, output, err := f.start("echo ran")
	testkit.Contains(t, fmt.Sprint(err, output), "not set up", "bwrap:")
	testkit.Lacks(t, output.String(), "ran\n")
}

func TestADaemonDiesWithGander(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		f.needs("setsid")
		testkit.OK(f, unix.Mkfifo(filepath.Join(f.folder, "pipe"), 0o600))
		pipe, err := os.OpenFile(filepath.Join(f.folder, "pipe"), os.O_RDONLY|unix.O_NONBLOCK, 0)
		testkit.OK(f, err)
		defer pipe.Close()

		gander := exec.CommandContext(
			f.Context(),
			envValue(f.env, "SELF"),
			"gander",
			string(f.Kind),
			`(setsid sh -c 'touch up; sleep 60' > pipe &); sleep 60`,
		)
		// The killed process will not get to remove its temp folder.
		f.env = append(f.env, "TMPDIR="+f.TempDir())
		gander.Dir, gander.Env = f.folder, f.env
		testkit.OK(f, gander.Start())
		testkit.Eventually(f, "the daemon runs", func() bool { return len(testkit.Names(f.folder)) == 4 })
		testkit.OK(f, gander.Process.Kill())
		_ = gander.Wait()

		// The pipe ends when its last writer is gone.
		testkit.OK(f, pipe.SetDeadline(time.Now().Add(testkit.Patience)))
		_, err = pipe.Read(make([]byte, 1))
		testkit.Equal(f, fmt.Sprint(err), "EOF")
	})
}

func BenchmarkEmptyCommand(b *testing.B) {
	for _, kind := range append(kinds(), None) {
		b.Run(string(kind), func(b *testing.B) {
			for b.Loop() {
				command := exec.CommandContext(b.Context(), "/bin/true")
				command.Dir = "/"
				run, err := Sandbox{Kind: kind}.Start(command, Policy{})
				testkit.OK(b, err)
				testkit.OK(b, run.Wait())
				run.Close()
			}
		})
	}
}
