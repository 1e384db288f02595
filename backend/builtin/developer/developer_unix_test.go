//go:build unix

package developer

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

func TestAnEditKeepsTheModeAndTheLink(t *testing.T) {
	f := newFixture(t)
	script := f.put("script", "old")
	link := filepath.Join(f.folder, "link")
	testkit.OK(t, os.Chmod(script, 0o751))
	testkit.OK(t, os.Symlink("script", link))
	f.use("edit_file", "path", "link", "old_text", "old", "new_text", "new")

	testkit.Equal(t, testkit.Read(t, script), "new")
	info, err := os.Stat(script)
	testkit.OK(t, err)
	testkit.Equal(t, info.Mode().Perm(), 0o751)
	_, err = os.Readlink(link)
	testkit.OK(t, err)
}

func TestALinkDoesNotLeadOut(t *testing.T) {
	f := newFixture(t)
	outside := disk.Real(t.TempDir())
	testkit.OK(t, os.Symlink(outside, filepath.Join(f.folder, "door")))
	preview := f.preview("write_file", "path", "door/new/a", "content", "x")
	testkit.Equal(t, preview.Place, filepath.Join(outside, "new/a"))
	f.refusal("write_file", "path", "door/new/a", "content", "x")

	// Nor does one that was made after the plan.
	call := f.invocation("write_file", testkit.Arguments("path", "later/a", "content", "x"))
	testkit.OK(t, os.Symlink(outside, filepath.Join(f.folder, "later")))
	_, err := f.tools.Lookup("write_file").Call(t.Context(), call)
	testkit.Equal(t, err != nil, true)

	// A link to nothing is shown as inside, so it must not be written through.
	testkit.OK(t, os.Symlink(filepath.Join(outside, "absent"), filepath.Join(f.folder, "dangling")))
	f.refusal("write_file", "path", "dangling", "content", "x")
	f.refusal("write_file", "path", "dangling/a", "content", "x")
	testkit.Equal(t, testkit.Names(outside), nil)
}

func TestAPipeIsNotWaitedOn(t *testing.T) {
	f := newFixture(t)
	testkit.OK(t, syscall.Mkfifo(filepath.Join(f.folder, "pipe"), 0o600))
	testkit.Contains(t, f.refusal("read_file", "path", "pipe"), "not an ordinary file")
	testkit.Contains(t, f.refusal("write_file", "path", "pipe", "content", "x"), "not an ordinary file")
	testkit.Contains(t, f.use("search_files", "query", "x"), "Not searched, as of an unknown kind: 1 with no ending.")
}

func TestACommandRunsInTheFolderWithoutInput(t *testing.T) {
	f := newFixture(t)
	testkit.Equal(t, f.use("shell", "command", `pwd -P; cat; echo aside >&2`), f.folder+"\naside")
	testkit.Equal(t, f.use("shell", "command", "true"), "(The command succeeded and printed nothing.)")
	testkit.Contains(t, f.refusal("shell", "command", "echo so far; exit 3"), "exit status 3", "so far")
}

func TestEndlessOutputKeepsBothEnds(t *testing.T) {
	output := newFixture(t).use("shell", "command", "echo first; head -c 3200000 /dev/zero | tr -c x x; echo last")
	testkit.Contains(t, output, "first", "was not kept", "last")
	if len(output) > 3*keptBytes+100 {
		t.Errorf("%d bytes were kept", len(output))
	}
}

func TestOutputStreamsAndStopKillsTheTree(t *testing.T) {
	f := newFixture(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	call := f.invocation(
		"shell",
		testkit.Arguments("command", testkit.StubbornCommand, "timeout_secs", testkit.Patience.Seconds()),
	)
	call.Progress = func(output string) {
		if strings.Contains(output, "started") {
			stop()
		}
	}
	_, err := f.tools.Lookup("shell").Call(ctx, call)
	testkit.Equal(t, errors.Is(err, context.Canceled), true)
	testkit.Gone(t, testkit.StubbornPIDs(t, f.folder)...)
}

func TestTheTimeLimitKillsTheTree(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	testkit.Contains(
		t,
		f.refusal("shell", "command", testkit.StubbornCommand, "timeout_secs", 1),
		"time limit of 1s",
		"started",
	)
	testkit.Gone(t, testkit.StubbornPIDs(t, f.folder)...)
}

func TestWhatACommandLeavesBehindIsKilled(t *testing.T) {
	f := newFixture(t)
	testkit.Equal(t, f.use("shell", "command", strings.TrimSuffix(testkit.StubbornCommand, "; wait")), "started")
	testkit.Gone(t, testkit.StubbornPIDs(t, f.folder)...)
}
