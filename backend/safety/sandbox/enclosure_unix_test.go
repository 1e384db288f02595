//go:build unix

package sandbox

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/platform/process"
	"gander/backend/testkit"
)

// An enclosureFixture is a home folder with Gander's data, a chat's folder and other files in it.
type enclosureFixture struct {
	t         *testing.T
	kind      Kind
	home      string
	enclosure Enclosure
	variables []string
}

func inEachKindOfEnclosure(t *testing.T, strict bool, test func(*enclosureFixture)) {
	for _, kind := range kinds() {
		t.Run(string(kind), func(t *testing.T) {
			if err := try(kind); err != nil {
				testkit.Missing(t, "this sandbox: %v", err)
			}
			root, err := os.MkdirTemp("", "e") //nolint:usetesting // a test's own folder can be too long for a socket
			testkit.OK(t, err)
			t.Cleanup(func() { _ = os.RemoveAll(root) })
			f := &enclosureFixture{t: t, kind: kind, home: realPaths([]string{root})[0]}
			for _, name := range []string{"share/gander/key", "share/gander/runtime/node", "share/gander/own/x", "work/a", "diary/a", ".ssh/id", "tmp/x"} {
				testkit.Write(t, f.home, name, "text of "+name)
			}
			f.enclosure = Enclosure{
				Hidden: []string{
					f.at("share/gander"),
				},
				Write:  []string{f.at("work")},
				Read:   []string{f.at("share/gander/runtime")},
				Strict: strict,
			}
			if strict {
				f.enclosure.Home = f.at("share/gander/own")
				f.enclosure.Temp = f.at("tmp")
			}
			test(f)
		})
	}
}

func (f *enclosureFixture) at(name string) string { return filepath.Join(f.home, name) }

// works runs a script in which $H is the user's home folder.
func (f *enclosureFixture) works(script string, want bool) {
	f.t.Helper()
	command, err := process.Command(
		f.at("work"),
		process.CleanEnv(append(f.variables, "HOME="+f.home, "H="+f.home)...),
		"sh",
		"-c",
		script,
	)
	testkit.OK(f.t, err)
	_, err = Sandbox{Kind: f.kind}.Enclose(command, f.enclosure)
	testkit.OK(f.t, err)
	output, err := command.CombinedOutput()
	if (err == nil) != want || strings.Contains(string(output), "bwrap:") {
		f.t.Errorf("%s: %v, want it to work: %v\n%s", script, err, want, output)
	}
}

func TestNoEnclosedProgramReachesWhatIsHidden(t *testing.T) {
	for _, strict := range []bool{false, true} {
		inEachKindOfEnclosure(t, strict, func(f *enclosureFixture) {
			key := f.at("share/gander/key")
			f.enclosure.Write = append(f.enclosure.Write, f.home)
			f.enclosure.Named = []string{key}
			f.variables = []string{"SSL_CERT_FILE=" + key}
			f.works("cat $H/share/gander/runtime/node && echo new > a", true)
			for _, script := range []string{
				"cat " + key, "echo > " + key, "echo > $H/share/gander/new", "ln " + key + " link", "ln -s " + key + " way && cat way",
				"echo > $H/share/gander/runtime/node", "mv $H/share $H/moved", fmt.Sprintf("cat /proc/%d/root%s", os.Getpid(), key),
			} {
				f.works(script, false)
			}
			testkit.Equal(f.t, testkit.Read(f.t, key), "text of share/gander/key")
		})
	}
}

func TestAnEnclosureThatIsNotStrictLeavesTheRestAsItIs(t *testing.T) {
	inEachKindOfEnclosure(t, false, func(f *enclosureFixture) {
		f.works(`test "$HOME" = "$H" && ls $H && cat $H/.ssh/id && echo new > $H/diary/b && echo > /dev/null`, true)
		testkit.Equal(f.t, testkit.Read(f.t, f.home, "diary/b"), "new\n")
	})
}

