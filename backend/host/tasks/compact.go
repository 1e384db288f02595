package tasks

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

// askOrMakeRoom asks for a reply, unless the request is too large.
// Then it makes room, and returns [agent.ErrOutdated] so that the step is prepared anew.
func (s *stepper) askOrMakeRoom(
	ctx context.Context,
	request provider.Request,
	show func(chat.Delta),
) (chat.Reply, error) {
	facts := s.Models.Facts(s.model)
	if s.isDueForSummary(request, facts) {
		err := s.compact(ctx, request.System, chat.LatestRequest(s.session.Entries()))
		return chat.Reply{}, cmp.Or(err, agent.ErrOutdated)
	}
	reply, err := s.askOrSetAside(ctx, request, show)
	if provider.IsTooLong(err) {
		return chat.Reply{}, cmp.Or(s.makeRoom(ctx, request, facts, err), agent.ErrOutdated)
	}
	s.sizeRefusals = 0
	return reply, err
}

func (s *stepper) isDueForSummary(request provider.Request, facts modelservice.Facts) bool {
	// Settings that cannot be read give the usual share of the window.
	current, _ := s.Settings.Read()
	if facts.Own.OwnContext || current.CompactAt == 0 {
		return false
	}
	isCrowded := float64(compact.Tokens(request)) > current.CompactAt*float64(facts.Window)
	// The window may be a guess, so the service has its say before an oversized part is cut.
	return isCrowded && compact.WouldHelp(request.Messages, facts.Window) && len(s.oversizedParts()) == 0
}

// makeRoom does the least that may get a request accepted which was refused for its size.
// The facts are those from before the refusal.
func (s *stepper) makeRoom(
	ctx context.Context,
	request provider.Request,
	facts modelservice.Facts,
	refused error,
) error {
	isFirst := len(request.Messages) == 1
	// With the smaller window that is now known, the next step has fewer tools or less of an attachment.
	if s.window() < facts.Window && (isFirst || s.unfolder.used) {
		return nil
	}
	if s.unfolder.shrink() {
		return nil
	}
	oversized := s.oversizedParts()
	switch {
	case slices.ContainsFunc(oversized, isRequest):
		return lastWord(chat.NewProblem("problem.tooLong").Offer(chat.RemedyModel), refused)
	case len(oversized) > 0:
		return s.shorten(oversized)
	case !isFirst && s.sizeRefusals == 0 && !facts.Own.OwnContext:
		s.sizeRefusals++
		return s.compact(ctx, request.System, chat.LatestRequest(s.session.Entries()))
	}
	if bulky := s.bulkyParts(request); len(bulky) > 0 {
		return s.shorten(bulky)
	}
	return lastWord(noRoom(request), refused)
}

// lastWord returns the error for a request that cannot be made smaller. If it was the account that refused its size,
// and not the model, that is what the user has to know.
func lastWord(problem *chat.Problem, refused error) error {
	if provider.IsOverMinuteLimit(refused) {
		return refused
	}
	return problem.Because(refused)
}

// noRoom names what takes the room that no summary can free.
func noRoom(request provider.Request) *chat.Problem {
	fixedBytes := len(request.System) + provider.SizeOf(request.Tools...)
	if len(request.Tools) > 0 && fixedBytes > len(request.Messages[0].Text) {
		return chat.NewProblem("problem.toolsTooLong").Offer(chat.RemedyModel)
	}
	return chat.NewProblem("problem.tooLong").Offer(chat.RemedyModel)
}

// compact puts a summary in the place of the history.
// latestMessage is the message that the task goes on with, or "" if the user asked for the summary.
func (s *stepper) compact(ctx context.Context, system, latestMessage string) error {
	goesOn := latestMessage != ""
	summariser := compact.Summariser{
		Window: s.window,
		Ask: func(ctx context.Context, request provider.Request) (chat.Reply, error) {
			s.session.Show(chat.Delta{Summarising: true})
			return s.ask(ctx, request, s.showOnlyWaits)
		},
	}
	var compaction chat.Compaction
	summarise := func(entries []chat.Entry) error {
		written, err := summariser.Compact(ctx, s.messagesToSummarise(ctx, entries, system, goesOn), latestMessage)
		if err == nil {
			compaction = written
		}
		return err
	}
	err := summarise(s.session.Entries())
	if s.blamesAPart(err) {
		parts := chat.Parts(s.session.Entries(), s.model)
		if goesOn {
			parts = slices.DeleteFunc(parts, isRequest)
		}
		err = s.setAside(ctx, err, parts, summarise)
	}
	if err != nil {
		return err
	}
	return s.session.Record(chat.Entry{Compaction: &compaction})
}

// messagesToSummarise returns a history's messages for a summary.
// If the task goes on after that, the user's latest message stays as it is stored, and is unfolded anew.
func (s *stepper) messagesToSummarise(
	ctx context.Context,
	entries []chat.Entry,
	system string,
	goesOn bool,
) []chat.Message {
	stored := chat.Messages(entries, s.model)
	messages := s.unfold(ctx, stored, system)
	if last := len(stored) - 1; goesOn && stored[last].Role == chat.RoleUser {
		messages[last] = stored[last]
	}
	return messages
}

// compactOnRequest is the whole of a task that the user began with [Runner.Compact].
func (s *stepper) compactOnRequest(ctx context.Context) chat.End {
	model := s.session.Summary().Model
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.session.WhenModelLeft(model, stop)
	err := s.connect(ctx, model)
	if err == nil {
		s.unfolder.needed = s.session.Summary().Mode == chat.ModeChat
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
