package host

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"

	"gander/backend/builtin/developer"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/model/provider"
)

// recipesOf returns the recipes that make demands of a chat's latest message:
// the chat's own if that is its first, and those typed as it or while it was worked on.
func recipesOf(summary chat.Summary, entries []chat.Entry) (recipes []chat.RecipeRef) {
	if summary.Recipe != nil && chat.IsFirstTask(entries) {
		recipes = append(recipes, *summary.Recipe)
	}
	for _, entry := range chat.Latest(entries) {
		if entry.Hint != nil && entry.Hint.Recipe != nil {
			recipes = append(recipes, *entry.Hint.Recipe)
		}
	}
	return recipes
}

// schemaOf returns the schema that the answer to the latest message must fit, if there is one.
func schemaOf(summary chat.Summary, entries []chat.Entry) (schema string) {
	for _, recipe := range recipesOf(summary, entries) {
		schema = cmp.Or(recipe.Schema, schema)
	}
	return schema
}

// finalTool takes the answer that a recipe asks for, if it fits.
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
			wanted.Schema = "" // the library knows only some drafts by name
			resolved, err := wanted.Resolve(nil)
			if err == nil {
				err = resolved.Validate(tool.DecodeLoosely[any](call.Arguments))
			}
			return tool.Output{Text: "Accepted. Now finish with one short sentence."}, err
		},
	}
}

// finalOutput is a stop check.
func (s *stepper) finalOutput(_ context.Context, entries []chat.Entry) ([]chat.Entry, error) {
	const order, most = "You have not given your final answer. Call " + chat.FinalTool + " now.", 3
	if schemaOf(s.owner.Summary(), entries) == "" || chat.FinalOutput(entries) != nil {
		return nil, nil
	} else if chat.Nudges(entries, order) >= most {
		return nil, chat.NewProblem("problem.noFinalOutput")
	}
	return []chat.Entry{chat.Nudge(order, "")}, nil
}

// retry is a stop check.
func (s *stepper) retry(ctx context.Context, entries []chat.Entry) ([]chat.Entry, error) {
	for _, recipe := range recipesOf(s.owner.Summary(), entries) {
		if recipe.Retry == nil {
			continue
		}
		if again, err := s.check(ctx, recipe.Retry, entries); again != nil || err != nil {
			return again, err
		}
	}
	return nil, nil
}

// check runs one recipe's checks. After one that fails, the model begins anew, and knows only the request and that check.
// In a chat that holds more than the recipe, it forgets nothing.
func (s *stepper) check(ctx context.Context, retry *chat.Retry, entries []chat.Entry) ([]chat.Entry, error) {
	const order = chat.FailedCheck
	for _, check := range retry.Checks {
		result, err := s.command(ctx, check, retry.Timeout)
		if err != nil {
			return nil, err
		} else if result.Outcome == chat.OutcomeDone {
			continue
		}
		failure := check + "\n" + chat.Tail(result.Text, 4000)
		tries := chat.Nudges(entries, order) + 1
		if result.Outcome != chat.OutcomeFailed {
			return nil, chat.NewProblem("problem.checkNotRun").Because(errors.New(failure))
		} else if tries > retry.MaxRetries {
			return nil, chat.NewProblem("problem.checkFailed", "number", strconv.Itoa(tries)).
				Because(errors.New(failure))
		}
		if retry.OnFailure != "" {
			_, err = s.command(ctx, retry.OnFailure, retry.OnFailureTimeout)
		}
		if slices.ContainsFunc(
			chat.Latest(entries),
			func(entry chat.Entry) bool { return entry.Hint != nil && entry.Hint.Recipe != nil },
		) {
			return []chat.Entry{chat.Nudge(order, "<check>\n"+failure+"\n</check>")}, err
		}
		told := fmt.Sprintf("%s\n\n<check>\n%s\n</check>", chat.Latest(entries)[0].Written(), failure)
		return []chat.Entry{{Compaction: &chat.Compaction{Again: true}}, chat.Nudge(order, told)}, err
	}
	return nil, nil
}

// command passes one of a recipe's own through the gate.
func (s *stepper) command(ctx context.Context, command string, seconds int) (result chat.Result, _ error) {
	arguments, _ := json.Marshal(map[string]any{"command": command, "timeout_secs": seconds}) // it is text and a number
	summary := s.owner.Summary()
	g := s.host.gate(s.witness(), summary, s.set, tool.NewSet(s.host.Extensions.Builtin(developer.Key).Tools))
	call := chat.Call{ID: chat.NewCallID(), Tool: "shell", Arguments: arguments}
	call.Action = g.Describe(call)
	if err := s.owner.Record(chat.Entry{Check: &call}); err != nil {
		return result, err
	}
	err := g.Run(ctx, []chat.Call{call}, func(got chat.Result) error {
		result = got
		return s.owner.Record(chat.Entry{Result: &got})
	})
	return result, err
}
