package extension

import (
	"context"
	"net/http"
	"os/exec"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/launch"
	"gander/backend/extension/osv"
	"gander/backend/extension/provenance"
	"gander/backend/extension/tool"
	"gander/backend/platform/runtimes"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/safety/sandbox"
)

// This file keeps the former API until its callers have moved to config and launch.

type (
	ServerSpec     = config.ServerSpec
	EditForm       = config.EditForm
	ImportedConfig = config.Import
	GrantedFolders = config.GrantedFolders
)

const AccessFolders = launch.AccessFolders

var (
	ForChat       = config.ForChat
	ToolPrefix    = config.ToolPrefix
	DestinationOf = tool.DestinationOf
)

type former struct {
	*config.Store
	*launch.Launcher
}

type Options struct {
	Settings            *settings.File
	Secrets             *secret.Store
	Builtins            []tool.Builtin
	Absent              []string
	ChildEnv            func(context.Context) ([]string, error)
	Network             http.RoundTripper
	Folder, Plugins     string
	OwnData, NotOwnData []string
	Sandbox             func() sandbox.Sandbox
	Granted             func(chat.Summary) GrantedFolders
	Audit               provenance.AuditLog
	Window              bool
	Patience            time.Duration
	Changed             func()
}

func NewManager(o Options) *Manager {
	store := &config.Store{
		Settings: o.Settings, Secrets: o.Secrets, Audit: o.Audit, Builtins: o.Builtins, Absent: o.Absent,
		Window: o.Window, Folder: o.Folder, OwnData: o.OwnData, NotOwnData: o.NotOwnData, Granted: o.Granted,
	}
	malware := &osv.Checker{HTTP: &http.Client{Transport: o.Network}, Audit: o.Audit}
	launcher := &launch.Launcher{
		Config:   store,
		Malware:  malware,
		ChildEnv: o.ChildEnv,
		Plugins:  o.Plugins,
		Sandbox:  o.Sandbox,
	}
	return newManager(managerOptions{store, launcher, o.Network, o.Patience, o.Changed})
}

func (m *Manager) Install(runtime runtimes.Runtime)     { m.Runtimes.Install(runtime) }
func (m *Manager) StopInstall(runtime runtimes.Runtime) { m.Runtimes.Stop(runtime) }

func (m *Manager) Vetted(ctx context.Context, owner string, own chat.OwnExtension, folder string) (*exec.Cmd, error) {
	return m.launcher.VettedCommand(ctx, owner, own, folder)
}

func (m *Manager) Installed() (cards []Card, _ error) {
	entries, err := m.config.All()
	for _, e := range entries {
		cards = append(cards, cardOf(e))
	}
	return cards, err
}
