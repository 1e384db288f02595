package chat

import (
	"errors"
	"fmt"
	"strings"
)

// A Phrase is a sentence for the user, in no language yet: a key into the
// locale files, and the values for its blanks.
type Phrase struct {
	Key    string            `json:"key"`
	Values map[string]string `json:"values,omitzero"`
}

// NewPhrase makes a phrase from a key and alternating names and values.
func NewPhrase(key string, pairs ...string) Phrase {
	phrase := Phrase{Key: key}
	if len(pairs) > 0 {
		phrase.Values = map[string]string{}
	}
	for i := 0; i+1 < len(pairs); i += 2 {
		phrase.Values[pairs[i]] = pairs[i+1]
	}
	return phrase
}

// A Problem is an error fit to show: a sentence, a button, and the technical
// cause for those who open "Details".
type Problem struct {
	Phrase Phrase `json:"phrase"`
	Remedy Remedy `json:"remedy,omitzero"`
	Detail string `json:"detail,omitzero"`
	// Calm marks news that is no failure.
	Calm bool `json:"calm,omitzero"`
}

// A Remedy is the button beside a problem.
type Remedy string

const (
	RemedyKey        Remedy = "key"
	RemedyModel      Remedy = "model"
	RemedyNetwork    Remedy = "network"
	RemedyExtensions Remedy = "extensions"
	RemedySettings   Remedy = "settings"
	RemedyFolder     Remedy = "folder"
	RemedyPlugins    Remedy = "plugins"
	RemedyRecipes    Remedy = "recipes"
	RemedyBackup     Remedy = "backup"
	// RemedyAccount is for a limit of the user's account with a service. It leads to that account, or to another model.
	RemedyAccount Remedy = "account"
	// RemedySignIn signs in to ChatGPT, and RemedyPlan opens its page of the plan's limits.
	RemedySignIn Remedy = "signIn"
	RemedyPlan   Remedy = "plan"
	// RemedyLimits marks a spending limit, which pauses a task and does not fail it.
	RemedyLimits Remedy = "limits"
)

// NewProblem makes a problem from the arguments of [NewPhrase].
func NewProblem(key string, pairs ...string) *Problem {
	return &Problem{Phrase: NewPhrase(key, pairs...)}
}

// Because records the technical cause.
func (p *Problem) Because(cause error) *Problem {
	p.Detail = cause.Error()
	// The text of another problem begins with its key and values, which mean nothing to a reader.
	if inner, ok := errors.AsType[*Problem](cause); ok && inner.Detail != "" {
		p.Detail = strings.Replace(p.Detail, inner.Error(), inner.Detail, 1)
	}
	return p
}

// Offer sets the button.
func (p *Problem) Offer(remedy Remedy) *Problem {
	p.Remedy = remedy
	return p
}

func (p *Problem) Error() string {
	return fmt.Sprintf("%s %v %s", p.Phrase.Key, p.Phrase.Values, p.Detail)
}

// AsProblem returns the problem inside err, or a general one with err as its detail.
func AsProblem(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	return NewProblem("problem.unexpected").Because(err)
}

// IsProblem reports whether err is the problem with this key.
func IsProblem(err error, key string) bool {
	problem, ok := errors.AsType[*Problem](err)
	return ok && problem.Phrase.Key == key
}
