package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

const elsewhere = `
provider: office
model: big
about_me: I run a bakery.
theme: dark
background: true
window: {width: 900, height: 700}
limits: {task: 1, month: 9}
network: {proxy: "http://proxy.example:8080"}
skills_off: [a, b]
providers:
  office:
    base_url: https://office.example/v1
    models:
      big: {price: &price {input: 3, output: 15}}
      small: {price: *price, window: 8000}
  moved: {base_url: "https://old.example", models: {m: {window: 1}}}
extensions:
  notes: {type: stdio, cmd: theirs, args: [x]}
  files: {type: stdio, cmd: serve, args: [/old/Letters]}
permissions: {notes__erase: always, notes__send: never, files__list: always}
`

func adopted(t *testing.T, here string) (Settings, ImportResult, *File) {
	t.Helper()
	file := NewFile(filepath.Join(t.TempDir(), "settings.yaml"), func() {})
	if err := os.WriteFile(file.Path(), []byte(here), 0o600); err != nil {
		t.Fatal(err)
	}
	adoption, err := file.Import([]byte(elsewhere), strings.NewReplacer("/old/", "/new/").Replace)
	if err != nil {
		t.Fatal(err)
	}
	now, err := file.Read()
	if err != nil || now.Faults != nil {
		t.Fatal(err, now.Faults)
	}
	return now, adoption, file
}

func expectAll(t *testing.T, gotAndWant ...any) {
	t.Helper()
	for i := 0; i < len(gotAndWant); i += 2 {
		if got, want := gotAndWant[i], gotAndWant[i+1]; !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v, want %#v", got, want)
		}
	}
}

func TestAdoptingAddsWhatIsNotSetAndNamesWhatDiffers(t *testing.T) {
	now, adoption, file := adopted(t, `
provider: office
model: small
theme: light
about_me: ""
skills_off: [b, c]
providers:
  office: {base_url: "https://office.example/v1", models: {small: {window: 4000}}}
  moved: {base_url: "https://new.example"}
extensions:
  notes: {type: stdio, cmd: ours}
`)
	office := now.Providers["office"].Models
	expectAll(
		t,
		now.Model.Name,
		"small",
		now.Theme,
		ThemeLight,
		now.AboutMe,
		"I run a bakery.",
		now.Limits.Month,
		9.0,
		now.Background,
		false,
		now.Window,
		Window{},
		now.Network,
		Network{},
		now.SkillsOff,
		[]string{"b", "c", "a"},
		office["small"].Window,
		4000,
		office["small"].Price.Output,
		15.0,
		office["big"].Price.Input,
		3.0,
		len(now.Providers["moved"].Models),
		0,
		len(now.Extensions["notes"].Args),
		0,
		now.Extensions["files"].Args,
		[]string{"/new/Letters"},
		now.Permissions,
		map[string]Rule{"notes__send": RuleNever, "files__list": RuleAlways},
		adoption.Taken,
		[]string{"about_me", "limits", "skills_off", "providers.office", "extensions.files", "permissions"},
		adoption.Kept,
		[]string{
			"model",
			"theme",
			"background",
			"network",
			"providers.office",
			"providers.moved",
			"extensions.notes",
			"permissions",
		},
	)
	again, err := file.Import([]byte(elsewhere), strings.NewReplacer("/old/", "/new/").Replace)
	expectAll(t, err, nil, len(again.Taken), 0, again.Kept, adoption.Kept)
}

func TestANewUserAdoptsTheModelWithItsServiceAndNetwork(t *testing.T) {
	now, adoption, _ := adopted(t, "provider: half-chosen\n")
	expectAll(
		t,
		now.Model.Provider,
		"office",
		now.Model.Name,
		"big",
		now.Network.Proxy,
		"http://proxy.example:8080",
		adoption.Kept,
		[]string{"background"},
	)
}
