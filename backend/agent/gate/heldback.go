package gate

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/text"
	"gander/backend/safety/autorun"
	"gander/backend/safety/fence"
)

// A heldChange is a change that needs approval, and that a call has made without. The file has its old content again.
type heldChange struct {
	path string
	// savedAs is where the new content waits.
	savedAs string
	threat  chat.Threat
	diff    string
	// release puts the new content in place.
	release func() error
}

// watchAutorun notes the files that run later, before a call that could change one unannounced. For any other it
// returns nil.
func (c *pendingCall) watchAutorun() *autorun.Watch {
	isCommand := c.tool.Reach == tool.ReachSandbox && !c.readOnly
	if c.plan.Err != nil || !isCommand && !c.mayWriteAnywhere() {
		return nil
	}
	places := autorunPlaces(c.fence)
	// Even a plain command can fill a new folder, and then rename that into place.
	if c.plan.Exact && !slices.ContainsFunc(c.plan.Changes, places.MayLeadOn) {
		return nil
	}
	return places.Watch(!c.confined)
}

// holdAutorun holds back what the call has written to files that run later, apart from those that the user has allowed.
func (s *supervisor) holdAutorun(places *autorun.Watch) (held []heldChange) {
	if places == nil {
		return nil
	}
	failures := map[string]error{}
	for _, change := range places.Changes(s.call.autorun) {
		err := change.Hold()
		if err == nil && change.LacksOld() {
			err = s.putBack(change.Path)
		}
		if err != nil {
			failures[change.Path] = err
		}
		if change.Aside != "" {
			held = append(held, heldChange{
				path:    change.Path,
				savedAs: change.Aside,
				threat:  autorunThreat(change.Kind, fence.Short(s.call.fence.Folder, change.Path)),
				diff:    diffOf(change.Texts()),
				release: change.Release,
			})
		}
	}
	s.reportFailures(failures)
	return held
}

// diffOf returns the difference between two contents, or "" unless both are text.
func diffOf(before, after []byte) string {
	old, oldErr := text.Decode(before)
	now, nowErr := text.Decode(after)
	if after == nil || oldErr != nil || nowErr != nil {
		return ""
	}
	return text.Diff(old.Text, now.Text)
}

// holdHardLinked holds back what the call has written into files that have a name outside the chat's folders.
func (s *supervisor) holdHardLinked() (held []heldChange) {
	c := s.call
	if c.watch == nil || !c.mayWriteAnywhere() {
		return nil
	}
	var written []string
	seen := map[disk.ID]bool{}
	for path, was := range c.watch.Files() {
		if was.Links < 2 || seen[was.ID] {
			continue
		}
		now, err := disk.Lstat(path)
		if err == nil && now.ID == was.ID && !isUnchanged(now, was) && !c.watch.SavedMeanwhile(path) {
			written = append(written, path)
			seen[was.ID] = true
		}
	}
	written = slices.DeleteFunc(written, func(path string) bool {
		return slices.ContainsFunc(c.hardLinked, func(allowed string) bool { return isSameFile(path, allowed) })
	})

	failures := map[string]error{}
	linked, _ := s.linkedOutside(c.fence, written)
	for _, path := range linked {
		savedAs := firstFree(func(n int) string {
			if n == 1 {
				return path + autorun.Declined
			}
			return path + "." + strconv.Itoa(n) + autorun.Declined
		})
		if err := s.swapBack(path, savedAs); err != nil {
			failures[path] = err
			continue
		}
		// If the file cannot be looked at, writeInto later finds that it differs, and leaves it alone.
		restored, _ := disk.Lstat(path)
		release := func() error { return writeInto(path, restored, savedAs) }
		held = append(
			held,
			heldChange{
				path:    path,
				savedAs: savedAs,
				threat:  hardLinkThreat(fence.Short(c.fence.Folder, path)),
				release: release,
			},
		)
	}
	s.reportFailures(failures)
	return held
}

func isSameFile(path, other string) bool {
	one, oneErr := os.Lstat(path)
	two, twoErr := os.Lstat(other)
	return oneErr == nil && twoErr == nil && os.SameFile(one, two)
}

// writeInto gives a file the content that waits at savedAs. It writes in place, so that all hard links show it.
func writeInto(path string, expected disk.Stat, savedAs string) error {
	if now, err := disk.Lstat(path); err != nil || now.ID != expected.ID || !isUnchanged(now, expected) {
		return errors.New("it has been saved by someone else meanwhile")
	}
	if err := disk.CopyInto(savedAs, path); err != nil {
		return err
	}
	return os.Remove(savedAs)
}

// askAboutHeld asks about the changes that are held back. Without a yes they stay so, and the chat says where they are.
func (s *supervisor) askAboutHeld(ctx context.Context, held []heldChange) {
	if len(held) == 0 {
		return
	}
	refused := stopped()
	if ctx.Err() == nil {
		refused = s.askMidCall(ctx, s.heldApproval(held))
	}
	var paths, copies []string
	var reason string
	for _, change := range held {
		if refused != nil {
			reason = refused.reason()
		} else if err := change.release(); err != nil {
			reason = err.Error()
		} else {
			continue
		}
		paths = append(paths, change.path)
		copies = append(copies, change.savedAs)
	}
	if paths != nil {
		s.tellModel(
			"Gander has taken back the change to %s, which could act outside this chat's folders, and keeps it as %s: %s",
			s.list(paths),
			s.list(copies),
			reason,
		)
		s.inform(chat.NewPhrase("problem.heldBack", "list", s.list(paths), "aside", s.list(copies)))
	}
}

func (s *supervisor) heldApproval(held []heldChange) chat.Approval {
	c := s.call
	approval := chat.Approval{Undo: effect("effect.canUndo")}
	explanation := chat.NewPhrase("effect.heldBack")
	if c.tool.Reach != tool.ReachSandbox {
		explanation = chat.NewPhrase("effect.heldFromExtension")
	}
	approval.Warnings = []chat.Effect{{Phrase: explanation}}
	for i, change := range held {
		preview := chat.Preview{
			CallID:  c.ID,
			Action:  chat.Action{Verb: chat.VerbWrite, Object: fence.Short(c.fence.Folder, change.path)},
			Place:   change.path,
			Threats: []chat.Threat{change.threat},
			Diff:    s.Secrets.Redact(change.diff),
		}
		if i > 0 {
			// The window tells previews apart by their ids.
			preview.CallID = chat.NewCallID()
		}
		approval.Previews = append(approval.Previews, revealed(preview))
		if c.fence.Root(change.path, true) == "" {
			approval.Undo = effect("effect.undoFilesOnly")
		}
	}
	return approval
}
