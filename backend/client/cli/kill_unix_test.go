//go:build unix

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func (p *program) kill() {
	p.t.Helper()
	testkit.OK(p.t, p.Process.Kill())
	p.exits(-1)
}

func TestCallsBehindOneThatWasKilledAreKnownNotToHaveRun(t *testing.T) {
	slow := testkit.Tool("shell", "command", testkit.StubbornCommand)
	u := newUser(t, testkit.Use(slow, testkit.Tool("trash_files", "paths", []string{"letter"})), testkit.Say("Done."))
	testkit.Write(t, u.folder, "letter", "letter")
	task := u.start("run", "-n", "tidy", "-t", "Tidy up")
	pids := testkit.StubbornPIDs(t, u.folder)
	task.kill()
	testkit.Gone(t, pids...)

	u.run(0, "-n", "tidy", "--resume", "-t", "Go on")
	results := u.model.Last().Texts("tool")
	testkit.Contains(t, results[0], "result unknown")
	testkit.Contains(t, results[1], "Not run", "has done nothing")
}

func TestAKillDuringARenumberingLeavesEachFileInSight(t *testing.T) {
	const count = 3000
	for name, last := range map[string]int{"chain": count, "ring": 0} {
		t.Run(name, func(t *testing.T) {
			var moves []map[string]string
			for i := range count {
				moves = append(moves, map[string]string{"from": fmt.Sprint(i), "to": fmt.Sprint(i + 1)})
			}
			moves[count-1]["to"] = fmt.Sprint(last)
			u := newUser(t, testkit.Use(testkit.Tool("move_files", "moves", moves)))
			for i := range count {
				testkit.Write(t, u.folder, fmt.Sprint(i), fmt.Sprint(i))
			}
			before := testkit.Tree(t, u.folder)

			task := u.start("run", "-n", "tidy", "-t", "Renumber them")
			testkit.Eventually(t, "it is under way", func() bool {
				text, err := os.ReadFile(filepath.Join(u.folder, fmt.Sprint(count-50)))
				return err != nil || string(text) != fmt.Sprint(count-50)
			})
			_ = task.Process.Kill()
			// On a fast disk the task has ended already.
			_ = task.Wait()
			names := testkit.Names(u.folder)
			testkit.Equal(t, len(names), count)
			testkit.Equal(
				t,
				slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, ".") }),
				false,
			)

			u.start("undo", "-n", "tidy").exits(0)
			testkit.Equal(t, testkit.Tree(t, u.folder), before)
		})
	}
}
