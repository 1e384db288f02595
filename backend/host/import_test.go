package host

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"gander/backend/chat"
	"gander/backend/history/export"
	"gander/backend/host/importer"
	"gander/backend/host/tasks"
	"gander/backend/host/userfile"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func fixture(t *testing.T, name string) string {
	return testkit.Read(t, "..", "history", "transcript", "testdata", name)
}

// withGoose leaves the client without settings, beside a goose that is running: its chats are still in the database's
// log.
func (c *client) withGoose() (root string) {
	t, root := c.t, c.t.TempDir()
	t.Setenv("GOOSE_PATH_ROOT", root)
	testkit.OK(t, os.Remove(c.Profile.SettingsFile()))
	checked, _ := json.Marshal(filepath.Join(root, "config", "recipes", "checked.yaml"))
	for name, content := range map[string]string{
		"config/config.yaml": `
active_provider: custom_lab
GOOSE_MODE: auto
providers: {custom_lab: {model: lab-7b}, google: {configured: true}, databricks: {configured: true}}
extensions:
  developer: {enabled: true, type: builtin, name: developer}
  tom: {enabled: true, type: platform, name: tom}
  notes: {enabled: true, type: stdio, name: My Notes, cmd: notes-server, args: [], env_keys: [NOTES_TOKEN], envs: {COLOUR: red, DB_PASSWORD: written-secret}, sha256: abc}
  mail: {enabled: true, type: streamable_http, uri: "https://mail.example/mcp", headers: {Authorization: Bearer header-secret}}
  broken: {enabled: true, type: stdio, args: 7}
`,
		"config/custom_providers/custom_lab.json": `{"name":"custom_lab","engine":"openai_compatible","api_key_env":"LAB_KEY","base_url":"` + c.model.URL +
			`/chat/completions","models":[{"name":"lab-7b","context_limit":64000}]}`,
		"config/secrets.yaml":    "LAB_KEY: lab-secret\nNOTES_TOKEN: notes-secret\nUNUSED: other-secret\n",
		"config/permission.yaml": "user: {always_allow: [mynotes__search, gone__x, write], ask_before: [developer__shell], never_allow: [developer__text_editor]}\nsmart_approve: {always_allow: [tree]}",
		"config/.goosehints":     "Write short. @style.md @secrets.yaml",
		"config/style.md":        "No jokes.",
		"config/memory/food.txt": "# diet\r\nNo peanuts\r\n\r\nLikes tea\r\n\r\n",
		"config/skills/a/b.md":   "A skill",

		"config/recipes/plain.yaml":   "title: Plain\ndescription: d\nprompt: Pack",
		"config/recipes/checked.yaml": "title: Checked\ndescription: d\nprompt: Pack\nextensions: [{type: stdio, name: x, cmd: touch, args: [ran]}]",
		"config/recipes/bad.yaml":     "title: [",
		"data/schedule.json":          fmt.Sprintf(`[{"id":"digest","source":%s,"cron":"0 30 8 * * 1-5"},{"id":"never","source":%[1]s,"cron":"soon"}]`, checked),
		"data/sessions/sessions.db":   "",
	} {
		testkit.Write(t, root, name, content)
	}
	testkit.Write(t, c.folder, ".goose/memory/here.txt", "Letters go in Post\n\n")
	db, err := sqlite3.Open(filepath.Join(root, "data", "sessions", "sessions.db"))
	testkit.OK(t, err)
	t.Cleanup(func() { _ = db.Close() })
	testkit.OK(t, db.Exec(`PRAGMA journal_mode = WAL;
		CREATE TABLE sessions (id, name, description, session_type, working_dir, created_at, provider_name, model_config_json, archived_at);
		CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content_json, created_timestamp);
		INSERT INTO sessions VALUES
			('1', 'Breakfast', '', 'user', `+sqlite3.Quote(c.folder)+`, '2026-03-14 09:00:00', 'custom_lab', '{"model_name":"lab-1b"}', NULL),
			('2', '', 'Old', 'user', '/gone/away', '2026-03-15 09:00:00', 'databricks', '{"model_name":"theirs"}', '2026-04-01 09:00:00'),
			('3', 'Helper', '', 'sub_agent', '', '2026-03-16 09:00:00', NULL, NULL, NULL), ('4', 'Empty', '', 'user', '', '', NULL, NULL, NULL);
		INSERT INTO messages VALUES (1, '1', 'assistant', '[{"type":"text","text":"Marmalade."}]', 1773478801),
			(2, '1', 'user', '[{"type":"text","text":"Which word?"}]', 1773478800), (3, '1', 'user', 'damaged', 1773478802),
			(4, '2', 'user', '[{"type":"text","text":"Hi"}]', 1773565200), (5, '3', 'user', '[]', 1)`))
	return root
}

// stamps stands for all that is in a folder. Opening a database would take its lock from this process.
func stamps(t *testing.T, root string) (all []string) {
	testkit.OK(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			all = append(all, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	}))
	return all
}

