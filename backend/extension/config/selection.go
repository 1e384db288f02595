package config

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"

	"gander/backend/chat"
	"gander/backend/platform/settings"
)

// UsedBy returns the extensions that a chat uses, each with the chat's container and further folders.
func (s *Store) UsedBy(summary chat.Summary) ([]Entry, error) {
	entries, err := s.All()
	for _, own := range summary.Extensions {
		e := OwnEntry(cmp.Or(summary.Parent, summary.ID), own)
		if own.Entry != "" {
			err = cmp.Or(err, yaml.Unmarshal([]byte(own.Entry), &e.Extension))
			e.Enabled = true
			e = s.validate(e)
		}
		entries = slices.DeleteFunc(entries, func(other Entry) bool { return other.Key == e.Key })
		entries = append(entries, s.stamp(e))
	}
	var used []Entry
	for _, e := range entries {
		if !isUsed(e, summary) {
			continue
		}
		e.Enabled = true
		if e.HasProcess() || e.Builtin != nil && e.Builtin.Portable {
			e.Container = cmp.Or(e.Container, summary.Container)
		}
		if e.Confined {
			e.Granted = s.Granted(summary)
		}
		used = append(used, e)
	}
	return used, err
}

// isUsed applies a chat's lists Without, With and Only to an entry, in that order of precedence.
func isUsed(e Entry, summary chat.Summary) bool {
	// A chat's own extensions need not be listed, but those that a sub-task inherits do.
	mustBeListed := summary.Only != nil && (e.Owner == "" || summary.Parent != "")
	switch {
	case e.Fault != nil || slices.Contains(summary.Without, e.Key):
		return false
	case slices.Contains(summary.With, e.Key):
		return true
	case mustBeListed:
		return e.Enabled && slices.Contains(summary.Only, e.Key)
	default:
		return e.Enabled
	}
}

// Select returns the keys of the extensions that a recipe lists. One that the user has under the same name is used
// as the user has set it up. Each of the others is also returned as an extension of the chat's own.
func (s *Store) Select(listed []settings.Extension) (keys []string, own []chat.OwnExtension, _ error) {
	entries, err := s.All()
	for _, extension := range listed {
		key := keyFor(extension.Name)
		if namesBuiltin(extension, key) {
			for _, e := range entries {
				if e.standsInFor(key) {
					keys = append(keys, e.Key)
				}
			}
			continue
		}
		isSame := func(e Entry) bool { return e.Builtin == nil && (e.Key == key || keyFor(e.Name) == key) }
		if i := slices.IndexFunc(entries, isSame); i >= 0 {
			key = entries[i].Key
		} else {
			own = append(own, ForChat(extension))
		}
		keys = append(keys, key)
	}
	return keys, own, err
}

// Keys returns the keys of the extensions that a chat uses and that go by one of these names.
// With nil for the names, it returns them all.
func (s *Store) Keys(summary chat.Summary, names []string) (keys []string, _ error) {
	entries, err := s.UsedBy(summary)
	for _, e := range entries {
		if names == nil || slices.ContainsFunc(names, e.goesBy) {
			keys = append(keys, e.Key)
		}
	}
	return keys, err
}

func (e Entry) goesBy(name string) bool {
	key := keyFor(name)
	return key == keyFor(e.Key) || key == keyFor(e.Name) || e.standsInFor(key)
}
