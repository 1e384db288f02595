package undo

import "slices"

// A doubt says why a recorded change may be the user's own. No system tells an ordinary program who has written a file,
// so where a whole folder is watched, a change is judged by when it was made and by what the call names. The numbers
// are stored.
type doubt uint8

const (
	noDoubt doubt = iota
	// unnamed marks a file that was written, moved or deleted during a long call which gives no sign of doing so.
	unnamed
	// whileWaiting marks any change that was made while the call waited for the user's answer.
	whileWaiting
)

// isTheUsers reports whether all that happened to an item happened while a call was waiting.
func (i *item) isTheUsers() bool {
	return !slices.ContainsFunc(i.nodes(), func(n *node) bool { return n.Doubt != whileWaiting })
}

// isDoubtful reports whether an item may be the user's own change.
func (i *item) isDoubtful() bool {
	isWritten := i.after != nil && i.after.Doubt != noDoubt && !i.keepsContent()
	isRemoved := i.before != nil && i.before.Doubt == unnamed && (i.after == nil || i.moves())
	return i.isTheUsers() || isWritten || isRemoved
}

// isSpared reports whether undoing a whole set leaves an item alone. Other doubtful items are safe to undo: an edited
// file stays beside the restored one, and undoing a move or a deletion removes nothing.
func (i *item) isSpared() bool { return i.isTheUsers() || i.before == nil && i.isDoubtful() }

// mayBeLost reports whether a call has replaced or taken away a file that may be the user's.
// If it is written again in the same doubtful way, both writes are taken for one writer's.
func mayBeLost(latest, next *node) bool {
	return latest.Doubt != noDoubt && (next == nil || next.Doubt != latest.Doubt)
}

func doubtAll(nodes []node) {
	for i := range nodes {
		nodes[i].Doubt = whileWaiting
	}
}

// doubtUnnamed marks the changes of a long call that nothing about the call accounts for.
func doubtUnnamed(area Area, began int64, before, after []node) {
	known := evidenceOf(area)
	for _, n := range known.unexplainedWrites(after, began) {
		n.Doubt = unnamed
	}
	for _, n := range known.unexplainedRemovals(before, after) {
		n.Doubt = unnamed
	}
}
