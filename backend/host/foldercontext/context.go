// Package foldercontext finds what a folder and the user's own files bring to a task: hints, skills and plugins.
package foldercontext

import (
	"slices"

	"gander/backend/agent/gate"
	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/library/hint"
	"gander/backend/library/plugin"
	"gander/backend/library/skill"
	"gander/backend/platform/profile"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
)

// A Loader reads the contexts of folders.
type Loader struct {
	Profile  profile.Profile
	Settings *settings.File
	Secrets  *secret.Store
	Plugins  plugin.Store
	Gate     *gate.Shared
}

// A Context is what one folder brings. A task reads it once.
type Context struct {
	Folder string
	Hints  []hint.File
	// Plugins holds only the active ones.
	Plugins []plugin.Installed
	// Notices tell the user of the plugins, skills and hints that could not be used.
	Notices []*chat.Problem

	skills []skill.Skill
}

// Load reads a folder's context.
func (l Loader) Load(folder string) *Context {
	c := &Context{Folder: folder}
	l.loadPlugins(c)
	l.loadSkills(c)
	l.loadHints(c)
	return c
}

func (l Loader) loadPlugins(c *Context) {
	for _, installed := range l.Plugins.All(c.Folder) {
		switch {
		case installed.Active():
			c.Plugins = append(c.Plugins, installed)
		case installed.Off:
		case installed.Fault != "":
			c.Notices = append(c.Notices, &chat.Problem{
				Phrase: chat.NewPhrase("problem.pluginFaulty", "name", installed.Name),
				Detail: installed.Fault,
				Remedy: chat.RemedyPlugins,
			})
		default:
			c.Notices = append(c.Notices, UntrustedNotice(installed))
		}
	}
}

// UntrustedNotice says that a plugin is not used until the user has looked at it.
func UntrustedNotice(installed plugin.Installed) *chat.Problem {
	return &chat.Problem{
		Phrase: chat.NewPhrase("problem.pluginUntrusted", "name", installed.Name),
		Remedy: chat.RemedyPlugins,
		Calm:   true,
	}
}

// WithServers returns a summary that has the plugins' servers among its own extensions.
func (c *Context) WithServers(summary chat.Summary) chat.Summary {
	for _, installed := range c.Plugins {
		if len(installed.Servers) == 0 || !installed.Unchanged() {
			continue
		}
		for _, entry := range installed.Extensions() {
			summary.Extensions = append(slices.Clip(summary.Extensions), config.ForChat(entry))
		}
	}
	return summary
}
