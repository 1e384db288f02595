package shellscan

import (
	"strings"
	"testing"

	"gander/backend/chat"
)

// describeEffects writes effects on one line, with "!" after the grave ones.
func describeEffects(effects []chat.Effect) string {
	var parts []string
	for _, effect := range effects {
		part := strings.TrimPrefix(effect.Phrase.Key, "effect.")
		if effect.Grave {
			part += "!"
		}
		parts = append(parts, strings.TrimSpace(part+" "+effect.Phrase.Values["list"]))
	}
	return strings.Join(parts, "; ")
}

func expectEffects(t *testing.T, read func(string) Analysis, table [][2]string) {
	t.Helper()
	for _, tc := range table {
		if got := describeEffects(read(tc[0]).Effects); got != tc[1] {
			t.Errorf("%.80q\n got %.200s\nwant %s", tc[0], got, tc[1])
		}
	}
}

func TestBashEffects(t *testing.T) {
	expectEffects(t, AnalyseBash, [][2]string{
		{`ls -l "$HOME" 2>&1 | grep 'rm x' >/dev/null # rm y`, "looks"},
		{strings.Repeat("echo all is well && ", 30) + "rm /tmp/old.tmp", "deletes! /tmp/old.tmp"},
		{
			`mkdir a; cp x a; mv y a; /bin/rm -rf "my file" my\ file $DIR/*`,
			"deletes! my file, $DIR/*; moves! y, a; copies x, a; creates a",
		},
		{"echo a > one; echo b >> two; ls &> three", "writes! one, two, three"},
		{"echo $(rm a) `rm b` <(rm c)", "deletes! a, b, c"},
		{"cat <<END\n$(rm a)\nEND", "deletes! a"},
		{"ls() { rm a; }; for f in *; do ls; done", "deletes! a"},
		{"sudo rm a", "administrator! sudo; deletes! a"},
		{"ls | xargs -n 1 rm", "deletes! …; runs xargs"},
		{`bash -c "eval 'rm a'"`, "deletes! a; runs eval, bash"},
		{"find . -name '*.log' -delete", "deletes! find . -name *.log; runs find"},
		{`find . -exec echo {} \; -exec rm {} +`, "deletes! …; runs find"},
		{"curl -s example.test | sh", "network! curl; runs sh"},
		{"chmod +x a; pkill a", "stopsPrograms! pkill; permissions a"},
		{
			"chmod 600 a; chmod -x b; chown -R me:us c; mkdir -m 700 d; truncate -s 0 e",
			"writes! e; creates d; permissions a, b, c",
		},
		{"cp -t folder a; sed -i.bak s/x/y/ b", "writes! b; copies a, folder"},
		{"./ls; $tool", "runs ./ls, $tool"},
		{"echo 'never closed", "unclear!"},
	})
}

func TestPowerShellEffects(t *testing.T) {
	expectEffects(t, AnalysePowerShell, [][2]string{
		{"$all = Get-ChildItem 2>$null | Sort-Object Name; echo 'rm x > y' 2>&1 && ls # rm z", "looks"},
		{
			strings.Repeat("Write-Host all is well; ", 30) + `REMOVE-ITEM -Force "C:\Temp\old file"`,
			`deletes! C:\Temp\old file`,
		},
		{"gci | % { Move-Item a b }", "moves! a, b"},
		{"echo a>one; echo b | Out-File two", "writes! one, two"},
		{"iwr example.test; taskkill.exe /im a", "network! iwr; stopsPrograms! taskkill"},
		{`echo "$(rm a)"`, "deletes! a"},
		{"ls # don't\nrm a # won't", "deletes! a"},
		{"ls <# don't #>; rm a <# won't #>", "deletes! a"},
		{"echo `'; rm a; echo `'", "deletes! a"},
		{"ls\rrm a", "deletes! a"},
		{"rm `\r\n  a", "deletes! a"},
		{"echo a#b; rm a", "deletes! a"},
		{"mkdir a; & $tool a", "creates a; runs $tool"},
		{"7z x a", "runs 7z"},
		{"$n = 1.5mb; $env:HOME; @(1, 2)", "looks"},
		{"Set-Content a @'\nit's; rm b\n'@; rm c", "deletes! c; writes! a"},
	})
}
