package settings

import (
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fileOf(t *testing.T, text string) *File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.yaml")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return NewFile(path, func() {})
}

func read(t *testing.T, f *File) Settings {
	t.Helper()
	s, err := f.Read()
	must(t, err)
	return s
}

// setAt and unsetAt make edits under any path, to test the editing of YAML apart from the settings.
func setAt(value any, path ...string) Edit { return Edit{path: path, value: value} }

func unsetAt(path ...string) Edit { return Edit{path: path} }

func expectText(t *testing.T, f *File, want string) {
	t.Helper()
	if got, err := os.ReadFile(f.Path()); err != nil || string(got) != want {
		t.Errorf("the file holds (%v)\n%q, not\n%q", err, got, want)
	}
}

const handWritten = `# My settings

theme: dark # café colours
from_the_future: {a: [1, 2]}
extensions:
  # The one that works
  good:
    enabled: true # for now
    cmd: srv
    colour: blue
  bad:
    args: {not: a list}
# The end
`

func asUTF16(text string) string {
	data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+text)))
	return string(data)
}

func TestEditChangesOneEntryOfAFileFromAnyEditor(t *testing.T) {
	crlf := strings.ReplaceAll(handWritten, "\n", "\r\n")
	for name, text := range map[string]string{
		"plain":  handWritten,
		"BOM":    "\uFEFF" + handWritten,
		"CRLF":   crlf,
		"UTF-16": asUTF16(crlf),
	} {
		t.Run(name, func(t *testing.T) {
			f := fileOf(t, text)
			must(t, f.Apply(ExtensionKey("good").Enabled().Set(false)))
			expectText(t, f, strings.Replace(handWritten, "true", "false", 1))
			s := read(t, f)
			good := s.Extensions["good"]
			bad := s.Extensions["bad"]
			if s.Theme != ThemeDark || !reflect.DeepEqual(good, Extension{Cmd: "srv"}) || bad.Enabled ||
				bad.Fault == nil {
				t.Errorf("settings = %+v", s)
			}
		})
	}
}

func TestEdits(t *testing.T) {
	for name, tc := range map[string]struct {
		before string
		edit   Edit
		after  string
	}{
		"an empty file":             {"", setAt(1, "a", "b"), "a:\n  b: 1\n"},
		"only comments":             {"# one\n\n  # two\n", setAt(1, "a"), "# one\n# two\n\na: 1\n"},
		"only comments, in UTF-16":  {asUTF16("# é\r\n"), setAt(1, "a"), "# é\n\na: 1\n"},
		"an empty document":         {"---\n# one\n", setAt(1, "a"), "# one\n\na: 1\n"},
		"an empty section":          {"a: # later\nc: 2\n", setAt(1, "a", "b"), "a: # later\n  b: 1\nc: 2\n"},
		"an emptied section":        {"a: {}\n", setAt(1, "a", "b"), "a:\n  b: 1\n"},
		"text that looks like more": {"", setAt("1.10", "true"), "\"true\": \"1.10\"\n"},
		"removal":                   {"a: 1\nb: 2 # stays\n", unsetAt("a"), "b: 2 # stays\n"},
		"removal of what is absent": {"a: 1\n", unsetAt("b", "c"), "a: 1\n"},
	} {
		t.Run(name, func(t *testing.T) {
			f := fileOf(t, tc.before)
			must(t, f.Apply(tc.edit))
			expectText(t, f, tc.after)
		})
	}
}

