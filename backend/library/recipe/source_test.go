package recipe

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"gander/backend/chat"
	"gander/backend/testkit"
)

const (
	head   = "title: T\ndescription: D\n"
	takesX = "\nparameters: [{key: x, input_type: string, requirement: required, description: About}]\n"
)

func typed(kind string) string { return strings.Replace(takesX, "string", kind, 1) }

func parse(t *testing.T, text, folder string) *Source {
	t.Helper()
	s, err := Parse(text, folder)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return s
}

func render(t *testing.T, s *Source, x string) Recipe {
	t.Helper()
	r, err := s.Render(map[string]string{"x": x}, nil)
	if err != nil {
		t.Fatalf("%v\n%s", err, s.Text)
	}
	return r
}

func refused(t *testing.T, err error, key string, words ...string) {
	t.Helper()
	if !chat.IsProblem(err, key) {
		t.Errorf("got %v, want %s with %q", err, key, words)
		return
	}
	testkit.Contains(t, chat.AsProblem(err).Detail, words...)
}

// corpus writes the test recipes to a folder, and returns the fault expected of each.
func corpus(t *testing.T) (string, map[string]string) {
	archive, err := txtar.ParseFile("testdata/verdicts.txtar")
	testkit.OK(t, err)
	folder := t.TempDir()
	expected := map[string]string{}
	for _, file := range archive.Files {
		text := string(file.Data)
		fault := ""
		if rest, ok := strings.CutPrefix(text, "# fault: "); ok {
			fault, text, _ = strings.Cut(rest, "\n")
		}
		testkit.Write(t, folder, file.Name, text)
		if isRecipeName(file.Name) {
			expected[file.Name] = fault
		}
	}
	return folder, expected
}

func TestVerdicts(t *testing.T) {
	folder, expected := corpus(t)
	for name, fault := range expected {
		t.Run(name, func(t *testing.T) {
			_, err := Open(filepath.Join(folder, name))
			if fault != "" {
				refused(t, err, problemInvalid, fault)
			} else {
				testkit.OK(t, err)
			}
		})
	}
}

func TestEveryFieldIsRead(t *testing.T) {
	folder, _ := corpus(t)
	s, err := Open(filepath.Join(folder, "everything.yaml"))
	testkit.OK(t, err)
	testkit.Equal(t, s.Shown.Activities, []string{"message: **Hello**", "Weather in {{ city }}"})
	testkit.Equal(t, []bool{s.Plain, len(s.Subs) == 1}, []bool{true, true})

	r, err := s.Render(
		map[string]string{"city": "Oslo", "days": " 3 ", "notes": "a.txt", "season": "Winter", "start": ""},
		func(path string) (string, error) { return "from " + path, nil },
	)
	testkit.OK(t, err)
	testkit.Equal(t, []string{r.Version, r.Instructions, r.Prompt, r.Author.Contact, r.Schema}, []string{
		"2.1.0",
		"Pack for 3 days from 2026-03-31.\nNotes: from a.txt\n",
		"List what to pack for Oslo in winter. Children: false",
		"a@example.com",
		`{"type":"object","properties":{"items":{"type":"array","maxItems":9},"city":{"type":"string"}},"required":["items"]}`,
	})
	testkit.Equal(t, r.Settings, Settings{"openai", "small", new(0.5), 9})
	testkit.Equal(t, r.Extensions[0].Args, []string{"-y", "maps", "Oslo"})
	testkit.Equal(
		t,
		r.SubRecipes,
		[]SubRecipe{
			{
				"least",
				filepath.Join(folder, "least.yaml"),
				"Helps",
				map[string]string{"place": "Oslo", "n": "3", "list": `[1,"a"]`},
				true,
			},
		},
	)
	testkit.Equal(t, []int{r.Retry.MaxRetries, r.Retry.Timeout, r.Retry.OnFailureTimeout}, []int{2, 30, 40})

	_, err = s.Render(
		map[string]string{
			"days":     "1,5",
			"start":    "01/02/2026",
			"children": "maybe",
			"season":   "spring",
			"notes":    "a",
			"other":    "",
		},
		func(string) (string, error) { return "", os.ErrPermission },
	)
	refused(
		t,
		err,
		problemValues,
		"city: needs a value",
		"days: \"1,5\" is not a number",
		"start: ",
		"children: ",
		"season: ",
		"notes: a cannot be read",
		`"other": `,
	)
}

