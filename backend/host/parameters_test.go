package host

import (
	"fmt"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/library/schedule"
	"gander/backend/testkit"
)

// asking returns a recipe whose questions have the keys answer_1, answer_2 and so on.
func asking(questions ...string) string {
	var marks, parameters []string
	for i, question := range questions {
		marks = append(marks, fmt.Sprintf("<{{ answer_%d }}>", i+1))
		parameters = append(parameters, fmt.Sprintf("{key: answer_%d, requirement: required, %s}", i+1, question))
	}
	return fmt.Sprintf(
		"title: Mail\ndescription: Mails\nprompt: Write %s\nparameters: [%s]\n",
		strings.Join(marks, " "),
		strings.Join(parameters, ", "),
	)
}

const toWhom = "input_type: string, description: To whom"

func TestAScheduleKeepsOnlyTheAnswersThatStillHold(t *testing.T) {
	for name, edit := range map[string]struct{ recipe, sent, open string }{
		"removed":                 {recipe: asking(), sent: "Write"},
		"added with an answer":    {recipe: asking(toWhom, "input_type: number, description: Pages, default: 2"), sent: "Write <Ana> <2>"},
		"added":                   {recipe: asking(toWhom, "input_type: number, description: Pages"), open: "Pages"},
		"replaced":                {recipe: asking("input_type: string, description: Which city"), open: "Which city"},
		"replaced with an answer": {recipe: asking("input_type: string, description: Which city, default: Oslo"), open: "Which city"},
		"of another kind":         {recipe: asking("input_type: date, description: To whom"), open: "To whom"},
		"now a file":              {recipe: asking("input_type: file, description: To whom"), open: "To whom"},
	} {
		for _, isRecorded := range []bool{true, false} {
			t.Run(fmt.Sprint(name, " ", isRecorded), func(t *testing.T) {
				c := newClient(t, done)
				ref, err := c.Recipes.Edit("", asking(toWhom))
				testkit.OK(t, err)
				planned, err := c.Schedules.Save(
					schedule.Schedule{
						Recipe: ref,
						Values: map[string]string{"answer_1": "Ana"},
						Folder: c.folder,
						Times:  schedule.Times{Cron: "0 9 * * 1"},
					},
				)
				testkit.OK(t, err)
				if isRecorded {
					testkit.Write(t, c.Profile.RecipesFolder(), "mail.yaml", edit.recipe) // It is edited by hand.
				} else {
					planned.Questions = nil
					_, err = c.scheduleStore.Save(planned, c.Schedules.Now())
					testkit.OK(t, err)
					_, err = c.Recipes.Edit(ref, edit.recipe)
					testkit.OK(t, err)
				}

				planned, err = c.Schedules.Get(planned.ID)
				testkit.OK(t, err)
				problem := c.Schedules.CheckParameters(planned).Problem
				id, err := c.Schedules.RunNow(planned.ID, false)
				if edit.open != "" {
					testkit.Problem(t, err, "problem.scheduleQuestions")
					testkit.Equal(t, problem.Phrase.Values["questions"], edit.open)
					return
				}
				testkit.OK(t, err)
				c.ends(id, chat.ReasonDone)
				testkit.Equal(t, []any{problem == nil, c.view(id).Entries[0].Prompt}, []any{true, edit.sent})
			})
		}
	}
}

func TestAUsualAnswerHasToFitItsQuestion(t *testing.T) {
	c := newClient(t)
	for _, unfit := range []string{"number, default: many", "date, default: 31.3.2026", "boolean, default: maybe", "select, options: [a, b], default: c"} {
		_, err := c.Recipes.Edit("", asking("description: Which, input_type: "+unfit))
		testkit.Problem(t, err, "problem.usualAnswer")
	}
	for written, want := range map[string]string{`boolean, default: "Yes"`: "true", "boolean, default: Nein": "false", "select, options: [Oslo], default: oslo": "Oslo", `number, default: ""`: ""} {
		ref, err := c.Recipes.Edit("", asking("description: Which, input_type: "+written))
		testkit.OK(t, err)
		source, err := c.Recipes.Trusted(ref, "")
		testkit.OK(t, err)
		filled, err := c.Recipes.Render(source, nil, "", nil)
		testkit.OK(t, err)
		testkit.Equal(
			t,
			[]any{*source.Shown.Parameters[0].Default, filled.Prompt, source.Plain},
			[]any{want, "Write <" + want + ">", true},
		)
	}
}
