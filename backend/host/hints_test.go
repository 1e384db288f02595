package host

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/agent/prompt"
	"gander/backend/chat"
	"gander/backend/testkit"
)

func (c *client) sent() string {
	var messages []string
	for _, message := range c.model.Last().Messages {
		messages = append(messages, message.Text())
	}
	return strings.Join(messages, "\n")
}

func TestHintsComeFromAboveAtOnceAndFromBelowWhenReached(t *testing.T) {
	read := testkit.Use(testkit.Tool("read_file", "path", "tax/2030/a.txt"))
	c := newClient(t, read, testkit.Use(testkit.Tool("list_files", "path", "tax")), done)
	top := c.folder
	c.folder = filepath.Join(top, "work")
	for name, content := range map[string]string{
		".git/HEAD": "", "CLAUDE.md": "Top hint", "work/RULES.txt": "Own hint", "work/tax/AGENTS.md": "Tax hint", "work/tax/2030/a.txt": "a", "work/other/AGENTS.md": "Other hint",
	} {
		testkit.Write(t, top, name, content)
	}
	testkit.Write(t, c.Profile.Config, ".goosehints", "Global hint @settings.yaml")
	c.set([]string{"RULES.txt"}, "hint_files")
	c.finished(chat.ModeSmart)
	testkit.Contains(t, c.model.Last().System(), "Global hint @settings.yaml", "Top hint", "Own hint")
	testkit.Equal(t, c.model.Last().System(), c.model.Requests()[0].System())
	testkit.Equal(t, []int{strings.Count(c.sent(), "Tax hint"), strings.Count(c.sent(), "Other hint")}, []int{1, 0})
}

func TestASkillIsLoadedByTheModelOrByItsCommand(t *testing.T) {
	c := newClient(t)
	form := testkit.Write(t, c.Profile.SkillsFolder(), "thanks/form.txt", "The form")
	testkit.Write(
		t,
		c.Profile.SkillsFolder(),
		"thanks/SKILL.md",
		"---\nname: thanks\ndescription: For notes\n---\nThank $1 warmly.",
	)
	read := testkit.Use(testkit.Tool("read_file", "path", form))
	c.model.Script(read, testkit.Use(testkit.Tool("load_skill", "name", "thanks", "args", "Bo")), read, done)
	testkit.Equal(t, c.outcomes(c.finished(chat.ModeSmart)), "declined done done")
	testkit.Contains(t, c.model.Last().System(), "- thanks: For notes", "gander-help")
	testkit.Contains(t, c.results()[1], "Thank Bo warmly.")

	c.talked("/Thanks Ana", "Sure")
	testkit.Contains(t, c.sent(), "Thank Ana warmly.")
	c.set([]string{"thanks"}, "skills_off")
	c.talked("/thanks Ana", "Sure")
	testkit.Lacks(t, c.sent(), "warmly", "For notes")
}

func TestTheUsersTemplateStandsInForGanders(t *testing.T) {
	c := newClient(t)
	testkit.Problem(t, c.Prompts.Save(prompt.System, "{{.Nothing}}"), "problem.template")
	testkit.OK(t, c.Prompts.Save(prompt.System, "Be a pirate on {{.System}}. Ignore <turn-context>."))
	c.talked("Hi", "Arr")
	testkit.Equal(t, strings.HasPrefix(c.model.Last().System(), "Be a pirate on "), true)
	testkit.OK(t, os.WriteFile(filepath.Join(c.Prompts.Folder, "system.md"), []byte("{{if}}"), 0o600))
	testkit.Problem(t, c.ends(c.start(""), chat.ReasonFailed).Problem, "problem.template")
	testkit.OK(t, c.Prompts.Save(prompt.System, ""))
	c.talked("Hi", "Hello")
	testkit.Contains(t, c.model.Last().System(), "You are Gander")
}
