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
	var doomed []string
	for _, c := range calls {
		doomed = append(doomed, c.plan.Destroys...)
	}
	hasRoom := sync.OnceValue(func() bool { return g.Undo.HasRoomFor(ctx, doomed) })
	approval := chat.Approval{
		Changed: invisible.Reveal(first.changed),
		Undo:    g.undoEffect(ctx, first, hasRoom),
		Offers:  g.offers(calls),
	}
	// The first call's verb stands for all in the title and on the button.
	replacesAll := !slices.ContainsFunc(calls, func(c *pendingCall) bool { return !c.replacesFile() })
	var moves []chat.Move
	for _, c := range calls {
		if c.folders == nil && first.folders == nil {
			c.coverage = cmp.Or(c.coverage, first.coverage) // the same folders need no second survey
		}
		preview := c.plan.Preview
		preview.Moves = c.listed
		preview.CallID = c.ID
		preview.Action = g.Describe(c.Call)
		if replacesAll {
			preview.Action = g.asReplacing(c)
		}
		preview.Diff = g.Secrets.Redact(preview.Diff) // it quotes the file as it is now
		preview.Effects = slices.Clone(preview.Effects)
		if c.destinations != nil {
			preview.Effects = append(preview.Effects, hasReadEffect())
		}
		approval.Previews = append(approval.Previews, revealed(c.withRecipient(preview)))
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
	if i := slices.IndexFunc(calls, (*pendingCall).mayWriteAnywhere); i >= 0 {
		approval.Warnings = coverageWarnings(g.survey(ctx, calls[i]))
	}
	if first.tool.Reach == tool.ReachSandbox && g.Sandbox().Kind == sandbox.Landlock {
		approval.Warnings = append(approval.Warnings, chat.Effect{Phrase: chat.NewPhrase("effect.weakSandbox")})
	}
	if slices.ContainsFunc(calls, func(c *pendingCall) bool { return c.approved != nil }) {
		approval.Warnings = slices.Insert(
			approval.Warnings,
			0,
			chat.Effect{Phrase: chat.NewPhrase("effect.askedAgain"), Grave: true},
		)
	}
	return approval
}

func hasReadEffect() chat.Effect {
	return chat.Effect{Phrase: chat.NewPhrase("effect.hasRead"), Grave: true}
}

// revealed returns a value with the invisible characters shown in all of its text.
func revealed[T any](value T) T {
	encoded, _ := json.Marshal(value) // it is made for sending
	return tool.DecodeLoosely[T]([]byte(invisible.Reveal(string(encoded))))
}

// undoEffect says whether a call can be taken back. hasRoom tells whether all that its dialog deletes can be kept.
func (g Gate) undoEffect(ctx context.Context, c *pendingCall, hasRoom func() bool) chat.Effect {
	grave := func(key string) chat.Effect { return chat.Effect{Phrase: chat.NewPhrase(key), Grave: true} }
	switch reach := c.tool.Reach; {
	case c.plan.UndoAdvice != "":
		return chat.Effect{Phrase: chat.NewPhrase(c.plan.UndoAdvice)}
	case c.plan.Unconfined:
		return grave("effect.unconfined")
	case reach == tool.ReachSandbox && !c.confined:
		return grave("effect.noSandbox")
	case c.destinations != nil,
		c.plan.Letter != nil,
		slices.ContainsFunc(c.plan.Destinations, func(d chat.Destination) bool { return d.Sends }):
		return grave("effect.noRecall")
	case c.tool.Approval == tool.ApprovalLowRisk:
		return chat.Effect{Phrase: chat.NewPhrase("effect.inMemory")}
	case c.readOnly, c.tool.Approval == tool.ApprovalNotNeeded:
		return chat.Effect{Phrase: chat.NewPhrase("effect.onlyLooks")}
	case c.mayWriteAnywhere() && !g.survey(ctx, c).Whole():
		return grave("effect.undoPartly")
	case c.plan.Deletes && !hasRoom():
		return grave("effect.undoBriefly")
	case reach == tool.ReachComputer, c.connects():
		return chat.Effect{Phrase: chat.NewPhrase("effect.undoFilesOnly")}
	case reach == tool.ReachPaths, reach == tool.ReachSandbox:
		return chat.Effect{Phrase: chat.NewPhrase("effect.canUndo")}
	default:
		return chat.Effect{Phrase: chat.NewPhrase("effect.noUndo")}
	}
}

// offers lists only the grants that would spare the user this very question.
func (g Gate) offers(calls []*pendingCall) [][]chat.Grant {
	first := calls[0]
	chatID := g.Chat.Summary().GrantedTo()
	var needed []chat.Grant
	prefix := first.plan.Prefix
	for _, c := range calls {
		if len(c.plan.Threats) > 0 || c.plan.Unconfined || c.tool.Approval == tool.ApprovalAlways ||
			slices.Contains(c.destinations, "") {
			return nil
		}
		needed = append(needed, c.folders...)
		for _, name := range c.destinations {
			needed = append(needed, chat.Grant{Destination: name})
		}
		if c.plan.Prefix != prefix {
			prefix = ""
		}
	}
	forTool := chat.Grant{Tool: first.tool.Name, Action: first.tool.Describe(g.Folder, nil)}
	if needed != nil {
		if narrowed := forTool; g.Chat.Summary().Trial { // nobody will be there for the second question
			narrowed.Prefix = prefix
			needed = append(needed, narrowed)
		}
		return hereOrAlways(chatID, needed...)
	}
	if current, err := g.Settings.Read(); err != nil || current.RuleFor(first.tool.Name) == settings.RuleAsk {
		return nil
	}

	var offers [][]chat.Grant
	if narrowed := forTool; prefix != "" {
		narrowed.Prefix = prefix
		offers = hereOrAlways(chatID, narrowed)
	}
	broad := hereOrAlways(chatID, forTool)
	forTool.Folder = first.fence.Folder
	if first.tool.Reach == tool.ReachPaths || first.tool.Reach == tool.ReachSandbox {
		if !slices.ContainsFunc(calls, func(c *pendingCall) bool { return !c.isWithin(forTool) }) {
			broad = slices.Insert(broad, 1, []chat.Grant{forTool})
		}
	}
	return append(offers, broad...)
}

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
