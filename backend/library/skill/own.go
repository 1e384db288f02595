package skill

import (
	"archive/zip"
	"cmp"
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

// place returns a free folder for a name, and the name as a command spells it.
func (o UserFolder) place(name string) (folder, legal string, _ error) {
	legal = strings.ToLower(strings.Join(strings.Fields(name), "-"))
	if !legalName.MatchString(legal) {
		return "", "", chat.NewProblem("problem.skillName")
	}
	folder = filepath.Join(string(o), legal)
	if _, err := os.Lstat(folder); err == nil {
		return folder, legal, chat.NewProblem("problem.skillExists", "name", legal)
	}
	return folder, legal, nil
}

func (o UserFolder) holds(folder string) bool { return filepath.Dir(folder) == disk.Real(string(o)) }

// Save makes a new skill, or changes the one in s.Folder, which keeps its name and what else its front matter says.
func (o UserFolder) Save(s Skill) (err error) {
	top := map[string]any{}
	if s.Folder == "" {
		s.Folder, s.Name, err = o.place(s.Name)
	} else if !o.holds(s.Folder) {
		err = errors.New("only Gander's own skills can be edited here")
	} else if old, _ := s.File(mainOf(s.Folder)); fenced.MatchString(old) {
		_ = yaml.Unmarshal(mended(fenced.FindStringSubmatch(old)[1]), &top) // what cannot be read is written anew
	}
	if err != nil {
		return err
	}
	top["name"], top["description"] = s.Name, s.Description
	written, err := yaml.Marshal(top)
	return sharedfile.Update(filepath.Join(s.Folder, mainOf(s.Folder)), func([]byte) ([]byte, error) {
		return slices.Concat([]byte("---\n"), written, []byte("---\n"+s.Body+"\n")), err
	})
}

// Remove deletes a skill with its files.
func (o UserFolder) Remove(folder string) error {
	if !o.holds(folder) {
		return errors.New("only Gander's own skills can be deleted here")
	}
	return os.RemoveAll(folder)
}

// Add copies in a skill from a zip file, or from a Markdown file. SKILL.md brings the rest of its folder, if that is named for it.
func (o UserFolder) Add(ctx context.Context, path string) error {
	staging := filepath.Join(filepath.Dir(string(o)), "adding-"+chat.NewID())
	defer os.RemoveAll(staging)
	err := cmp.Or(os.MkdirAll(staging, 0o700), os.MkdirAll(string(o), 0o700), stage(ctx, path, staging))
	folders := foldersIn(staging)
	if err == nil && len(folders) != 1 {
		err = errors.New("it has to hold one SKILL.md")
	}
	var found Skill
	if err == nil {
		found = Read(folders[0])
		if found.Fault != "" {
			err = errors.New(found.Fault)
		}
	}
	if err != nil {
		return chat.NewProblem("problem.notASkill", "name", filepath.Base(path)).Because(err)
	}
	folder, _, err := o.place(found.Name)
	if err != nil {
		return err
	}
	return disk.Rename(folders[0], folder)
}

func stage(ctx context.Context, path, staging string) error {
	parent := filepath.Dir(path)
	if archive, err := zip.OpenReader(path); err == nil {
		defer archive.Close()
		return unpack.Zip(ctx, &archive.Reader, staging, unpack.Limits{Bytes: 200 << 20, Files: 10_000})
	} else if strings.EqualFold(filepath.Base(path), mainFile) && Read(parent).Name == filepath.Base(parent) && Read(parent).Fault == "" {
		return os.CopyFS(staging, os.DirFS(parent))
	}
	content, err := readText(os.DirFS(parent), filepath.Base(path))
	return cmp.Or(err, os.WriteFile(filepath.Join(staging, mainFile), []byte(content), 0o600))
}
