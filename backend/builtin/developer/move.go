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
	for _, move := range s.expand(in.Moves) {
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
	s.addTransfers(going)
	for _, chain := range chainsOf(s.Moves) {
		if chain.isCycle {
			// The temporary name is in the plan, so that undo finds the file there after a crash.
			s.Writes = append(s.Writes, temporaryName(chain.last().From))
		}
	}
	s.Simulate = func(future *forecast.Disk) { future.Move(s.Moves) }
	return s.finish()
}

// A chain is a list of moves in which each frees the name that the next one needs.
type chain struct {
	moves []chat.Move
	// isCycle is set if the first move needs the name of the last, as in a swap.
	isCycle bool
}

func (c chain) last() chat.Move { return c.moves[len(c.moves)-1] }

// chainsOf orders moves so that, apart from one in each cycle, every file goes straight to its new name.
func chainsOf(moves []chat.Move) (all []chain) {
	waiting := map[string]chat.Move{}
	for _, move := range moves {
		waiting[move.From] = move
	}
	for _, start := range moves {
		var found chain
		for move, waits := waiting[start.From]; waits; move, waits = waiting[move.To] {
			delete(waiting, move.From)
			found.moves = append(found.moves, move)
			// A new spelling of a name is a cycle of one, on a disk that takes both for the same.
			isRespelled := areSpellings(move.From, move.To) && isOneFile(move.From, move.To)
			found.isCycle = move.To == start.From || isRespelled
		}
		if found.moves != nil {
			slices.Reverse(found.moves)
			all = append(all, found)
		}
	}
	return all
}

// temporaryName is where a file waits while another takes its name. The user would see it there after a crash.
func temporaryName(path string) string { return disk.Beside(path, "being renamed by Gander", 1) }

// A mover carries out the plan of one call.
type mover struct {
	batch
	// kept holds the files that can be brought back, and so may be copied and deleted.
	kept map[string]bool
}

func (in moveInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	m := mover{batch: newBatch(call, sourcesOf(in.Moves)), kept: map[string]bool{}}
	for _, path := range call.Plan.Destroys {
		m.kept[path] = true
	}
	for _, chain := range chainsOf(call.Plan.Moves) {
		if chain.isCycle && ctx.Err() == nil {
			err := m.rotate(ctx, chain)
			for _, move := range chain.moves {
				m.record(move, err)
			}
			continue
		}
		for _, move := range chain.moves {
			if ctx.Err() == nil {
				m.record(move, m.move(ctx, move))
			}
		}
	}
	return m.output(chat.VerbMove, "Moved"), ctx.Err()
}

// rotate makes all the moves of a cycle, or else takes back those that it has made.
func (m *mover) rotate(ctx context.Context, cycle chain) error {
	last := cycle.last()
	temporary := temporaryName(last.From)
	m.kept[temporary] = m.kept[last.From]
	steps := slices.Concat([]chat.Move{{From: last.From, To: temporary}}, cycle.moves)
	steps[len(steps)-1].From = temporary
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
	rename := func() error { return m.rename(ctx, move.From, move.To, m.kept[move.From]) }
	return whenAllClosed(ctx, m.call, move.From, rename)
}

// rename moves a file or folder, and never overwrites. It copies only where it must, to another disk.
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
		// Rel cannot fail for a path that lies within the root.
		source, _ := filepath.Rel(root.Name(), from)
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

// openFree is like [fence.Fence.Open], but fails if the name is taken. It makes the folders on the way.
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
