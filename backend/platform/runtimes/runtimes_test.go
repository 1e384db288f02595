package runtimes

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gander/backend/platform/process"
	"gander/backend/testkit"
)

const nodeZip = "node-v26.12.0-win-x64.zip"

// installer is for Windows, whose archives every system can unpack.
func (m *fakeMirror) installer(root string) *Installer {
	i := NewInstaller(root, m.Client(), func() {})
	i.platform = platform{"windows", "amd64"}
	return i
}

func breakOff(w http.ResponseWriter, _ *http.Request, archive []byte) {
	w.Header().Set("Content-Length", strconv.Itoa(len(archive)))
	_, _ = w.Write(archive[:400])
	w.(http.Flusher).Flush()
}

// hangUntil sends the start of an archive, and the rest once resume is closed.
func hangUntil(resume <-chan struct{}) func(http.ResponseWriter, *http.Request, []byte) {
	return func(w http.ResponseWriter, r *http.Request, archive []byte) {
		breakOff(w, r, archive)
		select {
		case <-resume:
			_, _ = w.Write(archive[400:])
		case <-r.Context().Done():
		}
	}
}

func start(ctx context.Context, i *Installer) <-chan error {
	result := make(chan error, 1)
	go func() { result <- i.Install(ctx, Node) }()
	return result
}

func startAndHang(ctx context.Context, t *testing.T, i *Installer) <-chan error {
	result := start(ctx, i)
	testkit.Eventually(t, "some has arrived", func() bool { done, _, _ := i.Progress(Node); return done == 400 })
	return result
}

// A waitingContext tells when its Install waits for another. Install derives a context first, which is one look.
type waitingContext struct {
	context.Context
	looks chan struct{}
}

func (c waitingContext) Done() <-chan struct{} {
	select {
	case c.looks <- struct{}{}:
	default:
	}
	return nil
}

func startSecond(t *testing.T, i *Installer) <-chan error {
	ctx := waitingContext{context.WithoutCancel(t.Context()), make(chan struct{}, 2)}
	result := start(ctx, i)
	testkit.Receive(t, ctx.looks)
	testkit.Receive(t, ctx.looks)
	return result
}

func TestAProgramIsTracedToItsRuntime(t *testing.T) {
	for program, want := range map[string]string{
		"node": "Node.js", "NPX.CMD": "Node.js", "npm": "Node.js", "Node.exe": "Node.js", "uv": "uv", "uvx.exe": "uv",
		"": "", "docker": "", "nodemon": "", "/opt/bin/npx": "", `C:\node\npx.cmd`: "",
	} {
		r, found := Providing(program)
		testkit.Equal(t, fmt.Sprint(program, r.Title(), found), fmt.Sprint(program, want, want != ""))
	}
}

func TestEachPlatformGetsItsOwnBuilds(t *testing.T) {
	for p, want := range map[platform][]string{
		{"windows", "amd64"}: {"node-v26.12.0-win-x64.zip", "uv-x86_64-pc-windows-msvc.zip"},
		{"windows", "arm64"}: {"node-v26.12.0-win-arm64.zip", "uv-aarch64-pc-windows-msvc.zip"},
		{"darwin", "amd64"}:  {"node-v26.12.0-darwin-x64.tar.gz", "uv-x86_64-apple-darwin.tar.gz"},
		{"darwin", "arm64"}:  {"node-v26.12.0-darwin-arm64.tar.gz", "uv-aarch64-apple-darwin.tar.gz"},
		{"linux", "amd64"}:   {"node-v26.12.0-linux-x64.tar.gz", "uv-x86_64-unknown-linux-gnu.tar.gz"},
		{"linux", "arm64"}:   {"node-v26.12.0-linux-arm64.tar.gz", "uv-aarch64-unknown-linux-gnu.tar.gz"},
	} {
		t.Run(p.os+"-"+p.arch, func(t *testing.T) {
			npx, uvx := "npx", "uvx"
			if p.os == "windows" {
				npx, uvx = "npx.cmd", "uvx.exe"
			} else if runtime.GOOS == "windows" {
				testkit.NotApplicable(t, "Windows makes links only with a privilege")
			}
			m := newFakeMirror(t)
			root := filepath.Join(t.TempDir(), "runtimes")
			i := m.installer(root)
			i.platform = p
			testkit.OK(t, i.Install(t.Context(), Node))
			testkit.OK(t, i.Install(t.Context(), UV))
			testkit.Equal(t, m.downloaded(), want)
			testkit.Equal(t, testkit.Names(root), []string{"node", "node.lock", "uv", "uv.lock"})
			testkit.Read(t, p.folders(root)[0], npx)
			testkit.Read(t, p.folders(root)[1], uvx)
		})
	}
}

func TestWhatIsInstalledRunsFromAPathMadeBeforehand(t *testing.T) {
	if runtime.GOOS == "windows" {
		testkit.NotApplicable(t, "the stand-ins are shell scripts")
	}
	m := newFakeMirror(t)
	root := t.TempDir()
	env := []string{"PATH=" + strings.Join(Folders(root), ":")}
	i := NewInstaller(root, m.Client(), func() {})
	for program, want := range map[string]string{"npx": "node ran npx notes\n", "uvx": "uvx ran notes\n"} {
		r, _ := Providing(program)
		testkit.OK(t, i.Install(t.Context(), r))
		command, err := process.Command(root, env, program, "notes")
		testkit.OK(t, err)
		output, err := command.Output()
		testkit.OK(t, err)
		testkit.Equal(t, string(output), want)
	}
}

