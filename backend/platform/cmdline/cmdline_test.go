package cmdline

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"gander/backend/testkit"
)

func TestCommandsAreSplitAsPeopleTypeThem(t *testing.T) {
	cases := map[string][]string{
		`  npx   -y pkg `:                 {"npx", "-y", "pkg"},
		`"/tmp/My App/srv" --title "a b"`: {"/tmp/My App/srv", "--title", "a b"},
		`srv “a b” ‘c d’ „e f“`:           {"srv", "a b", "c d", "e f"},
		`srv "C:\My Files\" D:\x`:         {"srv", `C:\My Files\`, `D:\x`},
		`srv "" --name="it's" $HOME a&b`:  {"srv", "", "--name=it's", "$HOME", "a&b"},
		"srv \\\r\n  --one \\\n  --two":   {"srv", "--one", "--two"},
	}
	if runtime.GOOS != "windows" {
		cases[`/tmp/My\ App/srv x`] = []string{"/tmp/My App/srv", "x"}
	}
	for text, want := range cases {
		words, err := split(text)
		testkit.OK(t, err)
		testkit.Equal(t, words, want)
	}

	line, err := Parse(`A=1 B="x=y z" srv C=2`)
	testkit.OK(t, err)
	testkit.Equal(t, line, Line{map[string]string{"A": "1", "B": "x=y z"}, "srv", []string{"C=2"}})
}

func TestALineThatCannotWorkIsRefused(t *testing.T) {
	_, err := Parse(" A=1 ")
	testkit.Problem(t, err, "problem.commandEmpty")
	_, err = Parse(`srv "open`)
	testkit.Problem(t, err, "problem.commandQuote")
}

func TestAnyWordsSurviveBeingWrittenAndRead(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	letters := []rune(`a \"'“”„‘’$&=` + "\t")
	for range 2000 {
		words := []string{"srv", "", "", ""}
		for i := range words[1:] {
			for range random.IntN(5) {
				words[i+1] += string(letters[random.IntN(len(letters))])
			}
		}
		got, err := split(Join(words...))
		testkit.OK(t, err)
		testkit.Equal(t, got, words)
	}
}

func TestANameIsGuessedFromThePackage(t *testing.T) {
	for text, want := range map[string]string{
		"npx -y @modelcontextprotocol/server-filesystem@1.2 .": "filesystem",
		"uvx mcp-server-time":    "time",
		"python3 tools/notes.py": "notes",
		"/opt/weather --fast":    "weather",
	} {
		line, err := Parse(text)
		testkit.OK(t, err)
		testkit.Equal(t, line.Name(), want)
	}
}
