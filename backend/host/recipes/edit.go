package recipes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gander/backend/chat"
	"gander/backend/library/recipe"
	"gander/backend/library/schedule"
	"gander/backend/platform/sharedfile"
)

// Save checks a recipe's text, and writes it over one of the user's own, or else as a new one. It returns its ref.
func (l *Library) Save(ref, text string) (string, error) {
	defer l.deps.Changed()
	if err := os.MkdirAll(l.folder(), 0o700); err != nil {
		return "", err
	}
	source, err := recipe.Parse(text, l.folder())
	if err != nil {
		return "", err
	}
	if !l.isOwn(ref) {
		ref = l.newPath(recipe.FileName(source.Shown.Title), text)
	}
	return ref, sharedfile.Update(ref, func([]byte) ([]byte, error) { return []byte(text), nil })
}

// newPath returns the first path for a name that is free, or that holds the same text.
func (l *Library) newPath(stem, text string) string {
	name := stem
	for n := 1; ; n++ {
		path := filepath.Join(l.folder(), name+".yaml")
		if old, err := os.ReadFile(path); err != nil || string(old) == text {
			return path
		}
		name = fmt.Sprintf("%s-%d", stem, n)
	}
}

// Edit is [Library.Save] for what the user has written, whose default values have to fit their parameters.
func (l *Library) Edit(ref, text string) (string, error) {
	source, err := recipe.Parse(text, l.folder())
	if err != nil {
		return "", err
	}
	for _, parameter := range source.Shown.Parameters {
		if !parameter.DefaultFits() {
			answer := *parameter.Default
			return "", chat.NewProblem("problem.usualAnswer", "answer", answer, "question", parameter.Description)
		}
	}
	// An imported schedule has no record yet of the questions that its values answer.
	if old, err := l.Open(ref, ""); err == nil && l.isOwn(ref) {
		if err := l.deps.Schedules.RecordQuestions(ref, Questions(old)); err != nil {
			return "", err
		}
	}
	return l.Save(ref, text)
}

// Questions returns what a recipe asks, by the keys of its parameters, in the form that a schedule remembers.
func Questions(source *recipe.Source) map[string]schedule.Question {
	questions := map[string]schedule.Question{}
	for _, parameter := range source.Shown.Parameters {
		questions[parameter.Key] = Question(parameter)
	}
	return questions
}

// Question returns what one parameter asks.
func Question(parameter recipe.Parameter) schedule.Question {
	return schedule.Question{
		Text:   strings.Join(strings.Fields(parameter.Description), " "),
		IsFile: parameter.Type == recipe.InputFile,
	}
}

// Text writes a form as YAML, with the extensions of the recipe that it was made from.
func (l *Library) Text(ref string, form recipe.Recipe) (string, error) {
	if source, err := l.Open(ref, ""); ref != "" && err == nil {
		form.Extensions = source.Shown.Extensions
	}
	return recipe.Marshal(form)
}

// Remove deletes one of the user's own recipes, or forgets the yes to another. A recipe that a schedule runs stays.
func (l *Library) Remove(ref string) error {
	all, err := l.deps.Schedules.Read()
	for _, planned := range all {
		if planned.Recipe == ref {
			return chat.NewProblem("problem.recipeScheduled", "name", planned.Title)
		}
	}
	if err == nil && l.isOwn(ref) {
		err = os.Remove(ref)
	}
	return errors.Join(err, l.updateAccepted(func(accepted map[string]string) { delete(accepted, ref) }))
}
