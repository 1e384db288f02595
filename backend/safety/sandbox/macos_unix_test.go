//go:build unix

package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func TestACommandThatOnlyReadsHasTempFilesAndHereDocuments(t *testing.T) {
	inEachKind(t, func(f *fixture) {
		f.policy = Policy{Read: []string{f.folder}}
		f.works(`echo a > "$(mktemp)" && echo b > "$(mktemp -d)/b" && echo c > "$(mktemp -t c.XXXXXX)"`)
		testkit.Equal(f, f.works("bash -c 'cat <<END\nhere\nEND'"), "here\n")
	})
}

func TestMktempIsGivenATemplateOnlyWhereTheSystemWouldChoose(t *testing.T) {
	for given, want := range map[string]string{
		"":                  "/t/tmp.XXXXXXXXXX",
		"-d":                "-d /t/tmp.XXXXXXXXXX",
		"--directory -q":    "--directory -q /t/tmp.XXXXXXXXXX",
		"-t notes -d":       "-d /t/notes.XXXXXXXXXX",
		"-dt notes":         "-d /t/notes.XXXXXXXXXX",
		"-ttest":            "/t/test.XXXXXXXXXX",
		"-d draft.XXXX":     "-d draft.XXXX",
		"-p here":           "-p here",
		"--tmpdir=here":     "--tmpdir=here",
		"-t":                "-t",
		"/tmp/report.XXXXX": "/tmp/report.XXXXX",
	} {
		testkit.Equal(t, strings.Join(mktempArgs(strings.Fields(given), "/t"), " "), want)
	}
}

func TestGanderStandsInForMktemp(t *testing.T) {
	if _, err := os.Stat(systemMktemp); err != nil {
		testkit.Missing(t, "%s: %v", systemMktemp, err)
	}
	temp := t.TempDir()
	self, err := os.Executable()
	testkit.OK(t, err)
	// GNU's mktemp refuses a prefix without X, so this passes only through the stand-in.
	command := exec.CommandContext(t.Context(), "/bin/sh", "-c", "mktemp -dt notes")
	command.Env, err = withOwnMktemp([]string{"PATH=/usr/bin:/bin", "TMPDIR=" + temp}, temp, self)
	testkit.OK(t, err)
	output, err := command.Output()
	testkit.OK(t, err)
	made := strings.TrimSpace(string(output))
	testkit.Equal(t, filepath.Dir(made), temp)
	testkit.Write(t, made, "a", "it is a folder")
}

func TestCertificatesAreCheckedAgainstAFileAndTheUsersComesFirst(t *testing.T) {
	files := []string{filepath.Join(t.TempDir(), "absent.pem"), testkit.Write(t, t.TempDir(), "cert.pem", "")}
	testkit.Equal(t, envValue(certificateEnv(nil, files), "SSL_CERT_FILE"), files[1])

	own := []string{"SSL_CERT_FILE=/own.pem"}
	testkit.Equal(t, envValue(append(own, certificateEnv(own, files)...), "SSL_CERT_FILE"), "/own.pem")
}

func TestPipIsToldHowToCheckCertificatesInside(t *testing.T) {
	testkit.Contains(
		t,
		Advice("SSLError(SSLCertVerificationError('OSStatus -26276'))"),
		"--use-deprecated=legacy-certs",
	)
	testkit.Contains(t, Advice("mkdir: x: Operation not permitted"), "outside_sandbox")
	testkit.Equal(t, Advice("sh: pandoc: not found"), "")
}