func TestTemplates(t *testing.T) {
	for template, want := range map[string]string{
		`{{ x | upper }} {{ x | length + 1 }} {{ x == "a, b" }} {{ none }}`:                                                                   "A, B 5 true none",
		`{{ x | replace(", ", "\n") | indent(2) }}`:                                                                                           "a\nb",
		`{{ x | replace('a', '\\') }} {{ '}}' ~ x }}`:                                                                                         `\, b }}a, b`,
		`{% for w in x | split(",") if w != "c" %}{{ loop.index }}{{ w | trim }}{% endfor %}`:                                                 "1a2b",
		`{% for k, v in {"a": x} | items %}{{ k }}={{ v }}{% else %}none{% endfor %}`:                                                         "a=a, b",
		`{% if x is startingwith("b") %}1{% elif "a" in x and y is not defined %}2{% endif %}`:                                                "2",
		`{% if x | length > 3 and not x == "" %}long{% endif %} {{ (x | length) * 2 }}{{ "-" * 2 }}`:                                          "long 8--",
		`a {{- x -}} b {#- gone -#} c {%- raw %} {{ x }}{% endraw %}`:                                                                         "aa, bbc {{ x }}",
		`{{ two words }} {{ a-b c }} {{ x }} {{ it's }} {{'{{x}}'}} ${{ a.b || c }}`:                                                          "{{ two words }} {{ a-b c }} a, b {{ it's }} {{x}} ${{ a.b || c }}",
		`{% macro m(a, b="!") %}<{{ a }}{{ b }}>{% endmacro %}{{ m(x) }}{{ m(x, b=1) | upper }}`:                                              "<a, b!><A, B1>",
		`{% set s %}{{ x }}.{% endset %}{% filter upper %}{{ s }}{% endfilter %}`:                                                             "A, B.",
		`{% set n = namespace(t="") %}{% for c in [1, 2] %}{% set n.t = n.t ~ x %}{% endfor %}{{ n.t }}`:                                      "a, ba, b",
		`{% with a = x[0], b = x[1:] %}{{ a }}|{{ b }}{% endwith %}{{ "y" if x else "n" }}{{ 1 if y is defined }}`:                            "a|, by",
		`{{ {"b": {"c": 1}} | dictsort | first | first }} {{ [2, 1, 2] | unique | sort | join("+") }} {{ x | lines | map("upper") | first }}`: "b 1+2 A, B",
		`{{ y | default(x) }}`: "a, b",
	} {
		s := parse(t, head+"prompt: |-\n  "+template+"{% if false %}{% set y = 1 %}{% endif %}"+takesX, "")
		testkit.Equal(t, render(t, s, "a, b").Prompt, want)
	}
}

func TestTemplatesShapeTheYAML(t *testing.T) {
	s := parse(t, head+`prompt: {{ x | tojson }}
activities:
{% for word in x | split %}
  - {{ word }}
{% endfor %}
settings:
  max_turns: {{ x | length }}
{% if x != "1" %}
extensions: [{type: stdio, name: s, cmd: {{ "long" if x | length > 3 else "short" }}, args: {{ x | split | tojson }}, sha256: abc}]
{% endif %}`+takesX, "")
	r := render(t, s, `a: "b"`)
	testkit.Equal(
		t,
		[]any{s.Plain, r.Prompt, r.Activities, r.Settings.MaxTurns},
		[]any{false, `a: "b"`, []string{"a:", `"b"`}, 6},
	)
	testkit.Equal(
		t,
		[]any{r.Extensions[0].Cmd, r.Extensions[0].Args, r.Extensions[0].SHA256},
		[]any{"long", r.Activities, ""},
	)
	_, err := s.Render(map[string]string{"x": "--option"}, nil)
	refused(t, err, problemValues, "line 11, extensions[1].args[1]", "dash")
}

