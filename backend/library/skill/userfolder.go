package skill

import (
	"archive/zip"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/platform/sharedfile"
	"gander/backend/platform/unpack"
)

// UserFolder is Gander's folder of skills, which the user edits in the window.
type UserFolder string

var legalName = regexp.MustCompile(
	`^[\p{Ll}\p{Lo}\p{Nd}]([\p{Ll}\p{Lo}\p{Lm}\p{Nd}-]{0,62}[\p{Ll}\p{Lo}\p{Lm}\p{Nd}])?$`,
)

// freeFolder returns a free folder for a name, and the name as a command spells it.
func (u UserFolder) freeFolder(name string) (folder, legal string, _ error) {
	legal = strings.ToLower(strings.Join(strings.Fields(name), "-"))
	if !legalName.MatchString(legal) {
		return "", "", chat.NewProblem("problem.skillName")
	}
	folder = filepath.Join(string(u), legal)
	if _, err := os.Lstat(folder); err == nil {
		return folder, legal, chat.NewProblem("problem.skillExists", "name", legal)
	}
	return folder, legal, nil
}

func (u UserFolder) holds(folder string) bool { return filepath.Dir(folder) == disk.Real(string(u)) }

// Save makes a new skill, or changes the one in s.Folder, which keeps whatever else its front matter says.
func (u UserFolder) Save(s Skill) (err error) {
	fields := map[string]any{}
	switch {
	case s.Folder == "":
		s.Folder, s.Name, err = u.freeFolder(s.Name)
	case !u.holds(s.Folder):
		err = errors.New("only Gander's own skills can be edited here")
	default:
		fields = savedFields(s)
	}
	if err != nil {
		return err
	}
	fields["name"] = s.Name
	fields["description"] = s.Description
	written, err := yaml.Marshal(fields)
	if err != nil {
		return err
	}
	return sharedfile.Update(filepath.Join(s.Folder, mainOf(s.Folder)), func([]byte) ([]byte, error) {
		return slices.Concat([]byte("---\n"), written, []byte("---\n"+s.Body+"\n")), nil
	})
}

// savedFields returns as much of a skill's front matter as can be read. Saving is how the user mends the rest.
func savedFields(s Skill) map[string]any {
	fields := map[string]any{}
	old, err := s.File(mainOf(s.Folder))
	if parts := fenced.FindStringSubmatch(old); err == nil && parts != nil {
		// Whatever cannot be parsed is dropped, and the skill is written anew without it.
		_ = yaml.Unmarshal(repairYAML(parts[1]), &fields)
	}
	return fields
}

// Remove deletes a skill with its files.
func (u UserFolder) Remove(folder string) error {
	if !u.holds(folder) {
		return errors.New("only Gander's own skills can be deleted here")
	}
	return os.RemoveAll(folder)
}

// Add copies in a skill from a zip file, or from a Markdown file.
// A SKILL.md brings the rest of its folder along, if the folder has the name of the skill.
func (u UserFolder) Add(ctx context.Context, path string) error {
	staging := filepath.Join(filepath.Dir(string(u)), "adding-"+chat.NewID())
	defer os.RemoveAll(staging)
	folder, found, err := u.stageSkill(ctx, path, staging)
	if err != nil {
		return chat.NewProblem("problem.notASkill", "name", filepath.Base(path)).Because(err)
	}
	destination, _, err := u.freeFolder(found.Name)
	if err != nil {
		return err
	}
	return disk.Rename(folder, destination)
}

// stageSkill copies a skill into a staging folder, and returns it with the folder that it lies in there.
func (u UserFolder) stageSkill(ctx context.Context, path, staging string) (string, Skill, error) {
	if err := errors.Join(os.MkdirAll(staging, 0o700), os.MkdirAll(string(u), 0o700)); err != nil {
		return "", Skill{}, err
	}
	if err := copySkill(ctx, path, staging); err != nil {
		return "", Skill{}, err
	}
	folders := foldersIn(staging)
	if len(folders) != 1 {
		return "", Skill{}, errors.New("it has to hold one SKILL.md")
	}
	found := Read(folders[0])
	if found.Fault != "" {
		return "", Skill{}, errors.New(found.Fault)
	}
	return folders[0], found, nil
}

func copySkill(ctx context.Context, path, into string) error {
	if archive, err := zip.OpenReader(path); err == nil {
		defer archive.Close()
		return unpack.Zip(ctx, &archive.Reader, into, unpack.Limits{Bytes: 200 << 20, Files: 10_000})
	}
	parent := filepath.Dir(path)
	if strings.EqualFold(filepath.Base(path), mainFile) {
		if whole := Read(parent); whole.Fault == "" && whole.Name == filepath.Base(parent) {
			return os.CopyFS(into, os.DirFS(parent))
		}
	}
	content, err := readText(os.DirFS(parent), filepath.Base(path))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(into, mainFile), []byte(content), 0o600)
}
