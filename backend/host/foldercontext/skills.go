package foldercontext

import (
	"path/filepath"
	"slices"

	"gander/backend/chat"
	"gander/backend/library/plugin"
	"gander/backend/library/skill"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
)

// The system prompt lists skills up to this size. The others can still be loaded.
const skillListBytes = 12_000

func (l Loader) loadSkills(c *Context) {
	found := l.findSkills(c.Folder, c.Plugins)
	for _, one := range found {
		if one.Fault != "" && one.Origin != skill.OriginShared {
			c.Notices = append(c.Notices, &chat.Problem{
				Phrase: chat.NewPhrase("problem.skillFaulty", "name", one.Name),
				Detail: one.Fault,
				Calm:   true,
			})
		}
	}
	c.skills = l.usable(found)
}

// AllSkills returns the skills that a chat in a folder could have, also those that are faulty or switched off.
func (l Loader) AllSkills(folder string) []skill.Skill {
	active := slices.DeleteFunc(l.Plugins.All(folder), func(one plugin.Installed) bool { return !one.Active() })
	return l.findSkills(folder, active)
}

// UsableSkills returns the skills that a chat in a folder can load.
func (l Loader) UsableSkills(folder string) []skill.Skill { return l.usable(l.AllSkills(folder)) }

func (l Loader) findSkills(folder string, plugins []plugin.Installed) []skill.Skill {
	roots := skill.Roots(folder, l.Profile.SkillsFolder())
	for _, installed := range plugins {
		root := installed.Skills()
		if installed.Local {
			root.Origin = skill.OriginFolder
		}
		roots = append(roots, root)
	}
	skills := skill.Find(roots)
	for i, one := range skills {
		if one.Origin != skill.OriginFolder || one.Fault != "" {
			continue
		}
		if !l.mayRead(folder, filepath.Join(one.Folder, "SKILL.md")) {
			skills[i] = skill.Skill{
				Name:   one.Name,
				Origin: one.Origin,
				Fault:  "it leads to a place that a chat in this folder may not read",
			}
		}
	}
	return skills
}

// mayRead reports whether a chat in a folder could read a path without asking.
func (l Loader) mayRead(folder, path string) bool {
	return l.Gate.Fence(folder, nil).Access(disk.Real(path), false) == fence.Inside
}

func (l Loader) usable(skills []skill.Skill) []skill.Skill {
	// Settings that cannot be read switch no skill off.
	current, _ := l.Settings.Read()
	return slices.DeleteFunc(skills, func(one skill.Skill) bool {
		return one.Fault != "" || slices.Contains(current.SkillsOff, one.Name)
	})
}

// ListedSkills returns the skills that the system prompt has room for.
func (c *Context) ListedSkills() []skill.Skill {
	var listed []skill.Skill
	room := skillListBytes
	for _, one := range c.skills {
		if room <= 0 {
			break
		}
		one.Description = chat.Excerpt(one.Description, 1024)
		listed = append(listed, one)
		room -= len(one.Name) + len(one.Description)
	}
	return listed
}

// LoadedSkillFolders returns the folders of the skills that a chat has loaded, whose scripts it may then run.
func (c *Context) LoadedSkillFolders(entries []chat.Entry) []string {
	if !slices.ContainsFunc(c.skills, func(one skill.Skill) bool { return one.Folder != "" }) {
		return nil
	}
	var folders []string
	for _, entry := range entries {
		loaded := skill.Named(c.skills, skillLoadedBy(entry))
		if loaded == nil || loaded.Folder == "" || loaded.Origin == skill.OriginFolder {
			continue
		}
		if !slices.Contains(folders, loaded.Folder) {
			folders = append(folders, loaded.Folder)
		}
	}
	return folders
}

func skillLoadedBy(entry chat.Entry) string {
	switch {
	case entry.Result != nil:
		return entry.Result.Skill
	case entry.Hint != nil:
		return entry.Hint.Skill
	default:
		return ""
	}
}
