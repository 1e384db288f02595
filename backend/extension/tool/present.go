package tool

import (
	"encoding/json"

	"gander/backend/chat"
	"gander/backend/safety/fence"
)

// maxObjectLength is how much of a text the row of a call shows.
const maxObjectLength = 80

// A Presenter puts a tool's calls into plain words, from their arguments alone.
// Both functions must cope with arguments that the tool itself would refuse.
type Presenter struct {
	Describe func(folder string, arguments json.RawMessage) chat.Action
	Plan     func(within *fence.Fence, arguments json.RawMessage) Plan
}

// TextAction returns the action of a call that is about some text, such as a query. The text is shortened to fit a row.
func TextAction(verb chat.Verb, text string) chat.Action {
	return chat.Action{Verb: verb, Object: chat.Excerpt(text, maxObjectLength)}
}

// TextPlan returns the plan of a call that touches no file. Its dialog shows the whole text.
func TextPlan(text string) Plan {
	return Plan{Preview: chat.Preview{Fields: []chat.Field{{Value: text}}}}
}

// PresentVerb presents each call by its verb alone. It is for a tool whose schema comes from outside.
func PresentVerb(verb chat.Verb) Presenter {
	return Presenter{
		Describe: func(string, json.RawMessage) chat.Action { return chat.Action{Verb: verb} },
		Plan:     func(*fence.Fence, json.RawMessage) Plan { return TextPlan("") },
	}
}
