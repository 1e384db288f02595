package tasks

import (
	"context"
	"slices"

	"gander/backend/agent/gate"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/host/foldercontext"
	"gander/backend/host/hooks"
	"gander/backend/host/session"
	"gander/backend/safety/undo"
)

// gate returns the gate for this task's calls to tools that were started in the summary's folder.
func (s *stepper) gate(summary chat.Summary, tools *tool.Set) gate.Gate {
	return s.newGate(s.session, s.folderContext(), summary, s.task.Seq, tools)
}

// newGate returns a gate whose changes and costs belong to the work that the entry with this Seq opened.
func (d *Deps) newGate(
	s *session.Session,
	folder *foldercontext.Context,
	summary chat.Summary,
	seq int,
	tools *tool.Set,
) gate.Gate {
	g := gate.Gate{
		Shared:   d.Gate,
		Chat:     asGateChat(s),
		Folder:   summary.Folder,
		Set:      undo.Set{Chat: s.ID(), Seq: seq},
		Tools:    tools,
		Ask:      s.Ask,
		Sample:   d.sampler(s, seq),
		Hooks:    callObserver{Runner: d.Hooks.For(s, folder), session: s, folders: d.Folders, folder: folder.Folder},
		Readable: folder.LoadedSkillFolders(s.Entries()),
	}
	if parent := s.Parent(); parent != nil {
		g.Set = undo.Set{Chat: parent.Session.ID(), Seq: parent.Task.Seq}
		g.Readable = append(g.Readable, parent.Session.Attachments())
	}
	return g
}

// asGateChat returns a chat as the gate should see it.
func asGateChat(s *session.Session) gate.Chat {
	if s.Parent() != nil {
		return subTaskView{s}
	}
	return s
}

// A subTaskView is a sub-task as the gate sees it: in its parent's mode as that is now, and having read all that its
// parent has read.
type subTaskView struct{ *session.Session }

func (v subTaskView) Summary() chat.Summary {
	summary := v.Session.Summary()
	summary.Mode = v.Parent().Session.Summary().Mode
	return summary
}

func (v subTaskView) Entries() []chat.Entry {
	read := slices.DeleteFunc(slices.Clone(v.Session.Entries()), func(entry chat.Entry) bool {
		return entry.Result == nil && entry.Hint == nil
	})
	return slices.Concat(v.Parent().Session.Entries(), read)
}

// A callObserver runs the hooks around each call, and gives the model the hints of the subfolders that the call
// has gone into.
type callObserver struct {
	hooks.Runner
	session *session.Session
	folders foldercontext.Loader
	folder  string
}

func (o callObserver) After(ctx context.Context, call gate.PlannedCall, succeeded bool) {
	for _, found := range o.folders.SubfolderHints(o.folder, call.Plan) {
		// If the disk is failing, storing the call's result will say so.
		_ = o.session.RecordHint(found)
	}
	o.Runner.After(ctx, call, succeeded)
}
