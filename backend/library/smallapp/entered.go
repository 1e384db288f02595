package smallapp

import (
	_ "embed"
	"encoding/json"
	"maps"
	"regexp"

	"gander/backend/platform/sharedfile"
)

// entered marks the file of what the user has put into an app.
const entered = ".entered"

// remembering is a function that takes what was entered. It runs in the frame, which has no storage of its own.
//
//go:embed remember.js
var remembering string

// A script before the doctype would change how the page is laid out.
var doctype = regexp.MustCompile(`(?is)^\x{feff}?(?:\s|<!--.*?-->)*<!doctype[^>]*>`)

func (b Store) entered(name string) sharedfile.JSON[map[string]string] {
	return sharedfile.JSON[map[string]string]{Path: b.path(name) + entered, Changed: func() {}}
}

// Open returns an app's page as it is shown, which brings back what was entered and reports each change to that.
func (b Store) Open(name string) (string, error) {
	page, err := b.Read(name)
	if err != nil {
		return "", err
	}
	values, err := b.entered(name).Read()
	if err != nil {
		return "", err
	}
	encoded, err := json.Marshal(values) // This escapes "<", so no value can end the script.
	start := len(doctype.FindString(page))
	return page[:start] + "<script>{" + remembering + "remember(" + string(encoded) + ")}</script>" + page[start:], err
}

// Keep stores some of an app's values and drops others. The rest stay, since the app may be open twice.
func (b Store) Keep(name string, set map[string]string, dropped []string) error {
	if _, err := b.Read(name); err != nil {
		return err
	}
	return b.entered(name).Update(func(values *map[string]string) error {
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
