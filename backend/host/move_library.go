package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/history/goose"
	"gander/backend/library/hint"
	"gander/backend/library/memorystore"
	"gander/backend/library/recipe"
	"gander/backend/library/schedule"
	"gander/backend/platform/disk"
	"gander/backend/platform/invisible"
	"gander/backend/platform/sharedfile"
)

func (g gooseMove) recipesAndSchedules() {
	refs := map[string]string{} // by the recipe's text, since goose runs a copy
	bringRecipe := func(source *recipe.Source) (ref string, ok bool) {
		ref, ok = refs[source.Text]
		if ok {
			return ref, true
		}
		origin := "goose/recipe/" + source.Digest
		ref = g.before[origin].Ref
		ok = g.bring(MoveRecipe, source.Shown.Title, isThere(ref), func() (err error) {
			ref, err = g.Recipes.takeIn(source)
			if err != nil {
				return err
			}
			return g.noteMoved(origin, movedIn{Ref: ref})
		})
		if ok {
			refs[source.Text] = ref
		}
		return ref, ok
	}
	for _, path := range g.from.Recipes() {
		if source, err := recipe.Open(path); err != nil {
			g.skip(MoveRecipe, path, err)
		} else {
			bringRecipe(source)
		}
	}
	jobs, err := g.from.Jobs()
	if err != nil {
		g.skip(MoveSchedule, "schedule.json", err)
	}
	for _, job := range jobs {
		source, err := scheduledRecipe(job)
		if err == nil {
			_, err = schedule.Times{Cron: job.Cron}.Next(time.Now(), 1)
		}
		if err != nil {
			g.skip(MoveSchedule, job.ID, err)
		} else if ref, ok := bringRecipe(source); ok {
			g.schedule(job, ref)
		} else {
			g.skip(MoveSchedule, job.ID, chat.NewProblem("problem.recipeMissing", "name", source.Shown.Title))
		}
	}
}

// scheduledRecipe prefers the original to goose's copy of it, which lacks the files that lay beside it.
func scheduledRecipe(job goose.Job) (*recipe.Source, error) {
	copied, _ := sharedfile.Read(job.Source) // opening it reports that
	beside, _ := os.ReadDir(job.Original)    // then there is only the copy
	for _, entry := range beside {
		path := filepath.Join(job.Original, entry.Name())
		if info, err := entry.Info(); err == nil && disk.IsFile(info.Mode()) && info.Size() == int64(len(copied)) &&
			len(copied) > 0 {
			if original, _ := sharedfile.Read(path); slices.Equal(original, copied) { // or it is not the one
				return recipe.Open(path)
			}
		}
	}
	return recipe.Open(job.Source)
}

// takeIn lists another app's recipe. It becomes the user's own only if it can run nothing and hides nothing; any other waits for their yes.
func (r *Recipes) takeIn(source *recipe.Source) (ref string, _ error) {
	alone := standsAlone(source)
	// A branch that is not shown could run something.
	if alone && len(runsOf(source)) == 0 && !strings.Contains(source.Text, "{%") &&
		invisible.Reveal(source.Text) == source.Text {
		return r.Save("", source.Text)
	}
	ref = source.Path
	if alone {
		ref = filepath.Join(r.host.Profile.ArrivalsFolder(), source.Digest[:8], filepath.Base(source.Path))
		if err := copyNew(source.Path, ref); err != nil {
			return "", err
		}
	}
	return ref, r.accepted.Update(func(accepted *map[string]string) error {
		if *accepted == nil {
			*accepted = map[string]string{}
		}
		if _, listed := (*accepted)[ref]; !listed {
			(*accepted)[ref] = ""
		}
		return nil
	})
}

func (g gooseMove) schedule(job goose.Job, ref string) {
	origin := "goose/schedule/" + job.ID
	_, missing := g.Schedules.Book.Get(g.before[origin].Ref)
	g.bring(MoveSchedule, job.ID, missing == nil, func() (err error) {
		planned := schedule.Schedule{
			Title:  chat.Excerpt(invisible.Reveal(job.ID), maxTitleLength),
			Recipe: ref,
			Values: map[string]string{},
			Paused: true,
		}
		planned.Times.Cron = job.Cron
		for _, pair := range job.Parameters {
			planned.Values[pair[0]] = invisible.Reveal(pair[1])
		}
		planned.Model, planned.Mode, err = g.Defaults()
		if err == nil {
			planned.Folder, err = newWorkspace(g.Profile.Workspaces, planned.Title, time.Now())
		}
		if err == nil {
			planned, err = g.Schedules.Book.Save(planned, time.Now())
		}
		if err != nil {
			return err
		}
		return g.noteMoved(origin, movedIn{Ref: planned.ID})
	})
}

// hints adds those for every chat to Gander's own file of the same name. A folder's are read where they are.
func (g gooseMove) hints() {
	theirs := disk.Real(g.from.Config)
	for _, file := range (hint.Reader{Names: []string{".goosehints", "AGENTS.md"}, Top: theirs, Barred: mayHoldSecrets}).In(theirs) {
		name := filepath.Base(file.Path)
		target := filepath.Join(g.Profile.Config, name)
		if file.Err != nil {
			g.skip(MoveHint, name, file.Err)
			continue
		}
		old, _ := sharedfile.Read(target) // saving reports that
		// Once it is here, the user may have reworded it.
		origin := "goose/hint/" + name
		g.bring(
			MoveHint,
			name,
			len(old) > 0 && g.before[origin].Ref != "" || strings.Contains(string(old), file.Text),
			func() error {
				if err := sharedfile.Update(target, func(old []byte) ([]byte, error) {
					return []byte(strings.TrimSpace(string(old)+"\n\n"+file.Text) + "\n"), nil
				}); err != nil {
					return err
				}
				return g.noteMoved(origin, movedIn{Ref: target})
			},
		)
	}
}

func (g gooseMove) memories(folders []string) {
	have, _ := g.Memory.All() // saving reports that
	for _, folder := range append([]string{""}, slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })...) {
		for _, path := range g.from.MemoryFiles(folder) {
			texts, err := goose.ReadMemories(path)
			if err != nil {
				g.skip(MoveMemory, path, err)
			}
			for _, text := range texts {
				note := memorystore.Note{Text: strings.TrimSpace(invisible.Reveal(text)), Folder: folder}
				known := slices.ContainsFunc(
					have,
					func(own memorystore.Note) bool { return own.Text == note.Text && own.Folder == folder },
				)
				g.bring(MoveMemory, note.Text, known, func() error {
					_, err := g.Memory.Save(note)
					return err
				})
			}
		}
	}
}
