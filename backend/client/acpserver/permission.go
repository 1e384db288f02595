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

// noOffer stands for the index of a permanent offer where a request has none.
const noOffer = -1

// prepare returns the function that gets a request's answer. That waits for the user, while the reporter goes on.
func (r *reporter) prepare(request chat.Request) func(context.Context) chat.Answer {
	//exhaustive:enforce
	switch request.Kind() {
	case chat.RequestApproval:
		return r.permissionPrompt(r.subject(request), request.Approval.PermanentOffer())
	case chat.RequestSampling:
		return r.permissionPrompt(acp.ToolCallUpdate{
			ToolCallId: acp.ToolCallId(request.ID),
			Title:      acp.PatchSet(locale.Text(chat.NewPhrase("dialog.sampling", "name", request.Sampling.Source))),
			Content:    acp.PatchSet([]acp.ToolCallContent{textContent(request.Sampling.Text)}),
		}, noOffer)
	case chat.RequestQuestion:
		return func(context.Context) chat.Answer {
			return chat.Answer{
				Choice: chat.ChoiceYes,
				Text:   "(The editor cannot show this question. Ask it in your reply, and end your turn.)",
			}
		}
	case chat.RequestPassword:
		return func(context.Context) chat.Answer {
			return chat.Answer{Choice: chat.ChoiceNo, Text: "an editor has no dialog for it"}
		}
	case chat.RequestElicitation, chat.RequestClientAction, chat.RequestSuggestion:
		// An editor cannot show these, so they are declined.
	}
	return func(context.Context) chat.Answer { return chat.Answer{Choice: chat.ChoiceNo} }
}

// permissionPrompt returns a function that asks the editor. always is the index of the offer behind "always".
func (r *reporter) permissionPrompt(subject acp.ToolCallUpdate, always int) func(context.Context) chat.Answer {
	option := func(choice chat.Choice, kind acp.PermissionOptionKind, key string) acp.PermissionOption {
		return acp.PermissionOption{
			OptionId: acp.PermissionOptionId(choice),
			Kind:     kind,
			Name:     locale.Text(chat.NewPhrase(key)),
		}
	}
	options := []acp.PermissionOption{
		option(chat.ChoiceYes, acp.PermissionOptionKindAllowOnce, "dialog.allowOnce"),
		option(chat.ChoiceNo, acp.PermissionOptionKindRejectOnce, "dialog.decline"),
	}
	if always >= 0 {
		allowAlways := option(chat.ChoiceAlways, acp.PermissionOptionKindAllowAlways, "dialog.allowAlways")
		options = slices.Insert(options, 1, allowAlways)
	}
	return func(ctx context.Context) chat.Answer {
		request := acp.RequestPermissionRequest{SessionId: r.session, ToolCall: subject, Options: options}
		response, err := r.peer.RequestPermission(ctx, request)
		picked := response.Outcome.Selected
		isPicked := func(offered acp.PermissionOption) bool { return offered.OptionId == picked.OptionId }
		if err != nil || picked == nil || !slices.ContainsFunc(options, isPicked) {
			return chat.Answer{Choice: chat.ChoiceNo}
		}
		return chat.Answer{Choice: chat.Choice(picked.OptionId), Offer: always}
	}
}

// subject shows all the calls of an approval under the first, since the protocol asks about one.
func (r *reporter) subject(request chat.Request) acp.ToolCallUpdate {
	approval := request.Approval
	first := approval.Previews[0]
	title := locale.Action(*cmp.Or(approval.Action, &first.Action), "todo")
	if request.SubTask != "" {
		title = request.SubTask + ": " + title
	}
	var content []acp.ToolCallContent
	for _, preview := range approval.Previews {
		if _, known := r.open[preview.CallID]; !known && preview.CallID == first.CallID {
			r.open[first.CallID] = nil
			kind := acp.WithStartKind(kindOf(first.Action.Verb))
			pending := acp.WithStartStatus(acp.ToolCallStatusPending)
			r.send(acp.StartToolCall(acp.ToolCallId(first.CallID), title, kind, pending))
		}
		if preview.Diff != "" && preview.Place != "" {
			diff := diffContent(preview.Place, preview.Diff)
			if _, known := r.open[preview.CallID]; known {
				r.open[preview.CallID] = []acp.ToolCallContent{diff}
			}
			content = append(content, diff)
		}
		content = append(content, textContent(previewLines(preview)...))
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

func previewLines(preview chat.Preview) []string {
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
	lines = append(lines, preview.FieldLines()...)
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
