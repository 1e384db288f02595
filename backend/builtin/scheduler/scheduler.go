// Package scheduler is the built-in extension with which the model looks at schedules, and changes them with the user's yes.
package scheduler

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/schedule"
	"gander/backend/model/provider"
	"gander/backend/platform/locale"
	"gander/backend/safety/fence"
)

// Key is the name that goose gives its own.
const Key = "scheduler"

// An Order is one change to the schedules.
type Order struct {
	Action, ID            string
	Title, Recipe, Prompt string
	Parameters            map[string]string
	schedule.Times
}

// A Host keeps the schedules.
type Host interface {
	All() ([]schedule.Schedule, error)
	// Create makes one that works as a chat does.
	Create(call tool.Invocation, order Order) (schedule.Schedule, error)
	RunNow(id string, trial bool) (chatID string, _ error)
	Pause(id string, paused bool) error
	Kill(id string) error
	Delete(id string) error
	// Closing returns a chat's last words.
	Closing(chatID string) string
}

const manageSchema = `{"type":"object","required":["action"],"properties":{` +
	`"action":{"type":"string","enum":["create","run_now","pause","resume","kill","delete"]},"id":{"type":"string"},"title":{"type":"string"},` +
	`"recipe":{"type":"string"},"parameters":{"type":"object"},"prompt":{"type":"string"},"cron":{"type":"string"},"zone":{"type":"string"}}}`

type tools struct{ host Host }

// New returns the extension.
func New(host Host) tool.Builtin {
	t := tools{host}
	return tool.Builtin{Key: Key, Tools: []tool.Tool{
		{
			Tool: provider.Tool{
				Name:        "list_schedules",
				Description: "List the user's schedules. With an id, give that one's past runs and what they said.",
				Schema:      json.RawMessage(`{"type":"object","properties":{"id":{"type":"string"}}}`),
			},
			Presenter: tool.PresentSubject(
				chat.VerbSchedules,
				func(_ string, order Order) string { return t.find(order.ID).Title },
			),
			ReadOnly: true,
			Offer:    tool.OfferOnDemand,
			Call:     t.list,
		},
		{
			Tool: provider.Tool{
				Name:   "manage_schedule",
				Schema: json.RawMessage(manageSchema),
				Description: "Have a task run by itself at set times, in this chat's folder. create takes a title, a cron line of five fields in local time, and " +
					"a recipe's name or a prompt that can be understood without this chat. The other actions take an id.",
			},
			Presenter: tool.Presenter{Describe: t.describe, Plan: t.plan},
			Offer:     tool.OfferOnDemand, Approval: tool.ApprovalAlways, Call: t.manage,
		},
	}}
}

func (t tools) find(id string) schedule.Schedule {
	all, _ := t.host.All() // the call reports that
	if i := slices.IndexFunc(all, func(s schedule.Schedule) bool { return s.ID == id }); i >= 0 {
		return all[i]
	}
	return schedule.Schedule{}
}

func (t tools) describe(_ string, arguments json.RawMessage) chat.Action {
	order := tool.DecodeLoosely[Order](arguments)
	if order.Action == "create" {
		return chat.Action{Verb: chat.VerbSchedule, Object: chat.Excerpt(cmp.Or(order.Title, order.Recipe), 80)}
	}
	return chat.Action{Verb: chat.VerbReschedule, Object: t.find(order.ID).Title}
}

func (t tools) plan(within *fence.Fence, arguments json.RawMessage) (plan tool.Plan) {
	var order Order
	plan.Err = json.Unmarshal(arguments, &order)
	if plan.Err != nil {
		return plan
	} else if order.Action != "create" {
		key := map[string]string{
			"run_now": "effect.scheduleRuns", "pause": "effect.schedulePauses", "resume": "effect.scheduleResumes", "kill": "effect.scheduleStops", "delete": "effect.scheduleGoes",
		}[order.Action]
		if order.Action == "pause" || order.Action == "resume" {
			plan.UndoAdvice = "effect.scheduleKept"
		}
		plan.Effects = []chat.Effect{{Phrase: chat.NewPhrase(key)}}
		if key == "" || t.find(order.ID).ID == "" {
			plan.Err = errors.New("give one of the actions, and an id from list_schedules")
		}
		return plan
	}
	next, err := order.Next(time.Now(), 3)
	if (order.Recipe == "") == (order.Prompt == "") {
		err = errors.New("give a recipe or a prompt")
	}
	plan.Err = err
	plan.Place = within.Folder
	plan.Fields = []chat.Field{{Value: order.Recipe + order.Prompt}}
	for _, key := range slices.Sorted(maps.Keys(order.Parameters)) {
		plan.Fields = append(plan.Fields, chat.Field{Label: key, Value: order.Parameters[key]})
	}
	plan.UndoAdvice = "effect.scheduleKept"
	plan.Effects = []chat.Effect{{Phrase: chat.NewPhrase("effect.scheduleTimes", "times", written(next))}}
	return plan
}

func written(times []time.Time) string {
	var texts []string
	for _, one := range times {
		texts = append(texts, one.Format("2006-01-02 15:04"))
	}
	return strings.Join(texts, ", ")
}

func (t tools) manage(_ context.Context, call tool.Invocation) (_ tool.Output, err error) {
	order := tool.DecodeLoosely[Order](call.Arguments)
	said := "Done."
	switch {
	case call.Plan.Err != nil:
		err = call.Plan.Err
	case order.Action == "create":
		var made schedule.Schedule
		made, err = t.host.Create(call, order)
		said = "Saved as " + made.ID + ". It runs only while Gander is open and the computer is awake; the Library has a trial run, and a switch to keep Gander running."
	case order.Action == "run_now":
		_, err = t.host.RunNow(order.ID, false)
		said = "It has begun, in a chat of its own."
	case order.Action == "kill":
		err = t.host.Kill(order.ID)
	case order.Action == "delete":
		err = t.host.Delete(order.ID)
	default:
		err = t.host.Pause(order.ID, order.Action == "pause")
	}
	return tool.Output{Text: said}, err
}

func (t tools) list(_ context.Context, call tool.Invocation) (tool.Output, error) {
	all, err := t.host.All()
	id := tool.DecodeLoosely[Order](call.Arguments).ID
	var text strings.Builder
	for _, s := range all {
		next, _ := s.Times.Next(time.Now(), 1) // they were checked when they were saved
		fmt.Fprintf(
			&text,
			"%s: %q, cron %q %s, next %s, paused %v, running %v\n",
			s.ID,
			s.Title,
			s.Times.Cron,
			s.Times.Zone,
			written(next),
			s.Paused,
			s.Running() != nil,
		)
		for _, run := range s.Runs[:min(len(s.Runs), 10)] {
			if said := ""; s.ID == id {
				said = t.host.Closing(run.ChatID)
				if run.Problem != nil {
					said = locale.Text(run.Problem.Phrase)
				}
				fmt.Fprintf(&text, "  %s %s: %s\n", written([]time.Time{run.Due}), run.Status, chat.Excerpt(said, 1000))
			}
		}
	}
	return tool.Output{
		Text:      cmp.Or(text.String(), "There are none."),
		Loads:     []string{"manage_schedule"},
		Private:   true,
		Untrusted: id != "",
	}, err
}
