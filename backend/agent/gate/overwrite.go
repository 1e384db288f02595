package gate

import (
	"fmt"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/invisible"
	"gander/backend/platform/secret"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

// checkOverwrites compares a call with what the model has seen of the files that it replaces. It fails if the call
// would destroy content that the model does not know of, and has the user asked before a file of theirs is replaced
// whole.
func (g Gate) checkOverwrites(c *pendingCall) error {
	if c.plan.Replaces == nil {
		return nil
	}
	seen := g.Chat.FilesSeen()
	for _, old := range c.plan.Replaces {
		name := fence.Short(c.fence.Folder, old.Path)
		known, isKnown := seen.Contents[old.Sum]
		if err := g.maskRefusal(old, known); err != nil {
			return fmt.Errorf("%s is unchanged: %w", name, err)
		}
		changedSinceRead := func() bool { return old.Sum != "" && !isKnown && isAmong(seen.Paths, name) }
		switch {
		case old.Scope == tool.ScopePassage, old.IsEmpty:
		case old.Scope != tool.ScopeCommand && changedSinceRead():
			return fmt.Errorf("%s %w", name, tool.ErrChanged)
		case old.Scope == tool.ScopeCells, known.Made, known.Whole, g.Chat.MadeEarlier(old.Sum):
		default:
			c.plan.NeedsApproval = true
		}
	}
	return nil
}

// versionsShown returns an output's file versions, corrected for what the gate cuts or masks before the model sees it.
func (g Gate) versionsShown(output tool.Output, isCut bool) []chat.FileVersion {
	versions := slices.Clone(output.Versions)
	isMasked := versions != nil && g.Secrets.Redact(output.Text) != output.Text
	for i := range versions {
		versions[i].Whole = versions[i].Whole && !isCut
		versions[i].Masked = isMasked
	}
	return versions
}

// isAmong reports whether a name is one of some paths, in any spelling, since most disks open one file under several.
func isAmong(paths []string, name string) bool {
	name = text.Fold(name)
	return slices.ContainsFunc(paths, func(path string) bool { return strings.EqualFold(text.Fold(path), name) })
}

// replacesAsShown reports whether the files that a call would replace still hold what they did when the user was asked.
func (c *pendingCall) replacesAsShown(shown tool.Plan) bool {
	return slices.EqualFunc(c.plan.Replaces, shown.Replaces, func(now, then tool.Overwrite) bool {
		return now.Scope == tool.ScopePassage || now.Sum == then.Sum
	})
}

// maskRefusal fails if the new text holds a mark that the model was shown in place of something in the old one.
func (g Gate) maskRefusal(old tool.Overwrite, known chat.Familiarity) error {
	gains := func(mark string) bool { return strings.Count(old.After, mark) > strings.Count(old.Before, mark) }
	const advice = "Change only the passages that you mean, and leave that one alone"
	// After a restart, a secret that was masked may not be known as one yet.
	if gains(secret.Mask) && (known.Masked || g.Secrets.Redact(old.Before) != old.Before) {
		return fmt.Errorf(
			"%q is what you are shown in place of a secret in it, which would be lost. %s",
			secret.Mask,
			advice,
		)
	}
	if slices.ContainsFunc(invisible.MarkerParts, gains) && invisible.Reveal(old.Before) != old.Before {
		return fmt.Errorf(
			"the text holds a marker that you were shown in place of invisible characters, and they cannot be made from it. %s",
			advice,
		)
	}
	return nil
}
