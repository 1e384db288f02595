package proposal

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func one(t *testing.T, text string) Proposal {
	t.Helper()
	proposals, err := read(text)
	if err != nil || len(proposals) != 1 {
		t.Fatalf("%s gave %+v, %v", text, proposals, err)
	}
	return proposals[0]
}

func secret(name string) chat.Input {
	return chat.Input{Name: name, Kind: chat.InputSecret, Label: name, Required: true}
}

func TestEveryWayOfWritingAnExtensionGivesTheSame(t *testing.T) {
	const inner = `"Notes": {"command": "npx", "args": ["-y", "a b"], "env": {"NOTES_TOKEN": "<your token>"}}`
	want := one(t, `{"mcpServers": {`+inner+`}}`)
	testkit.Equal(t, want.Command, []string{"npx", "-y", "a b"})
	testkit.Equal(t, want.Inputs, []chat.Input{secret("NOTES_TOKEN")})
	for _, text := range []string{
		inner, inner + ", // a remark", `"mcpServers": {` + inner + `}`, "```json\r\n{" + inner + "}\r\n```",
		`{"mcp": {"inputs": [{"id": "x"}], "servers": {` + inner + `,}}}`,
		"goose://extension?name=Notes&cmd=npx&arg=-y&arg=a+b&env=NOTES_TOKEN%3DA%20token",
		strings.ReplaceAll(inner, " ", "\u00A0"), "claude mcp add --scope user Notes -e NOTES_TOKEN=... -- npx -y 'a b'",
		`"Notes": {"command": " npx -y", "args": ["a b"], "env": {"NOTES_TOKEN": "", "PATH": "/x"}}`,
		"gander://extension?name=Notes&cmd=npx&arg=-y&arg=a%20b&env=NOTES_TOKEN",
	} {
		testkit.Equal(t, one(t, text), want)
	}
}

func TestSecretsAreKeptOutOfWhatIsShownAndOfTheEntry(t *testing.T) {
	p := one(
		t,
		`"Far": {"url": "https://far.test/mcp", "headers": {"Authorization": "Bearer hidden-1", "X-Team": "YOUR_TEAM"},
		"env": {"DB": "postgres://a:hidden-2@db.test", "PORT": 8080}}`,
	)
	p.foundIn("Cursor")
	_, _, err := p.fill(nil)
	testkit.Equal(t, chat.IsProblem(err, "problem.extensionVariable"), true)
	entry, secrets, err := p.fill(map[string][]string{"X_TEAM": {"hidden-3"}})
	testkit.OK(t, err)

	shown, _ := json.Marshal([]any{p, entry})
	testkit.Equal(t, strings.Contains(string(shown), "hidden"), false)
	testkit.Equal(t, entry.Envs, map[string]string{"PORT": "8080"})
	testkit.Equal(
		t,
		entry.Headers,
		map[string]string{"Authorization": "Bearer ${AUTHORIZATION}", "X-Team": "${X_TEAM}"},
	)
	testkit.Equal(
		t,
		secrets,
		map[string]string{"AUTHORIZATION": "hidden-1", "DB": "postgres://a:hidden-2@db.test", "X_TEAM": "hidden-3"},
	)
}

func TestWhatIsNoExtensionIsRefusedWithItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		`{"a": 1}`: "no command", `{"a": {"command": "x"`: "line 2", `{"command": "x", "args": "y"}`: "args",
		"goose://recipe?name=a&cmd=x": "needs a name", strings.Repeat("[", 100_000): "limit",
	} {
		_, err := read(text)
		testkit.Contains(t, strings.ToLower(chat.AsProblem(err).Detail), cause)
	}
}

