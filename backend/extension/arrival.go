package extension

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
)

// An ImportedConfig is an extension from goose's settings, ready to be saved.
type ImportedConfig struct {
	Key string
	// Here is set if Gander has it already.
	Here bool
	// Lacks names its secrets that are not saved yet. Written has the values of those that stood in its entry.
	Lacks   []string
	Written map[string]string

	entry settings.Extension
}

// PlanImport says what would become of an entry, and changes nothing.
func (m *Manager) PlanImport(entry settings.Extension) (ImportedConfig, error) {
	configs, err := m.configs()
	a := ImportedConfig{Key: keyFor(entry.Name), Written: map[string]string{}}
	if err != nil {
		return a, err
	} else if namesBuiltin(entry, a.Key) {
		isOurs := func(key string) bool { return m.Builtin(key) != nil || slices.Contains(m.absent, key) }
		a.Here = slices.ContainsFunc(standIns(a.Key), isOurs)
		if !a.Here {
			return a, chat.NewProblem("problem.moveNoSuchThing")
		}
		return a, nil
	} else if fault := m.checked(config{Extension: entry, Key: a.Key}).Fault; fault != nil {
		return a, fault
	}
	entry.Enabled = false
	entry.SHA256 = ""
	entry.Bundle = ""
	a.entry = withoutSecrets(entry, a.Written)
	if i := slices.IndexFunc(
		configs,
		func(c config) bool { return c.Key == a.Key || strings.EqualFold(c.title(), entry.Name) },
	); i >= 0 {
		old := configs[i]
		// Only the same program or address may be given its keys and its rules.
		if old.Code != entry.Code || old.URI != a.entry.URI ||
			old.Code == "" &&
				(old.Cmd != entry.Cmd || !slices.Equal(withoutSecretArgs(old.Args, map[string]string{}), a.entry.Args)) {
			return a, chat.NewProblem("problem.moveNameTaken")
		}
		a.Key, a.Here = old.Key, true
	}
	c := config{Extension: a.entry, Key: a.Key}
	a.Lacks = slices.DeleteFunc(
		slices.Clone(c.secretNames()),
		func(name string) bool { return m.secrets.Has(c.secretPrefix() + name) },
	)
	return a, nil
}

// withoutSecrets moves the variables, arguments, headers and query that look like keys out of an entry, into written.
func withoutSecrets(entry settings.Extension, written map[string]string) settings.Extension {
	entry.Env, entry.Envs, entry.Headers = nil, config{Extension: entry}.plainVariables(), maps.Clone(entry.Headers)
	for name, value := range entry.Envs {
		if (looksSecret(name) || secret.Shows(value)) && value != "" {
			written[name] = value
			delete(entry.Envs, name)
		}
	}
	for header, value := range entry.Headers {
		if looksSecret(header) && !reference.MatchString(value) {
			name := strings.ToUpper(strings.ReplaceAll(keyFor(header), "-", "_"))
			written[name] = value
			entry.Headers[header] = "${" + name + "}"
		}
	}
	if address, query, _ := strings.Cut(entry.URI, "?"); looksSecret(query) && !reference.MatchString(query) {
		written["QUERY"] = query
		entry.URI = address + "?${QUERY}"
	}
	entry.Args = withoutSecretArgs(entry.Args, written)
	entry.EnvKeys = slices.Compact(
		slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(entry.EnvKeys), maps.Keys(written)))),
	)
	return entry
}

// withoutSecretArgs puts a slot in the place of each argument that looks like a key, or follows a flag such as --token.
func withoutSecretArgs(args []string, written map[string]string) []string {
	args = slices.Clone(args)
	previous := ""
	for i, arg := range args {
		followsFlag := strings.HasPrefix(previous, "-") && !strings.HasPrefix(arg, "-") &&
			secret.Shows(previous+"="+arg) &&
			!secret.Shows(previous)
		previous = arg
		if !followsFlag && !secret.Shows(arg) || reference.MatchString(arg) || secretSlot.MatchString(arg) {
			continue
		}
		name := fmt.Sprint("ARGUMENT_", i+1)
		flag := ""
		if before, _, isJoined := strings.Cut(arg, "="); isJoined && strings.HasPrefix(arg, "-") {
			flag = before + "="
		}
		written[name] = strings.TrimPrefix(arg, flag)
		args[i] = flag + "${secret:" + name + "}"
	}
	return args
}

func looksSecret(name string) bool {
	return slices.ContainsFunc(
		[]string{"KEY", "TOKEN", "SECRET", "PASS", "AUTH", "CREDENTIAL", "COOKIE"},
		func(word string) bool {
			return strings.Contains(strings.ToUpper(name), word)
		},
	)
}

// Runs returns its command or its address.
func (a ImportedConfig) Runs() string {
	address, _, _ := strings.Cut(a.entry.URI, "?")
	return cmp.Or(address, strings.TrimSpace(a.entry.Cmd+" "+strings.Join(a.entry.Args, " ")))
}

// ToolName returns the name under which one of its tools has its rule, if goose's name is of such a tool.
func (a ImportedConfig) ToolName(gooses string) (_ string, ok bool) {
	tool, ok := strings.CutPrefix(gooses, keyFor(a.entry.Name)+"__")
	return alias(a.Key, tool), ok && a.entry.Name != ""
}

// SaveImported adds an arrival to the settings, switched off.
func (m *Manager) SaveImported(a ImportedConfig) error {
	return m.settings.Apply(settings.Set(a.entry, "extensions", a.Key))
}

// SaveImportedSecret saves one that an arrival lacks.
func (m *Manager) SaveImportedSecret(ctx context.Context, a ImportedConfig, name, value string) error {
	return m.secrets.Set(ctx, config{Key: a.Key}.secretPrefix()+name, value)
}