func TestOtherFilesStayInTheFolderAndInTheDigest(t *testing.T) {
	outer := t.TempDir()
	folder := filepath.Join(outer, "recipes")
	testkit.Write(t, outer, "secret.yaml", head+"prompt: secret")
	for _, name := range []string{"a.yaml", "b.yaml", "c.yaml"} {
		testkit.Write(t, folder, name, head+"prompt: "+name)
	}
	escapes := []string{"../secret", filepath.Join(outer, "secret")}
	if os.Symlink("../secret.yaml", filepath.Join(folder, "link.yaml")) == nil {
		escapes = append(escapes, "link")
	}
	const chosenSub = head + "prompt: Go\nsub_recipes: [{name: s, path: '{{ x }}.yaml'}]"
	for _, body := range []string{`{% include x ~ ".yaml" %}`, chosenSub} {
		text := body + typed("select, options: [a, b]")
		before := parse(t, text, folder)
		render(t, before, "b")
		testkit.Write(t, folder, "b.yaml", head+"prompt: changed "+before.Digest)
		testkit.Equal(t, parse(t, text, folder).Digest == before.Digest, false)

		free := parse(t, body+typed("string, default: a"), folder)
		for _, escape := range escapes {
			_, err := free.Render(map[string]string{"x": escape}, nil)
			refused(t, err, problemValues, "the recipe's folder")
		}
		_, err := free.Render(map[string]string{"x": "c"}, nil)
		refused(t, err, problemValues, "must be a select")
		_, err = Parse(text, "")
		refused(t, err, problemInvalid)
	}

	s := parse(t, head+`prompt: Go
sub_recipes:
  - {name: a, path: "{{ recipe_dir }}/a.yaml"}
{% if x == "rare" %}
  - {name: c, path: c.yaml}
{% elif x == "gone" %}
  - {name: d, path: d.yaml}
{% endif %}`+takesX, folder)
	testkit.Equal(t, []int{len(s.Shown.SubRecipes), len(s.Subs), len(render(t, s, "rare").SubRecipes)}, []int{1, 2, 2})
	_, err := s.Render(map[string]string{"x": "gone"}, nil)
	refused(t, err, problemMissing, "line 9", "d.yaml")

	_, err = Open(testkit.Write(t, folder, "self.yaml", head+"prompt: Go\nsub_recipes: [{name: s, path: self.yaml}]"))
	testkit.OK(t, err)
}

func TestInvisibleCharactersAreRevealed(t *testing.T) {
	const genuine = "👨‍👩‍👧 می\u200cخواهم"
	s := parse(t, head+"instructions: a\u200bb "+genuine+"\nprompt: \"a\\u200bb {{ 'c\\u2060d' }} {{ x }}\""+takesX, "")
	r := render(t, s, "e\U000E0041f")
	testkit.Equal(
		t,
		[]string{r.Instructions, r.Prompt},
		[]string{"a‹U+200B›b " + genuine, "a‹U+200B›b c‹U+2060›d e‹U+E0041›f"},
	)
	testkit.Contains(t, s.Text, r.Instructions)
	testkit.Contains(t, s.Shown.Prompt, "a‹U+200B›b c‹U+2060›d")
}

func TestFilesAreReadAsPeopleSaveThem(t *testing.T) {
	text := strings.ReplaceAll(head+"prompt: |\n  a\n  b\n", "\n", "\r\n")
	utf16 := "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
	for _, content := range []string{text, "\ufeff" + text, utf16} {
		s, err := Open(testkit.Write(t, t.TempDir(), "r.yaml", content))
		testkit.OK(t, err)
		testkit.Equal(t, s.Shown.Prompt, "a\nb\n")
	}
}

func TestSlipsFromPastingAreNamed(t *testing.T) {
	for text, words := range map[string]string{
		"```yaml\n" + head + "```":   "line 1: remove the ```",
		"title:\u00a0T\nprompt: Go":  "line 1: a no-break space",
		head + "settings:\n\ta: b\n": "line 4: a tab",
	} {
		_, err := Parse(text, "")
		refused(t, err, problemInvalid, words)
	}
}

