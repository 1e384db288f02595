package developer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
	"gander/backend/safety/forecast"
)

type moveInput struct {
	Moves []transfer `json:"moves"`
}

func (moveInput) Spec() tool.Spec {
	return tool.Spec{Name: "move_files", Reach: tool.ReachPaths, Offer: tool.OfferAlways}
}

func (moveInput) Action(string) chat.Action { return chat.Action{Verb: chat.VerbMove} }

func (in moveInput) Plan(within *fence.Fence) tool.Plan {
	s := newSelection(within, true)
	var going []chat.Move
	for _, move := range s.wanted(in.Moves) {
		switch {
		case !isCopiedAndDeleted(within, move):
		case !s.isInCloud(move.From):
			s.Destroys = append(s.Destroys, move.From)
		case deviceOf(move.From) != deviceOf(filepath.Dir(move.To)):
			s.leaveInCloud(move.From)
			continue
		}
		going = append(going, move)
	}
	s.place(going)
	for _, series := range inSeries(s.Moves) {
		if series.isRing {
			s.Writes = append(s.Writes, asideName(series.last().From)) // so that undoing finds it there after a crash
		}
	}
	s.Simulate = func(future *forecast.Disk) { future.Move(s.Moves) }
	return s.done()
}

// A series is moves in an order in which each leaves its name to the next.
type series struct {
	moves []chat.Move
	// isRing is set if the first needs the name of the last, as in a swap.
	isRing bool
}

func (s series) last() chat.Move { return s.moves[len(s.moves)-1] }

// inSeries orders moves so that, apart from one in each ring, every file goes straight to its new name.
func inSeries(moves []chat.Move) (all []series) {
	waiting := map[string]chat.Move{}
	for _, move := range moves {
		waiting[move.From] = move
	}
	for _, start := range moves {
		var found series
		for move, waits := waiting[start.From]; waits; move, waits = waiting[move.To] {
			delete(waiting, move.From)
			found.moves = append(found.moves, move)
			// A new spelling of a name is a ring of one, on a disk that takes both for the same.
			found.isRing = move.To == start.From || areSpellings(move.From, move.To) && isOneFile(move.From, move.To)
		}
		if found.moves != nil {
			slices.Reverse(found.moves)
			all = append(all, found)
		}
	}
	return all
}

// asideName is where a file waits while another takes its name. The user would see it there after a crash.
func asideName(path string) string { return disk.Beside(path, "being renamed by Gander", 1) }

// A mover carries out the plan of one call.
type mover struct {
	tally
	// kept holds the files that can be brought back, and so may be copied and deleted.
	kept map[string]bool
}

func (in moveInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	m := mover{tally: newTally(call, sourcesOf(in.Moves)), kept: map[string]bool{}}
	for _, path := range call.Plan.Destroys {
		m.kept[path] = true
	}
	for _, series := range inSeries(call.Plan.Moves) {
		if series.isRing && ctx.Err() == nil {
			err := m.turn(ctx, series)
			for _, move := range series.moves {
				m.note(move, err)
			}
			continue
		}
		for _, move := range series.moves {
			if ctx.Err() == nil {
				m.note(move, m.move(ctx, move))
			}
		}
	}
	return m.output(chat.VerbMove, "Moved"), ctx.Err()
}

// turn makes all the moves of a ring, or else takes back those that it has made.
func (m *mover) turn(ctx context.Context, ring series) error {
	last := ring.last()
	aside := asideName(last.From)
	m.kept[aside] = m.kept[last.From]
	steps := slices.Concat([]chat.Move{{From: last.From, To: aside}}, ring.moves)
	steps[len(steps)-1].From = aside
	for i, step := range steps {
		err := m.move(ctx, step)
		if err == nil {
			continue
		}
		for _, made := range slices.Backward(steps[:i]) {
			err = errors.Join(err, m.rename(context.WithoutCancel(ctx), made.To, made.From, m.kept[made.From]))
		}
		return fmt.Errorf("it changes places with others, and %s could not be moved: %w", m.short(step.From), err)
	}
	return nil
}

func (m *mover) move(ctx context.Context, move chat.Move) error {
	return whenAllClosed(
		ctx,
		m.call,
		move.From,
		func() error { return m.rename(ctx, move.From, move.To, m.kept[move.From]) },
	)
}

// rename never overwrites. It copies only where it must, to another disk.
func (m *mover) rename(ctx context.Context, from, to string, mayCopy bool) error {
	within := m.call.Fence
	if err := within.Refusal(from, true); err != nil {
		return err
	}
	root, name, err := openFree(within, to)
	if err != nil {
		return err
	}
	defer root.Close()
	if disk.Within(from, root.Name()) {
		source, _ := filepath.Rel(root.Name(), from) // it is in there
		err = root.Rename(source, name)
	} else {
		err = os.Rename(from, to)
	}
	if !mayCopy || !disk.CrossesDisks(err) {
		return err
	}
	if err := m.copyTree(ctx, from, to); err != nil {
		return err
	}
	if err := remove(within, from); err != nil {
		// The cause is not wrapped, since a second try would only find the copy in its way.
		return fmt.Errorf("it is copied to %s, but not all of it could be removed where it was: %s", to, err.Error())
	}
	return nil
}

// openFree is [fence.Fence.Open] for a name that is not taken. It makes the folders on the way.
func openFree(within *fence.Fence, path string) (_ *os.Root, name string, _ error) {
	root, name, err := within.Open(path, true)
	if err != nil {
		return nil, "", err
	}
	if exists(path) {
		err = fmt.Errorf("%s is there already", path)
	} else {
		err = root.MkdirAll(filepath.Dir(name), 0o777)
	}
	if err != nil {
		return nil, "", errors.Join(err, root.Close())
	}
	return root, name, nil
}
