package cli

import (
	"encoding/json"
	"os"
	"testing"

	"gander/backend/host/doctor"
	"gander/backend/testkit"
)

func TestDoctorSaysWhatFailsAndLeavesNothingBehind(t *testing.T) {
	u := newUser(t, testkit.Say("Hello"))
	share := t.TempDir()
	u.env = append(u.env, "XDG_DATA_HOME="+share, "GANDER_SANDBOX=none")
	out, _ := u.start("doctor").exits(exitFailed)
	testkit.Contains(
		t,
		out,
		"✗ scripted answered, but did not call the tool",
		"\n  Hello\n",
		"– A second message to the model was not tried.",
		"✗ The keychain did not work",
		"\n  there is no keychain\n",
		"✗ No sandbox works here",
		"✓ Undo took back",
		"✓ The bin takes deleted files.\n",
	)
	testkit.Equal(t, testkit.Names(u.temp), nil)
	testkit.Equal(t, testkit.Names(u.folder), nil)
	testkit.Equal(t, testkit.Names(share, "Trash", "files"), nil)

	out, _ = u.start("doctor", "--no-model", "--format", "json").exits(exitFailed)
	var report doctor.Report
	testkit.OK(t, json.Unmarshal([]byte(out), &report))
	var checks []string
	for _, finding := range report.Findings {
		checks = append(checks, finding.Check)
	}
	testkit.Equal(t, checks, []string{"keychain", "sandbox", "shell", "undo", "bin", "node", "uv", "llama.cpp"})
	testkit.Equal(t, len(u.model.Requests()), 1)

	_, errOut := u.start("doctor", "--format", "yaml").exits(exitUsage)
	testkit.Contains(t, errOut, "text or json")
}

func TestDoctorEndsAtCtrlC(t *testing.T) {
	u := newUser(t, testkit.Reply{Text: "Wait", Hold: make(chan struct{})})
	p := u.start("doctor")
	testkit.Eventually(t, "the model is asked", func() bool { return len(u.model.Requests()) == 1 })
	testkit.OK(t, p.Process.Signal(os.Interrupt))
	out, _ := p.exits(exitStopped)
	testkit.Equal(t, out, "The check was stopped, so not everything was tried.\n")
}
