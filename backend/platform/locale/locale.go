// Package locale holds the sentences that the back end says. The window
// translates phrases itself, from the same files; this package serves the
// terminal, the native menus, and the few texts that Gander writes into a chat.
package locale

import (
	"cmp"
	"embed"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	system "github.com/jeandeaual/go-locale"

	"gander/backend/chat"
)

//go:embed *.json
var files embed.FS

// Languages lists those that Gander speaks.
func Languages() []string { return []string{"en", "ar", "de", "es", "fr", "ja", "zh"} }

func load(language string) (sentences map[string]string) {
	// A test ensures that each language's file is there and can be parsed.
	data, _ := files.ReadFile(language + ".json")
	_ = json.Unmarshal(data, &sentences)
	return sentences
}

var english = sync.OnceValue(func() map[string]string { return load("en") })

// spoken holds the sentences in use, or nil for English. A process has one user, and so one language.
var spoken atomic.Pointer[map[string]string]

// Resolve returns the chosen language, or else the first of the system's that Gander speaks.
func Resolve(chosen string) string {
	if slices.Contains(Languages(), chosen) {
		return chosen
	}
	// If the system's languages cannot be read, the language is English.
	preferred, _ := system.GetLocales()
	for _, tag := range preferred {
		if language, _, _ := strings.Cut(strings.ToLower(tag), "-"); slices.Contains(Languages(), language) {
			return language
		}
	}
	return "en"
}

// chosenLanguage is what [Speak] was last given.
var chosenLanguage atomic.Pointer[string]

// Preferred returns the user's languages as tags such as "pl-PL": the one chosen for Gander, and then the system's.
func Preferred() []string {
	// If the system's languages cannot be read, there are none.
	preferred, _ := system.GetLocales()
	if chosen := chosenLanguage.Load(); chosen != nil && slices.Contains(Languages(), *chosen) {
		return append([]string{*chosen}, preferred...)
	}
	return preferred
}

// Speak sets the language from now on; see [Resolve].
func Speak(chosen string) {
	chosenLanguage.Store(&chosen)
	if language := Resolve(chosen); language == "en" {
		spoken.Store(nil)
	} else {
		spoken.Store(new(load(language)))
	}
}

// Text returns a phrase as a sentence, or its key if there is none.
func Text(phrase chat.Phrase) string {
	translated := *cmp.Or(spoken.Load(), new(map[string]string))
	var pairs []string
	for name, value := range phrase.Values {
		pairs = append(pairs, "{{"+name+"}}", value)
	}
	sentence := cmp.Or(translated[phrase.Key], english()[phrase.Key], phrase.Key)
	return strings.NewReplacer(pairs...).Replace(sentence)
}

// Action returns a call in words. A batch of several files has sentences of its own.
func Action(action chat.Action, tense string) string {
	key := "action." + string(action.Verb) + "." + tense
	if _, known := english()[key+"Batch"]; known && action.Object == "" {
		key += "Batch"
	}
	number := ""
	if action.Of > 0 {
		number = strconv.Itoa(action.Count) + "/" + strconv.Itoa(action.Of) + " "
		// The count is of those that are done, however the call ended.
		key = "action." + string(action.Verb) + ".doneBatch"
	} else if action.Count > 0 {
		number = strconv.Itoa(action.Count) + " "
	}
	text := Text(chat.NewPhrase(key, "object", action.Object, "number", number))
	if action.Names != "" {
		text += " · " + action.Names
	}
	if action.Source != "" {
		text += " · " + action.Source
	}
	return text
}

// Step returns a call with its outcome, on one line.
func Step(action chat.Action, result chat.Result) string {
	action = *cmp.Or(result.Action, &action)
	if result.Outcome == chat.OutcomeDone {
		return "✓ " + Action(action, "done")
	}
	return "✗ " + Action(action, "todo") + " (" + Text(chat.NewPhrase("outcome."+string(result.Outcome))) + ")"
}

// Explain returns a problem's sentence, with its cause indented below.
func Explain(problem *chat.Problem) string {
	text := Text(problem.Phrase)
	if detail := strings.TrimSpace(problem.Detail); detail != "" {
		text += "\n  " + strings.ReplaceAll(detail, "\n", "\n  ")
	}
	return text
}