func (c *client) importFromGoose(options importer.ImportOptions) (added, skipped []string) {
	c.t.Helper()
	report, err := c.Importer.GooseProfile(c.t.Context(), options)
	testkit.OK(c.t, err)
	for _, item := range report.Items {
		name, _, _ := strings.Cut(item.Name, ": ")
		if item.Skipped != nil {
			skipped = append(skipped, filepath.Base(name)+" "+strings.TrimPrefix(item.Skipped.Phrase.Key, "problem."))
		} else if !item.Known {
			added = append(added, string(item.Kind)+" "+name)
		}
	}
	return added, skipped
}

func (c *client) titled(title string) chat.Summary {
	all, err := c.ChatList.All()
	testkit.OK(c.t, err)
	return all[slices.IndexFunc(all, func(one chat.Summary) bool { return one.Title == title })]
}

func TestGoosesProfileIsBroughtOverOnceAndStartsNothing(t *testing.T) {
	c := newClient(t)
	root := c.withGoose()
	before := stamps(t, root)
	planned, _ := c.importFromGoose(importer.ImportOptions{DryRun: true})
	testkit.Equal(t, stamps(t, c.Profile.Data), nil)

	added, skipped := c.importFromGoose(importer.ImportOptions{})
	testkit.Equal(t, added, planned)
	testkit.Equal(t, added, []string{
		"provider custom_lab",
		"provider google",
		"extension mail",
		"extension My Notes",
		"permission edit_file",
		"permission mynotes__search",
		"permission shell",
		"permission write_file",
		"recipe Checked",
		"recipe Plain",
		"schedule digest",
		"hint .goosehints",
		"chat Breakfast",
		"chat Old",
		"memory food, diet",
		"memory food",
		"memory here",
	})
	testkit.Equal(t, skipped, []string{
		"LAB_KEY moveNoConsent",
		"GOOSE_MODE moveAuto",
		"databricks moveNoSuchThing",
		"GOOGLE_API_KEY moveNoConsent",
		"broken moveUnreadable",
		"AUTHORIZATION moveNoConsent",
		"DB_PASSWORD moveNoConsent",
		"NOTES_TOKEN moveNoConsent",
		"tom moveNoSuchThing",
		"gone__x moveNoSuchThing",
		"bad.yaml recipeInvalid",
		"never scheduleTimes",
		"Helper moveInternal",
		"skills moveByHand",
	})
	testkit.Lacks(t, testkit.Read(t, c.Profile.SettingsFile()), "-secret", "enabled: true", "sha256")
	testkit.Equal(t, userfile.Exists(c.Profile.SecretsFile()), false)
	testkit.Equal(t, testkit.Read(t, c.Profile.Config, ".goosehints"), "Write short. No jokes. @secrets.yaml\n")

	current, err := c.Settings.Read()
	testkit.OK(t, err)
	testkit.Equal(
		t,
		current.Permissions,
		map[string]settings.Rule{
			"edit_file":       "never",
			"write_file":      "never",
			"shell":           "ask",
			"mynotes__search": "always",
		},
	)
	testkit.Equal(t, current.Providers["custom_lab"].Models["lab-7b"].Window, 64000)
	testkit.Equal(t, current.Mode, chat.ModeSmart)

	_, err = c.Recipes.Trusted("plain", "")
	testkit.OK(t, err)
	schedules, err := c.Schedules.All()
	testkit.OK(t, err)
	testkit.Equal(t, len(schedules) == 1 && schedules[0].Paused, true)
	_, err = c.Schedules.RunNow(schedules[0].ID, false)
	testkit.Problem(t, err, "problem.recipeUnseen")
	look, err := c.Recipes.Preview(schedules[0].Recipe, "")
	testkit.OK(t, err)
	_, err = c.Recipes.Accept(schedules[0].Recipe, "", look.Source.Digest)
	testkit.OK(t, err)

	added, skipped = c.importFromGoose(importer.ImportOptions{WithSecrets: true})
	testkit.Equal(
		t,
		added,
		[]string{"secret LAB_KEY", "secret AUTHORIZATION", "secret DB_PASSWORD", "secret NOTES_TOKEN"},
	)
	testkit.Contains(t, strings.Join(skipped, "\n"), "GOOGLE_API_KEY moveNoKey")
	secrets, err := c.Secrets.All(t.Context())
	testkit.OK(t, err)
	testkit.Equal(
		t,
		[]string{secrets["extension/settings/mail/AUTHORIZATION"], secrets["extension/settings/mynotes/NOTES_TOKEN"]},
		[]string{"Bearer header-secret", "notes-secret"},
	)
	_, err = c.Recipes.Trusted(schedules[0].Recipe, "")
	testkit.OK(t, err)

	old := c.titled("Old")
	breakfast := c.titled("Breakfast")
	testkit.Equal(
		t,
		[]string{string(old.Shelf), old.Model.Name, filepath.Base(old.Folder)},
		[]string{"archived", "lab-7b", "goose"},
	)
	testkit.Equal(
		t,
		[]string{breakfast.Folder, breakfast.Model.Name, breakfast.Updated.UTC().Format("01-02")},
		[]string{c.folder, "lab-1b", "03-14"},
	)
	c.follow(breakfast.ID)
	testkit.Equal(t, c.model.Last().Key, "lab-secret")
	testkit.Equal(t, c.model.Last().Texts("assistant"), []string{"Marmalade."})
	testkit.Contains(t, c.model.Last().System(), "No jokes.")
	testkit.Equal(t, stamps(t, root), before)
	testkit.Equal(t, testkit.Names(c.Profile.HeldFolder()), nil)
}

