package gate

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/locale"
	"gander/backend/safety/undo"
)

// callWithUndo runs a call so that what it does to files can be undone. If that cannot be prepared, it does not run.
func (g Gate) callWithUndo(ctx context.Context, c *pendingCall, progress func(string)) (tool.Output, error) {
	areas := c.areas()
	if areas == nil {
		return g.call(ctx, c, progress)
	}
	watch, err := g.beginWatch(ctx, areas, progress)
	if err != nil {
		return tool.Output{}, fmt.Errorf("not run, because it could not have been undone: %w", err)
	}
	c.watch = watch
	defer func() {
		if err := watch.End(); err != nil {
			_ = g.Chat.Notice(
				chat.NewProblem("problem.notRecorded").Because(err),
			) // if the disk is failing, the result will say so
		}
	}()
	// What no dialog has said is said in the chat.
	if c.approved == nil || c.approved.coverage == nil || c.approved.coverage.Whole() {
		for _, gap := range coverageWarnings(watch.Coverage) {
			_ = g.Chat.Notice(&chat.Problem{Phrase: gap.Phrase, Calm: true}) // likewise
		}
	}

	running, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	output, err := g.releasingWhileAsking(running, watch, abort).call(running, c, progress)
	if ctx.Err() == nil && running.Err() != nil {
		err = fmt.Errorf("stopped, because the rest could not have been undone: %w", context.Cause(running))
	}
	return output, err
}

// beginWatch shows its progress if it takes long enough to be noticed.
func (g Gate) beginWatch(ctx context.Context, areas []undo.Area, progress func(string)) (*undo.Watch, error) {
	began := time.Now()
	shown := began
	watch, err := g.Undo.Begin(ctx, g.Set, areas, func(done, total int) {
		if time.Since(shown) < 300*time.Millisecond {
			return
		}
		shown = time.Now()
		if total == 0 {
			progress(locale.Text(chat.NewPhrase("dialog.folderBusy")))
		} else {
			progress(
				locale.Text(chat.NewPhrase("dialog.keeping", "done", strconv.Itoa(done), "total", strconv.Itoa(total))),
			)
		}
	})
	if shown != began {
		progress("")
	}
	return watch, err
}

// releasingWhileAsking returns a gate whose questions let go of a running call's folders, since a dialog can wait for hours.
// If the folders cannot be watched again afterwards, it aborts the call.
func (g Gate) releasingWhileAsking(running context.Context, watch *undo.Watch, abort context.CancelCauseFunc) Gate {
	ask := g.Ask
	g.Ask = func(ctx context.Context, request chat.Request) (answer chat.Answer, err error) {
		failure := watch.Wait(running, func() { answer, err = ask(ctx, request) })
		if failure != nil {
			abort(failure)
			return chat.Answer{}, failure
		}
		return answer, err
	}
	return g
}

// areas returns where a call may write.
func (c *pendingCall) areas() (areas []undo.Area) {
	if c.plan.Err != nil {
		return nil
	}
	for _, root := range undo.Outermost(c.fence.Writable()) {
		inRoot := func(paths []string) []string {
			return slices.DeleteFunc(
				slices.Clone(paths),
				func(path string) bool { return c.fence.Root(path, true) != root },
			)
		}
		if c.mayWriteAnywhere() {
			clues, targets := c.clues()
			areas = append(
				areas,
				undo.Area{
					Root:        root,
					Whole:       true,
					Clues:       clues,
					Targets:     targets,
					Overwritten: inRoot(c.plan.Overwrites),
				},
			)
			continue
		}
		if paths := inRoot(c.knownChanges()); len(paths) > 0 {
			areas = append(areas, undo.Area{
				Root:        root,
				Paths:       paths,
				Doomed:      inRoot(c.plan.Destroys),
				Overwritten: inRoot(c.plan.Overwrites),
				Moving:      len(c.plan.Moves) > 0 && !c.plan.Deletes,
			})
		}
	}
	return areas
}

// knownChanges returns the paths that a call says it will change.
func (c *pendingCall) knownChanges() []string {
	switch {
	case c.tool.Reach == tool.ReachPaths:
		return c.plan.Writes
	case c.tool.Reach == tool.ReachSandbox && !c.readOnly:
		return c.plan.Changes
	default:
		return nil
	}
}

// survey returns the coverage of the first of a call's folders that is not safe.
func (g Gate) survey(ctx context.Context, c *pendingCall) undo.Coverage {
	if c.plan.Exact {
		return undo.Coverage{} // just what it changes is kept, or else it does not run
	}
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

func coverageWarnings(coverage undo.Coverage) (effects []chat.Effect) {
	add := func(key string, files undo.Files) {
		if files.Count > 0 {
			effects = append(
				effects,
				chat.Effect{
					Phrase: chat.NewPhrase(key, "number", strconv.Itoa(files.Count), "example", files.First),
					Grave:  true,
				},
			)
		}
	}
	add("effect.bare", coverage.Bare)
	add("effect.exposed", coverage.Exposed)
	if coverage.TooMany {
		effects = append(effects, chat.Effect{Phrase: chat.NewPhrase("effect.tooMany"), Grave: true})
	}
	return effects
}
