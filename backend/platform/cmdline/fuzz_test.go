package cmdline

import (
	"slices"
	"testing"
)

func FuzzACommandSurvivesItsForm(f *testing.F) {
	for _, seed := range []string{`A=1 npx -y "a b" 'c'`, `"C:\My App\run.exe" C:\dir\`, "run “curly” a\\ b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(
			Join(append([]string{"run"}, line.Args...)...),
		); err != nil ||
			!slices.Equal(again.Args, line.Args) {
			t.Errorf("%q came back as %q, %v", line.Args, again.Args, err)
		}
	})
}
