// Package doctor tries what Gander relies on, for real, and says in sentences what works.
//
// It downloads nothing. Each check works on things that it has made itself, and removes them.
package doctor

import (
	"context"
	"os"
	"runtime"
	"slices"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/platform/locale"
	"gander/backend/platform/profile"
)

// A Step tries one part of the computer, and has one finding or several.
type Step struct {
	// Doing says what is being tried.
	Doing chat.Phrase
	Try   func(ctx context.Context) []Finding
}

// Run takes the steps in order, and calls show before each. If ctx ends, the report has the steps that were finished.
// scrub takes the secrets out of what programs and services have said.
func Run(ctx context.Context, steps []Step, scrub func(string) string, show func(Progress)) Report {
	report := Report{
		Time:     time.Now(),
		Version:  profile.Version,
		System:   runtime.GOOS + "/" + runtime.GOARCH,
		Findings: []Finding{},
	}
	for done, step := range steps {
		show(Progress{Doing: step.Doing, Done: done, Total: len(steps), Findings: slices.Clone(report.Findings)})
		findings := step.Try(ctx)
		// What was cut short has not failed.
		if ctx.Err() != nil {
			report.Stopped = true
			break
		}
		for _, finding := range findings {
			report.Findings = append(report.Findings, finding.fitToShow(scrub))
		}
	}
	return report
}

// Progress is how far a run has come.
type Progress struct {
	Doing    chat.Phrase `json:"doing"`
	Done     int         `json:"done"`
	Total    int         `json:"total"`
	Findings []Finding   `json:"findings"`
}

// A Report is the result of one run.
type Report struct {
	Time     time.Time `json:"time"`
	Version  string    `json:"version"`
	System   string    `json:"system"`
	Stopped  bool      `json:"stopped"`
	Findings []Finding `json:"findings"`
}

// HasFailure reports whether anything that was tried does not work.
func (r Report) HasFailure() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Status == StatusFailed })
}

// ReachedLimit reports whether a spending limit has kept the model from being tried to the end.
func (r Report) ReachedLimit() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Remedy == chat.RemedyLimits })
}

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
	// It is cut last, since half a key would not be recognised.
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

// failed keeps a problem's own sentence and button.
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

// scratch makes a folder in parent, or among the system's temporary files if that is empty.
func scratch(parent string) (folder string, remove func(), err error) {
	if parent != "" {
		err = os.MkdirAll(parent, 0o700)
	}
	if err == nil {
		folder, err = os.MkdirTemp(parent, "gander-check-")
	}
	if err != nil {
		return "", nil, noRoom(err)
	}
	// The sandbox and undo take only paths without links.
	return disk.Real(folder), func() { _ = os.RemoveAll(folder) }, nil
}

// write makes files by their paths.
func write(files map[string]string) error {
	for path, content := range files {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return noRoom(err)
		}
	}
	return nil
}

func noRoom(cause error) error { return chat.NewProblem("doctor.noRoom").Because(cause) }
