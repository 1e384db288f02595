// Package scheduler is the built-in extension with which the model looks at schedules, and changes them if the user
// agrees.
package scheduler

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/schedule"
	"gander/backend/platform/locale"
	"gander/backend/safety/fence"
)

// Key names the extension in the settings. It is the name that goose uses.
const Key = "scheduler"

// maxRuns is how many of a schedule's past runs are listed.
const maxRuns = 10

//go:embed descriptions
var descriptions embed.FS

// An Order is a schedule that the model wants made. It has a recipe or a prompt.
type Order struct {
	Title      string
	Recipe     string
	Prompt     string
	Parameters map[string]string
	schedule.Times
}

// A Host keeps the schedules.
type Host interface {
	All() ([]schedule.Schedule, error)
	// Create makes a schedule that works with the settings of the calling chat.
	Create(call tool.Invocation, order Order) (schedule.Schedule, error)
	RunNow(id string, trial bool) (chatID string, _ error)
	Pause(id string, paused bool) error
	Kill(id string) error
	Delete(id string) error
	// FinalAnswer returns the text of a chat's last reply.
	FinalAnswer(chatID string) string
}

// New returns the extension.
func New(host Host) tool.Builtin {
	return tool.Builtin{Key: Key, Tools: []tool.Tool{
		tool.New(descriptions, listInput{host: host}),
		tool.New(descriptions, manageInput{host: host}),
	}}
}

type listInput struct {
	ID string `json:"id,omitempty"`

	host Host
}

func (listInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "list_schedules",
		Reach:    tool.ReachWindow,
		ReadOnly: true,
		Offer:    tool.OfferOnDemand,
		Decoding: tool.DecodeLenient,
	}
}

func (in listInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbSchedules, findSchedule(in.host, in.ID).Title)
}

func (in listInput) Plan(*fence.Fence) tool.Plan {
	return tool.TextPlan(findSchedule(in.host, in.ID).Title)
}

func (in listInput) Run(context.Context, tool.Invocation) (tool.Output, error) {
	all, err := in.host.All()
	var text strings.Builder
	for _, s := range all {
		// The times were checked when they were saved.
		next, _ := s.Times.Next(time.Now(), 1)
		fmt.Fprintf(&text, "%s: %q, cron %q %s, ", s.ID, s.Title, s.Times.Cron, s.Times.Zone)
		fmt.Fprintf(&text, "next %s, paused %v, running %v\n", formatTimes(next...), s.Paused, s.Running() != nil)
		if s.ID == in.ID {
			in.writeRuns(&text, s)
		}
	}
	return tool.Output{
		Text:      cmp.Or(text.String(), "There are none."),
		Loads:     []string{"manage_schedule"},
		Private:   true,
		Untrusted: in.ID != "",
	}, err
}

// writeRuns lists a schedule's latest runs, each with its last reply or its problem.
func (in listInput) writeRuns(text *strings.Builder, s schedule.Schedule) {
	for _, run := range s.Runs[:min(len(s.Runs), maxRuns)] {
		outcome := in.host.FinalAnswer(run.ChatID)
		if run.Problem != nil {
			outcome = locale.Text(run.Problem.Phrase)
		}
		fmt.Fprintf(text, "  %s %s: %s\n", formatTimes(run.Due), run.Status, chat.Excerpt(outcome, 1000))
	}
}

// findSchedule returns the zero schedule if there is none with this id.
func findSchedule(host Host, id string) schedule.Schedule {
	// Schedules that cannot be read count as unknown here, and list_schedules reports why.
	all, _ := host.All()
	if i := slices.IndexFunc(all, func(s schedule.Schedule) bool { return s.ID == id }); i >= 0 {
		return all[i]
	}
	return schedule.Schedule{}
}

func formatTimes(times ...time.Time) string {
	var texts []string
	for _, one := range times {
		texts = append(texts, one.Format("2006-01-02 15:04"))
	}
	return strings.Join(texts, ", ")
}
