// Package profile says where Gander keeps its files and which build this is, and writes the log there.
package profile

import (
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
)

// A Profile is one user's settings, secrets and chats.
type Profile struct {
	// Config holds settings.yaml and secrets.json.
	Config string
	// Data holds the chats.
	Data string
	// Extensions holds what Gander installs or keeps for them: runtimes, bundles, code and lists of tools.
	Extensions string
	// Undo holds what is kept so that changes to files can be taken back.
	Undo string
	// Workspaces holds the folders of chats for which the user chose none.
	Workspaces string
	// Downloads is where exports and backups go.
	Downloads string
}

// Current returns the usual places for this system, or those under GANDER_HOME.
func Current() (Profile, error) {
	if root := os.Getenv("GANDER_HOME"); root != "" {
		root, err := filepath.Abs(root)
		return Under(root), err
	}
	return Profile{
		Config:     filepath.Join(xdg.ConfigHome, "gander"),
		Data:       filepath.Join(xdg.DataHome, "gander"),
		Extensions: filepath.Join(xdg.DataHome, "gander", "extensions"),
		Undo:       filepath.Join(xdg.DataHome, "gander", "undo"),
		Downloads:  xdg.UserDirs.Download,
		Workspaces: filepath.Join(xdg.UserDirs.Documents, "Gander"),
	}, nil
}

// Under returns a profile that lies wholly in one folder.
func Under(root string) Profile {
	return Profile{
		Config:     root,
		Data:       root,
		Downloads:  filepath.Join(root, "Downloads"),
		Extensions: filepath.Join(root, "extensions"),
		Undo:       filepath.Join(root, "undo"),
		Workspaces: filepath.Join(root, "Documents"),
	}
}

// SettingsFile is the path of the settings.
func (p Profile) SettingsFile() string { return filepath.Join(p.Config, "settings.yaml") }

// ModelsFolder holds what is downloaded to run a model on this computer.
func (p Profile) ModelsFolder() string { return filepath.Join(p.Data, "models") }

// LedgerFolder holds what requests to models have cost.
func (p Profile) LedgerFolder() string { return filepath.Join(p.Data, "usage") }

// FileIndexFolder holds the text of the files that have been searched.
func (p Profile) FileIndexFolder() string { return filepath.Join(p.Data, "file-index") }

// PricesFile is the path of the list of prices that the user has fetched.
func (p Profile) PricesFile() string { return filepath.Join(p.Data, "prices.json") }

// HeldFolder holds the files that have been pasted, and are yet to be sent.
func (p Profile) HeldFolder() string { return filepath.Join(p.Data, "held") }

// MemoryFile is the path of what Gander remembers.
func (p Profile) MemoryFile() string { return filepath.Join(p.Config, "memory.json") }

// SecretsFile is the path of the secrets.
func (p Profile) SecretsFile() string { return filepath.Join(p.Config, "secrets.json") }

// AuditFile is the path of the log of checks on extensions.
func (p Profile) AuditFile() string { return filepath.Join(p.Config, "audit.log") }

// GrantsFile is the path of what the user has allowed.
func (p Profile) GrantsFile() string { return filepath.Join(p.Config, "grants.json") }

// BlockedFile is the path of the domains that no command may connect to.
func (p Profile) BlockedFile() string { return filepath.Join(p.Config, "blocked-domains.txt") }

// RecipesFolder holds the user's own recipes.
func (p Profile) RecipesFolder() string { return filepath.Join(p.Config, "recipes") }

// SkillsFolder holds the user's own skills.
func (p Profile) SkillsFolder() string { return filepath.Join(p.Config, "skills") }

// AgentsFolder holds the user's own agent files.
func (p Profile) AgentsFolder() string { return filepath.Join(p.Config, "agents") }

// LogsFolder holds Gander's logs.
func (p Profile) LogsFolder() string { return filepath.Join(p.Data, "logs") }

// PromptsFolder holds the user's own versions of Gander's prompts.
func (p Profile) PromptsFolder() string { return filepath.Join(p.Config, "prompts") }

// AppsFolder holds the small apps.
func (p Profile) AppsFolder() string { return filepath.Join(p.Data, "apps") }

// ArrivalsFolder holds the recipes from goose that wait for a yes.
func (p Profile) ArrivalsFolder() string { return filepath.Join(p.Config, "recipes-from-goose") }
