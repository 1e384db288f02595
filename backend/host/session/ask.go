package session

import (
	"context"

	"gander/backend/chat"
)

// Ask puts a request to the user. A sub-task's request appears in its parent's chat.
func (s *Session) Ask(ctx context.Context, request chat.Request) (chat.Answer, error) {
	if s.parent != nil {
		request.ChatID = s.parent.Session.id
		request.SubTask = s.Summary().Title
		return s.parent.Session.Ask(ctx, request)
	}
	answer, err := s.chats.deps.Router.Ask(ctx, request)
	approved := answer.Choice == chat.ChoiceYes && request.Approval != nil
	// The trial run of a schedule keeps each yes for the later runs, as the narrowest grant that is offered.
	if approved && s.Summary().Trial && chat.IsFirstTask(s.Entries()) {
		answer = chat.Answer{Choice: chat.ChoiceAlways}
	}
	return answer, err
}

// Ask is [Session.Ask] for a tool that has only its chat's id.
func (c *Chats) Ask(ctx context.Context, request chat.Request) (chat.Answer, error) {
	s, err := c.Hold(request.ChatID)
	if err != nil {
		return chat.Answer{}, err
	}
	defer s.Release()
	return s.Ask(ctx, request)
}
