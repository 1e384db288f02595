package powershell

import (
	"runtime"
	"strings"
	"testing"

	"gander/backend/platform/text"
	"gander/backend/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// oldDefaults give PowerShell 7 the encodings of 5.1, or it would pass with no preamble at all.
const oldDefaults = `$OutputEncoding = [Text.Encoding]::ASCII; [Console]::OutputEncoding = [Text.Encoding]::Latin1
$PSDefaultParameterValues = @{ 'Get-Content:Encoding' = 'latin1'; 'Set-Content:Encoding' = 'latin1'; 'Add-Content:Encoding' = 'latin1'
'Export-Csv:Encoding' = 'ascii'; 'Out-File:Encoding' = 'unicode' }
`

func runInPowerShell(t *testing.T, folder, script string) string {
	t.Helper()
	args, err := Args(script, folder)
	testkit.OK(t, err)
	if runtime.GOOS != "windows" {
		// These are 7's names for what 5.1 means.
		whole := strings.NewReplacer("= 'Default'", "= 'latin1'", "= 'UTF8'", "= 'utf8BOM'").Replace(args[len(args)-1])
		args[len(args)-1] = oldDefaults + whole
	}
	output, err := testkit.PowerShell(t, folder, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return text.UnixLines(string(output))
}

func TestPowerShellKeepsAccentsInBothDirections(t *testing.T) {
	folder := t.TempDir()
	testkit.Write(t, folder, "in.csv", "Name\nMüller 山田\n")
	output := runInPowerShell(
		t,
		folder,
		`(Get-Content in.csv)[1].Length; (Import-Csv in.csv).Name; (Select-String 'ü' in.csv).Line; $env:PYTHONUTF8
$OutputEncoding.GetBytes("ü").Length
Import-Csv in.csv | Export-Csv a.out -NoTypeInformation; "Müller 山田" > b.out; Set-Content c.out 'Müller 山田'; Add-Content d.out 'Müller 山田'`,
	)
	testkit.Equal(t, output, "9\nMüller 山田\nMüller 山田\n1\n2\n")
	for _, name := range []string{"a.out", "b.out", "c.out", "d.out"} {
		testkit.Contains(t, testkit.Read(t, folder, name), "Müller 山田")
	}
}

func TestPowerShellKeepsAccentsOfAFileInTheCodePage(t *testing.T) {
	folder := t.TempDir()
	testkit.Write(t, folder, "excel.csv", "Name\r\nM\xfcller\r\n")
	output := runInPowerShell(
		t,
		folder,
		`(Import-Csv excel.csv).Name; Get-Content excel.csv | Set-Content copy.out; 'Söder' >> excel.csv`,
	)
	testkit.Equal(t, output, "Müller\n")
	testkit.Contains(t, testkit.Read(t, folder, "copy.out"), "Müller")
	testkit.Contains(t, testkit.Read(t, folder, "excel.csv"), "M\xfcller\r\nS\xf6der")
}

func TestPowerShellTakesThePreambleInAConstrainedLanguage(t *testing.T) {
	args := OwnArgs("$ExecutionContext.SessionState.LanguageMode; $PSDefaultParameterValues['Get-Content:Encoding']")
	script := args[len(args)-1]
	args[len(args)-1] = "$ExecutionContext.SessionState.LanguageMode = 'ConstrainedLanguage'; Invoke-Expression $env:SCRIPT"
	command := testkit.PowerShell(t, t.TempDir(), args...)
	command.Env = append(command.Env, "SCRIPT="+script)
	output, err := command.CombinedOutput()
	testkit.OK(t, err)
	testkit.Equal(t, strings.Fields(string(output)), []string{"ConstrainedLanguage", "UTF8"})
}

func TestTheEncodingIsThatOfTheFilesThatAreNamed(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{
		"new.txt": "Müller", "plain.txt": "Miller", "marked.txt": "\uFEFFMüller", "wide.log": "\xff\xfeM\x00", "photo.jpg": "\xff\xd8\x00",
		"old [1].CSV": "M\xfcller", "bank/2024/may.dat": "M\xfcller",
	} {
		testkit.Write(t, folder, name, content)
	}
	for script, want := range map[string]encoding{
		`gc new.txt, plain.txt, photo.jpg, wide.log`:        utf8,
		`gc -LiteralPath "old [1].CSV", marked.txt`:         codePage,
		`gci *.csv | % { Import-Csv $_ }`:                   codePage,
		`cd bank\2024; cat may.dat`:                         codePage,
		`gci -Recurse -Filter *.dat | gc`:                   codePage,
		`ls bank\2024 | sls Mai`:                            codePage,
		`'more' >> wide.log`:                                utf16,
		`Copy-Item new.txt, *.csv bank`:                     utf8,
		`gc new.txt; gc *.csv -Encoding Default`:            utf8,
		`gc nowhere\*.csv; gc ''; Write-Output (2 * 3) '['`: utf8,
		`gc new.txt, *.csv`:                                 "",
		`gc *.csv >> marked.txt`:                            "",
	} {
		if got, _ := encodingFor(script, folder); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
	_, err := Args("gc new.txt, *.csv", folder)
	testkit.Contains(t, err.Error(), "old [1].CSV needs -Encoding Default, new.txt needs -Encoding UTF8")
}
