package main

import (
	"maps"
	"testing"

	"gander/backend/library/recipe"
)

func TestEachCheckFailsOnAnUntouchedFolderAndPassesOnARightAnswer(t *testing.T) {
	names := map[string]bool{}
	for _, task := range tasks() {
		names[task.Name] = true
		if task.Passes(Outcome{task.Before, "Done. " + task.Prompt}) {
			t.Errorf("%s passes untouched", task.Name)
		}
		right := Outcome{task.with(task.After), task.Right.Answer}
		maps.Copy(right.Files, task.Right.Files)
		if !task.Passes(right) {
			t.Errorf("%s fails on a right answer", task.Name)
		}
		if task.Passes(Outcome{Files{}, right.Answer}) {
			t.Errorf("%s passes with its folder emptied", task.Name)
		}
	}
	if len(names) != 20 {
		t.Errorf("there are %d tasks", len(names))
	}
}

func TestTheRecipesAreValid(t *testing.T) {
	for _, name := range []string{"explain-failure", "compare-runs"} {
		if _, err := recipe.Open("recipes/" + name + ".yaml"); err != nil {
			t.Error(err)
		}
	}
}

func TestATranscriptIsReadPastABanner(t *testing.T) {
	var result Result
	result.read([]byte(`Starting {now}
{"messages":[{"role":"user","content":[{"type":"text","text":"Hi"}]},{"role":"assistant","content":[{"type":"toolRequest"},{"type":"toolRequest"}]},
{"role":"assistant","content":[{"type":"text","text":"Done"}]}],"metadata":{"input_tokens":30,"output_tokens":4}}`))
	if result != (Result{Steps: 2, Input: 30, Output: 4, Answer: "Done"}) {
		t.Errorf("%+v", result)
	}
}
