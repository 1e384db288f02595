package host

import (
	"context"
	"slices"

	"gander/backend/agent/gate"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/safety/undo"
)

// gate returns the gate for tools that were started in the summary's folder.
func (h *Host) gate(w hookRunner, summary chat.Summary, set int, tools *tool.Set) gate.Gate {
	o := w.owner
	g := gate.Gate{
		Shared:   h.Guard,
		Chat:     o,
		Folder:   summary.Folder,
		Set:      undo.Set{Chat: o.id, Seq: set},
		Tools:    tools,
		Ask:      o.ask,
		Sample:   o.sampler(set),
		Hooks:    w,
		Readable: w.kit.loadedFolders(o.Entries()),
	}
	if l := o.lead; l != nil {
		g.Chat = led{o}
		g.Set = undo.Set{Chat: l.owner.id, Seq: l.task.seq}
		g.Readable = append(g.Readable, l.owner.Attachments())
	}
	return g
}

// led is a sub-task as the gate sees it: in its parent's mode as that is now, and having read all that its parent has.
type led struct{ *session }

func (l led) Summary() chat.Summary {
	summary := l.session.Summary()
	summary.Mode = l.lead.owner.Summary().Mode
	return summary
}

func (l led) Entries() []chat.Entry {
	own := slices.DeleteFunc(
		slices.Clone(l.session.Entries()),
		func(entry chat.Entry) bool { return entry.Result == nil && entry.Hint == nil },
	)
	return slices.Concat(l.lead.owner.Entries(), own)
}

// ask puts a sub-task's request in its parent's chat. In a trial run, it keeps each yes for the schedule.
func (o *session) ask(ctx context.Context, request chat.Request) (chat.Answer, error) {
	if o.lead != nil {
		request.ChatID = o.lead.owner.id
		request.SubTask = o.Summary().Title
		return o.lead.owner.ask(ctx, request)
	}
	answer, err := o.chats.host.Router.Ask(ctx, request)
	if answer.Choice == chat.ChoiceYes && request.Approval != nil && o.Summary().Trial &&
		chat.IsFirstTask(o.Entries()) {
		answer = chat.Answer{Choice: chat.ChoiceAlways} // the narrowest that is offered, if any is
	}
	return answer, err
}

// ask is the way to the user for a tool that has only its chat's id.
func (c *Chats) ask(ctx context.Context, request chat.Request) (answer chat.Answer, err error) {
	err = c.with(request.ChatID, func(o *session) error {
		answer, err = o.ask(ctx, request)
		return err
	})
	return answer, err
}
