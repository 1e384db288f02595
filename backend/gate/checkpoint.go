package gate

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"gander/backend/chat"
	"gander/backend/extension"
	"gander/backend/locale"
	"gander/backend/undo"
)

// watched runs a call so that what it does to files can be undone. If that cannot be prepared, it does not run.
func (g Gate) watched(ctx context.Context, c *passage, progress func(string), call func() (extension.Output, error)) (extension.Output, error) {
	areas := c.areas()
	if areas == nil {
		return call()
	}
	began := time.Now()
	shown := began
	watch, err := g.Undo.Begin(ctx, g.Set, areas, func(done, total int) {
		if time.Since(shown) < 300*time.Millisecond {
			return
		}
		if shown = time.Now(); total == 0 {
			progress(locale.Text(chat.Say("dialog.folderBusy")))
		} else {
			progress(locale.Text(chat.Say("dialog.keeping", "done", strconv.Itoa(done), "total", strconv.Itoa(total))))
		}
	})
	if err != nil {
		return extension.Output{}, fmt.Errorf("not run, because it could not have been undone: %w", err)
	}
	// What no dialog has said is said in the chat.
	if c.approved == nil || c.approved.coverage == nil || c.approved.coverage.Whole() {
		for _, gap := range gaps(watch.Coverage) {
			_ = g.Chat.Notice(&chat.Problem{Phrase: gap.Phrase, Calm: true}) // if the disk is failing, the result will say so
		}
	}
	if shown != began {
		progress("")
	}
	output, err := call()
	if endErr := watch.End(); endErr != nil {
		_ = g.Chat.Notice(chat.NewProblem("problem.notRecorded").Because(endErr)) // likewise
	}
	return output, err
}

func (c *passage) areas() (areas []undo.Area) {
	if c.plan.Err != nil {
		return nil
	}
	for _, root := range undo.Outermost(c.fence.Writable()) {
		isElsewhere := func(path string) bool { return c.fence.Root(path, true) != root }
		area := undo.Area{Root: root, Whole: c.mayWriteAnywhere()}
		if c.tool.Reach == extension.ReachPaths {
			area.Paths, area.Doomed = slices.DeleteFunc(slices.Clone(c.plan.Writes), isElsewhere), slices.DeleteFunc(slices.Clone(c.plan.Doomed), isElsewhere)
		}
		if area.Whole || len(area.Paths) > 0 {
			areas = append(areas, area)
		}
	}
	return areas
}

// survey returns the coverage of the first of a call's folders that is not safe.
func (g Gate) survey(ctx context.Context, c *passage) undo.Coverage {
	if c.coverage == nil {
		c.coverage = &undo.Coverage{}
		for _, root := range undo.Outermost(c.fence.Writable()) {
			if c.coverage.Whole() {
				*c.coverage, _ = g.Undo.Survey(ctx, root) // only Stop ends it early
			}
		}
	}
	return *c.coverage
}

func gaps(coverage undo.Coverage) (effects []chat.Effect) {
	add := func(key string, files undo.Files) {
		if files.Count > 0 {
			effects = append(effects, chat.Effect{Phrase: chat.Say(key, "number", strconv.Itoa(files.Count), "example", files.First), Grave: true})
		}
	}
	add("effect.bare", coverage.Bare)
	add("effect.exposed", coverage.Exposed)
	if coverage.TooMany {
		effects = append(effects, chat.Effect{Phrase: chat.Say("effect.tooMany"), Grave: true})
	}
	return effects
}