func TestABrokenDownloadIsResumed(t *testing.T) {
	m := newFakeMirror(t)
	m.interfere = breakOff
	testkit.OK(t, m.installer(t.TempDir()).Install(t.Context(), Node))
	testkit.Equal(t, m.downloaded(), []string{nodeZip, nodeZip + " bytes=400-"})
}

func TestAFailureLeavesNothingBehind(t *testing.T) {
	for want, spoil := range map[string]func(*fakeMirror, *Installer){
		"problem.downloadDamaged": func(m *fakeMirror, _ *Installer) { m.files[nodeFolder+nodeZip][0]++ },
		"404 Not Found":           func(m *fakeMirror, _ *Installer) { delete(m.files, nodeFolder+nodeZip) },
		"no checksum is listed":   func(m *fakeMirror, _ *Installer) { m.files[nodeFolder+"SHASUMS256.txt"] = nil },
		"problem.downloadFailed":  func(m *fakeMirror, _ *Installer) { m.files["/dist/index.json"] = []byte("<html>") },
		"problem.runtimeSystem":   func(_ *fakeMirror, i *Installer) { i.platform.arch = "386" },
		"name:Node.js":            func(m *fakeMirror, _ *Installer) { m.files["/dist/index.json"] = []byte("[]") },
		"npm.cmd": func(m *fakeMirror, _ *Installer) {
			m.files[nodeFolder+"SHASUMS256.txt"] = nil
			m.publish(nodeFolder, nodeZip, zipped(t, "", "node.exe"))
		},
	} {
		m := newFakeMirror(t)
		root := t.TempDir()
		i := m.installer(root)
		spoil(m, i)
		testkit.Contains(t, fmt.Sprint(i.Install(t.Context(), Node)), want)
		testkit.Equal(
			t,
			len(slices.DeleteFunc(testkit.Names(root), func(name string) bool { return name == "node.lock" })),
			0,
		)
	}
}

func TestOnlyADamagedRuntimeIsInstalledAgain(t *testing.T) {
	m := newFakeMirror(t)
	root := t.TempDir()
	i := m.installer(root)
	testkit.OK(t, i.Install(t.Context(), UV))
	testkit.OK(t, i.Install(t.Context(), UV))
	testkit.Equal(t, len(m.downloaded()), 1)

	testkit.OK(t, os.Remove(filepath.Join(root, "uv", "uvx.exe")))
	testkit.Write(t, root, "uv.new/left by a crash", "")
	testkit.OK(t, i.Install(t.Context(), UV))
	testkit.Equal(t, testkit.Names(root, "uv"), []string{"uv.exe", "uvw.exe", "uvx.exe"})
}

func TestCallsAndProcessesShareOneDownload(t *testing.T) {
	m := newFakeMirror(t)
	root := t.TempDir()
	resume := make(chan struct{})
	m.interfere = hangUntil(resume)
	i := m.installer(root)
	results := []<-chan error{startAndHang(t.Context(), t, i), startSecond(t, i), start(t.Context(), m.installer(root))}
	close(resume)
	for _, result := range results {
		testkit.OK(t, testkit.Receive(t, result))
	}
	testkit.Equal(t, m.downloaded(), []string{nodeZip})
}

func TestCancelEndsEveryCallAndTheNextGoesOn(t *testing.T) {
	m := newFakeMirror(t)
	root := t.TempDir()
	m.interfere = hangUntil(nil)
	i := m.installer(root)
	first := startAndHang(t.Context(), t, i)
	second := startSecond(t, i)
	i.Cancel(Node)
	testkit.Equal(t, testkit.Receive(t, first), context.Canceled)
	testkit.Equal(t, testkit.Receive(t, second), context.Canceled)
	testkit.Equal(t, testkit.Names(root), []string{"node.lock", "node.zip.part"})

	testkit.OK(t, i.Install(t.Context(), Node))
	testkit.Equal(t, m.downloaded(), []string{nodeZip, nodeZip + " bytes=400-"})
}

func TestASecondCallTakesOverWhenTheFirstLeaves(t *testing.T) {
	m := newFakeMirror(t)
	m.interfere = hangUntil(nil)
	i := m.installer(t.TempDir())
	ctx, leave := context.WithCancel(t.Context())
	first := startAndHang(ctx, t, i)
	second := startSecond(t, i)
	leave()
	testkit.Equal(t, testkit.Receive(t, first), context.Canceled)
	testkit.OK(t, testkit.Receive(t, second))
}

func TestTheStartTheLastByteAndTheEndAreAnnounced(t *testing.T) {
	m := newFakeMirror(t)
	i := m.installer(t.TempDir())
	var seen []string
	i.changed = func() { seen = append(seen, fmt.Sprint(i.Progress(Node))) }
	testkit.OK(t, i.Install(t.Context(), Node))
	size := len(m.files[nodeFolder+nodeZip])
	testkit.Equal(t, seen[0], "0 0 true")
	testkit.Equal(t, seen[len(seen)-2:], []string{fmt.Sprint(size, size, true), "0 0 false"})
}

func TestProgressIsAnnouncedFiveTimesASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		notifiedAt := 0
		j := &job{}
		i := NewInstaller("", nil, func() { notifiedAt++ })
		for done := range int64(1000) {
			i.advance(j, done, 1000)
			time.Sleep(time.Millisecond)
		}
		testkit.Equal(t, notifiedAt, 5)
	})
}
