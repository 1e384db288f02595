package secret

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gander/backend/platform/process"
	"gander/backend/testkit"
)

// busConfig names no service folder, so the bus starts no keyring but the test's own.
const busConfig = `<busconfig><type>session</type><listen>unix:path=%s/bus</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

func start(t *testing.T, command *exec.Cmd) {
	t.Helper()
	tree, err := process.Start(command)
	must(t, err)
	t.Cleanup(tree.Kill)
}

// The keyring library keeps its first connection to a bus, so this is the only test that may use it.
func TestGnomeKeyringHoldsTheKey(t *testing.T) {
	for _, program := range []string{"dbus-daemon", "gnome-keyring-daemon"} {
		testkit.NeedProgram(t, program)
	}
	home := t.TempDir()
	config := filepath.Join(home, "bus.conf")
	must(t, os.WriteFile(config, fmt.Appendf(nil, busConfig, home), 0o600))
	bus := exec.CommandContext(t.Context(), "dbus-daemon", "--nofork", "--print-address", "--config-file", config)
	output, err := bus.StdoutPipe()
	must(t, err)
	start(t, bus)
	address, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", strings.TrimSpace(address))

	s := saved(t, SystemKeychain{})
	// The bus has no keyring yet.
	expectProtection(t, s, false)

	daemon := exec.CommandContext(
		t.Context(),
		"gnome-keyring-daemon",
		"--foreground",
		"--unlock",
		"--components=secrets",
	)
	daemon.Env = []string{
		"HOME=" + home,
		"XDG_RUNTIME_DIR=" + home,
		"DBUS_SESSION_BUS_ADDRESS=" + strings.TrimSpace(address),
	}
	daemon.Stdin = strings.NewReader("password")
	start(t, daemon)
	err = errors.New("not asked yet")
	for tries := 0; err != nil && tries < 1000; tries++ {
		time.Sleep(20 * time.Millisecond)
		_, err = SystemKeychain{}.Read()
	}
	must(t, err)

	// Sealing works without a restart.
	must(t, s.Seal(t.Context()))
	expectProtection(t, s, true)
	expectSecret(t, NewStore(s.path, SystemKeychain{}), "a", token)
}
