// Package skill finds the instructions that a model loads when it needs them: skills, and agents for sub-tasks.
package skill

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/docs"
)

const (
	mainFile = "SKILL.md"
	maxDepth = 4
	// maxFolders is how many folders of one root are looked into.
	maxFolders = 2000
	maxListed  = 100
)

// A Skill is a folder with SKILL.md in it.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Hint shows what to type after its slash command.
	Hint string `json:"hint"`
	Body string `json:"body"`
	// Folder is empty for the built-in skill.
	Folder string `json:"folder"`
	Origin Origin `json:"origin"`
	// Fault is why the skill cannot be used.
	Fault string `json:"fault"`

	arguments []string
}

// An Origin is where a skill comes from.
type Origin string

const (
	OriginFolder Origin = "folder"
	// OriginOwn is Gander's own folder of skills, which the window edits.
	OriginOwn     Origin = "own"
	OriginShared  Origin = "shared"
	OriginPlugin  Origin = "plugin"
	OriginBuiltin Origin = "builtin"
)

// A Root is a folder to look for skills in. Prefix goes before their names.
type Root struct {
	Path, Prefix string
	Origin       Origin
}

// Roots returns where skills are looked for: in a chat's folder, which may be "", and then among the user's.
func Roots(folder, own string) (roots []Root) {
	add := func(origin Origin, parent string, names ...string) {
		for _, name := range names {
			if parent != "" {
				roots = append(roots, Root{Path: filepath.Join(parent, name, "skills"), Origin: origin})
			}
		}
	}
	// Without a home folder, add leaves those places out.
	home, _ := os.UserHomeDir()
	if folder != home {
		add(OriginFolder, folder, ".agents", ".goose", ".claude")
	}
	roots = append(roots, Root{Path: own, Origin: OriginOwn})
	add(OriginShared, home, ".agents", ".claude", ".config/agents")
	return roots
}

//go:embed help.md
var help string

// Find returns the skills of some roots, and the built-in one. The first of a name counts.
func Find(roots []Root) (skills []Skill) {
	for _, root := range roots {
		for _, folder := range foldersIn(root.Path) {
			found := Read(folder)
			found.Name = root.Prefix + found.Name
			found.Origin = root.Origin
			if Named(skills, found.Name) == nil {
				skills = append(skills, found)
			}
		}
	}
	return append(skills, Skill{
		Name:        "gander-help",
		Description: "Answers questions about Gander itself, from its manual.",
		Body:        help,
		Origin:      OriginBuiltin,
	})
}

// Named returns the skill of a name in any letter case, or nil.
func Named(skills []Skill, name string) *Skill {
	if i := slices.IndexFunc(skills, func(s Skill) bool { return strings.EqualFold(s.Name, name) }); i >= 0 {
		return &skills[i]
	}
	return nil
}

// foldersIn returns the folders under a root that hold a skill.
// It follows links, with which people share one skill among their agents.
func foldersIn(root string) (found []string) {
	level := []string{root}
	seen := 0
	for range maxDepth {
		var next []string
		for _, folder := range level {
			// A folder that is missing or cannot be read has no skills.
			entries, _ := os.ReadDir(folder)
			if slices.ContainsFunc(entries, isMain) {
				found = append(found, folder)
				continue
			}
			for _, entry := range entries {
				if !entry.Type().IsRegular() && !isSkipped(entry) && seen < maxFolders {
					next = append(next, filepath.Join(folder, entry.Name()))
					seen++
				}
			}
		}
		level = next
	}
	return found
}

func isSkipped(entry fs.DirEntry) bool {
	return entry.Name() == ".git" || entry.Name() == "node_modules"
}

func isMain(entry fs.DirEntry) bool { return strings.EqualFold(entry.Name(), mainFile) }

// mainOf returns the name of a folder's SKILL.md, in the letter case that it has there.
func mainOf(folder string) string {
	// If the folder cannot be read, reading the file in it reports that.
	entries, _ := os.ReadDir(folder)
	if i := slices.IndexFunc(entries, isMain); i >= 0 {
		return entries[i].Name()
	}
	return mainFile
}

// Read returns the skill in a folder, which has a fault if it cannot be used.
func Read(folder string) Skill {
	s := Skill{Name: filepath.Base(folder), Folder: disk.Real(folder)}
	content, err := s.File(mainOf(folder))
	top, body, splitErr := splitFrontMatter(content)
	err = cmp.Or(err, splitErr)
	if err == nil && strings.ContainsAny(top.Name, "/\\\n") {
		err = errors.New("its name has a slash in it")
	}
	if err != nil {
		s.Fault = err.Error()
		return s
	}
	s.Name = chat.Excerpt(cmp.Or(top.Name, s.Name), 64)
	s.Description = cmp.Or(top.Description, chat.Excerpt(body, 200))
	s.Body = body
	s.Hint = strings.Join(wordsOf(top.Metadata.Hint, top.Hint), " ")
	s.arguments = wordsOf(top.Metadata.Names, top.Names)
	return s
}

// withFiles opens the skill's files in such a way that no link leads out of them.
func (s Skill) withFiles(use func(fs.FS) error) error {
	if s.Origin == OriginBuiltin {
		return use(docs.Pages)
	}
	root, err := os.OpenRoot(s.Folder)
	if err != nil {
		return err
	}
	defer root.Close()
	return use(root.FS())
}

// File returns one of the skill's files.
func (s Skill) File(name string) (content string, err error) {
	err = s.withFiles(func(files fs.FS) error {
		content, err = readText(files, filepath.ToSlash(filepath.Clean(name)))
		return err
	})
	return content, err
}

// Load returns what the model is told of the skill.
func (s Skill) Load(typed string) string {
	var others []string
	// The list is only an aid, so the skill is loaded even if its folder cannot be walked.
	_ = s.withFiles(func(files fs.FS) error {
		return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil, len(others) == maxListed:
				return fs.SkipAll
			case entry.IsDir() && isSkipped(entry):
				return fs.SkipDir
			case !entry.IsDir() && !strings.EqualFold(name, mainFile):
				others = append(others, name)
			}
			return nil
		})
	})
	told := fmt.Sprintf("The skill %s:\n\n%s", s.Name, s.filled(strings.TrimSpace(typed)))
	if others != nil {
		told += fmt.Sprintf("\n\nload_skill reads its files, as %s/FILE: %s", s.Name, strings.Join(others, ", "))
	}
	if others != nil && s.Folder != "" {
		told += "\nThey are in " + s.Folder
	}
	return told
}
