package recipe

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"

	"gander/backend/testkit"
)

// bound puts one value at each "§" of a PowerShell script.
func bound(script string, one placeholder) (string, error) {
	b := newPlaceholders()
	for strings.Contains(script, "§") {
		script = strings.Replace(script, "§", b.add(one), 1)
	}
	return bindPowerShell(script, b, false)
}

func TestPowerShellRefersToAVariable(t *testing.T) {
	got, err := bound(`if (Test-Path §.txt) { Write-Output 'it''s $a §' "§" } # §`, placeholder{text: "a’s"})
	testkit.OK(t, err)
	testkit.Equal(t, strings.ReplaceAll(got, variableName(0), "v"),
		"$v = 'a’’s'\nif (Test-Path \"${v}.txt\") { Write-Output \"it's `$a ${v}\" \"${v}\" } # ${v}")

	for _, script := range []string{
		`§ a`, `& "§"`, `. '§'`, `Get-Date; §`, `iex "a §"`, `"§" | Invoke-Expression`, `$a = "§"; & $a`, `cmd /c §`, `python -c "§"`,
		`Write-Output "$(§)"`, `Write-Output "$(Get-Item "§")"`, "@'\n§\n'@", `Write-Output $§`, "Write-Output \"`§\"", `npm test §`, `$a = "§"; npm test $a`, `npm test ("§")`,
	} {
		if got, err := bound(script, placeholder{text: "a&b"}); err == nil {
			t.Errorf("%s became %s", script, got)
		}
	}
}

func TestAValueReachesPowerShellAsText(t *testing.T) {
	var script strings.Builder
	var want []string
	random := rand.New(rand.NewPCG(7, 8))
	for range 100 {
		value := awkward(random)
		line, err := bound(`Show-Text §; Show-Text "§"; Show-Text '$§'; Show-Text §.a`, placeholder{text: value})
		testkit.OK(t, err)
		script.WriteString(line + "\n")
		for _, text := range []string{value, value, "$" + value, value + ".a"} {
			want = append(want, base64.StdEncoding.EncodeToString([]byte(text)))
		}
	}
	sum, err := bound(`if (§ -gt 9) { "more" }`, placeholder{text: "10", harmless: true, isNumber: true})
	testkit.OK(t, err)
	folder := t.TempDir()
	file := testkit.Write(
		t,
		folder,
		"test.ps1",
		"\ufefffunction Show-Text($t) { [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($t)) }\n"+script.String()+sum,
	)
	command := testkit.PowerShell(
		t,
		folder,
		"-NoProfile",
		"-NonInteractive",
		"-ExecutionPolicy",
		"Bypass",
		"-File",
		file,
	)
	// A failure shows in the output.
	out, _ := command.CombinedOutput()
	testkit.Equal(t, strings.Fields(string(out)), append(want, "more"))
	testkit.Equal(t, testkit.Names(folder), []string{"test.ps1"})
}
