package host

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/agent/gate"
	"gander/backend/chat"
	"gander/backend/extension"
	"gander/backend/extension/tool"
	"gander/backend/library/hint"
	"gander/backend/library/plugin"
	"gander/backend/library/skill"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
)

const (
	// The system prompt names skills up to this size. The others can still be loaded.
	skillListBytes = 12_000
	maxHintFolders = 20
)

// A folderContext is what a folder, and the user's own files, bring to a task. It is read once for each.
type folderContext struct {
	folder  string
	hints   []hint.File
	skills  []skill.Skill
	plugins []plugin.Installed // the active ones
	notices []*chat.Problem
}

func (h *Host) contextFor(folder string) *folderContext {
	k := &folderContext{folder: folder}
	for _, one := range h.Plugins.All(folder) {
		switch {
		case one.Active():
			k.plugins = append(k.plugins, one)
		case one.Off:
		case one.Fault != "":
			k.notices = append(
				k.notices,
				&chat.Problem{
					Phrase: chat.NewPhrase("problem.pluginFaulty", "name", one.Name),
					Detail: one.Fault,
					Remedy: chat.RemedyPlugins,
				},
			)
		default:
			k.notices = append(k.notices, untrusted(one))
		}
	}
	found := h.skillsWith(folder, k.plugins)
	for _, one := range found {
		if one.Fault != "" && one.Origin != skill.OriginShared {
			k.notices = append(
				k.notices,
				&chat.Problem{
					Phrase: chat.NewPhrase("problem.skillFaulty", "name", one.Name),
					Detail: one.Fault,
					Calm:   true,
				},
			)
		}
	}
	k.skills = h.usable(found)

	home, _ := os.UserHomeDir() // then it has none
	here := disk.Real(folder)
	names := h.hintNames()
	top := hint.TopOf(here)
	own := disk.Real(h.Profile.Config)
	shared := disk.Real(filepath.Join(home, ".agents"))
	for _, file := range slices.Concat(
		hint.Reader{Names: names, Top: own, Barred: mayHoldSecrets}.In(own), hint.Reader{Names: names, Top: shared}.In(shared),
		h.hintReader(top).In(append([]string{top}, hint.Between(top, here)...)...),
	) {
		if file.Err != nil {
			k.notices = append(k.notices, chat.NewProblem("problem.hints", "path", file.Path).Because(file.Err))
		} else {
			file.Text = h.Secrets.Redact(file.Text)
			k.hints = append(k.hints, file)
		}
	}
	return k
}

func untrusted(one plugin.Installed) *chat.Problem {
	return &chat.Problem{
		Phrase: chat.NewPhrase("problem.pluginUntrusted", "name", one.Name),
		Remedy: chat.RemedyPlugins,
		Calm:   true,
	}
}

func (h *Host) hintNames() []string {
	current, _ := h.Settings.Read() // then it names none
	return slices.Concat(
		hint.UsualNames(),
		current.HintFiles,
		tool.DecodeLoosely[[]string]([]byte(os.Getenv("CONTEXT_FILE_NAMES"))),
	)
}

func (h *Host) hintReader(top string) hint.Reader {
	within := h.Guard.Fence(top, nil)
	return hint.Reader{
		Names:  h.hintNames(),
		Top:    top,
		Barred: func(path string) bool { return within.Access(path, false) != fence.Inside },
	}
}

// Skills returns all that a chat in a folder could have, also those that are faulty or switched off.
func (h *Host) Skills(folder string) []skill.Skill {
	return h.skillsWith(
		folder,
		slices.DeleteFunc(h.Plugins.All(folder), func(one plugin.Installed) bool { return !one.Active() }),
	)
}

func (h *Host) skillsWith(folder string, plugins []plugin.Installed) []skill.Skill {
	roots := skill.Roots(folder, h.Profile.SkillsFolder())
	for _, one := range plugins {
		root := one.Skills()
		if one.Local {
			root.Origin = skill.OriginFolder
		}
		roots = append(roots, root)
	}
	skills := skill.Find(roots)
	for i, one := range skills {
		if one.Origin == skill.OriginFolder && one.Fault == "" &&
			!h.mayRead(folder, filepath.Join(one.Folder, "SKILL.md")) {
			skills[i] = skill.Skill{
				Name:   one.Name,
				Origin: one.Origin,
				Fault:  "it leads to a place that a chat in this folder may not read",
			}
		}
	}
	return skills
}

