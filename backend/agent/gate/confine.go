package gate

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"

	"gander/backend/extension/tool"
	"gander/backend/platform/process"
	"gander/backend/safety/fence"
	"gander/backend/safety/sandbox"
	"gander/backend/safety/undo"
)

// maxMasked is the most ignored files that the sandbox hides. Each takes longer to set up than the one before.
const maxMasked = 1000

// confines reports whether a command will run in the sandbox.
func (s *Shared) confines(plan tool.Plan) bool {
	return !plan.Unconfined && s.Sandbox().Kind != sandbox.None
}

// Confine gives an invocation its way to start a command. reach is asked about each connection.
func (s *Shared) Confine(
	ctx context.Context,
	call tool.Invocation,
	reach func(context.Context, string, int) error,
) tool.Invocation {
	call.Sandboxed = s.confines(call.Plan)
	call.Start = func(command *exec.Cmd) (*sandbox.Run, error) {
		env, err := s.childEnv(ctx)
		if err != nil {
			return nil, err
		}
		command.Env = process.CleanEnv(env...)
		if !call.Sandboxed {
			return sandbox.Sandbox{Kind: sandbox.None}.Start(command, sandbox.Policy{})
		}
		policy, err := s.policy(call.Fence, call.Plan)
		if err != nil {
			return nil, err
		}
		policy.Reach = reach
		rescue := rescueInto(call.Fence.Folder)
		run, err := s.Sandbox().Start(command, policy)
		if err == nil && policy.Write != nil {
			run.Rescue = rescue
		}
		return run, err
	}
	return call
}

// policy turns a call's fence and plan into the sandbox's rules.
func (s *Shared) policy(within *fence.Fence, plan tool.Plan) (sandbox.Policy, error) {
	current, err := s.Settings.Read()
	policy := sandbox.Policy{
		Write:       within.Writable(),
		Read:        slices.Clone(within.Read),
		Hidden:      slices.Clone(within.Hidden),
		BlockedFile: s.profile.BlockedFile(),
		GitHosts:    current.Safety.GitHosts,
		Upstream:    s.Network.ProxyFor,
	}
	var roots []string
	for _, folder := range slices.Concat(policy.Write, policy.Read) {
		roots = append(roots, within.IgnoreRoots(folder)...)
	}
	for _, folder := range roots {
		for _, name := range fence.IgnoreNames {
			// The list itself is hidden, or a command could empty it.
			policy.Hidden = append(policy.Hidden, filepath.Join(folder, name))
		}
	}
	for _, folder := range undo.Outermost(roots) {
		for path := range within.Excluded(folder) {
			policy.Hidden = append(policy.Hidden, path)
			if len(policy.Hidden) > len(within.Hidden)+maxMasked {
				return policy, errors.New(
					"the ignore list matches more than 1,000 files, which the sandbox cannot hide; " +
						"the user could list their folders instead",
				)
			}
		}
	}
	// A command that was let through for only reading is held to that.
	if plan.OnlyReads || plan.WritesBlocked {
		policy.Read = append(policy.Read, policy.Write...)
		policy.Write = nil
	} else {
		policy.Sealed = sealedFor(within, plan)
	}
	return policy, err
}

// ReachUnasked allows only the hosts that the settings list.
func (s *Shared) ReachUnasked(_ context.Context, host string, _ int) error {
	if mayReach(host, nil, s.settingsOrNone().Safety) {
		return nil
	}
	return errors.New("it is not among the allowed hosts in Gander's settings")
}
