package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/library/recipe"
	"gander/backend/testkit"
)

const greetingRecipe = `title: Greet
description: Says hello
prompt: Greet {{ who }}
parameters: [{key: who, input_type: string, requirement: optional, default: all, description: Whom}]
`

func TestRecipeValidateNamesTheLineAndField(t *testing.T) {
	u := newUser(t)
	testkit.Write(t, u.folder, "greet.yaml", greetingRecipe)
	testkit.Write(t, u.folder, "faulty.yaml", greetingRecipe+"settings: {max_turns: many}\nactivities: one\n")
	out, _ := u.start("recipe", "validate", "greet").exits(0)
	testkit.Contains(t, out, "greet.yaml is a valid recipe")
	_, errOut := u.start("recipe", "validate", "faulty.yaml").exits(exitFailed)
	testkit.Contains(
		t,
		errOut,
		"line 5, settings.max_turns: must be a whole number",
		"line 6, activities: must be a list",
	)

	out, _ = u.start("recipe", "list", "--format", "json").exits(0)
	var listed []listedRecipe
	testkit.OK(t, json.Unmarshal([]byte(out), &listed))
	testkit.Equal(
		t,
		[]any{listed[0].Fault != "", listed[1].Title, listed[len(listed)-1].Name},
		[]any{true, "Greet", "write-letter"},
	)
	u.start("recipe", "list", "--format", "xml").exits(exitUsage)
}

func TestRecipeDeeplinkHoldsTheRecipe(t *testing.T) {
	u := newUser(t)
	testkit.Write(t, u.folder, "greet.yaml", greetingRecipe)
	out, _ := u.start("recipe", "deeplink", "greet", "--param", "who=a, b=c").exits(0)
	source, values, err := recipe.FromLink(out)
	testkit.OK(t, err)
	testkit.Equal(t, []string{source.Shown.Title, values["who"]}, []string{"Greet", "a, b=c"})
	u.start("recipe", "deeplink", "greet", "--param", "who").exits(exitUsage)
}

func TestExplainingARecipeShowsAllThatWouldRun(t *testing.T) {
	const runs = "extensions: [{type: stdio, name: s, cmd: server, args: [a b], env_keys: [KEY]}]\n" +
		"retry: {max_retries: 1, checks: [{type: shell, command: first}], on_failure: second}\n"
	source, err := recipe.Parse(greetingRecipe+runs, "")
	testkit.OK(t, err)
	testkit.Contains(
		t,
		explainRecipe(source),
		"who (string, optional): Whom",
		`server "a b"`,
		"secrets: KEY",
		"first",
		"second",
	)

	source, err = recipe.Parse(greetingRecipe+"{% if who == 'me' %}\n"+runs+"{% endif %}", "")
	testkit.OK(t, err)
	testkit.Contains(t, explainRecipe(source), strings.Split(runs, "\n")...)
}

func TestRunFollowsARecipeAndPrintsItsFinalOutputLast(t *testing.T) {
	u := newUser(t, testkit.Use(testkit.Tool("delegate", "instructions", "Count")), testkit.Say("The sub-task's words"),
		testkit.Use(testkit.Tool(chat.FinalTool, "count", 3)), done)
	testkit.Write(t, u.folder, "count.yaml", `title: Count
description: Counts things
prompt: Count the {{ what }}
parameters: [{key: what, input_type: string, requirement: required, description: What to count}]
response: {json_schema: {type: object, properties: {count: {type: integer}}}}
`)
	out, _ := u.run(0, "--recipe", "count", "--explain")
	testkit.Contains(t, out, "Counts things", "What to count")
	out, _ = u.run(0, "--recipe", "count", "--render-recipe", "--params", "what=figs")
	testkit.Contains(t, out, "Count the figs")
	_, errOut := u.run(exitFailed, "--recipe", "count")
	testkit.Contains(t, errOut, "what")
	u.run(exitUsage, "--recipe", "count", "--params", "figs")

	out, _ = u.run(0, "--recipe", "count.yaml", "--params", "what=a=b")
	testkit.Equal(
		t,
		[]any{out, u.model.Last().Texts("user")},
		[]any{"All done.\n{\"count\":3}\n", []string{"Count the a=b"}},
	)
}