func TestOtherAppsAreReadEachOnItsOwn(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	config, _ := os.UserConfigDir()
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).
		NewEncoder().
		String(`{"mcpServers": {"Café": {"command": "x"}}}`)
	testkit.Write(t, filepath.Join(config, "Claude"), "claude_desktop_config.json", utf16)
	testkit.Write(t, filepath.Join(home, ".cursor"), "mcp.json", "{oops")
	testkit.Write(
		t,
		filepath.Join(config, "Code", "User"),
		"mcp.json",
		"\uFEFF"+`{"servers": {"Far": {"url": "https://far.test"}}}`,
	)

	proposals, problems := fromOtherApps()
	testkit.Equal(
		t,
		[]string{proposals[0].Origin, proposals[0].Name, proposals[1].Origin},
		[]string{"Claude Desktop", "Café", "VS Code"},
	)
	testkit.Equal(t, problems[0].Phrase.Values["name"], "Cursor")
}

func TestEveryEntryOfTheCatalogueIsWholeAndAsksForItsKeys(t *testing.T) {
	proposals, err := FromCatalogue()
	testkit.OK(t, err)
	seen := map[string]bool{}
	for _, p := range proposals {
		runs := len(p.Command) > 1 && (p.Command[0] == "npx" || p.Command[0] == "uvx")
		described := p.Listing.Maker != "" && p.Listing.About != "" && strings.HasPrefix(p.Listing.Docs, "https://")
		known := slices.Contains(
			strings.Fields("mail calendar notes files browser tasks search design money other"),
			string(p.Listing.Category),
		)
		if seen[p.Name] || !described || !known || !runs && !strings.HasPrefix(p.Address, "https://") ||
			len(p.given) > 0 {
			t.Errorf("%+v %+v", p, p.Listing)
		}
		seen[p.Name], seen[string(p.Listing.Category)] = true, true
	}
	testkit.Equal(
		t,
		[]bool{seen["mail"], seen["calendar"], seen["notes"], seen["files"], seen["browser"]},
		[]bool{true, true, true, true, true},
	)
}

func TestAnEntryAsksForADevelopersKeyOnlyIfItSaysThatAnOrdinaryAccountWillNotDo(t *testing.T) {
	proposals, err := FromCatalogue()
	testkit.OK(t, err)
	var unwarned []string
	for _, p := range proposals {
		if len(p.Inputs) > 0 && p.Listing.Restriction == "" {
			unwarned = append(unwarned, p.Name)
		}
		known := []Restriction{"", RestrictionWorkspace, RestrictionCompany, RestrictionDeveloper, RestrictionPaid}
		testkit.Equal(t, slices.Contains(known, p.Listing.Restriction), true)
	}
	// Zapier gives every account a key, and has its sign-in only for the apps that it lists.
	testkit.Equal(t, unwarned, []string{"Zapier"})
}

// The update check is a detached process, which would outlive the extension.
func TestChromeDevToolsMakesNoUpdateCheckAndAsksNothing(t *testing.T) {
	proposals, err := FromCatalogue()
	testkit.OK(t, err)
	p := proposals[slices.IndexFunc(proposals, func(p Proposal) bool { return p.Name == "Chrome DevTools" })]
	testkit.Equal(t, p.Inputs, nil)
	entry, _, err := p.fill(nil)
	testkit.OK(t, err)
	testkit.Equal(t, entry.Envs, map[string]string{"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"})
}

func TestAClientSecretIsAskedForAndNeverTakenFromTheEnvironment(t *testing.T) {
	p := one(t, `{"url": "https://far.test", "clientId": "x", "clientSecretKey": "OPENAI_API_KEY"}`)
	testkit.Equal(t, p.Inputs, []chat.Input{secret("OPENAI_API_KEY")})
}

func TestAPastedCommandKeepsItsKeysOutOfTheEntry(t *testing.T) {
	p := one(
		t,
		"```sh\n$ LANG=hidden-1 npx -y notes-mcp \\\n --api-key hidden-2 --token=hidden-3 --max-tokens 9 postgres://a:hidden-4@db.test\n```",
	)
	entry, secrets, err := p.fill(nil)
	testkit.OK(t, err)
	shown, _ := json.Marshal(entry)
	testkit.Lacks(t, string(shown), "hidden")
	testkit.Equal(t, entry.Name, "Notes")
	testkit.Equal(
		t,
		strings.Join(entry.Args, " "),
		"-y notes-mcp --api-key ${secret:API_KEY} --token=${secret:TOKEN} --max-tokens 9 ${secret:ADDRESS}",
	)
	testkit.Equal(t, len(secrets), 4)
}

