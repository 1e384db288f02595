//go:build unix

package doctor

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/platform/process"
	"gander/backend/platform/runtimes"
	"gander/backend/safety/sandbox"
	"gander/backend/testkit"
)

// bashIn runs commands in a real sandbox. prelude comes before each script, and widen can spoil the policy.
func bashIn(box sandbox.Sandbox, prelude string, widen func(*sandbox.Policy)) Shell {
	return Shell{System: "linux", Run: func(ctx context.Context, c Command) (string, error) {
		policy := sandbox.Policy{Write: []string{c.Folder}}
		if c.ReadOnly {
			policy = sandbox.Policy{Read: []string{c.Folder}}
		}
		if widen != nil {
			widen(&policy)
		}
		output := &process.Capture{Keep: detailBytes}
		command := exec.CommandContext(ctx, "bash", "-c", prelude+"\n"+c.Script)
		command.Dir = c.Folder
		command.Stdout = output
		command.Stderr = output
		run, err := box.Start(command, policy)
		if err != nil {
			return "", err
		}
		defer run.Close()
		if err := run.Wait(); err != nil {
			return "", fmt.Errorf("%w: %s", err, output)
		}
		return output.String(), nil
	}}
}

func realSandbox(t *testing.T) sandbox.Sandbox {
	box := sandbox.Detect()
	if box.Kind == sandbox.None {
		testkit.Missing(t, "a sandbox: %s", box.Why)
	}
	return box
}

func sandboxOf(box sandbox.Sandbox, shell Shell, data string) Step {
	return Sandbox{Shell: shell, Detect: func() sandbox.Sandbox { return box }, Data: data}.Step()
}

const (
	sandboxWorks   = "sandbox works doctor.sandbox"
	tempFilesWork  = "tempFiles works doctor.tempFiles"
	sandboxHasHole = "sandbox failed doctor.sandboxLeaks"
)

// dataFolder lies in the home folder, as Gander's does.
func dataFolder(t *testing.T) string {
	data := filepath.Join(disk.Real(os.Getenv("HOME")), "Anna's data "+chat.NewID())
	testkit.OK(t, os.Mkdir(data, 0o700))
	return data
}

func TestASandboxThatHoldsIsToldFromOneWithAHole(t *testing.T) {
	box := realSandbox(t)
	data := dataFolder(t)
	expect(t, sandboxOf(box, bashIn(box, "", nil), data), sandboxWorks, tempFilesWork)

	readsData := bashIn(box, "", func(policy *sandbox.Policy) { policy.Read = append(policy.Read, data) })
	findings := expect(t, sandboxOf(box, readsData, data), sandboxHasHole)
	testkit.Equal(t, findings[0].Detail, "a command read a file among Gander's data")

	writesBeside := bashIn(box, "", func(policy *sandbox.Policy) { policy.Write = []string{disk.Real(os.TempDir())} })
	findings = expect(t, sandboxOf(box, writesBeside, data), sandboxHasHole)
	testkit.Equal(t, findings[0].Detail, "a command wrote outside its folder")
	testkit.Equal(t, testkit.Names(data), nil)
}

func TestACommandThatDoesNothingIsNotTakenForOneThatWasStopped(t *testing.T) {
	box := realSandbox(t)
	expect(t, sandboxOf(box, bashIn(box, "exit 0", nil), dataFolder(t)), "sandbox failed doctor.noCommands")
}

func TestAMktempThatIgnoresTheSandboxsFolderIsFound(t *testing.T) {
	box := realSandbox(t)
	shell := bashIn(box, `mktemp() { command mktemp "$@" "$PWD/tmp.XXXXXX"; }`, nil)
	expect(t, sandboxOf(box, shell, dataFolder(t)), sandboxWorks, "tempFiles failed doctor.noTempFiles")
}

func TestCertificatesThatTheSandboxHidesAreFound(t *testing.T) {
	testkit.NeedProgram(t, "openssl")
	box := realSandbox(t)
	data := dataFolder(t)
	server := httptest.NewTLSServer(nil)
	server.Close()
	root := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	shown := dataFolder(t)
	for file, want := range map[string]string{
		testkit.Write(t, shown, "roots.pem", root): "certificates works doctor.certificates",
		testkit.Write(t, data, "roots.pem", root):  "certificates failed doctor.noCertificates",
		"": "certificates failed doctor.noCertificates",
	} {
		shell := bashIn(
			box,
			`SSL_CERT_FILE="`+file+`"`,
			func(policy *sandbox.Policy) { policy.Read = append(policy.Read, shown) },
		)
		shell.System = "darwin"
		expect(t, sandboxOf(box, shell, data), sandboxWorks, tempFilesWork, want)
	}
}

