package extension

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/process"
)

// dangerous names the variables that decide which code a program loads. A
// shared configuration could use them to run something other than its command.
const dangerous = `PATH PATHEXT SYSTEMROOT WINDIR
	LD_LIBRARY_PATH LD_PRELOAD LD_AUDIT LD_DEBUG LD_BIND_NOW LD_ASSUME_KERNEL
	DYLD_LIBRARY_PATH DYLD_INSERT_LIBRARIES DYLD_FRAMEWORK_PATH
	PYTHONPATH PYTHONHOME NODE_OPTIONS RUBYOPT GEM_PATH GEM_HOME CLASSPATH GO111MODULE GOROOT
	APPINIT_DLLS SESSIONNAME COMSPEC TEMP TMP LOCALAPPDATA USERPROFILE HOMEDRIVE HOMEPATH`

func isDangerous(name string) bool {
	name, _, _ = strings.Cut(name, "=") // a child would read "PATH=x" as a name the same way
	return slices.Contains(strings.Fields(dangerous), strings.ToUpper(name))
}

func refuseDangerous(sets ...map[string]string) error {
	for _, variables := range sets {
		for name := range variables {
			if isDangerous(name) {
				return chat.NewProblem("problem.dangerousVariable", "variable", name)
			}
		}
	}
	return nil
}

func (c config) plainVariables() map[string]string {
	variables := map[string]string{}
	maps.Copy(variables, c.Env)
	maps.Copy(variables, c.Envs)
	return variables
}

// variables returns an extension's own variables: those in its entry, and its secrets.
func (m *Manager) variables(ctx context.Context, c config) (map[string]string, error) {
	variables := c.plainVariables()
	for _, name := range c.secretNames() {
		saved, err := m.secrets.Get(ctx, c.secretPrefix()+name)
		if err != nil {
			return nil, err
		}
		variables[name] = cmp.Or(variables[name], saved, os.Getenv(name))
		if variables[name] == "" && !m.secrets.Has(c.secretPrefix()+name) {
			return nil, chat.NewProblem("problem.extensionVariable", "name", c.title(), "variable", name).
				Offer(chat.RemedyExtensions)
		}
		if !isDangerous(name) {
			m.secrets.Hide(variables[name])
		}
	}
	maps.DeleteFunc(variables, func(name, _ string) bool {
		if isDangerous(name) {
			slog.Warn("an extension may not set this variable", "extension", c.Key, "variable", name)
		}
		return isDangerous(name)
	})
	return variables, nil
}

// envFor is a clean environment plus the extension's own variables.
func (m *Manager) envFor(ctx context.Context, variables map[string]string) ([]string, error) {
	env, err := m.childEnv(ctx)
	for name, value := range variables {
		env = append(env, name+"="+value)
	}
	return process.CleanEnv(env...), err
}
