package schedule

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func at(text string) time.Time {
	moment, _ := time.Parse("2006-01-02 15:04", text)
	return moment
}

func TestTimesFollowTheZoneThroughDaylightSaving(t *testing.T) {
	for _, c := range [][3]string{
		{"0 9 * * *", "2030-03-29 12:00", "30 08:00, 31 07:00, 01 07:00"},
		// On the 31st the clocks skip this time.
		{"30 2 * * *", "2030-03-29 12:00", "30 01:30, 31 01:30, 01 00:30"},
		// On the 27th this time comes twice.
		{"30 2 * * *", "2030-10-25 12:00", "26 00:30, 27 00:30, 28 01:30"},
		{"30 * * * *", "2030-10-27 00:00", "27 00:30, 27 01:30, 27 02:30"},
		{"0 30 8 L * *", "2030-01-01 00:00", "31 07:30, 28 07:30, 31 06:30"},
		{"0 9 1 * MON", "2030-01-22 00:00", "28 08:00, 01 08:00, 04 08:00"},
		{"0 9 * * 7", "2030-01-01 00:00", "06 08:00, 13 08:00, 20 08:00"},
	} {
		next, err := Times{c[0], "Europe/Berlin"}.Next(at(c[1]), 3)
		testkit.OK(t, err)
		var got []string
		for _, due := range next {
			got = append(got, due.UTC().Format("02 15:04"))
		}
		testkit.Equal(t, c[0]+": "+strings.Join(got, ", "), c[0]+": "+c[2])
	}
	for _, times := range []Times{{"", ""}, {"* * * * * *", ""}, {"0 9 31 2 *", ""}, {"0 9 * * *", "Nowhere"}} {
		_, err := times.Next(time.Now(), 1)
		testkit.Problem(t, err, "problem.scheduleTimes")
	}
}

func daily(t *testing.T) (Store, string) {
	var b Store
	b.Path = filepath.Join(t.TempDir(), "schedules.json")
	b.Changed = func() {}
	saved, err := b.Save(Schedule{Times: Times{"0 9 * * *", "UTC"}}, at("2030-01-01 12:00"))
	testkit.OK(t, err)
	return b, saved.ID
}

func due(t *testing.T, b Store, now string, want int) []*Claim {
	t.Helper()
	claims, err := b.Due(at(now))
	testkit.OK(t, err)
	testkit.Equal(t, len(claims), want)
	return claims
}

func history(t *testing.T, b Store, id string) string {
	s, err := b.Get(id)
	testkit.OK(t, err)
	var runs []string
	for _, run := range s.Runs {
		runs = append(runs, run.Due.Format("02 ")+string(run.Status))
	}
	return strings.Join(runs, ", ")
}

func TestEachTimeIsAccountedForAndOneIsCaughtUp(t *testing.T) {
	b, id := daily(t)
	due(t, b, "2030-01-02 08:59", 0)
	claim := due(t, b, "2030-01-04 15:00", 1)[0]
	testkit.Equal(t, history(t, b, id), "04 running, 03 missed, 02 missed")
	// The lock holds against any other opener.
	due(t, b, "2030-01-05 09:00", 0)
	_, err := b.Now(id, at("2030-01-05 09:00"))
	testkit.Problem(t, err, "problem.scheduleRunning")
	testkit.OK(t, claim.Finish(nil, true))

	testkit.OK(t, due(t, b, "2030-01-05 09:01", 1)[0].Finish(chat.NewProblem("problem.offline"), true))
	testkit.OK(t, due(t, b, "2030-01-06 09:00", 1)[0].Finish(nil, true))
	// The clock has been put back.
	due(t, b, "2030-01-06 08:00", 0)
	due(t, b, "2030-01-06 09:00", 0)
	// A crash releases the lock in the same way.
	testkit.OK(t, due(t, b, "2030-01-07 09:00", 1)[0].lock.Close())
	due(t, b, "2030-01-07 10:00", 0)
	testkit.Equal(t, history(t, b, id), "07 failed, 06 ran, 05 failed, 04 late, 03 missed, 02 missed")
}

func TestAPauseOrAWrongYearLeavesNothingToCatchUp(t *testing.T) {
	b, id := daily(t)
	testkit.OK(t, b.Pause(id, true, at("2030-01-01 13:00")))
	due(t, b, "2030-01-05 09:00", 0)
	testkit.OK(t, b.Pause(id, false, at("2030-01-05 13:00")))
	due(t, b, "2030-01-05 14:00", 0)
	due(t, b, "2029-01-05 14:00", 0)
	testkit.OK(t, due(t, b, "2029-01-06 09:00", 1)[0].Finish(nil, true))

	other, _ := daily(t)
	testkit.OK(t, other.Import([]byte(testkit.Read(t, b.Path)), func(*Schedule) {}))
	adopted, err := other.Get(id)
	testkit.Equal(t, []any{adopted.Paused, err}, []any{true, nil})
}