func TestHavingNoSandboxIsAFailureExceptOnWindows(t *testing.T) {
	none := sandbox.Sandbox{Kind: sandbox.None, Why: "it did not start"}
	for system, want := range map[string]string{
		"linux":   "sandbox failed doctor.noBubblewrap",
		"darwin":  "sandbox failed doctor.noSandbox",
		"windows": "sandbox note doctor.windowsSandbox",
	} {
		expect(t, sandboxOf(none, Shell{System: system}, t.TempDir()), want)
	}
}

func TestEachWayOfGarblingAWordIsFound(t *testing.T) {
	none := sandbox.Sandbox{Kind: sandbox.None}
	expect(t, bashIn(none, "", nil).Step(), "shell works doctor.shell")
	const toASCII = `LC_ALL=C tr '\200-\377' '?'`
	for prelude, detail := range map[string]string{
		`cat() { command cat "$@" | ` + toASCII + `; }`:   "read:M??ller",
		`ls() { command ls "$@" | ` + toASCII + `; }`:     "listed:M??ller",
		`trap "printf 'M\374ller' > redirected.txt" EXIT`: `redirected.txt as "M\xfcller"`,
	} {
		findings := expect(t, bashIn(none, prelude, nil).Step(), "shell failed doctor.garbled")
		testkit.Contains(t, findings[0].Detail, detail)
	}
	expect(t, bashIn(none, "exit 1", nil).Step(), "shell failed doctor.noCommands")
}

func TestTheScriptForWindowsFindsAPowerShellThatWritesASCII(t *testing.T) {
	program := testkit.PowerShellPath(t)
	powerShell := func(prelude string) Step {
		return Shell{System: "windows", Run: func(ctx context.Context, c Command) (string, error) {
			command := exec.CommandContext(
				ctx,
				program,
				"-NoProfile",
				"-NonInteractive",
				"-Command",
				prelude+"\n"+c.Script,
			)
			command.Dir = c.Folder
			command.Env = append(
				os.Environ(),
				"POWERSHELL_TELEMETRY_OPTOUT=1",
				"POWERSHELL_UPDATECHECK=Off",
				"TMPDIR="+os.Getenv("HOME"),
			)
			output, err := command.CombinedOutput()
			return string(output), err
		}}.Step()
	}
	expect(t, powerShell(""), "shell works doctor.shell")
	for _, cmdlet := range []string{"Get-Content", "Set-Content", "Out-File", "Export-Csv"} {
		expect(
			t,
			powerShell("$PSDefaultParameterValues['"+cmdlet+":Encoding'] = 'ascii'"),
			"shell failed doctor.garbled",
		)
	}
}

func TestARuntimeIsStartedAndIsMissedOnlyIfItIsNeeded(t *testing.T) {
	folder := t.TempDir()
	install := func(name, script string) {
		testkit.OK(t, os.Chmod(testkit.Write(t, folder, name, "#!/bin/sh\n"+script), 0o700))
	}
	needed := map[runtimes.Runtime][]string{runtimes.UV: {"Fetch", "Time"}}
	var llama error = chat.NewProblem("problem.noLlama")
	step := Runtimes{
		Env:        func(context.Context) ([]string, error) { return []string{"PATH=" + folder}, nil },
		NeededBy:   func(runtime runtimes.Runtime) []string { return needed[runtime] },
		StartLlama: func(context.Context) error { return llama },
	}.Step()

	findings := expect(
		t,
		step,
		"node note doctor.runtimeAbsent",
		"uv failed doctor.runtimeNeeded",
		"llama.cpp note doctor.runtimeAbsent",
	)
	testkit.Equal(t, findings[1].Phrase.Values["names"], "Fetch, Time")
	testkit.Equal(t, findings[1].Remedy, chat.RemedyExtensions)

	install("node", "echo v22.1.0")
	install("npx", "exit 1")
	install("uv", "echo a library is missing >&2; exit 127")
	install("uvx", "exit 1")
	llama = nil
	findings = expect(
		t,
		step,
		"node works doctor.runtime",
		"uv failed doctor.runtimeBroken",
		"llama.cpp works doctor.runtime",
	)
	testkit.Equal(t, strings.Fields(findings[0].Detail)[0], "v22.1.0")
	testkit.Contains(t, findings[1].Detail, "127", "a library is missing")

	llama = errors.New("it died")
	expect(
		t,
		step,
		"node works doctor.runtime",
		"uv failed doctor.runtimeBroken",
		"llama.cpp failed problem.unexpected",
	)
}
