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

// A household is a home folder with Gander's data, a chat's folder and other files in it.
type household struct {
	t         *testing.T
	kind      Kind
	home      string
	enclosure Enclosure
	variables []string
}

func inEachKindOfEnclosure(t *testing.T, strict bool, test func(*household)) {
	for _, kind := range kinds() {
		t.Run(string(kind), func(t *testing.T) {
			if err := try(kind); err != nil {
				testkit.Missing(t, "this sandbox: %v", err)
			}
			root, err := os.MkdirTemp("", "e") //nolint:usetesting // a test's own folder can be too long for a socket
			testkit.OK(t, err)
			t.Cleanup(func() { _ = os.RemoveAll(root) })
			h := &household{t: t, kind: kind, home: realPaths([]string{root})[0]}
			for _, name := range []string{"share/gander/key", "share/gander/runtime/node", "share/gander/own/x", "work/a", "diary/a", ".ssh/id", "tmp/x"} {
				testkit.Write(t, h.home, name, "text of "+name)
			}
			h.enclosure = Enclosure{
				Hidden: []string{
					h.at("share/gander"),
				},
				Write:  []string{h.at("work")},
				Read:   []string{h.at("share/gander/runtime")},
				Strict: strict,
			}
			if strict {
				h.enclosure.Home = h.at("share/gander/own")
				h.enclosure.Temp = h.at("tmp")
			}
			test(h)
		})
	}
}

func (h *household) at(name string) string { return filepath.Join(h.home, name) }

// works runs a script in which $H is the user's home folder.
func (h *household) works(script string, want bool) {
	h.t.Helper()
	command, err := process.Command(
		h.at("work"),
		process.CleanEnv(append(h.variables, "HOME="+h.home, "H="+h.home)...),
		"sh",
		"-c",
		script,
	)
	testkit.OK(h.t, err)
	_, err = Sandbox{Kind: h.kind}.Enclose(command, h.enclosure)
	testkit.OK(h.t, err)
	output, err := command.CombinedOutput()
	if (err == nil) != want || strings.Contains(string(output), "bwrap:") {
		h.t.Errorf("%s: %v, want it to work: %v\n%s", script, err, want, output)
	}
}

func TestNoEnclosedProgramReachesWhatIsHidden(t *testing.T) {
	for _, strict := range []bool{false, true} {
		inEachKindOfEnclosure(t, strict, func(h *household) {
			key := h.at("share/gander/key")
			h.enclosure.Write = append(h.enclosure.Write, h.home)
			h.enclosure.Named = []string{key}
			h.variables = []string{"SSL_CERT_FILE=" + key}
			h.works("cat $H/share/gander/runtime/node && echo new > a", true)
			for _, script := range []string{
				"cat " + key, "echo > " + key, "echo > $H/share/gander/new", "ln " + key + " link", "ln -s " + key + " way && cat way",
				"echo > $H/share/gander/runtime/node", "mv $H/share $H/moved", fmt.Sprintf("cat /proc/%d/root%s", os.Getpid(), key),
			} {
				h.works(script, false)
			}
			testkit.Equal(h.t, testkit.Read(h.t, key), "text of share/gander/key")
		})
	}
}

func TestAnEnclosureThatIsNotStrictLeavesTheRestAsItIs(t *testing.T) {
	inEachKindOfEnclosure(t, false, func(h *household) {
		h.works(`test "$HOME" = "$H" && ls $H && cat $H/.ssh/id && echo new > $H/diary/b && echo > /dev/null`, true)
		testkit.Equal(h.t, testkit.Read(h.t, h.home, "diary/b"), "new\n")
	})
}

