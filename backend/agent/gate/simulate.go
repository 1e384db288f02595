package gate

import (
	"context"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/safety/forecast"
)

// inspectInOrder decides each call of a batch on the disk as those before it would leave it. One that is refused stays so.
func (g Gate) inspectInOrder(ctx context.Context, batch []*pendingCall) {
	if len(batch) == 1 && batch[0].refusal == nil {
		g.inspectOn(ctx, batch[0], nil)
		return
	}
	future := forecast.New()
	// movers holds, for each file of the real disk, the first call in the dialog that moves it.
	movers := map[string]*pendingCall{}
	for _, c := range batch {
		if c.refusal == nil {
			g.inspectOn(ctx, c, future)
		}
		if c.refusal != nil || c.plan.Err != nil || c.plan.Simulate == nil {
			continue
		}
		for _, source := range c.sourcesOn(future) {
			if movers[source] == nil {
				movers[source] = c
			}
		}
		c.plan.Simulate(future)
	}
	listNetMoves(batch, future.Moved(), movers)
}

// inspectOn decides one call on a forecast, or on the real disk if that is nil. The call itself never sees the forecast.
func (g Gate) inspectOn(ctx context.Context, c *pendingCall, future *forecast.Disk) {
	c.forecast = future
	if broken := catchPanic(func() { g.inspect(ctx, c) }); broken != nil {
		c.inspection = inspection{refusal: panicked(broken)}
	}
	c.forecast = nil
	if c.fence != nil {
		c.fence = c.fence.OnRealDisk()
	}
	// A call that cannot work still asks for a folder outside, since its error could tell what is there. But it moves nothing.
	if c.plan.Err != nil {
		c.plan.Moves = nil
		c.plan.Count = 0
	}
	c.listed = c.plan.Moves
}

// sourcesOn returns where the files of a call that asks are on the real disk.
func (c *pendingCall) sourcesOn(future *forecast.Disk) (sources []string) {
	if !c.asks {
		return nil
	}
	for _, move := range c.plan.Moves {
		sources = append(sources, future.Source(move.From))
		if move.Folder {
			future.Walk(move.From, func(path string, _ bool) bool {
				sources = append(sources, future.Source(path))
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
		return // the calls move nothing, or take back each other's moves, and their own lists say more
	}
	for _, c := range batch {
		c.listed = nil
	}
	for _, move := range net {
		mover := movers[move.From]
		mover.listed = append(mover.listed, move)
	}
}

// listsMore reports whether a plan would do something to a file that an earlier plan of the same call had not listed.
func listsMore(now, shown tool.Plan) bool {
	known := map[[2]string]int{}
	for _, move := range listedIn(shown) {
		known[[2]string{move.From, move.To}] = move.Files
	}
	return slices.ContainsFunc(listedIn(now), func(move chat.Move) bool {
		files, isKnown := known[[2]string{move.From, move.To}]
		return !isKnown || move.Files > files
	})
}

// listedIn returns the files that a dialog lists: those of a batch, and those behind a command's patterns.
func listedIn(plan tool.Plan) []chat.Move {
	moves := slices.Clone(plan.Moves)
	for _, effect := range plan.Effects {
		moves = append(moves, effect.Moves...)
	}
	return moves
}
