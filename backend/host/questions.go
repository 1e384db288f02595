package host

import (
	"strings"

	"gander/backend/chat"
	"gander/backend/library/recipe"
	"gander/backend/library/schedule"
)

// ParameterCheck are a schedule's values, held against what its recipe asks now.
type ParameterCheck struct {
	// Values holds those that still answer the question that they were given for.
	Values map[string]string `json:"values"`
	// Problem is why the schedule cannot run as it is.
	Problem *chat.Problem `json:"problem,omitzero"`
}

// CheckParameters says whether a schedule still fits its recipe.
func (s *Schedules) CheckParameters(planned schedule.Schedule) ParameterCheck {
	recipes := s.host.Recipes
	source, err := recipes.open(planned.Recipe, planned.Folder)
	if err != nil {
		return ParameterCheck{planned.Values, chat.AsProblem(err)}
	}
	answers := answersTo(source, planned)
	switch {
	case !recipes.listed(planned.Recipe, source, nil).Trusted:
		answers.Problem = chat.NewProblem("problem.recipeUnseen", "name", source.Shown.Title).Offer(chat.RemedyRecipes)
	case source.Plain && strings.TrimSpace(source.Shown.Prompt) == "":
		answers.Problem = chat.NewProblem("problem.recipeNoPrompt")
	}
	return answers
}

// answersTo drops the answer to a question that has gone, and never gives one to a question that has taken its key.
func answersTo(source *recipe.Source, planned schedule.Schedule) ParameterCheck {
	answers := ParameterCheck{Values: map[string]string{}}
	var open []string
	for _, parameter := range source.Shown.Parameters {
		value, isAnswered := planned.Values[parameter.Key]
		asked, isRecorded := planned.Questions[parameter.Key]
		switch {
		case isAnswered && parameter.Fits(value) && (!isRecorded || asked == questionOf(parameter)):
			answers.Values[parameter.Key] = parameter.AsAnswered(value)
		case isAnswered || parameter.Default == nil:
			open = append(open, questionOf(parameter).Text)
		}
	}
	if open != nil {
		answers.Problem = chat.NewProblem("problem.scheduleQuestions", "questions", strings.Join(open, " · "))
	}
	return answers
}

func questionOf(parameter recipe.Parameter) schedule.Question {
	return schedule.Question{
		Text:   strings.Join(strings.Fields(parameter.Description), " "),
		IsFile: parameter.Type == recipe.InputFile,
	}
}

func questionsOf(source *recipe.Source) map[string]schedule.Question {
	questions := map[string]schedule.Question{}
	for _, parameter := range source.Shown.Parameters {
		questions[parameter.Key] = questionOf(parameter)
	}
	return questions
}

// Edit is [Recipes.Save] for what the user has written, whose usual answers have to fit their questions.
func (r *Recipes) Edit(ref, text string) (string, error) {
	source, err := recipe.Parse(text, r.folder())
	if err != nil {
		return "", err
	}
	for _, parameter := range source.Shown.Parameters {
		if !parameter.DefaultFits() {
			return "", chat.NewProblem(
				"problem.usualAnswer",
				"answer",
				*parameter.Default,
				"question",
				parameter.Description,
			)
		}
	}
	// A schedule that was brought over has no record yet of what its answers are to.
	if old, err := r.open(ref, ""); r.isOwn(ref) && err == nil {
		if err := r.host.Schedules.Book.RecordQuestions(ref, questionsOf(old)); err != nil {
			return "", err
		}
	}
	return r.Save(ref, text)
}
