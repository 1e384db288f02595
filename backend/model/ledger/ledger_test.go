package ledger

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/testkit"
)

var (
	november = time.Date(2026, 11, 30, 23, 0, 0, 0, time.Local)
	december = november.Add(2 * time.Hour)
	task     = Task{"chat", 1}
)

func line(when time.Time, model string, dollars *float64) Line {
	return Line{
		Time:    when,
		Task:    task,
		Purpose: chat.PurposeReply,
		Model:   chat.Model{Name: model},
		Usage:   chat.Usage{Input: 9, Output: 1},
		Dollars: dollars,
	}
}

func TestATaskRunsOverTheEndOfAMonth(t *testing.T) {
	l := New(filepath.Join(t.TempDir(), "usage"))
	l.Add(line(november, "a", new(2.0)))
	l.Add(line(december, "a", new(0.5)))
	l.Add(line(december, "b", nil))
	month, spent, err := l.Spent(task, november, december)
	testkit.OK(t, err)
	testkit.Equal(t, []float64{month.Dollars, spent.Dollars, float64(spent.Unpriced)}, []float64{0.5, 2.5, 10})
	whole, _ := l.OfChat("chat", november)
	testkit.Equal(t, whole, spent)

	statement, _ := l.Statement("../other", december)
	testkit.Equal(t, statement.Months, []string{"2026-11", "2026-12"})
	testkit.Equal(
		t,
		statement.Days[1],
		Day{1, chat.Model{Name: "b"}, Sum{Requests: 1, Usage: chat.Usage{Input: 9, Output: 1}, Unpriced: 10}},
	)
	statement, _ = l.Statement("2026-11", december)
	testkit.Equal(t, statement.Total.Dollars, 2)
}

func TestSeveralProcessesShareItAndACrashCostsOneLine(t *testing.T) {
	folder := t.TempDir()
	testkit.Write(t, folder, "2026-12.jsonl", `{"time":"2026-12-01T`)
	reader := New(folder)
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for l, i := New(folder), 0; i < 50; i++ {
				l.Add(line(december, "a", new(1.0)))
				_, _, _ = reader.Spent(task, december, december)
			}
		})
	}
	writers.Wait()
	month, _, _ := reader.Spent(task, december, december)
	testkit.Equal(t, month.Dollars, 200)
}

func TestALineThatCannotBeWrittenStopsSpendingUntilItCan(t *testing.T) {
	inTheWay := testkit.Write(t, t.TempDir(), "usage", "")
	l := New(inTheWay)
	l.Add(line(december, "a", new(1.0)))
	_, _, err := l.Spent(task, december, december)
	testkit.Problem(t, err, "problem.ledger")
	testkit.OK(t, os.Remove(inTheWay))
	month, _, _ := l.Spent(task, december, december)
	testkit.Equal(t, month.Dollars, 1)
}

func TestLinesWithoutAPriceStandBesideEstimates(t *testing.T) {
	folder := t.TempDir()
	now := time.Now()
	testkit.Write(t, folder, MonthOf(now)+extension, `{"chat":"a","usage":{"input":7,"output":1}}`+"\n")
	l := New(folder)
	l.Add(Line{Time: now, Usage: chat.Usage{Input: 3}, Dollars: new(2.0), Estimated: true})
	l.Add(Line{Time: now, Dollars: new(1.0)})
	month, _, err := l.Spent(Task{}, now, now)
	testkit.OK(t, err)
	testkit.Equal(
		t,
		month,
		Sum{
			Requests:        3,
			Usage:           chat.Usage{Input: 10, Output: 1},
			Dollars:         3,
			Estimated:       2,
			EstimatedTokens: 3,
			Unpriced:        8,
		},
	)
}
