package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
)

// SecretID returns the name under which one of the extension's secrets is kept in the secret store.
func (e Entry) SecretID(name string) string { return e.secretPrefix() + name }

func (e Entry) secretPrefix() string { return ownerPrefix(e.Owner) + e.Key + "/" }

func ownerPrefix(owner string) string { return "extension/" + cmp.Or(owner, "settings") + "/" }

func (e Entry) secretNames() []string {
	if e.ClientSecretKey == "" {
		return e.EnvKeys
	}
	return append(slices.Clip(e.EnvKeys), e.ClientSecretKey)
}

// stamp sets an entry's Stamp from the present state of its secrets.
func (s *Store) stamp(e Entry) Entry {
	for _, name := range e.secretNames() {
		e.Stamp += s.Secrets.Stamp(e.SecretID(name))
	}
	return e
}

// saveSecrets saves an extension's secrets, and returns their names in order.
func (s *Store) saveSecrets(ctx context.Context, e Entry, secrets map[string]string) ([]string, error) {
	names := slices.Sorted(maps.Keys(secrets))
	for _, name := range names {
		if err := s.Secrets.Set(ctx, e.SecretID(name), secrets[name]); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// ForgetChats forgets the secrets of the extensions of deleted chats.
func (s *Store) ForgetChats(chatIDs ...string) error {
	var err error
	for _, id := range chatIDs {
		err = errors.Join(err, s.Secrets.Forget(ownerPrefix(id)))
	}
	return err
}

// extractSecrets moves the variables, arguments, headers and query that look like keys out of an extension,
// and into found.
func extractSecrets(extension settings.Extension, found map[string]string) settings.Extension {
	extension.Envs = Entry{Extension: extension}.PlainVariables()
	extension.Env = nil
	for name, value := range extension.Envs {
		if (looksSecret(name) || secret.Shows(value)) && value != "" {
			found[name] = value
			delete(extension.Envs, name)
		}
	}
	extension.Headers = maps.Clone(extension.Headers)
	for header, value := range extension.Headers {
		if looksSecret(header) && !variableReference.MatchString(value) {
			name := strings.ToUpper(strings.ReplaceAll(keyFor(header), "-", "_"))
			found[name] = value
			extension.Headers[header] = "${" + name + "}"
		}
	}
	address, query, _ := strings.Cut(extension.URI, "?")
	if looksSecret(query) && !variableReference.MatchString(query) {
		found["QUERY"] = query
		extension.URI = address + "?${QUERY}"
	}
	extension.Args = extractSecretArgs(extension.Args, found)
	extension.EnvKeys = sortedSet(extension.EnvKeys, slices.Collect(maps.Keys(found)))
	return extension
}

// extractSecretArgs moves each argument that looks like a key, or follows a flag such as --token, into found.
// It returns the arguments with a ${secret:NAME} in the place of each.
func extractSecretArgs(args []string, found map[string]string) []string {
	args = slices.Clone(args)
	previous := ""
	for i, arg := range args {
		isFlagValue := strings.HasPrefix(previous, "-") && !strings.HasPrefix(arg, "-")
		followsSecretFlag := isFlagValue && secret.Shows(previous+"="+arg) && !secret.Shows(previous)
		previous = arg
		isSecret := followsSecretFlag || secret.Shows(arg)
		isReference := variableReference.MatchString(arg) || secretReference.MatchString(arg)
		if !isSecret || isReference {
			continue
		}
		name := fmt.Sprint("ARGUMENT_", i+1)
		flag := ""
		if before, _, isJoined := strings.Cut(arg, "="); isJoined && strings.HasPrefix(arg, "-") {
			flag = before + "="
		}
		found[name] = strings.TrimPrefix(arg, flag)
		args[i] = flag + "${secret:" + name + "}"
	}
	return args
}

var secretWords = []string{"KEY", "TOKEN", "SECRET", "PASS", "AUTH", "CREDENTIAL", "COOKIE"}

func looksSecret(name string) bool {
	name = strings.ToUpper(name)
	return slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(name, word) })
}

// sortedSet returns the texts of all the lists in order, each once.
func sortedSet(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}
