package schedule

import (
	"cmp"
	"errors"
	"iter"
	"strings"
	"time"

	// Windows has no list of zones, so the program brings its own.
	_ "time/tzdata"

	"github.com/netresearch/go-cron"

	"gander/backend/chat"
)

// Times says when a schedule runs.
type Times struct {
	// Cron has five fields, or six with the second first.
	Cron string `json:"cron"`
	// Zone is a name such as Europe/Berlin. Without one, it is wherever this computer is.
	Zone string `json:"zone"`
}

// After yields the times that are due after a moment, without end. An hour that comes twice counts once.
func (t Times) After(moment time.Time) (iter.Seq[time.Time], error) {
	zone, zoneErr := time.LoadLocation(cmp.Or(t.Zone, "Local"))
	parsed, cronErr := parseCron(t.Cron, moment)
	if err := cmp.Or(zoneErr, cronErr); err != nil {
		return nil, chat.NewProblem("problem.scheduleTimes").Because(err)
	}
	return func(yield func(time.Time) bool) {
		for due := parsed.Next(moment.In(zone)); !due.IsZero(); due = parsed.Next(due) {
			if !isRepeat(due, parsed) && !yield(due) {
				return
			}
		}
	}, nil
}

const cronFields = cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow |
	cron.DowOrDom | cron.Extended

// parseCron refuses an expression that would be due more than once a minute, or never after the moment.
func parseCron(expression string, moment time.Time) (cron.Schedule, error) {
	parsed, err := cron.MustNewParser(cronFields).Parse(strings.TrimSpace(expression))
	if err != nil {
		return nil, err
	}
	if words := strings.Fields(expression); len(words) == 6 && strings.Trim(words[0], "0123456789") != "" {
		return nil, errors.New("a schedule runs at most once a minute")
	}
	if parsed.Next(moment).IsZero() {
		return nil, errors.New("that day never comes")
	}
	return parsed, nil
}

// isRepeat reports whether a time falls in the hour that is repeated when the clocks go back.
// For a schedule that runs every hour, that hour counts like any other.
func isRepeat(due time.Time, parsed cron.Schedule) bool {
	before := due.Add(-time.Hour)
	earlier := before.Add(-time.Hour)
	return before.Hour() == due.Hour() && !parsed.Next(earlier.Add(-time.Second)).Equal(earlier)
}

// Next returns the next few times.
func (t Times) Next(now time.Time, count int) (next []time.Time, _ error) {
	times, err := t.After(now)
	if err != nil {
		return nil, err
	}
	for due := range times {
		next = append(next, due)
		if len(next) == count {
			break
		}
	}
	return next, nil
}
