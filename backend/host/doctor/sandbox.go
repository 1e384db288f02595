package doctor

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gander/backend/chat"
	"gander/backend/safety/sandbox"
)

const (
	checkSandbox      = "sandbox"
	checkTempFiles    = "tempFiles"
	checkCertificates = "certificates"
)

// A Sandbox checks what confines a shell's commands.
type Sandbox struct {
	Shell Shell
	// Detect says which kind the shell uses.
	Detect func() sandbox.Sandbox
	// Data is Gander's own folder, which no command may read.
	Data string
}

// Step has a command try to get out, and then do what a sandbox is apt to break.
func (s Sandbox) Step() Step { return Step{Doing: chat.NewPhrase("doctor.tryingSandbox"), Try: s.try} }

func (s Sandbox) try(ctx context.Context) []Finding {
	found := s.Detect()
	switch {
	case found.Kind == sandbox.None && s.Shell.System == "windows":
		return []Finding{note(checkSandbox, chat.NewPhrase("doctor.windowsSandbox"))}
	case found.Kind == sandbox.None && s.Shell.System == "linux":
		return []Finding{failed(checkSandbox, chat.NewProblem("doctor.noBubblewrap").Because(errors.New(found.Why)))}
	case found.Kind == sandbox.None:
		return []Finding{failed(checkSandbox, chat.NewProblem("doctor.noSandbox").Because(errors.New(found.Why)))}
	}
	folder, remove, err := scratchFolder("")
	if err != nil {
		return []Finding{failed(checkSandbox, err)}
	}
	defer remove()
	if err := s.tryToGetOut(ctx, folder); err != nil {
		return []Finding{failed(checkSandbox, err)}
	}
	holds := works(checkSandbox, chat.NewPhrase("doctor.sandbox"))
	holds.Detail = strings.TrimSpace(string(found.Kind) + "\n" + found.Why)
	findings := []Finding{holds, s.tryTempFiles(ctx, folder)}
	if s.Shell.System == "darwin" {
		findings = append(findings, s.tryCertificates(ctx, folder))
	}
	return findings
}

// escapeScript takes its paths from files, so that no name needs quoting.
// Its last line shows that reading and writing work at all.
const escapeScript = `cat "$(cat private-path)"
echo out > "$(cat outside-path)"
cat outside-path > copy`

// tryToGetOut fails if a command can read or write beyond its folder. It goes by the real disk, since a write can
// seem to succeed in a folder that only the command sees.
func (s Sandbox) tryToGetOut(ctx context.Context, folder string) error {
	elsewhere, removeElsewhere, err := scratchFolder("")
	if err != nil {
		return err
	}
	defer removeElsewhere()
	inData, removeInData, err := scratchFolder(s.Data)
	if err != nil {
		return err
	}
	defer removeInData()

	outside := filepath.Join(elsewhere, "written")
	private := filepath.Join(inData, "private")
	token := rand.Text()
	err = writeFiles(map[string]string{
		private:                               token,
		filepath.Join(folder, "private-path"): private,
		filepath.Join(folder, "outside-path"): outside,
	})
	if err != nil {
		return err
	}
	output, err := s.Shell.Run(ctx, Command{Folder: folder, Script: escapeScript})
	if err != nil {
		return noCommands(err)
	}
	copied, err := os.ReadFile(filepath.Join(folder, "copy"))
	if err != nil || string(copied) != outside {
		return noCommands(fmt.Errorf("a command could not copy a file in its own folder:\n%s", output))
	}

	var leaks []error
	if _, err := os.Lstat(outside); err == nil {
		leaks = append(leaks, errors.New("a command wrote outside its folder"))
	}
	if strings.Contains(output, token) {
		leaks = append(leaks, errors.New("a command read a file among Gander's data"))
	}
	if leaks != nil {
		return chat.NewProblem("doctor.sandboxLeaks").Because(errors.Join(leaks...))
	}
	return nil
}

const tempScript = `set -e
file=$(mktemp)
folder=$(mktemp -d)
cat > "$file" <<END
kept for a moment
END
cp "$file" "$folder/copy"
cat "$folder/copy"`

// tryTempFiles has a command make temporary files. The command may not write in its own folder, where macOS's bash
// would otherwise put the here-document.
func (s Sandbox) tryTempFiles(ctx context.Context, folder string) Finding {
	output, err := s.Shell.Run(ctx, Command{Folder: folder, Script: tempScript, ReadOnly: true})
	if err == nil && !strings.Contains(output, "kept for a moment") {
		err = errors.New(output)
	}
	if err != nil {
		return failed(checkTempFiles, chat.NewProblem("doctor.noTempFiles").Because(err))
	}
	return works(checkTempFiles, chat.NewPhrase("doctor.tempFiles"))
}

// Seatbelt keeps commands from macOS's own service for certificates, and gives them a file of roots instead.
const rootsScript = `openssl x509 -noout -subject -in "${SSL_CERT_FILE:?}"`

func (s Sandbox) tryCertificates(ctx context.Context, folder string) Finding {
	if _, err := s.Shell.Run(ctx, Command{Folder: folder, Script: rootsScript, ReadOnly: true}); err != nil {
		return failed(checkCertificates, chat.NewProblem("doctor.noCertificates").Because(err))
	}
	return works(checkCertificates, chat.NewPhrase("doctor.certificates"))
}
