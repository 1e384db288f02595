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

// progressInterval is how often the keeping of files shows its progress.
const progressInterval = 300 * time.Millisecond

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
			g.notify(chat.NewProblem("problem.notRecorded").Because(err))
		}
	}()
	// If no dialog has warned of the files that cannot be kept, the chat does.
	if c.approved == nil || c.approved.coverage == nil || c.approved.coverage.Whole() {
		for _, gap := range coverageWarnings(watch.Coverage) {
			g.inform(gap.Phrase)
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

// beginWatch has the undo store keep some areas and watch them. It shows progress if that takes long enough to be
// noticed.
func (g Gate) beginWatch(ctx context.Context, areas []undo.Area, progress func(string)) (*undo.Watch, error) {
	began := time.Now()
	shown := began
	watch, err := g.undo.Begin(ctx, g.Set, areas, func(done, total int) {
		if time.Since(shown) < progressInterval {
			return
		}
		shown = time.Now()
		if total == 0 {
			progress(locale.Text(chat.NewPhrase("dialog.folderBusy")))
		} else {
			keeping := chat.NewPhrase("dialog.keeping", "done", strconv.Itoa(done), "total", strconv.Itoa(total))
			progress(locale.Text(keeping))
		}
	})
	if shown != began {
		progress("")
	}
	return watch, err
}

// releasingWhileAsking returns a gate whose questions let go of a running call's folders, since a dialog can wait for
// hours. If the folders cannot be watched again afterwards, it aborts the call.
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

// survey finds how much of a call's folders undo could keep. It returns the coverage of the first folder that is not
// wholly covered.
func (g Gate) survey(ctx context.Context, c *pendingCall) undo.Coverage {
	if c.plan.Exact {
		// Exactly the files that it changes are kept, or else it does not run.
		return undo.Coverage{}
	}
	if c.coverage == nil {
		c.coverage = &undo.Coverage{}
		for _, root := range undo.Outermost(c.fence.Writable()) {
			if c.coverage.Whole() {
				// A survey fails only when the user stops the task, and then the call does not run.
				*c.coverage, _ = g.undo.Survey(ctx, root)
			}
		}
	}
	return *c.coverage
}

// coverageWarnings puts into words which files undo cannot keep.
func coverageWarnings(coverage undo.Coverage) (effects []chat.Effect) {
	add := func(key string, files undo.Files) {
		if files.Count > 0 {
			effects = append(effects, grave(key, "number", strconv.Itoa(files.Count), "example", files.First))
		}
	}
	add("effect.bare", coverage.Bare)
	add("effect.exposed", coverage.Exposed)
	if coverage.TooMany {
		effects = append(effects, grave("effect.tooMany"))
	}
	return effects
}
