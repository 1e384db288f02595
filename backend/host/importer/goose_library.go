package importer

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/history/goose"
	"gander/backend/host/foldercontext"
	"gander/backend/host/session"
	"gander/backend/host/userfile"
	"gander/backend/library/memorystore"
	"gander/backend/library/recipe"
	"gander/backend/library/schedule"
	"gander/backend/platform/disk"
	"gander/backend/platform/invisible"
	"gander/backend/platform/sharedfile"
)

func (g gooseRun) importRecipesAndSchedules() {
	// The refs are kept by the recipe's text, since a schedule of goose's runs a copy of its recipe.
	refs := map[string]string{}
	for _, path := range g.from.Recipes() {
		source, err := recipe.Open(path)
		if err != nil {
			g.skip(KindRecipe, path, err)
			continue
		}
		g.importRecipe(source, refs)
	}
	jobs, err := g.from.Jobs()
	if err != nil {
		g.skip(KindSchedule, "schedule.json", err)
	}
	for _, job := range jobs {
		source, err := scheduledRecipe(job)
		if err == nil {
			_, err = schedule.Times{Cron: job.Cron}.Next(time.Now(), 1)
		}
		if err != nil {
			g.skip(KindSchedule, job.ID, err)
			continue
		}
		ref, ok := g.importRecipe(source, refs)
		if !ok {
			g.skip(KindSchedule, job.ID, chat.NewProblem("problem.recipeMissing", "name", source.Shown.Title))
			continue
		}
		g.importSchedule(job, ref)
	}
}

// importRecipe imports a recipe unless refs has its text, and returns its ref here.
func (g gooseRun) importRecipe(source *recipe.Source, refs map[string]string) (ref string, ok bool) {
	if ref, isImported := refs[source.Text]; isImported {
		return ref, true
	}
	origin := "goose/recipe/" + source.Digest
	ref = g.earlier[origin].Ref
	ok = g.add(KindRecipe, source.Shown.Title, userfile.Exists(ref), func() (err error) {
		ref, err = g.deps.Recipes.Import(source)
		if err != nil {
			return err
		}
		return g.saveRecord(origin, record{Ref: ref})
	})
	if ok {
		refs[source.Text] = ref
	}
	return ref, ok
}

// scheduledRecipe prefers the original of a job's recipe to goose's copy, which lacks the files that lay beside it.
func scheduledRecipe(job goose.Job) (*recipe.Source, error) {
	// If the copy cannot be read, opening it below reports that.
	copied, _ := sharedfile.Read(job.Source)
	// If the original's folder is gone, there is only the copy.
	candidates, _ := os.ReadDir(job.Original)
	for _, entry := range candidates {
		info, err := entry.Info()
		if err != nil || !disk.IsFile(info.Mode()) || len(copied) == 0 || info.Size() != int64(len(copied)) {
			continue
		}
		path := filepath.Join(job.Original, entry.Name())
		if original, err := sharedfile.Read(path); err == nil && bytes.Equal(original, copied) {
			return recipe.Open(path)
		}
	}
	return recipe.Open(job.Source)
}

// importSchedule imports a job as a schedule that is paused.
func (g gooseRun) importSchedule(job goose.Job, ref string) {
	origin := "goose/schedule/" + job.ID
	_, err := g.deps.Schedules.Get(g.earlier[origin].Ref)
	known := err == nil
	g.add(KindSchedule, job.ID, known, func() (err error) {
		planned := schedule.Schedule{
			Title:  chat.Excerpt(invisible.Reveal(job.ID), session.MaxTitleLength),
			Recipe: ref,
			Values: map[string]string{},
			Times:  schedule.Times{Cron: job.Cron},
			Paused: true,
		}
		for _, pair := range job.Parameters {
			planned.Values[pair[0]] = invisible.Reveal(pair[1])
		}
		planned.Model, planned.Mode, err = g.deps.Defaults.Get()
		if err != nil {
			return err
		}
		planned.Folder, err = userfile.NewWorkspace(g.deps.Profile.Workspaces, planned.Title, time.Now())
		if err != nil {
			return err
		}
		planned, err = g.deps.Schedules.Save(planned, time.Now())
		if err != nil {
			return err
		}
		return g.saveRecord(origin, record{Ref: planned.ID})
	})
}

// importHints adds goose's hints for every chat to Gander's own file of the same name.
// A folder's hints are read where they are.
func (g gooseRun) importHints() {
	for _, file := range foldercontext.HintsBesideSettings(g.from.Config, []string{".goosehints", "AGENTS.md"}) {
		name := filepath.Base(file.Path)
		if file.Err != nil {
			g.skip(KindHint, name, file.Err)
			continue
		}
		target := filepath.Join(g.deps.Profile.Config, name)
		origin := "goose/hint/" + name
		// If Gander's file cannot be read, updating it reports that.
		here, _ := sharedfile.Read(target)
		// Once the hints are here, the user may have reworded them.
		wasImported := len(here) > 0 && g.earlier[origin].Ref != ""
		g.add(KindHint, name, wasImported || strings.Contains(string(here), file.Text), func() error {
			err := sharedfile.Update(target, func(old []byte) ([]byte, error) {
				return []byte(strings.TrimSpace(string(old)+"\n\n"+file.Text) + "\n"), nil
			})
			if err != nil {
				return err
			}
			return g.saveRecord(origin, record{Ref: target})
		})
	}
}

// importMemories imports goose's memories for every chat, and those of some folders, as notes.
func (g gooseRun) importMemories(folders []string) {
	// If the notes cannot be read, saving one reports that.
	have, _ := g.deps.Memory.All()
	folders = slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })
	for _, folder := range append([]string{""}, folders...) {
		for _, path := range g.from.MemoryFiles(folder) {
			texts, err := goose.ReadMemories(path)
			if err != nil {
				g.skip(KindMemory, path, err)
			}
			for _, text := range texts {
				g.importNote(memorystore.Note{Text: strings.TrimSpace(invisible.Reveal(text)), Folder: folder}, have)
			}
		}
	}
}

func (g gooseRun) importNote(note memorystore.Note, have []memorystore.Note) {
	known := slices.ContainsFunc(have, func(own memorystore.Note) bool {
		return own.Text == note.Text && own.Folder == note.Folder
	})
	g.add(KindMemory, note.Text, known, func() error {
		_, err := g.deps.Memory.Save(note)
		return err
	})
}
