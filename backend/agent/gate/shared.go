package gate

import (
	"context"
	"path/filepath"
	"sync"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/network"
	"gander/backend/platform/profile"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/safety/fence"
	"gander/backend/safety/grant"
	"gander/backend/safety/sandbox"
	"gander/backend/safety/sandbox/proxy"
	"gander/backend/safety/undo"
)

// A Shared is what the gates of all chats share.
type Shared struct {
	Settings *settings.File
	Secrets  *secret.Store
	Network  *network.Network
	// Sandbox returns the sandbox of this computer, which is detected when it is first needed.
	Sandbox func() sandbox.Sandbox

	grants   *grant.Store
	undo     *undo.Store
	profile  profile.Profile
	childEnv func(context.Context) ([]string, error)
	hidden   HiddenPaths
	blocked  *proxy.Blocklist
	// risks caches the classifiers' scores, by the hash of an endpoint and a text.
	risks sync.Map

	// passwordsMu guards passwords, which holds those of locked files by the id of their chat.
	passwordsMu sync.Mutex
	passwords   map[string]*tool.Passwords
}

// Deps are what the gates need from the host.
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
}

// NewShared returns what the gates share. It touches no file yet.
func NewShared(deps Deps) *Shared {
	return &Shared{
		Settings: deps.Settings,
		Secrets:  deps.Secrets,
		Network:  deps.Network,
		grants:   deps.Grants,
		undo:     deps.Undo,
		Sandbox:  sync.OnceValue(sandbox.Detect),
		profile:  deps.Profile,
		childEnv: deps.ChildEnv,
		hidden:   deps.Hidden,
		blocked:  &proxy.Blocklist{Path: deps.Profile.BlockedFile()},
	}
}

// storedGrants returns all the grants. A file that cannot be read gives none, and so allows nothing.
func (s *Shared) storedGrants() grant.Grants {
	// The error is shown on the page that lists the grants.
	stored, _ := s.grants.Read()
	return stored
}

// settingsOrNone returns the settings for a check that only reads what they allow. Settings that cannot be read allow
// nothing.
func (s *Shared) settingsOrNone() settings.Settings {
	// The error is dealt with by [Gate.gatherFacts], where it makes each call ask.
	current, _ := s.Settings.Read()
	return current
}

// Fence returns the fence of a chat's folder, widened by the folders among some grants.
func (s *Shared) Fence(folder string, grants []chat.Grant) *fence.Fence {
	within := &fence.Fence{Folder: disk.Real(folder)}
	for _, name := range fence.IgnoreNames {
		within.IgnoreFiles = append(within.IgnoreFiles, filepath.Join(s.profile.Config, name))
	}
	for _, granted := range grants {
		// A folder that has become a link since is not the one that was allowed.
		if granted.Tool != "" || granted.Folder == "" || disk.Real(granted.Folder) != granted.Folder {
			continue
		}
		if granted.ReadOnly {
			within.Read = append(within.Read, granted.Folder)
		} else {
			within.Write = append(within.Write, granted.Folder)
		}
	}
	within.Hidden = s.hidden.sorted()
	return within
}
