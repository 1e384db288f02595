package host

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gander/backend/agent/prompt"
	"gander/backend/chat"
	"gander/backend/library/hint"
	"gander/backend/model/compact"
	"gander/backend/model/provider"
	"gander/backend/model/refusal"
)

const (
	// A notice names at most so many parts.
	namedParts = 3
	// A shorter part is not what makes a request too long.
	leastLongBytes = 2000
)

// A briefing is what a step's system prompt is written from.
type briefing struct {
	template prompt.Name
	facts    prompt.Facts
}

// parts lists the user's own texts in it. A service can refuse those as it can a message.
func (b briefing) parts() []chat.Part {
	var parts []chat.Part
	for _, text := range slices.Concat([]string{b.facts.About}, b.facts.Notes) {
		if text != "" {
			parts = append(parts, chat.NewPart(chat.PartWords, "", text))
		}
	}
	for _, file := range b.facts.Hints {
		parts = append(parts, chat.NewPart(chat.PartWords, file.Path, file.Text))
	}
	return parts
}

// writeSystem returns the system prompt without what a history has set aside.
func (s *stepper) writeSystem(entries []chat.Entry) (string, error) {
	isAside := chat.IsSetAside(entries, s.model)
	facts := s.briefing.facts
	if isAside(facts.About) {
		facts.About = ""
	}
	facts.Notes = slices.DeleteFunc(slices.Clone(facts.Notes), isAside)
	facts.Hints = slices.DeleteFunc(slices.Clone(facts.Hints), func(file hint.File) bool { return isAside(file.Text) })
	return s.host.Prompts.Write(s.briefing.template, facts)
}

// parts lists what could be set aside of the history.
// The message that is being answered never is, since a task without it would only seem to be done.
func (s *stepper) parts() []chat.Part {
	return slices.DeleteFunc(chat.Parts(s.owner.Entries(), s.model), isRequest)
}

func isRequest(part chat.Part) bool { return part.Kind == chat.PartRequest }

// askAround asks for a reply. If the service refuses a part of the request, the reply is one to the rest.
func (s *stepper) askAround(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	reply, refusal := s.ask(ctx, request, show)
	if !s.blamesAPart(refusal) {
		return reply, refusal
	}
	err := s.setAside(ctx, refusal, append(s.parts(), s.briefing.parts()...), func(entries []chat.Entry) error {
		system, err := s.writeSystem(entries)
		if err != nil {
			return err
		}
		request.System = system
		request.Messages = s.unfold(ctx, chat.Messages(entries, s.model), system)
		answer, err := s.ask(ctx, request, s.showWaits)
		if err == nil {
			reply = answer
		}
		return err
	})
	if err != nil {
		return chat.Reply{}, err
	}
	show(chat.Delta{Text: reply.Text, Reasoning: reply.Reasoning})
	return reply, nil
}

// showWaits takes the pieces of a reply that the user is not to see as it comes.
func (s *stepper) showWaits(delta chat.Delta) {
	if delta.Wait != nil {
		s.owner.Show(delta)
	}
}

// blamesAPart reports whether a request may be accepted without some of its parts.
// A refusal that gives no reason counts from the second time in a row, when it is plain that the chat is stuck.
func (s *stepper) blamesAPart(err error) bool {
	switch provider.BlameOf(err) {
	case provider.BlamesNothing:
		return false
	case provider.BlamesUnknown:
		before := lastEnd(s.owner.Entries()).Problem
		return before != nil && chat.IsProblem(err, before.Phrase.Key)
	default:
		return true
	}
}

// lastEnd returns how the task before ended, unless a reply has come since.
func lastEnd(entries []chat.Entry) chat.End {
	for _, entry := range slices.Backward(entries) {
		if entry.Reply != nil {
			break
		}
		if entry.End != nil {
			return *entry.End
		}
	}
	return chat.End{}
}

// setAside repeats a refused request with histories that lack some parts, until it knows which the service minds.
// It records those, and tells the user. If none are found, it returns the refusal.
func (s *stepper) setAside(
	ctx context.Context,
	refused error,
	parts []chat.Part,
	repeat func([]chat.Entry) error,
) error {
	entries := slices.Clip(s.owner.Entries())
	found, err := refusal.Find(
		parts,
		provider.BlameOf(refused) == provider.BlamesPicture,
		func(without []chat.Part) (bool, error) {
			err := repeat(append(entries, s.asideEntry(without, 0)))
			if provider.BlameOf(err) != provider.BlamesNothing {
				return false, nil
			}
			return err == nil, err
		},
	)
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
	return s.owner.Record(s.asideEntry(found, 0), chat.Entry{Notice: notice})
}

// asideEntry leaves the model so many bytes of each part.
func (s *stepper) asideEntry(parts []chat.Part, size int) chat.Entry {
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
	if len(names) > namedParts {
		return fmt.Sprintf("%s (+%d)", strings.Join(names[:namedParts], ", "), len(names)-namedParts)
	}
	return strings.Join(names, ", ")
}

// oversized lists the new parts that are each larger than the model's whole window. No summary can make room for those.
func (s *stepper) oversized() []chat.Part {
	most := s.window() * compact.BytesPerToken
	parts := chat.Parts(s.owner.Entries(), s.model)
	return slices.DeleteFunc(parts, func(part chat.Part) bool { return !part.Fresh || part.Size <= most })
}

// bulky lists the parts that each take a quarter of a request or more.
func (s *stepper) bulky(request provider.Request) []chat.Part {
	least := max(compact.Tokens(request)*compact.BytesPerToken/4, leastLongBytes)
	return slices.DeleteFunc(s.parts(), func(part chat.Part) bool { return part.Size < least })
}

// shorten leaves the model only the start of some parts, and tells the user.
func (s *stepper) shorten(parts []chat.Part) error {
	size := s.window() * compact.BytesPerToken / 4
	for _, part := range parts {
		size = min(size, part.Size/2)
	}
	if err := s.owner.Record(s.asideEntry(parts, size)); err != nil {
		return err
	}
	return s.owner.Notice(
		&chat.Problem{Phrase: chat.NewPhrase("problem.setAsideLong", "parts", partNames(parts)), Calm: true},
	)
}
