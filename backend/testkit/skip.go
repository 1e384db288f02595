package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// failOnSkip names the variable that Linux CI sets. It does not begin with GANDER_, because [Main] clears those.
const failOnSkip = "FAIL_ON_SKIP"

// Missing ends a test that needs a program or an ability which this computer lacks.
// The test is skipped, unless FAIL_ON_SKIP is set: then it fails, so that CI cannot lose a test unseen.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	what := fmt.Sprintf(format, args...)
	if os.Getenv(failOnSkip) != "" {
		t.Fatalf("%s is set, and this test needs %s", failOnSkip, what)
		return
	}
	t.Skipf("needs %s", what)
}

// NotApplicable skips a test that is not meant to run here, whatever is installed:
// it is for another system, or it runs only when a flag asks for it.
func NotApplicable(t testing.TB, reason string) {
	t.Helper()
	t.Skip(reason)
}

// NeedProgram returns the path of a program on the PATH. If there is none, it ends the test as [Missing] does.
func NeedProgram(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "the program %s", name)
	}
	return path
}
