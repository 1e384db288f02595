package host

import (
	"cmp"
	"context"
	"slices"

	"gander/backend/agent"
	"gander/backend/chat"
	"gander/backend/model/compact"
	"gander/backend/model/modelservice"
	"gander/backend/model/provider"
)

// ContextUsage is how much of its model's window a chat takes, in tokens.
type ContextUsage struct {
	Tokens int `json:"tokens"`
	Window int `json:"window"`
	// Known is unset if the window is only a guess.
	Known bool `json:"known"`
}

// ContextUsage measures a chat.
func (c *Chats) ContextUsage(id string) (ContextUsage, error) {
	view, err := c.View(id)
	model := view.Summary.Model
	facts := c.host.Models.Facts(model)
	return ContextUsage{
		compact.Tokens(provider.Request{Model: model, Messages: chat.Messages(view.Entries, model)}),
		facts.Window,
		facts.Traits.Window > 0,
	}, err
}

// Compact begins to put a summary in the place of a chat's history.
func (c *Chats) Compact(id string) error {
	return c.with(id, func(o *session) error {
		if len(chat.Messages(o.Entries(), chat.Model{})) == 0 {
			return chat.NewProblem("problem.nothingToSummarise")
		}
		return o.begin(UserMessage{compact: true}, chat.Entry{Resume: &chat.Resume{Compact: true}})
	})
}

// Clear has the model forget a chat, which the user still sees.
func (c *Chats) Clear(ctx context.Context, id string) error {
	return c.idle(
		ctx,
		id,
		func(_ context.Context, o *session) error { return o.Record(chat.Entry{Compaction: &chat.Compaction{}}) },
	)
}

// fitting asks for a reply, unless the request is too large. Then it makes room, and has the step prepared anew.
func (s *stepper) fitting(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	facts := s.host.Models.Facts(s.model)
	if s.isDueForSummary(request, facts) {
		return chat.Reply{}, cmp.Or(
			s.compact(ctx, request.System, chat.LatestRequest(s.owner.Entries())),
			agent.ErrOutdated,
		)
	}
	reply, err := s.askAround(ctx, request, show)
	if provider.IsTooLong(err) {
		return chat.Reply{}, cmp.Or(s.makeRoom(ctx, request, facts, err), agent.ErrOutdated)
	}
	s.refusals = 0
	return reply, err
}

func (s *stepper) isDueForSummary(request provider.Request, facts modelservice.Facts) bool {
	current, _ := s.host.Settings.Read() // then the usual share holds
	if facts.Own.OwnContext || current.CompactAt == 0 {
		return false
	}
	isCrowded := float64(compact.Tokens(request)) > current.CompactAt*float64(facts.Window)
	// The window may be a guess, so the service has its say before an oversized part is cut.
	return isCrowded && compact.WouldHelp(request.Messages, facts.Window) && len(s.oversized()) == 0
}

// makeRoom does the least that may get a request accepted which was refused for its size. facts are those from before the refusal.
func (s *stepper) makeRoom(
	ctx context.Context,
	request provider.Request,
	facts modelservice.Facts,
	refusal error,
) error {
	isFirst := len(request.Messages) == 1
	if s.window() < facts.Window && (isFirst || s.unfolder.used) {
		return nil // Fewer tools, or less of an attachment, may do it.
	}
	if s.unfolder.shrink() {
		return nil
	}
	oversized := s.oversized()
	switch {
	case slices.ContainsFunc(oversized, isRequest):
		return chat.NewProblem("problem.tooLong").Offer(chat.RemedyModel).Because(refusal)
	case len(oversized) > 0:
		return s.shorten(oversized)
	case !isFirst && s.refusals == 0 && !facts.Own.OwnContext:
		s.refusals++
		return s.compact(ctx, request.System, chat.LatestRequest(s.owner.Entries()))
	}
	if bulky := s.bulky(request); len(bulky) > 0 {
		return s.shorten(bulky)
	}
	return s.noRoom(request).Because(refusal)
}

// ask learns the model's window from a refusal.
func (s *stepper) ask(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	reply, err := s.provider.Reply(ctx, request, show)
	if window := provider.WindowIn(err); window > 0 {
		s.host.Models.Learn(s.model, window)
	}
	return reply, err
}

func (s *stepper) window() int { return s.host.Models.Facts(s.model).Window }

// noRoom names what takes the room that no summary can free.
func (s *stepper) noRoom(request provider.Request) *chat.Problem {
	if len(request.System)+provider.SizeOf(request.Tools...) > len(request.Messages[0].Text) && len(request.Tools) > 0 {
		return chat.NewProblem("problem.toolsTooLong").Offer(chat.RemedyModel)
	}
	return chat.NewProblem("problem.tooLong").Offer(chat.RemedyModel)
}

// compact puts a summary in the place of the history. request is the user's latest, or "" if they asked for the summary.
func (s *stepper) compact(ctx context.Context, system, request string) error {
	summariser := compact.Summariser{
		Window: s.window,
		Ask: func(ctx context.Context, request provider.Request) (chat.Reply, error) {
			s.owner.Show(chat.Delta{Summarising: true})
			return s.ask(ctx, request, s.showWaits)
		},
	}
	var compaction chat.Compaction
	summarise := func(entries []chat.Entry) error {
		written, err := summariser.Compact(ctx, s.toSummarise(ctx, entries, system, request != ""), request)
		if err == nil {
			compaction = written
		}
		return err
	}
	err := summarise(s.owner.Entries())
	if s.blamesAPart(err) {
		parts := chat.Parts(s.owner.Entries(), s.model)
		if request != "" {
			parts = slices.DeleteFunc(parts, isRequest)
		}
		err = s.setAside(ctx, err, parts, summarise)
	}
	if err != nil {
		return err
	}
	return s.owner.Record(chat.Entry{Compaction: &compaction})
}

// compactNow is the whole of a task that the user began with [Chats.Compact].
func (s *stepper) compactNow(ctx context.Context) chat.End {
	model := s.owner.Summary().Model
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.owner.whenModelLeft(model, stop)
	err := s.connect(ctx, model)
	if err == nil {
		s.unfolder.needed = s.owner.Summary().Mode == chat.ModeChat
		err = s.compact(ctx, "", "")
	}
	switch {
	case err == nil:
		return chat.End{Reason: chat.ReasonDone}
	case ctx.Err() != nil:
		return chat.End{Reason: chat.ReasonStopped}
	default:
		return agent.Failed(err)
	}
}
