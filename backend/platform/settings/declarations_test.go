package settings

import (
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"gander/backend/chat"
)

func TestEachFieldHasOneDeclaration(t *testing.T) {
	var s Settings
	declared := map[any]int{}
	for _, d := range declarations {
		declared[d.target(&s)]++
	}
	// The model is stored as two entries, and the faults are not stored at all.
	fields := map[string]any{"Model.Provider": &s.Model.Provider, "Model.Name": &s.Model.Name}
	for field, value := range reflect.ValueOf(&s).Elem().Fields() {
		if field.IsExported() && field.Name != "Model" && field.Name != "Faults" {
			fields[field.Name] = value.Addr().Interface()
		}
	}
	for name, pointer := range fields {
		if count := declared[pointer]; count != 1 {
			t.Errorf(
				"Settings.%s has %d declarations. Give it one in declarations.go, so that it is read.",
				name,
				count,
			)
		}
	}
}

func TestTheReferenceShowsEachSettingOnce(t *testing.T) {
	page, err := os.ReadFile("../../../docs/reference.md")
	must(t, err)
	_, example, _ := strings.Cut(string(page), "## Settings")
	_, example, _ = strings.Cut(example, "```yaml")
	example, _, _ = strings.Cut(example, "```")
	if faults := read(t, fileOf(t, example)).Faults; faults != nil {
		t.Errorf("the example in docs/reference.md has faults: %v", faults)
	}

	var unmatched map[string]yaml.Node
	must(t, yaml.Unmarshal([]byte(example), &unmatched))
	// Gander keeps these for itself, and a user has no reason to write them.
	internal := []string{WindowKey.name(), KeychainNoticeSeenKey.name()}
	for _, d := range declarations {
		if _, isShown := unmatched[d.name]; !isShown && !slices.Contains(internal, d.name) {
			t.Errorf(
				"Add a line for %q under Settings in docs/reference.md. If it has one, the name is declared twice.",
				d.name,
			)
		}
		delete(unmatched, d.name)
	}
	for name := range unmatched {
		t.Errorf("docs/reference.md shows %q, which declarations.go does not have.", name)
	}
}

func TestACheckRefusesAValueWhenWrittenAndWhenRead(t *testing.T) {
	defaults := read(t, fileOf(t, ""))
	for text, edit := range map[string]Edit{
		"compact_at: 2\n":      CompactAtKey.Set(2),
		"compact_at: .nan\n":   CompactAtKey.Set(math.NaN()),
		"limits: {task: -1}\n": LimitsKey.Set(Limits{Task: -1}),
		"mode: yolo\n":         ModeKey.Set("yolo"),
	} {
		f := fileOf(t, "")
		if f.Apply(AboutMeKey.Set("I bake."), edit) == nil {
			t.Errorf("%q was written", text)
		}
		expectText(t, f, "")

		s := read(t, fileOf(t, text))
		faults := s.Faults
		s.Faults = nil
		if len(faults) != 1 || !reflect.DeepEqual(s, defaults) {
			t.Errorf("%q was read as %+v, with the faults %v", text, s, faults)
		}
	}
}

func TestKeysWithinASettingWriteWhatIsReadBack(t *testing.T) {
	f := fileOf(t, "extensions: {notes: {cmd: srv, folders: [/a], colour: blue}}\n")
	notes := ExtensionKey("notes")
	must(t, f.Apply(
		ProviderKey("lab").Model("big").Relay().Set("far.test"),
		notes.Enabled().Set(false),
		notes.Folders().SetOrUnset([]string{}),
		notes.SHA256().SetOrUnset("00"),
		WindowWidthKey.Set(900),
	))
	s := read(t, f)
	expectEqual(t, s.Providers["lab"].Models["big"].Reported, chat.Traits{Relay: "far.test"})
	expectEqual(t, s.Extensions["notes"], Extension{Cmd: "srv", SHA256: "00"})
	expectEqual(t, s.Window, Window{Width: 900})
}
