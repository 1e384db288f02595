package gate

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/invisible"
	"gander/backend/safety/fence"
	"gander/backend/safety/sandbox"
)

// A supervisor looks after one call while it runs, and afterwards sets right what its plan could not foretell.
type supervisor struct {
	Gate
	call *pendingCall
	// connecting is held by each connection that waits for its answer.
	connecting sync.RWMutex
	// refused is set once a connection has been refused, for whatever reason.
	refused bool
	// finished holds the files that the command had finished when a connection was first refused. It is nil until then.
	finished     map[string]disk.Stat
	firstRefusal sync.Once
	// notes tell the model what has been set right.
	notes []string
}

// supervise calls a tool. It runs while undo watches, so that all that it does belongs to the call's changes.
func (g Gate) supervise(ctx context.Context, c *pendingCall, call tool.Invocation) (tool.Output, error) {
	s := &supervisor{Gate: g, call: c}
	if c.tool.Reach == tool.ReachSandbox {
		call = s.confine(ctx, call)
	}
	places := c.watchAutorun()
	output, err := c.tool.Call(ctx, call)
	if s.refused {
		s.putBackOverwritten()
	}
	s.askAboutHeld(ctx, slices.Concat(s.holdAutorun(places), s.holdHardLinked()))

	notes := strings.Join(s.notes, "")
	if err != nil && notes != "" {
		return output, fmt.Errorf("%w%s", err, notes)
	}
	output.Text += notes
	return output, err
}

// confine gives a call its way to start a command, and has the command's connections and leftovers come to the
// supervisor.
func (s *supervisor) confine(ctx context.Context, call tool.Invocation) tool.Invocation {
	call = s.Confine(ctx, call, s.reach)
	start := call.Start
	call.Start = func(command *exec.Cmd) (*sandbox.Run, error) {
		run, err := start(command)
		if err == nil {
			run.Rescue = s.rescuing(run, run.Rescue)
		}
		return run, err
	}
	return call
}

func (s *supervisor) reach(ctx context.Context, host string, port int) error {
	s.connecting.RLock()
	defer s.connecting.RUnlock()
	err := s.call.egress.reach(ctx, host, port)
	if err != nil {
		s.firstRefusal.Do(s.noteFinished)
	}
	return err
}

// rescuing returns the function that saves files from the temp folder when a command has ended. fallback does that if
// the folders held too many files to list.
func (s *supervisor) rescuing(run *sandbox.Run, fallback sandbox.Rescue) sandbox.Rescue {
	return func(leftovers []sandbox.Leftover) {
		// A question that was still open has been withdrawn, and undo has to have the folders again.
		s.connecting.Lock()
		defer s.connecting.Unlock()
		s.refused = s.finished != nil || len(run.Refused()) > 0
		switch watch := s.call.watch; {
		// A command that has no watch could change nothing.
		case watch == nil, len(leftovers) == 0:
		case watch.Coverage.TooMany && fallback != nil:
			fallback(leftovers)
		default:
			s.putBackMoved(leftovers)
		}
		var saved []string
		for _, leftover := range leftovers {
			if leftover.SavedAs != "" {
				saved = append(saved, leftover.SavedAs)
			}
		}
		if saved != nil {
			s.inform(chat.NewPhrase("problem.rescued", "list", s.list(saved)))
		}
	}
}

// tellModel adds a note to the end of the call's result.
func (s *supervisor) tellModel(format string, values ...any) {
	s.notes = append(s.notes, "\n["+fmt.Sprintf(format, values...)+"]")
}

// reportFailures tells the user and the model of files that stay as the call has left them.
func (s *supervisor) reportFailures(failures map[string]error) {
	if len(failures) == 0 {
		return
	}
	paths := slices.Sorted(maps.Keys(failures))
	cause := failures[paths[0]]
	s.tellModel("Gander could not take back what this did to %s: %v. Tell the user.", s.list(paths), cause)
	s.notify(chat.NewProblem("problem.notPutBack", "list", s.list(paths)).Because(cause))
}

func (s *supervisor) list(paths []string) string {
	return invisible.Reveal(fence.List(s.call.fence.Folder, paths))
}
