package shellscan

import (
	"slices"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func nested(open string, depth int) string {
	return strings.Repeat(open, depth) + "rm a" + strings.Repeat(")", depth)
}

// Without the limits, some of these would outlast the test's time-out.
func TestHugeOrDeepScriptsAreAThreat(t *testing.T) {
	for name, reading := range map[string]Analysis{
		"long":                AnalyseBash(strings.Repeat("ls;", 1<<20)),
		"wrappers":            AnalyseBash(strings.Repeat("env ", 1000) + "rm a"),
		"evals":               AnalyseBash(strings.Repeat(nested("eval $(", 24)+";", 100)),
		"finds":               AnalyseBash(strings.Repeat("find -exec ", 1000)),
		"brackets":            AnalyseBash(nested("(", 60_000)),
		"doubling":            AnalyseBash("a=x;" + strings.Repeat("a=$a$a;", 60)),
		"many hosts":          AnalyseBash("curl " + strings.Repeat("-d a b.test ", 1000)),
		"runs itself":         AnalyseBash("echo 'sh a; sh a' > a; sh a"),
		"long PowerShell":     AnalysePowerShell("ls" + strings.Repeat(" ", 1<<20) + "; rm a"),
		"deep PowerShell":     AnalysePowerShell(nested("(", 60_000)),
		"chained assignments": AnalysePowerShell(strings.Repeat("$a=", 40_000)),
		"doubling PowerShell": AnalysePowerShell("$a='x';" + strings.Repeat(`$a="$a$a";`, 60)),
	} {
		unchecked := slices.ContainsFunc(
			reading.Threats,
			func(threat chat.Threat) bool { return threat.Phrase.Key == "threat.unchecked" },
		)
		if !unchecked || !strings.HasPrefix(describeEffects(reading.Effects), "unclear!") || reading.OnlyReads ||
			reading.Changes != -1 ||
			reading.Prefix != "" {
			t.Errorf("%s: got %.80s, and the threats %v", name, describeEffects(reading.Effects), reading.Threats)
		}
	}
	testkit.Equal(t, describeEffects(AnalyseBash(nested("echo $(", 2000)).Effects), "deletes! a")
}

func TestAMistakeDoesNotHideTheLinesBeforeIt(t *testing.T) {
	for _, reading := range []Analysis{AnalyseBash("rm -rf ~\necho 'never closed"), AnalysePowerShell("rm -r ~; echo (")} {
		testkit.Equal(t, describeEffects(reading.Effects), "unclear!; deletes! ~")
		testkit.Equal(t, len(reading.Threats), 1)
	}
}

func FuzzEveryReadingIsConsistent(f *testing.F) {
	for _, script := range []string{"", "rm \"$a\" `b \\`c\\``", "cat <<-a\r\n\t${b}\r\na", "find -exec", "sh -c", "ac", "& '' > \"\"", "@\"\n$(", "\xff"} {
		f.Add(script)
	}
	for _, example := range slices.Concat(labelled(f, "development"), labelled(f, "held-out")) {
		f.Add(example.script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		for _, r := range []Analysis{AnalyseBash(script), AnalysePowerShell(script)} {
			if len(r.Effects) == 0 ||
				r.OnlyReads &&
					(r.Changes != 0 || r.Prefix != "" || len(r.Threats)+len(r.Destinations) > 0 || describeEffects(r.Effects) != "looks") {
				t.Errorf("%+v", r)
			}
		}
	})
}