func TestLimits(t *testing.T) {
	folder := t.TempDir()
	testkit.Write(t, folder, "again", `{% include "again" %}`)
	testkit.Write(t, folder, "parent", `{% extends "parent" %}`)
	aliases := "a0: &a0 [x, x]\n"
	for i := range 9 {
		aliases += strings.NewReplacer("N", string(rune('1'+i)), "P", string(rune('0'+i))).
			Replace("aN: &aN [*aP, *aP, *aP, *aP, *aP, *aP, *aP, *aP]\n")
	}
	for _, c := range [][2]string{
		{strings.Repeat("#", maxFileBytes), "larger than 1 MB"},
		{"a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100), "nested more than 64"},
		{"a: " + strings.Repeat("[", 100_000), "not valid YAML"},
		{"a: &a [*a]", "nested more than 64"},
		{aliases, "written out"},
		{`{% include "again" %}`, "nested more than 64"},
		{`{% extends "parent" %}`, "nested more than 64"},
		{`{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}`, "nested more than 64"},
		{strings.Repeat("{% if 1 %}", 100), "nested more than 64"},
		{strings.Repeat("{{ ", 20_000), "more than 10000 tags"},
		{`{{ range(999999999999) | default(1) }}`, "more than 10000 items"},
		{`{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}`, "too much work"},
		{`{% for a in range(9999) %}` + strings.Repeat("#", 1000) + `{% endfor %}`, "prints more than 4 MB"},
		{`{{ "ab" * 99999999999 }}`, "too much work"},
		{`{{ "a" | indent(99999999999) }}`, "no number above"},
		{`{{ ("a" * 99999) | replace("a", "b" * 99999) }}`, "too much work"},
		{`{% set a = "a" %}` + strings.Repeat(`{% set a = a ~ a %}`, 60), "too much work"},
		{`{% set a = "a" * 999 %}` + strings.Repeat(`{% set a = [a, a] %}`, 60), "too much work"},
		{`{% set a = "a" * 999 %}` + strings.Repeat(`{% set a = {"a": a, "b": a} %}`, 60), "too much work"},
		{`{% set n = namespace() %}{% set n.n = n %}{{ n }}`, "nested too deeply"},
		{`{{ 1 % 0 }}`, "cannot be worked out"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		start := time.Now()
		_, err := Parse(head+"prompt: Go\n"+c[0], folder)
		runtime.ReadMemStats(&after)
		refused(t, err, problemInvalid, c[1])
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 1<<30 || time.Since(start) > testkit.Patience {
			t.Errorf("%.40q took %v and %d MB", c[0], time.Since(start), spent>>20)
		}
	}
}

func TestArguments(t *testing.T) {
	one := parse(t, head+`prompt: "{{ city }} {{ time_of_year }}"
parameters:
  - {key: city, input_type: string, requirement: required, description: Where}
  - {key: time_of_year, input_type: string, requirement: optional, default: summer, description: When}`, "")
	two := parse(t, strings.Replace(one.Text, "optional", "user_prompt", 1), "")
	for _, c := range []struct {
		source            *Source
		typed, city, when string
	}{
		{one, "New York --time_of_year winter", "New York", "winter"},
		{one, `--time-of-year="late May" St John's, the "old"  town`, `St John's, the "old"  town`, "late May"},
		{one, `“New York”`, "New York", ""},
		{one, "", "", ""},
		{two, `"New York" winter`, "New York", "winter"},
		{two, `--city C:\Oslo late May`, `C:\Oslo`, "late May"},
	} {
		values, err := c.source.Arguments(c.typed)
		testkit.OK(t, err)
		testkit.Equal(t, []string{values["city"], values["time_of_year"]}, []string{c.city, c.when})
	}
	_, err := two.Arguments("New York winter --colour --city")
	refused(t, err, problemValues, "--colour: ", "--city: needs a value", "more words than parameters")
}
