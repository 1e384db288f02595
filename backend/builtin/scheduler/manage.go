package scheduler

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/schedule"
	"gander/backend/safety/fence"
)

// effectKeys holds the dialog's sentence for each operation on an existing schedule.
var effectKeys = map[string]string{
	"run_now": "effect.scheduleRuns",
	"pause":   "effect.schedulePauses",
	"resume":  "effect.scheduleResumes",
	"kill":    "effect.scheduleStops",
	"delete":  "effect.scheduleGoes",
}

type manageInput struct {
	Operation  string            `json:"action"`
	ID         string            `json:"id,omitempty"`
	Title      string            `json:"title,omitempty"`
	Recipe     string            `json:"recipe,omitempty"`
	Parameters map[string]string `json:"parameters,omitempty"`
	Prompt     string            `json:"prompt,omitempty"`
	Cron       string            `json:"cron,omitempty"`
	Zone       string            `json:"zone,omitempty"`

	host Host
}

func (manageInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "manage_schedule",
		Reach:    tool.ReachWindow,
		Approval: tool.ApprovalAlways,
		Offer:    tool.OfferOnDemand,
		Decoding: tool.DecodeTyped,
		EditSchema: func(schema *jsonschema.Schema) {
			schema.Properties["action"].Enum = []any{"create", "run_now", "pause", "resume", "kill", "delete"}
		},
	}
}

func (in manageInput) Action(string) chat.Action {
	if in.Operation == "create" {
		return tool.TextAction(chat.VerbSchedule, cmp.Or(in.Title, in.Recipe))
	}
	return chat.Action{Verb: chat.VerbReschedule, Object: findSchedule(in.host, in.ID).Title}
}

func (in manageInput) Plan(within *fence.Fence) tool.Plan {
	if in.Operation == "create" {
		return in.planCreation(within.Folder)
	}
	var plan tool.Plan
	key, isKnown := effectKeys[in.Operation]
	plan.Effects = []chat.Effect{{Phrase: chat.NewPhrase(key)}}
	if in.Operation == "pause" || in.Operation == "resume" {
		plan.UndoAdvice = "effect.scheduleKept"
	}
	if !isKnown || findSchedule(in.host, in.ID).ID == "" {
		plan.Err = errors.New("give one of the actions, and an id from list_schedules")
	}
	return plan
}

// planCreation shows what the new schedule would run, and its first three times.
func (in manageInput) planCreation(folder string) tool.Plan {
	plan := tool.TextPlan(in.Recipe + in.Prompt)
	plan.Place = folder
	plan.UndoAdvice = "effect.scheduleKept"
	for _, key := range slices.Sorted(maps.Keys(in.Parameters)) {
		plan.Fields = append(plan.Fields, chat.Field{Label: key, Value: in.Parameters[key]})
	}
	next, err := in.order().Next(time.Now(), 3)
	plan.Effects = []chat.Effect{{Phrase: chat.NewPhrase("effect.scheduleTimes", "times", formatTimes(next...))}}
	plan.Err = err
	if (in.Recipe == "") == (in.Prompt == "") {
		plan.Err = errors.New("give a recipe or a prompt")
	}
	return plan
}

func (in manageInput) order() Order {
	return Order{
		Title:      in.Title,
		Recipe:     in.Recipe,
		Prompt:     in.Prompt,
		Parameters: in.Parameters,
		Times:      schedule.Times{Cron: in.Cron, Zone: in.Zone},
	}
}

func (in manageInput) Run(_ context.Context, call tool.Invocation) (tool.Output, error) {
	done := tool.Output{Text: "Done."}
	switch in.Operation {
	case "create":
		created, err := in.host.Create(call, in.order())
		text := "Saved as " + created.ID + ". It runs only while Gander is open and the computer is awake; " +
			"the Library has a trial run, and a switch to keep Gander running."
		return tool.Output{Text: text}, err
	case "run_now":
		_, err := in.host.RunNow(in.ID, false)
		return tool.Output{Text: "It has begun, in a chat of its own."}, err
	case "kill":
		return done, in.host.Kill(in.ID)
	case "delete":
		return done, in.host.Delete(in.ID)
	default:
		return done, in.host.Pause(in.ID, in.Operation == "pause")
	}
}
