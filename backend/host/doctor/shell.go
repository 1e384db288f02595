package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/text"
)

const (
	checkShell = "shell"
	// No code page holds all of these letters, so only Unicode carries them whole.
	foreignWord = "Müller-Łódź-東京"
)

// A Command is a script for the shell tool.
type Command struct {
	Folder, Script string
	// ReadOnly keeps it from writing in its folder.
	ReadOnly bool
}

// A Shell checks that text passes whole through commands, which it runs as a chat does.
type Shell struct {
	// System is Go's name for the operating system, which decides the language of the scripts.
	System string
	// Run returns what the command has printed. It lets no connection through.
	Run func(ctx context.Context, command Command) (string, error)
}

// Step sends a word into commands and out of them, by each way that text takes.
func (s Shell) Step() Step { return Step{Doing: chat.NewPhrase("doctor.tryingShell"), Try: s.try} }

func (s Shell) try(ctx context.Context) []Finding {
	if err := s.carryWord(ctx); err != nil {
		return []Finding{failed(checkShell, err)}
	}
	return []Finding{works(checkShell, chat.NewPhrase("doctor.shell"))}
}

// Each script prints the word after three labels, and writes it into files.
const (
	powerShellScript = `$word = '` + foreignWord + `'
Write-Output ('typed:' + $word)
Write-Output ('read:' + (Get-Content given.txt))
Write-Output ('listed:' + (Get-ChildItem *.name).Name)
$word > redirected.txt
Set-Content set.txt $word
New-Object PSObject -Property @{Name = $word} | Export-Csv table.csv -NoTypeInformation`

	bashScript = `word='` + foreignWord + `'
echo "typed:$word"
echo "read:$(cat given.txt)"
echo "listed:$(ls *.name)"
echo "$word" > redirected.txt`
)

// wordScript returns the script for this system, and the files that it writes.
func (s Shell) wordScript() (script string, files []string) {
	if s.System == "windows" {
		return powerShellScript, []string{"redirected.txt", "set.txt", "table.csv"}
	}
	return bashScript, []string{"redirected.txt"}
}

func (s Shell) carryWord(ctx context.Context) error {
	folder, remove, err := scratchFolder("")
	if err != nil {
		return err
	}
	defer remove()
	err = writeFiles(map[string]string{
		filepath.Join(folder, "given.txt"):         foreignWord,
		filepath.Join(folder, foreignWord+".name"): "",
	})
	if err != nil {
		return err
	}
	script, files := s.wordScript()
	output, err := s.Run(ctx, Command{Folder: folder, Script: script})
	if err != nil {
		return noCommands(err)
	}
	for _, label := range []string{"typed:", "read:", "listed:"} {
		if !strings.Contains(output, label+foreignWord) {
			return garbled(fmt.Errorf("%s was printed as:\n%s", foreignWord, output))
		}
	}
	for _, name := range files {
		if err := holdsWord(filepath.Join(folder, name)); err != nil {
			return garbled(err)
		}
	}
	return nil
}

// holdsWord reads a file as Gander's own tools would.
func holdsWord(path string) error {
	raw, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := text.Decode(raw)
	if err != nil || !strings.Contains(file.Text, foreignWord) {
		return fmt.Errorf("%s was written to %s as %q", foreignWord, filepath.Base(path), raw)
	}
	return nil
}

func garbled(cause error) error { return chat.NewProblem("doctor.garbled").Because(cause) }

func noCommands(cause error) error { return chat.NewProblem("doctor.noCommands").Because(cause) }
