package chat

import "slices"

// A Request is something that waits for the user. Exactly one field after SubTask is set, and
// [Request.Kind] says which.
type Request struct {
	ID     string `json:"id"`
	ChatID string `json:"chatId"`
	// SubTask is the title of the sub-task that asks, if it is not the chat itself.
	SubTask      string          `json:"subTask,omitzero"`
	Approval     *Approval       `json:"approval,omitzero"`
	Question     *Question       `json:"question,omitzero"`
	ClientAction *ClientAction   `json:"clientAction,omitzero"`
	Elicitation  *Elicitation    `json:"elicitation,omitzero"`
	Sampling     *Sampling       `json:"sampling,omitzero"`
	Suggestion   *Suggestion     `json:"suggestion,omitzero"`
	Password     *PasswordPrompt `json:"password,omitzero"`
}

// A RequestKind says what a [Request] asks for. Each is the JSON name of the field that holds the details.
//
// Every client switches on it under an "exhaustive:enforce" comment, so the linter finds a client that lacks a case.
type RequestKind string

const (
	RequestApproval     RequestKind = "approval"
	RequestQuestion     RequestKind = "question"
	RequestClientAction RequestKind = "clientAction"
	RequestElicitation  RequestKind = "elicitation"
	RequestSampling     RequestKind = "sampling"
	RequestSuggestion   RequestKind = "suggestion"
	RequestPassword     RequestKind = "password"
)

// Kind returns what the request asks for, or "" if it carries nothing.
func (r Request) Kind() RequestKind {
	switch {
	case r.Approval != nil:
		return RequestApproval
	case r.Question != nil:
		return RequestQuestion
	case r.ClientAction != nil:
		return RequestClientAction
	case r.Elicitation != nil:
		return RequestElicitation
	case r.Sampling != nil:
		return RequestSampling
	case r.Suggestion != nil:
		return RequestSuggestion
	case r.Password != nil:
		return RequestPassword
	default:
		return ""
	}
}

// An Approval asks whether one or more calls of the same tool may run.
type Approval struct {
	// Action sums up all the calls. It is unset if each has its own.
	Action   *Action   `json:"action,omitzero"`
	Previews []Preview `json:"previews"`
	// Folders are those outside the chat's own that the calls would use.
	Folders []string `json:"folders"`
	// Changed is how the tool differs from the one that the user had allowed, as the hunks of a diff.
	Changed string `json:"changed"`
	// Warnings hold for all the calls.
	Warnings []Effect `json:"warnings"`
	// Undo says whether what they do can be taken back.
	Undo Effect `json:"undo"`
	// Offers are the ways not to be asked again, the narrowest first. Each is a list of grants.
	Offers [][]Grant `json:"offers"`
	// Outside is set if the action's source is an outside agent, and not an extension.
	Outside bool `json:"outside,omitzero"`
}

// PermanentOffer returns the index of the narrowest offer that holds in every chat, or -1 if there is none.
// A client that has only one "always" button takes this one.
func (a Approval) PermanentOffer() int {
	return slices.IndexFunc(a.Offers, func(grants []Grant) bool { return grants[0].ChatID == "" })
}

// A Question is asked by the model. The user picks a choice or writes an answer.
type Question struct {
	Text    string   `json:"text"`
	Choices []string `json:"choices"`
}

// A Sampling asks whether an extension may put a text to the chat's model.
type Sampling struct {
	// Source is the extension's title.
	Source string `json:"source"`
	Text   string `json:"text"`
}

// A Suggestion asks whether to turn on an extension that the model has proposed.
type Suggestion struct {
	Name    string `json:"name"`
	About   string `json:"about"`
	Builtin bool   `json:"builtin"`
	// Proposal is the extension's id in the catalogue, if it has to be added first. The window does that before it
	// answers.
	Proposal string `json:"proposal"`
}

// A PasswordPrompt asks for the password of a locked file.
type PasswordPrompt struct {
	File string `json:"file"`
	// WasWrong is set if the answer before did not open the file.
	WasWrong bool `json:"wasWrong,omitzero"`
}

// A ClientAction is work that only the window can do. Exactly one field is set.
type ClientAction struct {
	OpenLink string `json:"openLink,omitzero"`
	OpenFile string `json:"openFile,omitzero"`
	Copy     string `json:"copy,omitzero"`
}

// An Answer settles a request.
type Answer struct {
	Choice Choice `json:"choice"`
	// Offer is the index in [Approval.Offers] of the offer that ChoiceAlways takes.
	Offer int `json:"offer,omitzero"`
	// Text is the note that goes with a "no", the answer to a question, or why a client action failed.
	Text string `json:"text,omitzero"`
	// Values holds a filled-in form, by the names of its inputs. Only InputSeveral has more than one.
	Values map[string][]string `json:"values,omitzero"`
	// Password answers a [PasswordPrompt]. It must never be stored, logged or shown to a model.
	Password string `json:"password,omitzero"`
}

// A Choice is the gist of an answer.
type Choice string

const (
	ChoiceYes    Choice = "yes"
	ChoiceAlways Choice = "always"
	ChoiceNo     Choice = "no"
)
