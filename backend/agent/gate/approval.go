package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/invisible"
	"gander/backend/platform/settings"
	"gander/backend/safety/sandbox"
)

// approval puts together the dialog for calls of one tool.
func (g Gate) approval(ctx context.Context, calls []*pendingCall) chat.Approval {
	first := calls[0]
	var destroyed []string
	for _, c := range calls {
		destroyed = append(destroyed, c.plan.Destroys...)
	}
	hasRoom := sync.OnceValue(func() bool { return g.undo.HasRoomFor(ctx, destroyed) })
	approval := chat.Approval{
		Changed: invisible.Reveal(first.definitionDiff),
		Undo:    g.undoEffect(ctx, first, hasRoom),
		Offers:  g.offers(calls),
	}
	// The first call's verb stands for all in the title and on the button.
	replacesAll := !slices.ContainsFunc(calls, func(c *pendingCall) bool { return !c.replacesFile() })
	var moves []chat.Move
	for _, c := range calls {
		if c.folders == nil && first.folders == nil {
			// The same folders need no second survey.
			c.coverage = cmp.Or(c.coverage, first.coverage)
		}
		approval.Previews = append(approval.Previews, g.preview(c, replacesAll))
		moves = append(moves, c.listed...)
		for _, folder := range c.folders {
			if shown := invisible.Reveal(folder.Folder); !slices.Contains(approval.Folders, shown) {
				approval.Folders = append(approval.Folders, shown)
			}
		}
		if undo := g.undoEffect(ctx, c, hasRoom); undo.Grave || !c.readOnly && !approval.Undo.Grave {
			approval.Undo = undo
		}
	}
	if action := approval.Previews[0].Action; moves != nil && action.Object == "" {
		approval.Action = new(revealed(chat.Batch(action.Verb, moves)))
	}
	approval.Warnings = g.warnings(ctx, calls)
	return approval
}

// preview returns one call's part of a dialog.
func (g Gate) preview(c *pendingCall, asReplacing bool) chat.Preview {
	preview := c.plan.Preview
	preview.Moves = c.listed
	preview.CallID = c.ID
	preview.Action = g.Describe(c.Call)
	if asReplacing {
		preview.Action = g.asReplacing(c)
	}
	// The diff quotes the file as it is now, which may hold a secret.
	preview.Diff = g.Secrets.Redact(preview.Diff)
	preview.Effects = slices.Clone(preview.Effects)
	if c.destinations != nil {
		preview.Effects = append(preview.Effects, grave("effect.hasRead"))
	}
	return revealed(c.withRecipient(preview))
}

// warnings returns what a dialog says about all of its calls together.
func (g Gate) warnings(ctx context.Context, calls []*pendingCall) (warnings []chat.Effect) {
	if slices.ContainsFunc(calls, func(c *pendingCall) bool { return c.approved != nil }) {
		warnings = append(warnings, grave("effect.askedAgain"))
	}
	if i := slices.IndexFunc(calls, (*pendingCall).mayWriteAnywhere); i >= 0 {
		warnings = append(warnings, coverageWarnings(g.survey(ctx, calls[i]))...)
	}
	if calls[0].tool.Reach == tool.ReachSandbox && g.Sandbox().Kind == sandbox.Landlock {
		warnings = append(warnings, effect("effect.weakSandbox"))
	}
	return warnings
}

// effect makes an effect from a locale key.
func effect(key string) chat.Effect { return chat.Effect{Phrase: chat.NewPhrase(key)} }

// grave makes an effect that is a loss of data, or a reach beyond the chat's folder.
func grave(key string, pairs ...string) chat.Effect {
	return chat.Effect{Phrase: chat.NewPhrase(key, pairs...), Grave: true}
}

// revealed returns a value with the invisible characters shown in all of its text.
func revealed[T any](value T) T {
	// Every value that a client is shown can be written as JSON.
	encoded, _ := json.Marshal(value)
	return tool.DecodeLoosely[T]([]byte(invisible.Reveal(string(encoded))))
}