// mayRead reports whether a chat in a folder could read a path unasked.
func (h *Host) mayRead(folder, path string) bool {
	return h.Guard.Fence(folder, nil).Access(disk.Real(path), false) == fence.Inside
}

func (h *Host) usable(skills []skill.Skill) []skill.Skill {
	current, _ := h.Settings.Read() // then none is off
	return slices.DeleteFunc(
		skills,
		func(one skill.Skill) bool { return one.Fault != "" || slices.Contains(current.SkillsOff, one.Name) },
	)
}

func (k *folderContext) listedSkills() (listed []skill.Skill) {
	room := skillListBytes
	for _, one := range k.skills {
		one.Description = chat.Excerpt(one.Description, 1024)
		if room > 0 {
			listed = append(listed, one)
			room = room - len(one.Name+one.Description)
		}
	}
	return listed
}

// loadedFolders returns those of the skills that a chat has loaded, whose scripts it may then run.
func (k *folderContext) loadedFolders(entries []chat.Entry) (folders []string) {
	if !slices.ContainsFunc(k.skills, func(one skill.Skill) bool { return one.Folder != "" }) {
		return nil
	}
	for _, entry := range entries {
		name := ""
		if entry.Result != nil {
			name = entry.Result.Skill
		} else if entry.Hint != nil {
			name = entry.Hint.Skill
		}
		if one := skill.Named(
			k.skills,
			name,
		); one != nil && one.Folder != "" && one.Origin != skill.OriginFolder &&
			!slices.Contains(folders, one.Folder) {
			folders = append(folders, one.Folder)
		}
	}
	return folders
}

// withServers returns a summary that has the plugins' servers among its own extensions.
func (k *folderContext) withServers(summary chat.Summary) chat.Summary {
	for _, one := range k.plugins {
		if len(one.Servers) > 0 && one.Unchanged() {
			for _, entry := range one.Extensions() {
				summary.Extensions = append(slices.Clip(summary.Extensions), extension.ForChat(entry))
			}
		}
	}
	return summary
}

// hintsReached tells the model the hints of the subfolders that a call has gone into, each once.
func (w hookRunner) hintsReached(use gate.PlannedCall) {
	if len(use.Plan.Reads)+len(use.Plan.Writes)+len(use.Plan.Command) == 0 {
		return
	}
	top := disk.Real(w.kit.folder)
	paths := slices.Concat(use.Plan.Reads, use.Plan.Writes)
	for word := range strings.FieldsSeq(chat.Head(use.Plan.Command, 2000)) {
		paths = append(paths, fence.Absolute(top, strings.Trim(word, `"';&|()`)))
	}
	var folders []string
	for _, path := range paths[:min(len(paths), 200)] {
		for _, folder := range hint.Between(top, path) {
			if slices.Contains(folders, folder) || len(folders) == maxHintFolders {
				continue
			} else if info, err := os.Stat(folder); err != nil || !info.IsDir() {
				break
			}
			folders = append(folders, folder)
		}
	}
	for _, folder := range folders {
		var told strings.Builder
		for _, file := range w.host.hintReader(top).In(folder) {
			if file.Err == nil {
				fmt.Fprintf(&told, "Hints from %s:\n%s\n", file.Path, w.host.Secrets.Redact(file.Text))
			}
		}
		if told.Len() > 0 {
			w.owner.hintOnce(chat.Hint{Folder: folder, Told: "<turn-context>\n" + told.String() + "</turn-context>"})
		}
	}
}

// hintOnce records a folder's hint, unless the model has it still.
func (o *session) hintOnce(given chat.Hint) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, entry := range slices.Backward(chat.WithoutRewound(o.file.Entries())) {
		if entry.Compaction != nil {
			break
		} else if entry.Hint != nil && entry.Hint.Folder == given.Folder {
			return
		}
	}
	_ = o.record([]chat.Entry{{Hint: &given}}) // if the disk is failing, the result will say so
}

// mayHoldSecrets keeps hints from including the files that lie beside them in a folder of settings.
func mayHoldSecrets(path string) bool {
	return slices.Contains([]string{".json", ".yaml"}, strings.ToLower(filepath.Ext(path)))
}