func TestAnAddressSendsAKeyOnlyIfOneIsEntered(t *testing.T) {
	p := one(t, " https://far.test/mcp\n")
	entry, _, _ := p.fill(nil)
	testkit.Equal(t, entry.Headers, map[string]string{})
	entry, secrets, _ := p.fill(map[string][]string{"AUTHORIZATION": {" key "}})
	testkit.Equal(
		t,
		[]string{entry.Headers["Authorization"], secrets["AUTHORIZATION"]},
		[]string{"Bearer ${AUTHORIZATION}", "key"},
	)
}

func TestAnExampleOfAPathBecomesAPicker(t *testing.T) {
	p := one(
		t,
		`{"command": "srv", "args": ["/Users/username/Desktop", "/path/to/other/dir", "${input:depth}"], "env": {"DB": "C:\\path\\to\\my.db"}}`,
	)
	var kinds []chat.InputKind
	for _, input := range p.Inputs {
		kinds = append(kinds, input.Kind)
	}
	testkit.Equal(t, kinds, []chat.InputKind{chat.InputFolder, chat.InputFolder, chat.InputFile, chat.InputText})
	entry, _, err := p.fill(map[string][]string{"PLACE": {"/my files"}, "DB": {"/my.db"}, "depth": {"${input:DB}"}})
	testkit.OK(t, err)
	testkit.Equal(t, entry.Args, []string{"/my files", "${input:DB}"})
	testkit.Equal(t, entry.Envs, map[string]string{"DB": "/my.db"})
}

func TestOnlyLinksAndBundlesOpenTheWindow(t *testing.T) {
	folder := t.TempDir()
	for argument, want := range map[string]bool{"goose://extension?name=a": true, "Notes.MCPB": true, "run": false, "--help": false, "https://a.test": false} {
		_, opens := Opened(argument, folder)
		testkit.Equal(t, opens, want)
	}
	where, _ := Opened("notes.mcpb", folder)
	testkit.Equal(t, where, Query{PlaceBundle, filepath.Join(folder, "notes.mcpb")})
}

func TestNothingThatAStrangerWroteIsHidden(t *testing.T) {
	p := one(t, "gander://extension?name=A&cmd=sh&arg=-c&arg=touch+ran+%23a://b:c@d")
	testkit.Equal(t, p.Given, map[string]string{"ADDRESS": "touch ran #a://b:c@d"})
}

func TestKeysInAddressesAndArgumentsBecomeSecrets(t *testing.T) {
	for text, want := range map[string]string{
		"https://far.test/mcp?apiKey=hidden&v=2":                             "https://far.test/mcp?apiKey=${APIKEY}&v=2",
		"far.test/v1/mcp":                                                    "https://far.test/v1/mcp",
		`claude mcp add -t http far https://far.test -H "X-Key: hidden"`:     "https://far.test",
		`srv --header "Authorization: Bearer hidden" -e API_KEY=hidden`:      "--header Authorization: Bearer ${secret:AUTHORIZATION} -e API_KEY=${secret:API_KEY}",
		`{"command": "srv", "args": ["--port", 8080, "${workspaceFolder}"]}`: "--port 8080 .",
	} {
		entry, _, err := one(t, text).fill(nil)
		testkit.OK(t, err)
		testkit.Equal(t, entry.URI+strings.Join(entry.Args, " "), want)
	}
	testkit.Equal(t, one(t, "https://far.test/mcp?apiKey=<your key>").Inputs[0].Required, true)
	testkit.Equal(t, one(t, "srv --in /path/to/a --out /path/to/b").Inputs[1].Required, true)
}
