package tasks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"

	"gander/backend/builtin/developer"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/model/provider"
)

// The model is shown so much of the end of a failed check's output.
const checkOutputBytes = 4000

// activeRecipes returns the recipes that make demands of a chat's latest message: the chat's own if that is its
// first message, and those that were typed as the message or while it was worked on.
func activeRecipes(summary chat.Summary, entries []chat.Entry) []chat.RecipeRef {
	var refs []chat.RecipeRef
	if summary.Recipe != nil && chat.IsFirstTask(entries) {
		refs = append(refs, *summary.Recipe)
	}
	for _, entry := range chat.Latest(entries) {
		if isTypedRecipe(entry) {
			refs = append(refs, *entry.Hint.Recipe)
		}
	}
	return refs
}

func isTypedRecipe(entry chat.Entry) bool { return entry.Hint != nil && entry.Hint.Recipe != nil }

// requiredSchema returns the schema that the answer to the latest message must fit, if there is one.
func requiredSchema(summary chat.Summary, entries []chat.Entry) string {
	schema := ""
	for _, ref := range activeRecipes(summary, entries) {
		schema = cmp.Or(ref.Schema, schema)
	}
	return schema
}

// finalTool returns the tool that takes the answer which a recipe asks for, if it fits the schema.
func finalTool(schema string) tool.Tool {
	return tool.Tool{
		Tool: provider.Tool{
			Name:        chat.FinalTool,
			Description: "Give your final answer. You must call this once before you finish.",
			Schema:      json.RawMessage(schema),
		},
		Presenter: tool.PresentVerb(chat.VerbAnswer),
		Approval:  tool.ApprovalNotNeeded,
		Offer:     tool.OfferAlways,
		Call: func(_ context.Context, call tool.Invocation) (tool.Output, error) {
			wanted := tool.DecodeLoosely[jsonschema.Schema]([]byte(schema))
			// The library knows only some drafts by name.
			wanted.Schema = ""
			resolved, err := wanted.Resolve(nil)
			if err == nil {
				err = resolved.Validate(tool.DecodeLoosely[any](call.Arguments))
			}
			return tool.Output{Text: "Accepted. Now finish with one short sentence."}, err
		},
	}
}

// runRecipeChecks runs one recipe's checks. If one fails, it returns the entries that have the model try again.
func (s *stepper) runRecipeChecks(ctx context.Context, rules *chat.Retry, entries []chat.Entry) ([]chat.Entry, error) {
	for _, check := range rules.Checks {
		result, err := s.runRecipeCommand(ctx, check, rules.Timeout)
		if err != nil {
			return nil, err
		}
		if result.Outcome == chat.OutcomeDone {
			continue
		}
		failure := check + "\n" + chat.Tail(result.Text, checkOutputBytes)
		if result.Outcome != chat.OutcomeFailed {
			return nil, chat.NewProblem("problem.checkNotRun").Because(errors.New(failure))
		}
		if tries := chat.Nudges(entries, chat.FailedCheck) + 1; tries > rules.MaxRetries {
			problem := chat.NewProblem("problem.checkFailed", "number", strconv.Itoa(tries))
			return nil, problem.Because(errors.New(failure))
		}
		if rules.OnFailure != "" {
			_, err = s.runRecipeCommand(ctx, rules.OnFailure, rules.OnFailureTimeout)
		}
		return tryAgain(entries, failure), err
	}
	return nil, nil
}

// tryAgain returns the entries that follow a failed check. The model begins anew, and knows only the message and that
// check. But in a chat that holds more than the recipe, it forgets nothing.
func tryAgain(entries []chat.Entry, failure string) []chat.Entry {
	latest := chat.Latest(entries)
	check := "<check>\n" + failure + "\n</check>"
	if slices.ContainsFunc(latest, isTypedRecipe) {
		return []chat.Entry{chat.Nudge(chat.FailedCheck, check)}
	}
	return []chat.Entry{
		{Compaction: &chat.Compaction{Again: true}},
		chat.Nudge(chat.FailedCheck, latest[0].Written()+"\n\n"+check),
	}
}

// runRecipeCommand passes one of a recipe's own commands through the gate, as a call to the shell tool.
func (s *stepper) runRecipeCommand(ctx context.Context, command string, seconds int) (chat.Result, error) {
	input, err := json.Marshal(map[string]any{"command": command, "timeout_secs": seconds})
	if err != nil {
		return chat.Result{}, err
	}
	g := s.gate(s.session.Summary(), tool.NewSet(s.ExtensionConfig.Builtin(developer.Key).Tools))
	call := chat.Call{ID: chat.NewCallID(), Tool: "shell", Arguments: input}
	call.Action = g.Describe(call)
	if err := s.session.Record(chat.Entry{Check: &call}); err != nil {
		return chat.Result{}, err
	}
	var result chat.Result
	err = g.Run(ctx, []chat.Call{call}, func(got chat.Result) error {
		result = got
		return s.session.Record(chat.Entry{Result: &got})
	})
	return result, err
}
