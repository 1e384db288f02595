package config

// This file holds what is done for goose's sake: its rule for keys, the names
// of its built-in extensions, and importing the entries of its settings.

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"gander/backend/chat"
	"gander/backend/platform/settings"
)

// keyFor derives a key from a name by goose's rule, so that tools are named alike in both.
func keyFor(name string) string {
	return strings.Map(func(c rune) rune {
		switch {
		case unicode.IsSpace(c):
			return -1
		case c < unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c) || c == '-'):
			return unicode.ToLower(c)
		default:
			return '_'
		}
	}, name)
}

// gooseBuiltins names, for a built-in extension of goose's, those of Gander's that do its work under another key.
var gooseBuiltins = map[string][]string{
	"developer":          {"documents", "tables"},
	"computercontroller": {"web", "documents", "tables"},
	"autovisualiser":     {"tables"},
	"chatrecall":         {"memory"},
}

// standIns returns the keys of the built-in extensions that are meant when a file names this one.
func standIns(key string) []string { return append(slices.Clip(gooseBuiltins[key]), key) }

func (e Entry) standsInFor(key string) bool {
	return e.Builtin != nil && slices.Contains(standIns(key), e.Builtin.Key)
}

// An Import is an extension from goose's settings, ready to be saved.
type Import struct {
	Key string
	// Here is set if Gander has the extension already.
	Here bool
	// Lacks names the extension's secrets that are not saved yet.
	Lacks []string
	// Written holds the values of the secrets that stood in goose's entry.
	Written map[string]string

	extension settings.Extension
}

// PlanImport says what would become of an extension from goose's settings, and changes nothing.
func (s *Store) PlanImport(extension settings.Extension) (Import, error) {
	plan := Import{Key: keyFor(extension.Name), Written: map[string]string{}}
	entries, err := s.All()
	if err != nil {
		return plan, err
	}
	if namesBuiltin(extension, plan.Key) {
		isOurs := func(key string) bool { return s.Builtin(key) != nil || slices.Contains(s.Absent, key) }
		plan.Here = slices.ContainsFunc(standIns(plan.Key), isOurs)
		if !plan.Here {
			return plan, chat.NewProblem("problem.moveNoSuchThing")
		}
		return plan, nil
	}
	if fault := s.validate(Entry{Extension: extension, Key: plan.Key}).Fault; fault != nil {
		return plan, fault
	}

	extension.Enabled = false
	extension.SHA256 = ""
	extension.Bundle = ""
	plan.extension = extractSecrets(extension, plan.Written)
	hasName := func(e Entry) bool { return e.Key == plan.Key || strings.EqualFold(e.Title(), extension.Name) }
	if i := slices.IndexFunc(entries, hasName); i >= 0 {
		// Only the same program or address may be given the keys and rules of the one that is here.
		if !plan.runsTheSameAs(entries[i]) {
			return plan, chat.NewProblem("problem.moveNameTaken")
		}
		plan.Key = entries[i].Key
		plan.Here = true
	}
	e := Entry{Extension: plan.extension, Key: plan.Key}
	isSaved := func(name string) bool { return s.Secrets.Has(e.SecretID(name)) }
	plan.Lacks = slices.DeleteFunc(slices.Clone(e.secretNames()), isSaved)
	return plan, nil
}

func (i Import) runsTheSameAs(e Entry) bool {
	if e.Code != i.extension.Code || e.URI != i.extension.URI {
		return false
	}
	// The command for inline Python is made by Gander, so only the code counts.
	if e.Code != "" {
		return true
	}
	return e.Cmd == i.extension.Cmd && slices.Equal(extractSecretArgs(e.Args, map[string]string{}), i.extension.Args)
}

// Runs returns the extension's command or its address.
func (i Import) Runs() string {
	address, _, _ := strings.Cut(i.extension.URI, "?")
	return cmp.Or(address, strings.TrimSpace(i.extension.Cmd+" "+strings.Join(i.extension.Args, " ")))
}

// ToolName turns goose's name for a tool into Gander's. It reports false if the tool is not this extension's.
func (i Import) ToolName(gooseName string) (_ string, ok bool) {
	tool, ok := strings.CutPrefix(gooseName, keyFor(i.extension.Name)+"__")
	return ToolName(i.Key, tool), ok && i.extension.Name != ""
}

// SaveImported adds an imported extension to the settings, switched off.
func (s *Store) SaveImported(i Import) error { return s.add(i.Key, i.extension) }

// SaveImportedSecret saves a secret that an imported extension lacks.
func (s *Store) SaveImportedSecret(ctx context.Context, i Import, name, value string) error {
	return s.Secrets.Set(ctx, Entry{Key: i.Key}.SecretID(name), value)
}
