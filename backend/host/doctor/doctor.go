// Package doctor tries what Gander relies on, for real, and says in sentences what works.
//
// A check-up is a list of steps, and a [Doctor] runs it. It downloads nothing.
// Each step works on things that it has made itself, and removes them.
package doctor

import (
	"context"
	"runtime"
	"slices"
	"time"

	"gander/backend/chat"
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