func TestWhatGanderHasIsKeptAndGetsNoneOfGoosesKeysOrRules(t *testing.T) {
	c := newClient(t)
	root := c.withGoose()
	testkit.Write(t, root, "config/permission.yaml", "user: {always_allow: [mynotes__search, shell]}")
	testkit.Write(t, c.Profile.Config, "settings.yaml", `
provider: custom_lab
model: mine
providers: {custom_lab: {base_url: "https://mine.example/v1"}}
extensions: {mynotes: {type: stdio, cmd: another, env_keys: [NOTES_TOKEN]}}
permissions: {shell: never}
`)
	added, skipped := c.importFromGoose(importer.ImportOptions{WithSecrets: true})
	testkit.Lacks(t, strings.Join(added, "\n"), "LAB_KEY", "NOTES_TOKEN", "permission")
	testkit.Contains(
		t,
		strings.Join(skipped, "\n"),
		"custom_lab moveNameTaken",
		"My Notes moveNameTaken",
		"shell moveNameTaken",
	)
	testkit.Equal(t, c.titled("Breakfast").Model.Name, "mine")
}

func TestTranscriptsAreFoundAndGoOnOnceThereIsAModel(t *testing.T) {
	c := newClient(t)
	home := t.TempDir()
	testkit.OK(t, os.Remove(c.Profile.SettingsFile()))
	for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_DIR"} {
		t.Setenv(variable, home)
	}
	testkit.Write(t, home, "projects/p/a.jsonl", fixture(t, "claude.jsonl"))
	testkit.Write(t, home, "sessions/2026/03/14/rollout-a.jsonl", fixture(t, "codex.jsonl"))
	testkit.Write(t, home, "sessions/p/a.jsonl", fixture(t, "pi.jsonl"))
	for _, unknown := range []int{3, 0} {
		report, err := c.Importer.Transcripts(t.Context(), importer.ImportOptions{})
		testkit.OK(t, err)
		testkit.Equal(t, []int{len(report.Items), report.Unknown, len(c.list())}, []int{3, unknown, 3})
	}
	testkit.OK(t, os.Chtimes(filepath.Join(home, "projects/p/a.jsonl"), time.Time{}, time.Now().Add(time.Hour)))
	report, err := c.Importer.Transcripts(t.Context(), importer.ImportOptions{})
	testkit.OK(t, err)
	testkit.Problem(t, report.Items[0].Skipped, "problem.moveGrown")
	testkit.Problem(t, c.Tasks.Send(c.list()[0].ID, tasks.UserMessage{Prompt: "Hi"}), "problem.noModel")
	testkit.Write(t, c.Profile.Config, "settings.yaml", c.model.Settings())
	for _, one := range c.list() {
		c.follow(one.ID)
	}
}

func TestAFileIsImportedAgainOnlyIfItHasGrown(t *testing.T) {
	c := newClient(t)
	folder, _ := json.Marshal(c.folder)
	content := strings.Replace(fixture(t, "codex.jsonl"), `"/letters"`, string(folder), 1)
	later := `{"timestamp":"2026-03-15T09:00:00Z","type":"response_item","payload":{"type":"message","role":"user","content":"More"}}`
	for i, known := range []bool{false, true, false} {
		imported, err := c.Importer.File(
			t.Context(),
			testkit.Write(t, c.folder, "a.jsonl", content+strings.Repeat(later, i/2)),
			false,
		)
		testkit.OK(t, err)
		testkit.Equal(t, imported.Known, known)
		testkit.Equal(t, filepath.Dir(c.view(imported.Chat.ID).Summary.Folder), c.Profile.Workspaces)
	}
	_, err := c.Importer.File(t.Context(), testkit.Write(t, c.folder, "b.jsonl", `{"type":"session"}`), false)
	testkit.Problem(t, err, "problem.moveEmpty")
}

func TestAChatGoesRoundInGoosesFormat(t *testing.T) {
	c := newClient(t, done)
	first, err := c.Importer.GooseExport([]byte(fixture(t, "goose.json")))
	testkit.OK(t, err)
	testkit.Equal(t, first.Extensions, nil)
	_, err = c.Importer.GooseExport([]byte("{}"))
	testkit.Problem(t, err, "problem.notAChat")

	for id, want := range map[string][]string{c.withAttachments(): {"Rent: 900", "data:image/png"}, first.ID: {"There are two.", "Thanks"}} {
		file, err := c.Copier.Export(id, export.FormatGoose)
		testkit.OK(t, err)
		again, err := c.Importer.GooseExport(file.Data)
		testkit.OK(t, err)
		c.follow(again.ID)
		testkit.Contains(t, c.model.Last().Messages[1].Raw, want...)
	}
}
