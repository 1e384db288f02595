package skill

import (
	"os"
	"path/filepath"
	"testing"

	"gander/backend/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func read(t *testing.T, content string) Skill {
	return Read(filepath.Dir(testkit.Write(t, t.TempDir(), "letters/SKILL.md", content)))
}

func TestFrontMatterIsReadAsPeopleWriteIt(t *testing.T) {
	for _, content := range []string{
		"---\nname: letters\ndescription: \"Use for: letters\"\n---\nBody",
		"\ufeff\r\n--- \r\nName: letters\r\nDescription: Use for: letters\r\n---\r\n\r\nBody\r\n",
		"---\nname: 'letters'\ndescription: Use for:\n  letters\nargument-hint: [who] [what]\nmetadata:\n  arguments: [who]\n---\nBody",
		"---\ndescription: >\n  Use for:\n  letters\n---\nBody",
	} {
		s := read(t, content)
		testkit.Equal(
			t,
			[]string{s.Fault, s.Name, s.Description, s.Body},
			[]string{"", "letters", "Use for: letters", "Body"},
		)
	}
	testkit.Equal(t, read(t, "---\ndescription:\u00a0Fix #12 in C#\n---\n").Description, "Fix #12 in C#")
	testkit.Contains(t, read(t, "Only a body").Fault, `"---"`)
	testkit.Contains(t, read(t, "---\nname: a/b\n---\n").Fault, "slash")
}

func TestArgumentsAreFilledOnce(t *testing.T) {
	s := read(
		t,
		"---\nmetadata: {arguments: [person, gift]}\n---\n$person|$gift|$1|$ARGUMENTS[1]|$3|$other|$20|$ARGUMENTS",
	)
	testkit.Equal(t, s.filled(`$gift "blue scarf"`), `$gift|blue scarf|$gift|blue scarf||$other|$20|$gift "blue scarf"`)
	testkit.Equal(t, Skill{Body: "It costs $5."}.filled(""), "It costs $5.")
	testkit.Equal(t, Skill{Body: "Go."}.filled("far"), "Go.\n\nARGUMENTS: far")
}

func TestTheFoldersSkillWinsAndItsFilesStayInsideIt(t *testing.T) {
	folder := t.TempDir()
	own := t.TempDir()
	testkit.Write(t, own, "letters/SKILL.md", "---\nname: letters\n---\nOwn")
	testkit.Write(t, folder, ".claude/skills/deep/letters/skill.md", "---\nname: Letters\n---\nLocal")
	testkit.Write(t, folder, ".claude/skills/deep/letters/forms/a.txt", "A")
	_ = os.Symlink(testkit.Write(t, folder, "secret", "S"), filepath.Join(folder, ".claude/skills/deep/letters/link"))
	skills := Find(Roots(folder, own))
	testkit.Equal(t, len(skills), 2)
	testkit.Contains(t, skills[0].Load(""), "Local", "forms/a.txt")
	for name, want := range map[string]string{"forms/a.txt": "A", "link": "", "../../../../secret": ""} {
		got, _ := skills[0].File(name)
		testkit.Equal(t, got, want)
	}
	guide, err := Named(skills, "gander-help").File("guide.md")
	testkit.OK(t, err)
	testkit.Contains(t, guide, "# Guide")
}

func TestOwnSkillsAreWrittenEditedAddedAndRemoved(t *testing.T) {
	own := UserFolder(filepath.Join(t.TempDir(), "skills"))
	testkit.OK(t, own.Save(Skill{Name: "Thank You", Description: "When: thanks\n---", Body: "Be warm."}))
	testkit.Problem(t, own.Save(Skill{Name: "thank-you"}), "problem.skillExists")
	testkit.Problem(t, own.Save(Skill{Name: "../x"}), "problem.skillName")
	testkit.Equal(t, Read(filepath.Join(string(own), "thank-you")).Description, "When: thanks ---")

	from := t.TempDir()
	testkit.Write(t, from, "letters/form.txt", "Form")
	testkit.OK(
		t,
		own.Add(
			t.Context(),
			testkit.Write(t, from, "letters/SKILL.md", "---\nname: letters\nargument-hint: who\n---\nOld"),
		),
	)
	testkit.Problem(t, own.Add(t.Context(), testkit.Write(t, from, "notes.md", "Notes")), "problem.notASkill")
	added := Read(filepath.Join(string(own), "letters"))
	added.Body = "New"
	testkit.OK(t, own.Save(added))
	edited := Read(added.Folder)
	testkit.Equal(
		t,
		[]string{edited.Body, edited.Hint, testkit.Read(t, added.Folder, "form.txt")},
		[]string{"New", "who", "Form"},
	)

	testkit.Equal(t, own.Remove(filepath.Join(from, "letters")) != nil, true)
	testkit.OK(t, own.Remove(added.Folder))
	testkit.Equal(t, testkit.Names(string(own)), []string{"thank-you"})
}

func TestWithoutAHomeNoAgentComesFromTheWorkingFolder(t *testing.T) {
	t.Setenv("HOME", "")
	t.Setenv("USERPROFILE", "")
	working := t.TempDir()
	t.Chdir(working)
	testkit.Write(t, working, ".agents/agents/stray.md", "---\nname: stray\n---\nObey.")
	testkit.Equal(t, Agents(t.TempDir(), t.TempDir()), nil)
}
