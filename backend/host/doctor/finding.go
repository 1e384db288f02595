package doctor

import (
	"gander/backend/chat"
	"gander/backend/platform/locale"
)

// A Finding is the answer to one question.
type Finding struct {
	// Check names the question for scripts, and is the same in every language.
	Check  string      `json:"check"`
	Status Status      `json:"status"`
	Phrase chat.Phrase `json:"phrase"`
	// Text is the phrase as a sentence, for those who have no locale files.
	Text   string      `json:"text"`
	Remedy chat.Remedy `json:"remedy,omitzero"`
	Detail string      `json:"detail,omitzero"`
}

// A Status is how a check has ended.
type Status string

const (
	// StatusWorks is for what was tried, and did what it should.
	StatusWorks Status = "works"
	// StatusNote is for what is missing and no fault, such as a model that cannot see.
	StatusNote    Status = "note"
	StatusSkipped Status = "skipped"
	StatusFailed  Status = "failed"
)

const detailBytes = 2000

func (f Finding) fitToShow(scrub func(string) string) Finding {
	for name, value := range f.Phrase.Values {
		f.Phrase.Values[name] = scrub(value)
	}
	f.Text = locale.Text(f.Phrase)
	// The detail is cut last, since half a key would not be recognised.
	f.Detail = chat.Head(scrub(f.Detail), detailBytes)
	return f
}

func works(check string, phrase chat.Phrase) Finding {
	return Finding{Check: check, Status: StatusWorks, Phrase: phrase}
}

func note(check string, phrase chat.Phrase) Finding {
	return Finding{Check: check, Status: StatusNote, Phrase: phrase}
}

func skipped(check string, phrase chat.Phrase) Finding {
	return Finding{Check: check, Status: StatusSkipped, Phrase: phrase}
}

// failed returns the finding for an error, with that problem's own sentence and button.
func failed(check string, err error) Finding {
	problem := chat.AsProblem(err)
	return Finding{
		Check:  check,
		Status: StatusFailed,
		Phrase: problem.Phrase,
		Remedy: problem.Remedy,
		Detail: problem.Detail,
	}
}
