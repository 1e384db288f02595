package tasks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/compact"
	"gander/backend/model/provider"
	"gander/backend/model/refusal"
)

const (
	// A notice names at most so many parts.
	maxNamedParts = 3
	// A part that is shorter than this is not what makes a request too long.
	minBulkyBytes = 2000
)

// historyParts lists the parts of the history that could be set aside.
// The message that is being answered never is, since a task without it would only seem to be done.
func (s *stepper) historyParts() []chat.Part {
	return slices.DeleteFunc(chat.Parts(s.session.Entries(), s.model), isRequest)
}

func isRequest(part chat.Part) bool { return part.Kind == chat.PartRequest }

// askOrSetAside asks for a reply. If the service refuses a part of the request, the reply is one to the rest.
func (s *stepper) askOrSetAside(
	ctx context.Context,
	request provider.Request,
	show func(chat.Delta),
) (chat.Reply, error) {
	reply, refused := s.ask(ctx, request, show)
	if !s.blamesAPart(refused) {
		return reply, refused
	}
	repeat := func(entries []chat.Entry) error {
		system, err := s.writeSystem(entries)
		if err != nil {
			return err
		}
		request.System = system
		request.Messages = s.unfold(ctx, chat.Messages(entries, s.model), system)
		answer, err := s.ask(ctx, request, s.showOnlyWaits)
		if err == nil {
			reply = answer
		}
		return err
	}
	if err := s.setAside(ctx, refused, append(s.historyParts(), s.system.parts()...), repeat); err != nil {
		return chat.Reply{}, err
	}
	show(chat.Delta{Text: reply.Text, Reasoning: reply.Reasoning})
	return reply, nil
}

// blamesAPart reports whether a request may be accepted without some of its parts.
// A refusal that gives no reason counts from the second time in a row, when it is plain that the chat is stuck.
func (s *stepper) blamesAPart(err error) bool {
	switch provider.BlameOf(err) {
	case provider.BlamesNothing:
		return false
	case provider.BlamesUnknown:
		before := lastEnd(s.session.Entries()).Problem
		return before != nil && chat.IsProblem(err, before.Phrase.Key)
	default:
		return true
	}
}

// setAside repeats a refused request with histories that lack some parts, until it knows which the service minds.
// It records those, and tells the user. If it finds none, it returns the refusal.
func (s *stepper) setAside(
	ctx context.Context,
	refused error,
	parts []chat.Part,
	repeat func([]chat.Entry) error,
) error {
	entries := slices.Clip(s.session.Entries())
	isAcceptedWithout := func(without []chat.Part) (bool, error) {
		err := repeat(append(entries, s.setAsideEntry(without, 0)))
		if provider.BlameOf(err) != provider.BlamesNothing {
			return false, nil
		}
		return err == nil, err
	}
	found, err := refusal.Find(parts, provider.BlameOf(refused) == provider.BlamesPicture, isAcceptedWithout)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return err
	case len(found) == 0:
		return refused
	}
	key := "problem.setAsideRefused"
	if provider.IsFiltered(refused) {
		key = "problem.setAside"
	}
	service := chat.AsProblem(refused).Phrase.Values["provider"]
	notice := &chat.Problem{Phrase: chat.NewPhrase(key, "provider", service, "parts", partNames(found)), Calm: true}
	return s.session.Record(s.setAsideEntry(found, 0), chat.Entry{Notice: notice})
}

// setAsideEntry returns the entry that leaves the model only size bytes of each part.
func (s *stepper) setAsideEntry(parts []chat.Part, size int) chat.Entry {
	sizes := map[string]int{}
	for _, part := range parts {
		sizes[part.ID] = size
	}
	return chat.Entry{SetAside: &chat.SetAside{Model: s.model, Parts: sizes}}
}

func partNames(parts []chat.Part) string {
	var names []string
	for _, part := range parts {
		if !slices.Contains(names, part.Name) {
			names = append(names, part.Name)
		}
	}
	if len(names) > maxNamedParts {
		return fmt.Sprintf("%s (+%d)", strings.Join(names[:maxNamedParts], ", "), len(names)-maxNamedParts)
	}
	return strings.Join(names, ", ")
}

// oversizedParts lists the new parts that are each larger than the model's whole window.
// No summary can make room for those.
func (s *stepper) oversizedParts() []chat.Part {
	most := s.window() * compact.BytesPerToken
	parts := chat.Parts(s.session.Entries(), s.model)
	return slices.DeleteFunc(parts, func(part chat.Part) bool { return !part.Fresh || part.Size <= most })
}

// bulkyParts lists the parts that each take a quarter of a request or more.
func (s *stepper) bulkyParts(request provider.Request) []chat.Part {
	least := max(compact.Tokens(request)*compact.BytesPerToken/4, minBulkyBytes)
	return slices.DeleteFunc(s.historyParts(), func(part chat.Part) bool { return part.Size < least })
}

// shorten leaves the model only the start of some parts, and tells the user.
func (s *stepper) shorten(parts []chat.Part) error {
	size := s.window() * compact.BytesPerToken / 4
	for _, part := range parts {
		size = min(size, part.Size/2)
	}
	if err := s.session.Record(s.setAsideEntry(parts, size)); err != nil {
		return err
	}
	phrase := chat.NewPhrase("problem.setAsideLong", "parts", partNames(parts))
	return s.session.Notice(&chat.Problem{Phrase: phrase, Calm: true})
}