func TestAStrictEnclosureKeepsAProgramToItsFolders(t *testing.T) {
	inEachKindOfEnclosure(t, true, func(f *enclosureFixture) {
		f.variables = []string{"DBUS_SESSION_BUS_ADDRESS=unix:path=/x", "XDG_CACHE_HOME=" + f.at("cache"), "DISPLAY=:9"}
		f.works(
			`echo new > b && echo kept > ~/state && echo > $TMPDIR/y && test -z "$DBUS_SESSION_BUS_ADDRESS$XDG_CACHE_HOME$DISPLAY"`,
			true,
		)
		testkit.Equal(f.t, testkit.Read(f.t, f.enclosure.Home, "state"), "kept\n")
		f.works("cat $H/diary/a", false)
		f.works("echo > $H/diary/b", false)

		f.enclosure.Read = append(f.enclosure.Read, f.at("diary"))
		f.works("cat $H/diary/a", true)
		f.works("echo > $H/diary/b", false)

		f.enclosure.Write = append(f.enclosure.Write, f.home)
		f.works("echo > $H/diary/b", true)
		f.works("cat $H/.ssh/id", false)
		f.enclosure.Chosen = []string{f.at(".ssh")}
		f.works("cat $H/.ssh/id", true)
	})
}

func TestAStrictEnclosureHidesFoldersOutsideTheHomeToo(t *testing.T) {
	source, err := os.Getwd()
	testkit.OK(t, err)
	inEachKindOfEnclosure(t, true, func(f *enclosureFixture) {
		// Every system has this one, and like an office's shared folder it is nobody's home.
		shared := realPaths([]string{"/var/log"})[0]
		f.works("ls "+shared, false)
		f.works(fmt.Sprintf("cat '%s/enclosure.go'", source), false)
		f.works("mkdir /made-in-a-sandbox", false)
		f.works("cat /etc/passwd && ls /usr/bin && /usr/bin/env true", true)

		f.enclosure.Read = append(f.enclosure.Read, shared)
		f.works("ls "+shared, true)
	})
}

func TestAFolderThatHasBecomeALinkIsLeftOutOfAnEnclosure(t *testing.T) {
	inEachKindOfEnclosure(t, true, func(f *enclosureFixture) {
		testkit.OK(f.t, os.Symlink(f.at("diary"), f.at("work/notes")))
		f.enclosure.Chosen = []string{f.at("work/notes")}
		f.enclosure.Named = f.enclosure.Chosen
		f.works("cat $H/diary/a", false)
	})
}

func TestAStrictEnclosureKeepsTheNetworkButNotTheDesktopsSockets(t *testing.T) {
	testkit.NeedProgram(t, "curl")
	inEachKindOfEnclosure(t, true, func(f *enclosureFixture) {
		site := httptest.NewServer(http.NotFoundHandler())
		defer site.Close()
		f.works("curl -s "+site.URL, true)

		bus := httptest.NewUnstartedServer(http.NotFoundHandler())
		testkit.OK(f.t, bus.Listener.Close())
		var err error
		bus.Listener, err = new(net.ListenConfig).Listen(f.t.Context(), "unix", f.at("diary/bus"))
		testkit.OK(f.t, err)
		bus.Start()
		defer bus.Close()
		const call = "curl -s --unix-socket $H/diary/bus http://bus/"
		f.works(call, false)
		if f.kind != Seatbelt {
			f.enclosure.Screen = true
			f.variables = []string{"WAYLAND_DISPLAY=" + f.at("diary/bus")}
			f.works(call, true)
		}
	})
}

// Gander as an outside agent puts an extension that it is lent into a sandbox of its own.
func TestAnEnclosedCommandStartsInsideAnotherEnclosure(t *testing.T) {
	for _, strict := range []bool{false, true} {
		inEachKindOfEnclosure(t, strict, func(f *enclosureFixture) {
			if f.kind == Seatbelt {
				testkit.NotApplicable(f.t, "macOS starts no sandbox inside another")
			}
			command, err := process.Command(f.at("work"), process.CleanEnv("HOME="+f.home), "cat", "a")
			testkit.OK(f.t, err)
			lent := f.enclosure
			lent.Nested = true
			outer := Enclosure{Hidden: []string{f.at("diary")}}
			for _, enclosure := range []Enclosure{lent, outer} {
				_, err = Sandbox{Kind: f.kind}.Enclose(command, enclosure)
				testkit.OK(f.t, err)
			}
			output, _ := command.CombinedOutput()
			testkit.Equal(f.t, string(output), "text of work/a")
		})
	}
}
