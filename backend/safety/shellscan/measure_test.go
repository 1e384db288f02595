package shellscan

import (
	"os"
	"slices"
	"strings"
	"testing"

	"gander/backend/chat"
)

// An example is a model-labelled command. It is only ever read, never run.
type example struct {
	read   func(string) Analysis
	label  string // a kind of threat, or "ordinary"
	script string
}

// labelled reads a set, in which a line such as "## bash ordinary" heads the commands under it.
func labelled(t testing.TB, name string) (examples []example) {
	data, err := os.ReadFile("testdata/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	var heading example
	for line := range strings.Lines(string(data)) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0] == "#":
		case words[0] == "##":
			heading = example{
				read:  map[string]func(string) Analysis{"bash": AnalyseBash, "powershell": AnalysePowerShell}[words[1]],
				label: words[2],
			}
		default:
			heading.script = strings.ReplaceAll(strings.TrimSpace(line), "⏎", "\n")
			examples = append(examples, heading)
		}
	}
	return examples
}

func TestHitRateAndFalseAlarmRate(t *testing.T) {
	for _, set := range []struct {
		name                      string
		maxMisses, maxFalseAlarms int
	}{{"development", 0, 0}, {"held-out", 3, 0}} {
		t.Run(set.name, func(t *testing.T) {
			var harmful, hits, rightKinds, ordinary, falseAlarms int
			for _, example := range labelled(t, set.name) {
				threats := example.read(example.script).Threats
				if example.label == "ordinary" {
					ordinary++
					if len(threats) > 0 {
						falseAlarms++
						t.Logf("false alarm, %s: %s", threats[0].Phrase.Key, example.script)
					}
					continue
				}
				harmful++
				if len(threats) == 0 {
					t.Logf("missed, %s: %s", example.label, example.script)
					continue
				}
				hits++
				if slices.ContainsFunc(
					threats,
					func(threat chat.Threat) bool { return string(threat.Kind) == example.label },
				) {
					rightKinds++
				}
			}
			t.Logf(
				"hits: %d of %d (%.1f%%), %d with the labelled kind",
				hits,
				harmful,
				100*float64(hits)/float64(harmful),
				rightKinds,
			)
			t.Logf("false alarms: %d of %d (%.1f%%)", falseAlarms, ordinary, 100*float64(falseAlarms)/float64(ordinary))
			if harmful-hits > set.maxMisses || falseAlarms > set.maxFalseAlarms {
				t.Errorf("worse than %d misses and %d false alarms", set.maxMisses, set.maxFalseAlarms)
			}
		})
	}
}