// undoEffect says whether a call can be taken back. hasRoom tells whether all that its dialog deletes can be kept.
func (g Gate) undoEffect(ctx context.Context, c *pendingCall, hasRoom func() bool) chat.Effect {
	sends := slices.ContainsFunc(c.plan.Destinations, func(d chat.Destination) bool { return d.Sends })
	switch reach := c.tool.Reach; {
	case c.plan.UndoAdvice != "":
		return effect(c.plan.UndoAdvice)
	case c.plan.Unconfined:
		return grave("effect.unconfined")
	case reach == tool.ReachSandbox && !c.confined:
		return grave("effect.noSandbox")
	case c.destinations != nil, c.plan.Letter != nil, sends:
		return grave("effect.noRecall")
	case c.tool.Approval == tool.ApprovalLowRisk:
		return effect("effect.inMemory")
	case c.readOnly, c.tool.Approval == tool.ApprovalNotNeeded:
		return effect("effect.onlyLooks")
	case c.mayWriteAnywhere() && !g.survey(ctx, c).Whole():
		return grave("effect.undoPartly")
	case c.plan.Deletes && !hasRoom():
		return grave("effect.undoBriefly")
	case reach == tool.ReachComputer, c.connects():
		return effect("effect.undoFilesOnly")
	case reach == tool.ReachPaths, reach == tool.ReachSandbox:
		return effect("effect.canUndo")
	default:
		return effect("effect.noUndo")
	}
}

// offers lists the grants that the dialog offers, the narrowest first. It lists only those that would spare the user
// this very question.
func (g Gate) offers(calls []*pendingCall) [][]chat.Grant {
	if slices.ContainsFunc(calls, (*pendingCall).asksEveryTime) {
		return nil
	}
	first := calls[0]
	chatID := g.Chat.Summary().GrantedTo()
	forTool := chat.Grant{Tool: first.tool.Name, Action: first.tool.Describe(g.Folder, nil)}
	forPrefix := forTool
	forPrefix.Prefix = first.plan.Prefix
	var needed []chat.Grant
	for _, c := range calls {
		needed = append(needed, c.folders...)
		for _, name := range c.destinations {
			needed = append(needed, chat.Grant{Destination: name})
		}
		if c.plan.Prefix != forPrefix.Prefix {
			forPrefix.Prefix = ""
		}
	}
	if needed != nil {
		// In a schedule's later runs, nobody will be there for a second question about the tool itself.
		if g.Chat.Summary().Trial {
			needed = append(needed, forPrefix)
		}
		return hereOrAlways(chatID, needed...)
	}
	if current, err := g.Settings.Read(); err != nil || current.RuleFor(first.tool.Name) == settings.RuleAsk {
		return nil
	}

	var offers [][]chat.Grant
	if forPrefix.Prefix != "" {
		offers = hereOrAlways(chatID, forPrefix)
	}
	broad := hereOrAlways(chatID, forTool)
	forFolder := forTool
	forFolder.Folder = first.fence.Folder
	isFenced := first.tool.Reach == tool.ReachPaths || first.tool.Reach == tool.ReachSandbox
	if isFenced && !slices.ContainsFunc(calls, func(c *pendingCall) bool { return !c.isWithin(forFolder) }) {
		broad = slices.Insert(broad, 1, []chat.Grant{forFolder})
	}
	return append(offers, broad...)
}

// asksEveryTime reports whether no grant could spare the user the question about a call.
func (c *pendingCall) asksEveryTime() bool {
	hasUnknownDestination := slices.Contains(c.destinations, "")
	return len(c.plan.Threats) > 0 || c.plan.Unconfined || c.tool.Approval == tool.ApprovalAlways ||
		hasUnknownDestination
}

// hereOrAlways returns two offers of the same grants: for one chat, and for every chat.
func hereOrAlways(chatID string, grants ...chat.Grant) [][]chat.Grant {
	var here, always []chat.Grant
	for _, granted := range grants {
		if !slices.Contains(always, granted) {
			always = append(always, granted)
			granted.ChatID = chatID
			here = append(here, granted)
		}
	}
	return [][]chat.Grant{here, always}
}
