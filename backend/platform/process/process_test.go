package process

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

const roleVariable = "PROCESS_TEST_ROLE"

// TestMain lets the test binary play a child. A role is a list of steps, and "start" hands the rest to a new process.
func TestMain(m *testing.M) {
	step, rest, _ := strings.Cut(os.Getenv(roleVariable), " ")
	for ; step != ""; step, rest, _ = strings.Cut(rest, " ") {
		switch step {
		case "start", "leave":
			child := play(rest)
			child.Stdout = os.Stdout
			ready, _ := child.StderrPipe()
			_ = child.Start()
			_, _ = io.Copy(io.Discard, ready)
			rest = "linger"
			if step == "leave" {
				os.Exit(0)
			}
		// This role starts a tree as Gander does, and then waits to be killed.
		case "own":
			child := play(rest)
			child.Stdout = os.Stdout
			ready, writer, _ := os.Pipe()
			child.Stderr = writer
			_, _ = Start(child)
			_, _ = ready.Read(make([]byte, 1))
			rest = "ready linger"
		case "linger":
			fmt.Fprintln(os.Stderr)
			_ = os.Stderr.Close()
			time.Sleep(20 * time.Second)
			fmt.Println("survived")
			os.Exit(0)
		case "ready":
			fmt.Println("ready")
		case "quote":
			fmt.Printf("%q", os.Args[1:])
			os.Exit(0)
		case "fail":
			os.Exit(3)
		default:
			escape(step)
		}
	}
	os.Exit(m.Run())
}

func play(role string) *exec.Cmd {
	self, _ := os.Executable()
	command := exec.Command(self) //nolint:noctx // ending it is what is being tested
	command.Env = append(os.Environ(), roleVariable+"="+role, "GORACE=atexit_sleep_ms=0")
	return command
}

// start returns a tree that has said "ready", and a check that all of it is
// gone: its output ends only when the last process that holds the pipe does.
func start(t *testing.T, role string) (*Tree, func()) {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { reader.Close() })
	defer writer.Close()
	command := play(role)
	command.Stdout = writer
	tree, err := Start(command)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tree.Kill)
	writer.Close()
	output := bufio.NewReader(reader)
	if line, err := output.ReadString('\n'); line != "ready\n" {
		t.Fatalf("the tree said %q, %v", line, err)
	}
	return tree, func() {
		t.Helper()
		if rest, _ := io.ReadAll(output); len(rest) > 0 {
			t.Errorf("a descendant %s", rest)
		}
	}
}

func TestKillEndsTheWholeTree(t *testing.T) {
	for _, role := range []string{
		"start start ready linger",
		"start deaf ready linger",
		"start session start ready linger",
		"start leave group ready linger",
		"start leave start session ready linger",
	} {
		t.Run(role, func(t *testing.T) {
			t.Parallel()
			tree, expectGone := start(t, role)
			tree.Kill()
			if tree.Wait() == nil {
				t.Error("a killed child counts as a success")
			}
			expectGone()
		})
	}
}

func TestWhatAChildLeavesBehindIsKilled(t *testing.T) {
	for _, role := range []string{"leave ready linger", "leave group ready linger"} {
		t.Run(role, func(t *testing.T) {
			t.Parallel()
			tree, expectGone := start(t, role)
			if err := tree.Wait(); err != nil {
				t.Error(err)
			}
			expectGone()
		})
	}
}

func TestWaitTellsHowTheChildItselfEnded(t *testing.T) {
	for role, want := range map[string]int{"fail": 3, "leave linger": 0} {
		command := play(role)
		command.Stdout = &Capture{}
		tree, err := Start(command)
		if err != nil {
			t.Fatal(err)
		}
		<-tree.Exited()
		if exit, failed := errors.AsType[*exec.ExitError](
			tree.Wait(),
		); failed && exit.ExitCode() != want ||
			(tree.Wait() == nil) != (want == 0) {
			t.Errorf("%s: got %v", role, tree.Wait())
		}
	}
	if _, err := Start(exec.CommandContext(t.Context(), "no-such-program")); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("a missing program gave %v", err)
	}
}

func TestCleanEnvKeepsOnlyWhatIsListed(t *testing.T) {
	kept := map[string]bool{
		"PATH":           true,
		"LC_TIME":        true,
		"XDG_DATA_DIRS":  true,
		"OPENAI_API_KEY": false,
		"PATH_TOKEN":     false,
		"HTTPS_PROXY":    false,
	}
	for name, want := range kept {
		t.Setenv(name, "value")
		env := CleanEnv("EXTRA=1")
		if got := slices.ContainsFunc(
			env,
			func(entry string) bool { return strings.EqualFold(entry, name+"=value") },
		); got != want ||
			env[len(env)-1] != "EXTRA=1" {
			t.Errorf("%s: kept = %v, last = %s", name, got, env[len(env)-1])
		}
	}
}

func TestCaptureKeepsBothEndsInBoundedMemory(t *testing.T) {
	for _, size := range []int{1, 7, 10_000} {
		capture := &Capture{Keep: 4}
		text := "head" + strings.Repeat(".", 5000) + "tail"
		for piece := range slices.Chunk([]byte(text), size) {
			_, _ = capture.Write(piece)
		}
		got := capture.String()
		if !strings.HasPrefix(got, "head\n[…") || !strings.HasSuffix(got, "tail") || strings.Count(got, ".") > 4 ||
			capture.Len() != len(text) {
			t.Errorf("pieces of %d gave %q and a length of %d", size, got, capture.Len())
		}
	}
	for text, want := range map[string]string{"abc天de": "abc天de", "a\xffb": "a\uFFFDb"} {
		capture := &Capture{Keep: 4}
		fmt.Fprint(capture, text)
		if capture.String() != want {
			t.Errorf("got %q, want %q", capture, want)
		}
	}
}

func TestATreeDoesNotOutliveAnOwnerThatIsKilled(t *testing.T) {
	owner := play("own start deaf session linger")
	pipe, _ := owner.StdoutPipe()
	if err := owner.Start(); err != nil {
		t.Fatal(err)
	}
	output := bufio.NewReader(pipe)
	if line, err := output.ReadString('\n'); line != "ready\n" {
		t.Fatalf("the owner said %q, %v", line, err)
	}
	_ = owner.Process.Kill()
	if rest, _ := io.ReadAll(output); len(rest) > 0 {
		t.Errorf("a descendant %s", rest)
	}
	_ = owner.Wait()
}
