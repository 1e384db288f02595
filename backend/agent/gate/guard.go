package gate

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/network"
	"gander/backend/platform/process"
	"gander/backend/platform/profile"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/safety/fence"
	"gander/backend/safety/grant"
	"gander/backend/safety/sandbox"
	"gander/backend/safety/sandbox/proxy"
	"gander/backend/safety/undo"
)

// Each takes the sandbox longer to set up than the one before.
const maxMasked = 1000

// A Shared is what the gates of all chats share.
type Shared struct {
	Settings *settings.File
	Secrets  *secret.Store
	Network  *network.Network
	Grants   *grant.Store
	Undo     *undo.Store
	// Sandbox is found out when it is first needed.
	Sandbox func() sandbox.Sandbox

	profile  profile.Profile
	childEnv func(context.Context) ([]string, error)
	hidden   HiddenPaths
	blocked  *proxy.Blocklist
	risks    sync.Map // what the prompt classifier has said, by the hash of a text
}

// Deps are what a guard is made of.
type Deps struct {
	Profile  profile.Profile
	Settings *settings.File
	Secrets  *secret.Store
	Network  *network.Network
	Hidden   HiddenPaths
	Grants   *grant.Store
	Undo     *undo.Store
	// ChildEnv gives commands their PATH, proxy and certificates.
	ChildEnv func(context.Context) ([]string, error)
	// Changed, if set, has the gate make Hidden, Grants and Undo itself, and is called when the grants change.
	Changed func()
}

// NewShared touches nothing yet.
func NewShared(deps Deps) *Shared {
	if deps.Changed != nil {
		deps.Hidden = NewHiddenPaths(deps.Profile)
		deps.Undo = undo.New(deps.Profile.Undo, deps.Hidden.Has)
		deps.Grants = grant.NewStore(deps.Profile.GrantsFile(), deps.Changed)
	}
	return &Shared{
		Settings: deps.Settings,
		Secrets:  deps.Secrets,
		Network:  deps.Network,
		Grants:   deps.Grants,
		Undo:     deps.Undo,
		Sandbox:  sync.OnceValue(sandbox.Detect),
		profile:  deps.Profile,
		childEnv: deps.ChildEnv,
		hidden:   deps.Hidden,
		blocked:  &proxy.Blocklist{Path: deps.Profile.BlockedFile()},
	}
}

// storedGrants returns all the grants. A file that cannot be read gives none, and so allows nothing.
func (g *Shared) storedGrants() grant.Grants {
	stored, _ := g.Grants.Read()
	return stored
}

// Fence returns the places of a folder's calls, with the further ones among some grants.
func (g *Shared) Fence(folder string, grants []chat.Grant) *fence.Fence {
	within := &fence.Fence{Folder: disk.Real(folder)}
	for _, name := range fence.IgnoreNames {
		within.IgnoreFiles = append(within.IgnoreFiles, filepath.Join(g.profile.Config, name))
	}
	for _, allowed := range grants {
		// If it has become a link since, it is not the folder that was allowed.
		if allowed.Tool != "" || allowed.Folder == "" || disk.Real(allowed.Folder) != allowed.Folder {
			continue
		}
		if allowed.ReadOnly {
			within.Read = append(within.Read, allowed.Folder)
		} else {
			within.Write = append(within.Write, allowed.Folder)
		}
	}
	within.Hidden = g.hidden.sorted()
	return within
}

func (g *Shared) confines(plan tool.Plan) bool {
	return !plan.Unconfined && g.Sandbox().Kind != sandbox.None
}

// Confine gives an invocation its way to start a command. reach is asked about each connection.
func (g *Shared) Confine(
	ctx context.Context,
	call tool.Invocation,
	reach func(context.Context, string, int) error,
) tool.Invocation {
	call.Sandboxed = g.confines(call.Plan)
	call.Start = func(command *exec.Cmd) (*sandbox.Run, error) {
		env, err := g.childEnv(ctx)
		if err != nil {
			return nil, err
		}
		command.Env = process.CleanEnv(env...)
		if !call.Sandboxed {
			return sandbox.Sandbox{Kind: sandbox.None}.Start(command, sandbox.Policy{})
		}
		policy, err := g.policy(call.Fence, call.Plan)
		if err != nil {
			return nil, err
		}
		policy.Reach = reach
		rescue := rescueInto(call.Fence.Folder)
		run, err := g.Sandbox().Start(command, policy)
		if err == nil && policy.Write != nil {
			run.Rescue = rescue
		}
		return run, err
	}
	return call
}

func (g *Shared) policy(within *fence.Fence, plan tool.Plan) (sandbox.Policy, error) {
	current, err := g.Settings.Read()
	policy := sandbox.Policy{
		Write: within.Writable(), Read: slices.Clone(within.Read), Hidden: slices.Clone(within.Hidden),
		BlockedFile: g.profile.BlockedFile(), GitHosts: current.Safety.GitHosts, Upstream: g.Network.ProxyFor,
	}
	var listing []string
	for _, folder := range slices.Concat(policy.Write, policy.Read) {
		listing = append(listing, within.IgnoreRoots(folder)...)
	}
	for _, folder := range listing {
		for _, name := range fence.IgnoreNames {
			policy.Hidden = append(policy.Hidden, filepath.Join(folder, name)) // or a command could empty it
		}
	}
	for _, folder := range undo.Outermost(listing) {
		for path := range within.Excluded(folder) {
			policy.Hidden = append(policy.Hidden, path)
			if len(policy.Hidden) > len(within.Hidden)+maxMasked {
				return policy, errors.New(
					"the ignore list matches more than 1,000 files, which the sandbox cannot hide; the user could list their folders instead",
				)
			}
		}
	}
	// A command that was let through for only reading is held to that.
	if plan.OnlyReads || plan.WritesBlocked {
		policy.Write, policy.Read = nil, append(policy.Read, policy.Write...)
	} else {
		policy.Sealed = sealedFor(within, plan)
	}
	return policy, err
}

// ReachUnasked allows only the hosts that the settings list.
func (g *Shared) ReachUnasked(_ context.Context, host string, _ int) error {
	if current, _ := g.Settings.Read(); mayReach(host, nil, current.Safety) { // one that cannot be read lists none
		return nil
	}
	return errors.New("it is not among the allowed hosts in Gander's settings")
}
