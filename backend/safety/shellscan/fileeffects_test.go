package shellscan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

func filledFolder(t *testing.T) string {
	folder := disk.Real(t.TempDir())
	for _, name := range []string{"a", "b", "x.tmp", "y z.tmp", ".hidden.tmp", "box/c", "box/in/d", "crate/a"} {
		testkit.Write(t, folder, name, "text of "+name)
	}
	return folder
}

// describeFileEffects writes file effects as "changes | overwrites | removes", or "unknown".
func describeFileEffects(folder string, effects FileEffects) string {
	if !effects.Exact {
		return "unknown"
	}
	var lists []string
	for _, paths := range [][]string{effects.Changes, effects.Overwrites, effects.Removes} {
		lists = append(lists, strings.Join(slices.Sorted(slices.Values(paths)), ","))
	}
	return filepath.ToSlash(strings.ReplaceAll(strings.Join(lists, "|"), folder+string(filepath.Separator), ""))
}

func expectFileEffects(t *testing.T, read func(string) Analysis, folder string, cases table, unknown ...string) {
	t.Helper()
	for _, script := range unknown {
		cases[script] = "unknown"
	}
	for script, want := range cases {
		if got := describeFileEffects(folder, read(script).FileEffects(folder, nil)); got != want {
			t.Errorf("%q\n got %s\nwant %s", script, got, want)
		}
	}
}

func TestReachInPowerShell(t *testing.T) {
	t.Setenv("APPDATA", "")
	expectFileEffects(
		t,
		AnalysePowerShell,
		filledFolder(t),
		table{
			`mkdir new\deep; Start-Sleep 1`:                            "new,new/deep||",
			"New-Item -ItemType Directory -Name n | Out-Null":          "n||",
			"New-Item a; ni b -Force":                                  "b|b|",
			"Remove-Item *.TMP":                                        "x.tmp,y z.tmp||x.tmp,y z.tmp",
			"rm a, 'y z.tmp' -Force":                                   "a,y z.tmp||a,y z.tmp",
			"Remove-Item -LiteralPath box -Recurse":                    "box||box",
			"Move-Item a b":                                            "||",
			"Move-Item -Destination b a -Force":                        "a,b|b|",
			"Copy-Item a crate":                                        "crate/a|crate/a|",
			"Copy-Item box crate -Recurse":                             "crate/box||",
			`Rename-Item box\c e`:                                      "box/c,box/e||",
			"cd box; 'text' > c; gci | Out-File e; Add-Content ../a 1": "a,box/c,box/e|a,box/c|",
		},
		"gci | rm",
		"rm $name",
		"rm * -Include *.tmp",
		"rm [ab]",
		"rm a -WhatIf",
		"if ($a) { rm b }",
		"1..3 | % { ac a 1 }",
		"if ($a) { cd box }; rm c",
		`rm \\a.test\b\c`,
		"rm env:A",
		"sc a:stream 1",
		"rm 'a.'",
		`sc $env:APPDATA\a 1`,
		"mv *.tmp nowhere",
		"(gi a).Delete()",
		"cmd /c del a",
		"robocopy a b",
		"ni l -ItemType SymbolicLink -Value a",
		"cd nowhere; rm a",
		"rm a, $b",
		"rm a'b',c",
	)
}

func TestEffectsCountTheFilesBehindPatternsAndFolders(t *testing.T) {
	folder := filledFolder(t)
	describe := func(r Analysis) string {
		var parts []string
		for _, effect := range r.FileEffects(folder, nil).Effects {
			part := strings.TrimPrefix(effect.Phrase.Key, "effect.") + " " + effect.Phrase.Values["number"]
			for _, move := range effect.Moves {
				part += fmt.Sprintf(" %s:%d", filepath.Base(move.From), move.Files)
			}
			parts = append(parts, strings.Join(strings.Fields(part), " "))
		}
		return strings.Join(parts, "; ")
	}
	powerShell := table{
		"Remove-Item *.tmp":            "deletesCounted 2 x.tmp:0 y z.tmp:0",
		"rm box, crate -Recurse":       "deletesCounted 3 box:2 crate:1",
		"rm *.tmp; gci | Remove-Item ": "deletesUncounted x.tmp:0 y z.tmp:0",
	}
	if os.PathSeparator != '/' {
		expect(t, describe, nil, powerShell)
		return
	}
	expect(t, describe, table{
		"rm a":                         "deletes",
		"rm *.tmp x.tmp":               "deletesCounted 2 x.tmp:0 y z.tmp:0",
		"rm -f *.none":                 "deletesCounted 0",
		"rm -r box crate":              "deletesCounted 3 box:2 crate:1",
		"mv *.tmp box; rm -r box":      "deletesCounted 4 box:4; movesCounted 2 x.tmp:0 y z.tmp:0",
		"chmod -R 600 box":             "permissionsCounted 2 box:2",
		"find . -name '*.tmp' -delete": "deletesCounted 3 .hidden.tmp:0 x.tmp:0 y z.tmp:0",
		"rm *.tmp; pandoc a":           "deletesCounted 2 x.tmp:0 y z.tmp:0; runs",
		// No number is given where there may be more.
		"pandoc a; rm *.tmp":      "deletesUncounted x.tmp:0 y z.tmp:0; runs",
		"rm *.tmp; ls | xargs rm": "deletesUncounted x.tmp:0 y z.tmp:0; runs",
	}, powerShell)
}
