package schedules

import (
	"strings"

	"gander/backend/chat"
	"gander/backend/host/recipes"
	"gander/backend/library/recipe"
	"gander/backend/library/schedule"
)

// A ParameterCheck is a schedule's values, held against what its recipe asks now.
type ParameterCheck struct {
	// Values holds those that still answer the question that they were given for.
	Values map[string]string `json:"values"`
	// Problem is why the schedule cannot run as it is.
	Problem *chat.Problem `json:"problem,omitzero"`
}

// CheckParameters says whether a schedule still fits its recipe.
func (s *Scheduler) CheckParameters(planned schedule.Schedule) ParameterCheck {
	source, err := s.deps.Recipes.Open(planned.Recipe, planned.Folder)
	if err != nil {
		return ParameterCheck{Values: planned.Values, Problem: chat.AsProblem(err)}
	}
	check := checkValues(source, planned)
	switch {
	case !s.deps.Recipes.IsTrusted(planned.Recipe, source):
		check.Problem = chat.NewProblem("problem.recipeUnseen", "name", source.Shown.Title).Offer(chat.RemedyRecipes)
	case source.Plain && strings.TrimSpace(source.Shown.Prompt) == "":
		check.Problem = chat.NewProblem("problem.recipeNoPrompt")
	}
	return check
}

// checkValues drops the answer to a question that has gone, and never gives it to a question that has taken its key.
func checkValues(source *recipe.Source, planned schedule.Schedule) ParameterCheck {
	check := ParameterCheck{Values: map[string]string{}}
	var unanswered []string
	for _, parameter := range source.Shown.Parameters {
		question := recipes.Question(parameter)
		value, isAnswered := planned.Values[parameter.Key]
		asked, isRecorded := planned.Questions[parameter.Key]
		isSameQuestion := !isRecorded || asked == question
		switch {
		case isAnswered && parameter.Fits(value) && isSameQuestion:
			check.Values[parameter.Key] = parameter.AsAnswered(value)
		case isAnswered || parameter.Default == nil:
			unanswered = append(unanswered, question.Text)
		}
	}
	if unanswered != nil {
		check.Problem = chat.NewProblem("problem.scheduleQuestions", "questions", strings.Join(unanswered, " · "))
	}
	return check
}
