package api

import (
	"context"
	"slices"

	"gander/backend/host"
	"gander/backend/library/skill"
	"gander/backend/platform/settings"
)

// Skills lists and edits skills. Where a method takes a folder, that may be "".
type Skills struct{ host *host.Host }

// A SwitchedSkill is a skill with the state of its switch.
type SwitchedSkill struct {
	Skill skill.Skill `json:"skill"`
	On    bool        `json:"on"`
}

// All lists the skills that a chat in a folder has.
func (s Skills) All(folder string) (all []SwitchedSkill, _ error) {
	current, err := s.host.Settings.Read()
	for _, one := range s.host.Folders.AllSkills(folder) {
		all = append(all, SwitchedSkill{Skill: one, On: !slices.Contains(current.SkillsOff, one.Name)})
	}
	return all, err
}

// Switch turns a skill on or off everywhere.
func (s Skills) Switch(name string, on bool) error {
	current, err := s.host.Settings.Read()
	if err != nil {
		return err
	}
	off := slices.DeleteFunc(slices.Clone(current.SkillsOff), func(other string) bool { return other == name })
	if !on {
		off = append(off, name)
	}
	return s.host.Settings.Apply(settings.SkillsOffKey.Set(off))
}

func (s Skills) own() skill.UserFolder { return skill.UserFolder(s.host.Profile.SkillsFolder()) }

// Save makes a skill, or changes the one in a folder of Gander's.
func (s Skills) Save(folder, name, description, body string) error {
	return s.own().Save(skill.Skill{Folder: folder, Name: name, Description: description, Body: body})
}

// Add copies a skill in from a file.
func (s Skills) Add(ctx context.Context, path string) error { return s.own().Add(ctx, path) }

// Remove deletes a skill from Gander's own folder.
func (s Skills) Remove(folder string) error { return s.own().Remove(folder) }
