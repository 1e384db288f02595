package config

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/settings"
	"gander/backend/platform/text"
)

// validate fills in what an entry's type implies, and sets its Fault if it cannot run.
func (s *Store) validate(e Entry) Entry {
	e.Type = strings.ToLower(e.Type)
	if e.Type == "" && e.URI != "" {
		e.Type = settings.TypeHTTP
	}
	lacks := func(field string) *chat.Problem {
		return chat.NewProblem("problem.extensionField", "name", e.Title(), "field", field).Offer(chat.RemedySettings)
	}
	switch e.Type {
	case settings.TypeHTTP, settings.TypeSSE:
	case settings.TypeStdio, "":
		if e.Cmd == "" {
			e.Fault = cmp.Or(e.Fault, lacks("cmd"))
		}
	case settings.TypePython:
		e.Cmd = "uvx"
		e.Args = s.pythonArgs(e)
		if e.Code == "" {
			e.Fault = lacks("code")
		}
	case settings.TypeFrontend:
		if !areUsable(e.Tools) {
			e.Fault = lacks("tools")
		}
	case settings.TypeBuiltin, settings.TypePlatform:
		e.Fault = chat.NewProblem("problem.extensionNotBuiltIn", "name", e.Title()).Offer(chat.RemedySettings)
	default:
		e.Fault = chat.NewProblem("problem.extensionType", "name", e.Title(), "type", e.Type).Offer(chat.RemedySettings)
	}
	if e.Type != settings.TypeFrontend || e.Fault != nil {
		e.Tools = nil
	}
	return e
}

// areUsable reports whether there are declared tools, each with a name and with schemas that JSON can hold.
func areUsable(tools []settings.DeclaredTool) bool {
	// YAML allows keys and numbers that JSON does not.
	_, err := json.Marshal(tools)
	isNameless := func(tool settings.DeclaredTool) bool { return tool.Name == "" }
	return err == nil && len(tools) > 0 && !slices.ContainsFunc(tools, isNameless)
}

// pythonArgs returns the arguments with which uvx runs an entry's inline Python. The last is its ScriptFile.
func (s *Store) pythonArgs(e Entry) []string {
	args := []string{"--with", "mcp"}
	for _, dependency := range e.Dependencies {
		args = append(args, "--with="+dependency)
	}
	return append(args, "python", filepath.Join(s.Folder, "python", text.ShortHash(e.Owner+e.Key)+".py"))
}

// ScriptFile returns the path to which an entry's inline Python is written when it starts.
func (e Entry) ScriptFile() string { return e.Args[len(e.Args)-1] }
