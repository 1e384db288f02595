package shellscan

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gander/backend/platform/disk"
	"gander/backend/testkit"
)

// A version is the same for a file only as long as nothing is done to it.
type version struct {
	stat disk.Stat
	text string
}

func versionsIn(t *testing.T, folder string) map[string]version {
	found := map[string]version{}
	testkit.OK(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		stat, _ := disk.Lstat(path)
		now := version{stat: disk.Stat{Mode: stat.Mode, ID: stat.ID}}
		if entry.Type().IsRegular() {
			now.text = testkit.Read(t, path)
		}
		found[path] = now
		return err
	}))
	return found
}

// expectOnlyForeseenChanges holds what a real shell has done to a folder against what was foreseen.
func expectOnlyForeseenChanges(t *testing.T, script, folder string, effects FileEffects, before map[string]version) {
	t.Helper()
	after := versionsIn(t, folder)

	isAmong := func(path string, paths []string) bool {
		return slices.ContainsFunc(paths, func(named string) bool { return disk.Within(path, named) })
	}
	survivors := map[version]bool{}
	for path, now := range after {
		survivors[version{disk.Stat{ID: now.stat.ID}, now.text}] = true
		if now != before[path] && !isAmong(path, effects.Changes) {
			t.Errorf("%s\nchanged %s, beyond %s", script, path, describeFileEffects(folder, effects))
		}
	}
	for path, was := range before {
		if _, stays := after[path]; !stays && !isAmong(path, effects.Changes) {
			t.Errorf("%s\ntook away %s, beyond %s", script, path, describeFileEffects(folder, effects))
		}
		isLost := was.text != "" && !survivors[version{disk.Stat{ID: was.stat.ID}, was.text}]
		if isLost && !isAmong(path, slices.Concat(effects.Overwrites, effects.Removes)) {
			t.Errorf("%s\nlost %s, beyond %s", script, path, describeFileEffects(folder, effects))
		}
	}
}

// randomPowerShell uses no short names such as rm, which outside Windows are other programs.
func randomPowerShell(random *rand.Rand) string {
	names := []string{
		"a",
		"b",
		"n",
		"n/",
		"*.tmp",
		"*",
		"box",
		"box/",
		`box\*`,
		`box\in`,
		"crate",
		"crate/a",
		"n/m",
		"'y z.tmp'",
		"a, b",
	}
	steps := []string{
		"Move-Item 1 2",
		"Move-Item 1 2 -Force",
		"Move-Item -Destination 2 -Path 1",
		"Copy-Item 1 2",
		"Copy-Item 1 2 -Recurse",
		"Copy-Item 1 2 -Recurse -Force",
		"Rename-Item 1 2",
		"Rename-Item 1 2 -Force",
		"Remove-Item 1",
		"Remove-Item 1 -Recurse -Force",
		"Remove-Item -LiteralPath 1",
		"New-Item 1",
		"New-Item 1 -Force",
		"New-Item 1 -ItemType Directory",
		"New-Item 1 -ItemType Directory -Force",
		"New-Item -Path 1 -Name n",
		"Set-Content 1 new",
		"Add-Content 1 more",
		"Clear-Content 1",
		"'new' > 1",
		"'more' >> 1",
		"'new' | Out-File 1",
		"Set-Location 1",
		"Test-Path 1",
	}
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	var script []string
	for range 1 + random.IntN(3) {
		script = append(script, strings.NewReplacer("1", pick(names), "2", pick(names)).Replace(pick(steps)))
	}
	return strings.Join(script, "; ")
}

func TestPowerShellChangesNothingBeyondAnExactReach(t *testing.T) {
	own := t.TempDir()
	// One process runs them all, since it takes a second to start.
	shell := testkit.PowerShell(
		t,
		own,
		"-NoProfile",
		"-NonInteractive",
		"-ExecutionPolicy",
		"Bypass",
		"-File",
		"all.ps1",
	)
	var all strings.Builder
	var checks []func()
	for seed := range uint64(*testkit.Seeds * 8) {
		script := randomPowerShell(rand.New(rand.NewPCG(seed, 7)))
		folder := filledFolder(t)
		effects := AnalysePowerShell(script).FileEffects(folder, nil)
		if !effects.Exact {
			continue
		}
		before := versionsIn(t, folder)
		checks = append(checks, func() { expectOnlyForeseenChanges(t, script, folder, effects, before) })
		quoted := strings.NewReplacer("'", "''")
		fmt.Fprintf(&all, "Set-Location -LiteralPath '%s' -ErrorAction Stop\n", quoted.Replace(folder))
		// Many steps fail, as they should. Inside "try", some failures would also end the steps after them.
		fmt.Fprintf(&all, "Invoke-Expression '%s' *> $null\n", quoted.Replace(script))
	}
	testkit.Write(t, own, "all.ps1", all.String()+"'all have run'")
	// A failure shows in the output.
	output, _ := shell.CombinedOutput()
	testkit.Contains(t, string(output), "all have run")
	for _, check := range checks {
		check()
	}
	if len(checks) < *testkit.Seeds {
		t.Errorf("only %d scripts had an exact reach", len(checks))
	}
	t.Logf("%d scripts had an exact reach", len(checks))
}
