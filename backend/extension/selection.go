package extension

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"gander/backend/chat"
	"gander/backend/platform/settings"
)

// standIns names the extensions that do here what goose's built-in ones do there.
func standIns(key string) []string {
	return append(map[string][]string{
		"developer": {"documents", "tables"}, "computercontroller": {"web", "documents", "tables"},
		"autovisualiser": {"tables"}, "chatrecall": {"memory"},
	}[key], key)
}

// Select returns the keys of the extensions that a recipe lists, and those among them that are not here.
// One that is here under its name is used as the user has set it up.
func (m *Manager) Select(entries []settings.Extension) (keys []string, own []chat.OwnExtension, _ error) {
	configs, err := m.configs()
	for _, entry := range entries {
		key := keyFor(entry.Name)
		if namesBuiltin(entry, key) {
			for _, c := range configs {
				if c.builtin != nil && slices.Contains(standIns(key), c.builtin.Key) {
					keys = append(keys, c.Key)
				}
			}
			continue
		}
		i := slices.IndexFunc(
			configs,
			func(c config) bool { return c.builtin == nil && (c.Key == key || keyFor(c.Name) == key) },
		)
		if i >= 0 {
			key = configs[i].Key
		} else {
			own = append(own, ForChat(entry))
		}
		keys = append(keys, key)
	}
	return keys, own, err
}

// ForChat makes an entry of any kind an extension of one chat. It cannot bring the user's yes to a doubtful program along.
func ForChat(entry settings.Extension) chat.OwnExtension {
	entry.SHA256, entry.Bundle = "", ""
	written, _ := yaml.Marshal(entry) // it was read from YAML or JSON
	return chat.OwnExtension{Name: entry.Name, Entry: string(written)}
}

// Keys returns those of the extensions that a chat uses: all of them, or those of some names.
func (m *Manager) Keys(summary chat.Summary, names []string) (keys []string, _ error) {
	configs, err := m.configsOf(summary)
	for _, c := range configs {
		if names == nil || slices.ContainsFunc(names, func(name string) bool {
			return keyFor(name) == keyFor(c.Key) || keyFor(name) == keyFor(c.Name) ||
				c.builtin != nil && slices.Contains(standIns(keyFor(name)), c.builtin.Key)
		}) {
			keys = append(keys, c.Key)
		}
	}
	return keys, err
}
