package smallapp

import (
	_ "embed"
	"encoding/json"
	"maps"
	"regexp"

	"gander/backend/platform/sharedfile"
)

// stateSuffix is added to the name of the file that holds what the user has entered in an app.
const stateSuffix = ".entered"

// rememberScript defines the function remember, which restores what was entered and reports each change.
// It runs in the frame, which has no storage of its own.
//
//go:embed remember.js
var rememberScript string

// doctype matches the start of a page. A script before it would change how the page is laid out.
var doctype = regexp.MustCompile(`(?is)^\x{feff}?(?:\s|<!--.*?-->)*<!doctype[^>]*>`)

func (s Store) stateFile(name string) sharedfile.JSON[map[string]string] {
	return sharedfile.JSON[map[string]string]{Path: s.path(name) + stateSuffix, Changed: func() {}}
}

// Open returns an app's page as it is shown, which brings back what was entered and reports each change to that.
func (s Store) Open(name string) (string, error) {
	page, err := s.Read(name)
	if err != nil {
		return "", err
	}
	values, err := s.stateFile(name).Read()
	if err != nil {
		return "", err
	}
	// Marshal escapes "<", so no value can end the script.
	encoded, err := json.Marshal(values)
	start := len(doctype.FindString(page))
	script := "<script>{" + rememberScript + "remember(" + string(encoded) + ")}</script>"
	return page[:start] + script + page[start:], err
}

// Keep stores some of an app's values and drops others. The rest stay, since the app may be open twice.
func (s Store) Keep(name string, set map[string]string, dropped []string) error {
	if _, err := s.Read(name); err != nil {
		return err
	}
	return s.stateFile(name).Update(func(values *map[string]string) error {
		if *values == nil {
			*values = map[string]string{}
		}
		maps.Copy(*values, set)
		for _, key := range dropped {
			delete(*values, key)
		}
		return nil
	})
}