func TestWhatCannotBeReadIsNeverOverwritten(t *testing.T) {
	for text, problem := range map[string]string{
		"a: [1\n":             "problem.settingsUnreadable",
		"- a list\n":          "problem.settingsUnreadable",
		"a: 1\na: 2\n":        "problem.settingsUnreadable",
		"a: 1\n---\nb: 2\n":   "problem.settingsUnreadable",
		"a: caf\xe9\n":        "problem.settingsUnreadable",
		asUTF16("a: 1") + "x": "problem.settingsUnreadable",
		"network: [proxy]\n":  "problem.settingsEntry",
	} {
		f := fileOf(t, text)
		f.changed = func() { t.Errorf("%q: a change was announced", text) }
		if err := f.Apply(ThemeKey.Set(ThemeDark), ProxyKey.Set("p")); !chat.IsProblem(err, problem) {
			t.Errorf("%q: got %v", text, err)
		}
		expectText(t, f, text)
		if s, err := f.Read(); s.Mode != chat.ModeSmart || err == nil && len(s.Faults) == 0 {
			t.Errorf("%q was read as %+v, %v", text, s, err)
		}
	}
}

func TestEditThatWouldBreakAnAliasIsRefused(t *testing.T) {
	const text = "a: &x 1\nb: *x\n"
	f := fileOf(t, text)
	if f.Apply(setAt(2, "a")) == nil {
		t.Error("the edit was taken")
	}
	expectText(t, f, text)
}

func TestBadEntrySpoilsNoOther(t *testing.T) {
	s := read(t, fileOf(t, `
mode: yolo
model: m
window: wide
providers: {good: {base_url: u}, bad: 7}
permissions: {a: NEVER, b: sure, c: [always]}
`))
	rules := map[string]Rule{"a": RuleNever, "b": RuleAsk, "c": RuleAsk}
	if s.Mode != chat.ModeSmart || s.Model.Name != "m" || len(s.Providers) != 1 || !maps.Equal(s.Permissions, rules) ||
		len(s.Faults) != 5 {
		t.Errorf("settings = %+v", s)
	}
}

func TestNameThatStandsTwiceSpoilsNoOther(t *testing.T) {
	s := read(
		t,
		fileOf(t, "permissions: {shell: never, a: always, a: never}\nextensions: {good: {cmd: x}, b: {}, b: {}}\n"),
	)
	if !maps.Equal(s.Permissions, map[string]Rule{"shell": RuleNever, "a": RuleAsk}) {
		t.Errorf("permissions = %v", s.Permissions)
	}
	if !s.Extensions["good"].Enabled || s.Extensions["b"].Fault == nil {
		t.Errorf("extensions = %+v", s.Extensions)
	}
}

func TestReadFollowsEditsByOthers(t *testing.T) {
	f := NewFile(filepath.Join(t.TempDir(), "new", "settings.yaml"), func() {})
	if s := read(t, f); s.Theme != ThemeSystem || s.Mode != chat.ModeSmart {
		t.Errorf("defaults = %+v", s)
	}
	var editors sync.WaitGroup
	announced := make(chan bool, 10)
	for i := range cap(announced) {
		editors.Go(func() {
			other := NewFile(f.Path(), func() { announced <- true })
			if err := other.Apply(PermissionKey(fmt.Sprint(i)).Set(RuleNever)); err != nil {
				t.Error(err)
			}
		})
	}
	editors.Wait()
	if got := read(t, f).Permissions; len(got) != 10 || len(announced) != 10 {
		t.Errorf("%d announcements, permissions %v", len(announced), got)
	}
}

func TestLinkStaysALink(t *testing.T) {
	target := fileOf(t, "a: 1\n")
	link := filepath.Join(t.TempDir(), "settings.yaml")
	if err := os.Symlink(target.Path(), link); err != nil {
		testkit.Missing(t, "symbolic links: %v", err)
	}
	must(t, NewFile(link, func() {}).Apply(setAt(2, "a")))
	expectText(t, target, "a: 2\n")
	if _, err := os.Readlink(link); err != nil {
		t.Error(err)
	}
}

func TestAProviderIsKnownInAnyLetterCase(t *testing.T) {
	s := read(t, fileOf(t, "provider: OpenAI\nmodel: Big\nproviders:\n  OPENAI: {base_url: x}\n"))
	if s.Model != (chat.Model{Provider: "openai", Name: "Big"}) || s.Providers["openai"].BaseURL != "x" {
		t.Errorf("read %+v", s)
	}
}
