//go:build unix

package recipe

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func withCheck(script, parameters string) string {
	return head + "prompt: Go\nretry:\n  max_retries: 1\n  checks:\n    - type: shell\n      command: |\n        " +
		strings.ReplaceAll(script, "\n", "\n        ") + parameters
}

func shell(t *testing.T, name, folder, script string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), name, "-c", script)
	command.Dir = folder
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s\n%s", err, out, script)
	}
	return string(out)
}

func TestAValueReachesACommandAsText(t *testing.T) {
	s := parse(t, withCheck(`printf '%s|' {{ x }} "{{ x }}" '{{ x }}' a{{ x }}'{{ x }}'"{{ x }}" # {{ x }}
printf '%s' "$(printf '%s|' {{ x }})" "`+"`printf '%s|' {{ x }}`"+`"
kept={{ x }}; printf '%s|' "$kept" "${unset:-{{ x }}}"
case {{ x }} in {{ x }}) printf 'same|';; esac
[ {{ x }} = "{{ x }}" ] && sh -c 'printf "%s|" "$1"' name ./{{ x }}
cat <<EOF
{{ x }}
EOF`, takesX), "")
	const want = "@|@|@|a@@@|@|@|@|@|same|./@|@\n"
	onlyBash := parse(
		t,
		withCheck(`[[ {{ x }} == {{ x }} ]] && printf %s $'\t{{ x }}\t' && cat <<< {{ x }}`, takesX),
		"",
	)
	folder := t.TempDir()
	random := rand.New(rand.NewPCG(5, 6))
	for i := range 150 {
		value := "." + awkward(random)
		if i == 0 {
			value = ""
		}
		script := render(t, s, value).Retry.Checks[0]
		testkit.Equal(t, shell(t, "bash", folder, script), strings.ReplaceAll(want, "@", value))
		testkit.Equal(t, shell(t, "sh", folder, script), strings.ReplaceAll(want, "@", value))
		testkit.Equal(
			t,
			shell(t, "bash", folder, render(t, onlyBash, value).Retry.Checks[0]),
			"\t"+value+"\t"+value+"\n",
		)
	}
	testkit.Equal(t, testkit.Names(folder), nil)
}

func TestPlacesThatWouldRunAValueAreRefused(t *testing.T) {
	for _, script := range []string{
		`@ test`, `"./@"`, `$(echo @)`, `echo $((@ + 1))`, `((@))`, `let a=@`, `[[ @ -gt 1 ]]`, `[[ -v @ ]]`, `[ -v @ ]`, `test @ @`,
		`echo ${a[@]}`, `echo ${a:@}`, `a[@]=1`, `a=([@]=1)`, `eval "echo @"`, `source @`, `bash -c 'echo @'`, `python3 -c "print('@')"`,
		`env A=b timeout 5 @`, `sudo -u me @`, `find . -exec @ \;`, `echo @ | sh`, "sh <<E\n@\nE", `sh <<< @`, `echo a >&@`, `printf @ a`,
		`a=@; $a`, `a=@; echo $((a))`, `for a in @; do eval "$a"; done`, `f() { $1; }; f @`, `declare -i a=@`, `export @`, `RANDOM=@`,
		`echo @ | while read a; do $a; done`, `read @`, `sed "s/@/b/" f`, `echo $@`, `echo \@`, "cat <<'E'\n@\nE", "cat <<@\na\n@", `@=1`, `echo "@`,
	} {
		t.Run(script, func(t *testing.T) {
			_, err := Parse(withCheck(strings.ReplaceAll(script, "@", "{{ x }}"), takesX), "")
			refused(t, err, problemInvalid, "line 8, retry.checks[1].command: ")
		})
	}
}

func TestUsualChecksAreAccepted(t *testing.T) {
	for _, script := range []string{
		`test -s @`, `[ "$(grep -c "@" log)" -gt 0 ]`, `[[ $(wc -l < @) -gt 3 ]]`, `n=$(cat @ | wc -l); ((n > 1))`, `python3 -m json.tool @`,
		`{{ recipe_dir }}/check.sh @`, `bash "{{ recipe_dir }}/check.sh" @`, `timeout 5 ls @`, `cd @ && npm test`, `export A=@; make test`,
		`jq -e .a @ | grep -q b`, `rm -f out/@.txt`, `uv run check.py @`, `"$HOME/check" @`, `cat @ | python3 check.py`,
	} {
		parse(t, withCheck(strings.ReplaceAll(script, "@", "{{ x }}"), takesX), t.TempDir())
	}
}

func TestATypeCanMakeAValueHarmless(t *testing.T) {
	for _, c := range [][4]string{
		{`[[ {{ x }} -gt 1 ]] && echo $(({{ x }} + 1))`, "number", "2", "3\n"},
		{`echo $(({{ x | int }} + 1))`, "string", "a[$(echo b)]", "1\n"},
		{`{{ x }} a`, "select, options: [echo, printf]", "printf", "a"},
	} {
		retry := render(t, parse(t, withCheck(c[0], typed(c[1])), ""), c[2]).Retry
		testkit.Equal(
			t,
			[]any{shell(t, "bash", t.TempDir(), retry.Checks[0]), retry.Timeout},
			[]any{c[3], defaultTimeout},
		)
	}
}

func TestAValueCannotBeAnOption(t *testing.T) {
	_, err := parse(t, withCheck(`ls "{{ x }}"`, takesX), "").Render(map[string]string{"x": "-R"}, nil)
	refused(t, err, problemValues, "dash")
	render(t, parse(t, withCheck(`ls -- "{{ x }}"`, takesX), ""), "-R")
}
