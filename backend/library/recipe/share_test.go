package recipe

import (
	"encoding/base64"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/testkit"
)

// awkward makes text from pieces that mean something to YAML, Jinja or a shell.
func awkward(random *rand.Rand) string {
	pieces := []string{
		"'",
		`"`,
		`\`,
		"\n",
		"\n  ",
		" ",
		"\t",
		": ",
		" #",
		"- ",
		"---",
		"{{",
		"}}",
		"{{ x }}",
		"{{ a b }}",
		"{%",
		"{% endraw %}",
		"{#",
		"{",
		"}",
		"[",
		"]",
		",",
		"*",
		"&a",
		"|",
		">",
		"<",
		"%",
		"%s",
		"~",
		"!",
		"null",
		"1",
		"é",
		"😀",
		"’",
		"”",
		"$HOME",
		"${",
		"\nEOF\n",
		"\nretry: {}\n",
		"$(touch mark)",
		"`touch mark`",
		"; touch mark;",
		"a[$(touch mark)]",
	}
	var text strings.Builder
	for range 1 + random.IntN(7) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestAValueStaysText(t *testing.T) {
	s := parse(t, head+`prompt: Go
activities:
  - {{ x }}
  - "{{ x }}"
  - '{{ x }}'
  - |-
    {{ x | indent(4) }}
  - {% set y = x ~ "" %}{{ y }}
  - {% macro m(a) %}{{ a }}{% endmacro %}{{ m(x) }}
  - {{ m(x) ~ "" }}
  - {% set z %}{{ x }}{% endset %}{{ z }}
  - {% filter indent(2) %}{{ x }}{% endfilter %}
  - {% for a in [x] %}{{ a }}{% endfor %}
  - {% set n = namespace() %}{% set alias = [n] %}{% set n.v = x %}{{ alias[0].v }}`+takesX, "")
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		value := awkward(random)
		r := render(t, s, value)
		testkit.Equal(t, []any{len(r.Activities), r.Retry == nil}, []any{11, true})
		for _, got := range r.Activities {
			testkit.Equal(t, got, value)
		}
	}
}

func TestSavedWordsComeBackAsTheyWere(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		words := awkward(random)
		saved := Recipe{
			Version:      defaultVersion,
			Title:        Literal(words),
			Prompt:       "Go {{ x }}",
			Instructions: Literal(words),
			Activities:   []string{Literal(words)},
			Parameters:   []Parameter{{Key: "x", Type: InputString, Requirement: Optional, Default: &words}},
		}
		text, err := Marshal(saved)
		testkit.OK(t, err)
		s := parse(t, text, "")
		testkit.Equal(t, []any{s.Shown, s.Plain}, []any{saved, true})
		link, err := s.Link(map[string]string{"x": words})
		testkit.OK(t, err)
		linked, values, err := FromLink(link)
		testkit.OK(t, err)
		r := render(t, linked, values["x"])
		testkit.Equal(t, []string{r.Title, r.Instructions, r.Prompt}, []string{words, words, "Go " + words})
	}
}

func TestMarshalIsReadable(t *testing.T) {
	const text = `version: 1.0.0
title: Hello
description: Greets
instructions: |-
  Smile 😀 
  twice
prompt: |-
  Greet {{ x | default("all") }}
parameters:
  - key: x
    input_type: string
    requirement: required
    description: Who
extensions: []
`
	s := parse(t, text, "")
	written, err := Marshal(s.Shown)
	testkit.OK(t, err)
	testkit.Equal(t, []any{written, s.Plain}, []any{text, true})
	testkit.Equal(t, parse(t, text+"colour: blue", "").Plain, false)
}

func TestLinks(t *testing.T) {
	config := []byte(`{"title":"T ~~~>>>???","description":"D","prompt":"{% if x == \"a b\" %}yes{% endif %}",` +
		`"parameters":[{"key":"x","input_type":"string","requirement":"required","description":"About"}]}`)
	padded := base64.StdEncoding.EncodeToString(config)
	testkit.Contains(t, padded, "+", "/")
	for _, link := range []string{
		"gander://recipe?config=" + base64.RawURLEncoding.EncodeToString(config), "goose://recipe?config=" + padded, " GOOSE://bot/?config=" + url.QueryEscape(padded),
	} {
		s, values, err := FromLink(link + "&x=a+b&scheduledJob=1&other=2")
		testkit.OK(t, err)
		testkit.Equal(t, values, map[string]string{"x": "a b"})
		again, err := s.Link(nil)
		testkit.OK(t, err)
		s, _, err = FromLink(again)
		testkit.OK(t, err)
		testkit.Equal(t, render(t, s, "a b").Prompt, "yes")
	}
	_, _, err := FromLink("goose://recipe?config=" + padded[:80])
	refused(t, err, problemInvalid, "cut short")
	testkit.Equal(t, IsLink("goose://extension?name=a"), false)
	_, err = parse(t, head+"prompt: Read {{ recipe_dir }}", t.TempDir()).Link(nil)
	refused(t, err, problemInvalid, "needs others")
}

func TestDiscovery(t *testing.T) {
	home := t.TempDir()
	folder := t.TempDir()
	library := t.TempDir()
	extra := t.TempDir()
	for name, value := range map[string]string{"HOME": home, "USERPROFILE": home, "GANDER_RECIPE_PATH": "", "GOOSE_RECIPE_PATH": extra} {
		t.Setenv(name, value)
	}
	const text = head + "prompt: Go"
	want := []string{
		testkit.Write(
			t,
			folder,
			"a.yaml",
			text,
		),
		testkit.Write(t, folder, ".goose/recipes/b.json", text),
		testkit.Write(t, extra, "c.yml", text),
		testkit.Write(t, library, "b.yaml", "faulty"),
		testkit.Write(t, home, ".agents/recipes/d.yaml", text),
	}
	testkit.Write(t, folder, "package.json", `{"title": "T", "description": "D"}`)
	testkit.Write(t, home, ".config/goose/recipes/e.yaml", text)
	testkit.Equal(t, Discover(folder, library), want)
	testkit.Equal(t, Discover("", library), want[2:])
	for name, path := range map[string]string{"B": want[1], "a.yaml": want[0], want[4]: want[4], "tidy-folder": ""} {
		s, err := Find(name, folder, library)
		testkit.OK(t, err)
		testkit.Equal(t, s.Path, path)
	}
	for _, name := range []string{"nothing", filepath.Join("no", "thing.yaml")} {
		_, err := Find(name, folder, library)
		refused(t, err, problemMissing, folder)
	}
}

func TestStarters(t *testing.T) {
	testkit.Equal(t, len(Starters()), 8)
	for name, s := range Starters() {
		values := map[string]string{}
		for _, p := range s.Shown.Parameters {
			values[p.Key] = p.sample()
		}
		if r, err := s.Render(
			values,
			nil,
		); err != nil || !s.Plain || r.Prompt == "" || r.Extensions != nil ||
			r.Retry != nil {
			t.Errorf("%s: %v, %+v", name, err, r)
		}
	}
}

func TestFileName(t *testing.T) {
	for title, want := range map[string]string{
		"Mum's Weekly  Report!": "mums-weekly-report", "../Übersicht": "übersicht", "週報 まとめ": "週報-まとめ", "हिन्दी": "हिन्दी",
		"❤️": "recipe", "CON": "con-recipe", "a" + strings.Repeat("é", 200): "a" + strings.Repeat("é", 59),
	} {
		testkit.Equal(t, FileName(title), want)
	}
}
