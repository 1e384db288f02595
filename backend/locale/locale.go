// Package locale holds the sentences that the back end says. The window
// translates phrases itself, from the same file; this package serves the
// terminal and the native menus.
package locale

import (
	_ "embed"
	"encoding/json"
	"strconv"
	"strings"
	"sync"

	"gander/backend/chat"
)

//go:embed en.json
var englishFile []byte

var english = sync.OnceValue(func() map[string]string {
	var sentences map[string]string
	if err := json.Unmarshal(englishFile, &sentences); err != nil {
		panic(err) // the file is part of the program
	}
	return sentences
})

// Text returns a phrase as a sentence, or its key if there is none.
func Text(phrase chat.Phrase) string {
	sentence, known := english()[phrase.Key]
	if !known {
		return phrase.Key
	}
	var pairs []string
	for name, value := range phrase.Values {
		pairs = append(pairs, "{{"+name+"}}", value)
	}
	return strings.NewReplacer(pairs...).Replace(sentence)
}

// Action returns a call in words. A batch of several files has sentences of its own.
func Action(action chat.Action, tense string) string {
	key := "action." + string(action.Verb) + "." + tense
	if _, known := english()[key+"Batch"]; known && action.Object == "" {
		key += "Batch"
	}
	number := ""
	if action.Count > 0 {
		number = strconv.Itoa(action.Count) + " "
	}
	text := Text(chat.Say(key, "object", action.Object, "number", number))
	if action.Source != "" {
		text += " · " + action.Source
	}
	return text
}
