package gate

import (
	"context"
	"slices"

	"gander/backend/chat"
	"gander/backend/safety/forecast"
)

// inspectInOrder decides each call of a batch on the disk as those before it would leave it. One that is refused stays
// so.
func (g Gate) inspectInOrder(ctx context.Context, batch []*pendingCall) {
	if len(batch) == 1 && batch[0].refusal == nil {
		g.inspectOn(ctx, batch[0], nil)
		return
	}
	predicted := forecast.New()
	// movers holds, for each file of the real disk, the first call in the dialog that moves it.
	movers := map[string]*pendingCall{}
	for _, c := range batch {
		if c.refusal == nil {
			g.inspectOn(ctx, c, predicted)
		}
		if c.refusal != nil || c.plan.Err != nil || c.plan.Simulate == nil {
			continue
		}
		for _, source := range c.sourcesOn(predicted) {
			if movers[source] == nil {
				movers[source] = c
			}
		}
		c.plan.Simulate(predicted)
	}
	listNetMoves(batch, predicted.Moved(), movers)
}

// inspectOn decides one call on a forecast, or on the real disk if that is nil. The call itself never sees the
// forecast.
func (g Gate) inspectOn(ctx context.Context, c *pendingCall, predicted *forecast.Disk) {
	c.forecast = predicted
	if cause := catchPanic(func() { g.inspect(ctx, c) }); cause != nil {
		c.inspection = inspection{refusal: panicked(cause)}
	}
	c.forecast = nil
	if c.fence != nil {
		c.fence = c.fence.OnRealDisk()
	}
	// A call that cannot work still asks for a folder outside, since its error could tell what is there. But it moves
	// nothing.
	if c.plan.Err != nil {
		c.plan.Moves = nil
		c.plan.Count = 0
	}
	c.listed = c.plan.Moves
}

// sourcesOn returns where the files of a call that asks are on the real disk.
func (c *pendingCall) sourcesOn(predicted *forecast.Disk) (sources []string) {
	if !c.asks {
		return nil
	}
	for _, move := range c.plan.Moves {
		sources = append(sources, predicted.Source(move.From))
		if move.Folder {
			predicted.Walk(move.From, func(path string, _ bool) bool {
				sources = append(sources, predicted.Source(path))
				return true
			})
		}
	}
	return sources
}

// listNetMoves gives each file that moves one line, from where it is to where it ends, however many calls move it.
func listNetMoves(batch []*pendingCall, net []chat.Move, movers map[string]*pendingCall) {
	net = slices.DeleteFunc(net, func(move chat.Move) bool { return movers[move.From] == nil })
	if len(net) == 0 {
		// The calls move nothing, or take back each other's moves, so their own lists say more.
		return
	}
	for _, c := range batch {
		c.listed = nil
	}
	for _, move := range net {
		mover := movers[move.From]
		mover.listed = append(mover.listed, move)
	}
}