func TestAStrictEnclosureKeepsAProgramToItsFolders(t *testing.T) {
	inEachKindOfEnclosure(t, true, func(h *household) {
		h.variables = []string{"DBUS_SESSION_BUS_ADDRESS=unix:path=/x", "XDG_CACHE_HOME=" + h.at("cache"), "DISPLAY=:9"}
		h.works(
			`echo new > b && echo kept > ~/state && echo > $TMPDIR/y && test -z "$DBUS_SESSION_BUS_ADDRESS$XDG_CACHE_HOME$DISPLAY"`,
			true,
		)
		testkit.Equal(h.t, testkit.Read(h.t, h.enclosure.Home, "state"), "kept\n")
		h.works("cat $H/diary/a", false)
		h.works("echo > $H/diary/b", false)

		h.enclosure.Read = append(h.enclosure.Read, h.at("diary"))
		h.works("cat $H/diary/a", true)
		h.works("echo > $H/diary/b", false)

		h.enclosure.Write = append(h.enclosure.Write, h.home)
		h.works("echo > $H/diary/b", true)
		h.works("cat $H/.ssh/id", false)
		h.enclosure.Chosen = []string{h.at(".ssh")}
		h.works("cat $H/.ssh/id", true)
	})
}

func TestAStrictEnclosureHidesFoldersOutsideTheHomeToo(t *testing.T) {
	source, err := os.Getwd()
	testkit.OK(t, err)
	inEachKindOfEnclosure(t, true, func(h *household) {
		// Every system has this one, and like an office's shared folder it is nobody's home.
		shared := realPaths([]string{"/var/log"})[0]
		h.works("ls "+shared, false)
		h.works(fmt.Sprintf("cat '%s/enclosure.go'", source), false)
		h.works("mkdir /made-in-a-sandbox", false)
		h.works("cat /etc/passwd && ls /usr/bin && /usr/bin/env true", true)

		h.enclosure.Read = append(h.enclosure.Read, shared)
		h.works("ls "+shared, true)
	})
}

func TestAFolderThatHasBecomeALinkIsLeftOutOfAnEnclosure(t *testing.T) {
	inEachKindOfEnclosure(t, true, func(h *household) {
		testkit.OK(h.t, os.Symlink(h.at("diary"), h.at("work/notes")))
		h.enclosure.Chosen = []string{h.at("work/notes")}
		h.enclosure.Named = h.enclosure.Chosen
		h.works("cat $H/diary/a", false)
	})
}

func TestAStrictEnclosureKeepsTheNetworkButNotTheDesktopsSockets(t *testing.T) {
	testkit.NeedProgram(t, "curl")
	inEachKindOfEnclosure(t, true, func(h *household) {
		site := httptest.NewServer(http.NotFoundHandler())
		defer site.Close()
		h.works("curl -s "+site.URL, true)

		bus := httptest.NewUnstartedServer(http.NotFoundHandler())
		testkit.OK(h.t, bus.Listener.Close())
		var err error
		bus.Listener, err = new(net.ListenConfig).Listen(h.t.Context(), "unix", h.at("diary/bus"))
		testkit.OK(h.t, err)
		bus.Start()
		defer bus.Close()
		const call = "curl -s --unix-socket $H/diary/bus http://bus/"
		h.works(call, false)
		if h.kind != Seatbelt {
			h.enclosure.Screen = true
			h.variables = []string{"WAYLAND_DISPLAY=" + h.at("diary/bus")}
			h.works(call, true)
		}
	})
}

// Gander as an outside agent puts an extension that it is lent into a sandbox of its own.
func TestAnEnclosedCommandStartsInsideAnotherEnclosure(t *testing.T) {
	for _, strict := range []bool{false, true} {
		inEachKindOfEnclosure(t, strict, func(h *household) {
			if h.kind == Seatbelt {
				testkit.NotApplicable(h.t, "macOS starts no sandbox inside another")
			}
			command, err := process.Command(h.at("work"), process.CleanEnv("HOME="+h.home), "cat", "a")
			testkit.OK(h.t, err)
			lent := h.enclosure
			lent.Nested = true
			outer := Enclosure{Hidden: []string{h.at("diary")}}
			for _, enclosure := range []Enclosure{lent, outer} {
				_, err = Sandbox{Kind: h.kind}.Enclose(command, enclosure)
				testkit.OK(h.t, err)
			}
			output, _ := command.CombinedOutput()
			testkit.Equal(h.t, string(output), "text of work/a")
		})
	}
}
