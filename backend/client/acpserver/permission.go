package acpserver

import (
	"cmp"
	"context"
	"slices"
	"strings"

	acp "github.com/coder/acp-go-sdk"

	"gander/backend/chat"
	"gander/backend/platform/locale"
)

// prepare returns the way to a request's answer. That waits for the user, while the teller goes on.
func (t *teller) prepare(request chat.Request) func(context.Context) chat.Answer {
	//exhaustive:enforce
	switch request.Kind() {
	case chat.RequestApproval:
		return t.asking(t.subject(request), request.Approval.PermanentOffer())
	case chat.RequestSampling:
		return t.asking(acp.ToolCallUpdate{
			ToolCallId: acp.ToolCallId(
				request.ID,
			),
			Title:   acp.PatchSet(locale.Text(chat.NewPhrase("dialog.sampling", "name", request.Sampling.Source))),
			Content: acp.PatchSet([]acp.ToolCallContent{textContent(request.Sampling.Text)}),
		}, -1)
	case chat.RequestQuestion:
		return func(context.Context) chat.Answer {
			return chat.Answer{
				Choice: chat.ChoiceYes,
				Text:   "(The editor cannot show this question. Ask it in your reply, and end your turn.)",
			}
		}
	case chat.RequestElicitation, chat.RequestClientAction, chat.RequestSuggestion:
		// An editor cannot show these, so they are declined.
	}
	return func(context.Context) chat.Answer { return chat.Answer{Choice: chat.ChoiceNo} }
}

func (t *teller) asking(subject acp.ToolCallUpdate, always int) func(context.Context) chat.Answer {
	option := func(choice chat.Choice, kind acp.PermissionOptionKind, key string) acp.PermissionOption {
		return acp.PermissionOption{
			OptionId: acp.PermissionOptionId(choice),
			Kind:     kind,
			Name:     locale.Text(chat.NewPhrase(key)),
		}
	}
	options := []acp.PermissionOption{
		option(
			chat.ChoiceYes,
			acp.PermissionOptionKindAllowOnce,
			"dialog.allowOnce",
		),
		option(chat.ChoiceNo, acp.PermissionOptionKindRejectOnce, "dialog.decline"),
	}
	if always >= 0 {
		options = slices.Insert(
			options,
			1,
			option(chat.ChoiceAlways, acp.PermissionOptionKindAllowAlways, "dialog.allowAlways"),
		)
	}
	return func(ctx context.Context) chat.Answer {
		response, err := t.peer.RequestPermission(
			ctx,
			acp.RequestPermissionRequest{SessionId: t.session, ToolCall: subject, Options: options},
		)
		picked := response.Outcome.Selected
		if err != nil || picked == nil ||
			!slices.ContainsFunc(
				options,
				func(offered acp.PermissionOption) bool { return offered.OptionId == picked.OptionId },
			) {
			return chat.Answer{Choice: chat.ChoiceNo}
		}
		return chat.Answer{Choice: chat.Choice(picked.OptionId), Offer: always}
	}
}

// subject shows all the calls of an approval under the first, since the protocol asks about one.
func (t *teller) subject(request chat.Request) acp.ToolCallUpdate {
	approval := request.Approval
	first := approval.Previews[0]
	title := locale.Action(*cmp.Or(approval.Action, &first.Action), "todo")
	if request.SubTask != "" {
		title = request.SubTask + ": " + title
	}
	var content []acp.ToolCallContent
	for _, preview := range approval.Previews {
		if _, known := t.open[preview.CallID]; !known && preview.CallID == first.CallID {
			t.open[first.CallID] = nil
			t.send(
				acp.StartToolCall(
					acp.ToolCallId(first.CallID),
					title,
					acp.WithStartKind(kindOf(first.Action.Verb)),
					acp.WithStartStatus(acp.ToolCallStatusPending),
				),
			)
		}
		if preview.Diff != "" && preview.Place != "" {
			diff := diffContent(preview.Place, preview.Diff)
			if _, known := t.open[preview.CallID]; known {
				t.open[preview.CallID] = []acp.ToolCallContent{diff}
			}
			content = append(content, diff)
		}
		content = append(content, textContent(linesOf(preview)...))
	}
	var notes []string
	for _, folder := range approval.Folders {
		notes = append(notes, locale.Text(chat.NewPhrase("dialog.otherFolder", "path", folder)))
	}
	if approval.Changed != "" {
		notes = append(notes, locale.Text(chat.NewPhrase("dialog.toolChanged")), approval.Changed)
	}
	for _, effect := range append(slices.Clip(approval.Warnings), approval.Undo) {
		notes = append(notes, locale.Text(effect.Phrase))
	}
	return acp.ToolCallUpdate{
		ToolCallId: acp.ToolCallId(first.CallID),
		Title:      acp.PatchSet(title),
		Content:    acp.PatchSet(append(content, textContent(notes...))),
	}
}

func linesOf(preview chat.Preview) []string {
	lines := []string{locale.Action(preview.Action, "ask"), preview.Command}
	for _, threat := range preview.Threats {
		lines = append(lines, "! "+locale.Text(threat.Phrase))
	}
	for _, effect := range preview.Effects {
		lines = append(lines, locale.Text(effect.Phrase))
		for _, move := range effect.Moves {
			lines = append(lines, "  "+move.Line())
		}
	}
	for _, destination := range preview.Destinations {
		lines = append(lines, "→ "+destination.Name+" "+strings.Join(destination.What, ", "))
	}
	for _, move := range preview.Moves {
		lines = append(lines, move.Line())
	}
	fields := preview.Fields
	if letter := preview.Letter; letter != nil {
		fields = slices.Concat(
			letter.Recipients,
			[]chat.Field{
				{Value: letter.Subject},
				{Value: letter.Text},
				{Value: strings.Join(letter.Attachments, ", ")},
			},
			fields,
		)
	}
	for _, field := range fields {
		lines = append(lines, strings.TrimPrefix(field.Label+": ", ": ")+field.Value)
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// diffContent gives the two sides of some hunks, which is how the protocol takes a change.
func diffContent(path, hunks string) acp.ToolCallContent {
	var before, after strings.Builder
	for line := range strings.Lines(hunks) {
		if line[0] == ' ' || line[0] == '-' {
			before.WriteString(line[1:])
		}
		if line[0] == ' ' || line[0] == '+' {
			after.WriteString(line[1:])
		}
	}
	if before.Len() == 0 {
		return acp.ToolDiffContent(path, after.String())
	}
	return acp.ToolDiffContent(path, after.String(), before.String())
}
