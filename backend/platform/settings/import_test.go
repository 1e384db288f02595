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

func imported(t *testing.T, here string) (Settings, ImportResult, *File) {
	t.Helper()
	file := NewFile(filepath.Join(t.TempDir(), "settings.yaml"), func() {})
	if err := os.WriteFile(file.Path(), []byte(here), 0o600); err != nil {
		t.Fatal(err)
	}
	result, err := file.Import([]byte(elsewhere), strings.NewReplacer("/old/", "/new/").Replace)
	if err != nil {
		t.Fatal(err)
	}
	now, err := file.Read()
	if err != nil || now.Faults != nil {
		t.Fatal(err, now.Faults)
	}
	return now, result, file
}

func expectEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestImportingAddsWhatIsNotSetAndNamesWhatDiffers(t *testing.T) {
	now, result, file := imported(t, `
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
	expectEqual(t, now.Model.Name, "small")
	expectEqual(t, now.Theme, ThemeLight)
	expectEqual(t, now.AboutMe, "I run a bakery.")
	expectEqual(t, now.Limits.Month, 9.0)
	expectEqual(t, now.Background, false)
	expectEqual(t, now.Window, Window{})
	expectEqual(t, now.Network, Network{})
	expectEqual(t, now.SkillsOff, []string{"b", "c", "a"})
	expectEqual(t, office["small"].Window, 4000)
	expectEqual(t, office["small"].Price.Output, 15.0)
	expectEqual(t, office["big"].Price.Input, 3.0)
	expectEqual(t, len(now.Providers["moved"].Models), 0)
	expectEqual(t, len(now.Extensions["notes"].Args), 0)
	expectEqual(t, now.Extensions["files"].Args, []string{"/new/Letters"})
	expectEqual(t, now.Permissions, map[string]Rule{"notes__send": RuleNever, "files__list": RuleAlways})
	expectEqual(t, result.Taken, []string{
		"about_me", "limits", "skills_off", "providers.office", "extensions.files", "permissions",
	})
	expectEqual(t, result.Kept, []string{
		"model", "theme", "background", "network",
		"providers.office", "providers.moved", "extensions.notes", "permissions",
	})
	again, err := file.Import([]byte(elsewhere), strings.NewReplacer("/old/", "/new/").Replace)
	must(t, err)
	expectEqual(t, len(again.Taken), 0)
	expectEqual(t, again.Kept, result.Kept)
}

func TestANewUserImportsTheModelWithItsServiceAndNetwork(t *testing.T) {
	now, result, _ := imported(t, "provider: half-chosen\n")
	expectEqual(t, now.Model.Provider, "office")
	expectEqual(t, now.Model.Name, "big")
	expectEqual(t, now.Network.Proxy, "http://proxy.example:8080")
	expectEqual(t, result.Kept, []string{"background"})
}
