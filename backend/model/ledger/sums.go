package ledger

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
)

// A Sum adds up requests.
type Sum struct {
	Requests int        `json:"requests"`
	Usage    chat.Usage `json:"usage"`
	Dollars  float64    `json:"dollars"`
	// Estimated is the part of Dollars for models of unknown price, and EstimatedTokens is what it stands for.
	Estimated       float64 `json:"estimated"`
	EstimatedTokens int     `json:"estimatedTokens"`
	// Unpriced counts the tokens of the lines that have no dollars at all.
	Unpriced int `json:"unpriced"`
}

func (s Sum) plus(other Sum) Sum {
	s.Requests += other.Requests
	s.Usage = s.Usage.Plus(other.Usage)
	s.Dollars += other.Dollars
	s.Estimated += other.Estimated
	s.EstimatedTokens += other.EstimatedTokens
	s.Unpriced += other.Unpriced
	return s
}

func sumOf(line Line) Sum {
	sum := Sum{Requests: 1, Usage: line.Usage}
	tokens := line.Usage.Input + line.Usage.Output
	if line.Dollars == nil {
		sum.Unpriced = tokens
		return sum
	}
	sum.Dollars = *line.Dollars
	if line.Estimated {
		sum.Estimated = sum.Dollars
		sum.EstimatedTokens = tokens
	}
	return sum
}

// A Day is what was spent on one model on one day.
type Day struct {
	// Day is the day of the month.
	Day   int        `json:"day"`
	Model chat.Model `json:"model"`
	Sum   Sum        `json:"sum"`
}

// A Share is what was spent on one purpose.
type Share struct {
	Purpose chat.Purpose `json:"purpose"`
	Sum     Sum          `json:"sum"`
}

// A Statement is the spending of one month, by day and by purpose.
type Statement struct {
	Month  string  `json:"month"`
	Total  Sum     `json:"total"`
	Days   []Day   `json:"days"`
	Shares []Share `json:"shares"`
	// Months lists every month that has a statement, the earliest first.
	Months []string `json:"months"`
}

// A month holds the running sums of one month's file.
type month struct {
	// offset is how many bytes of the month's file have been read.
	offset int64
	total  Sum
	chats  map[string]Sum
	tasks  map[Task]Sum
	// The keys of days leave their Sum empty.
	days     map[Day]Sum
	purposes map[chat.Purpose]Sum
}

func newMonth() *month {
	return &month{chats: map[string]Sum{}, tasks: map[Task]Sum{}, days: map[Day]Sum{}, purposes: map[chat.Purpose]Sum{}}
}

func (m *month) add(line Line) {
	sum := sumOf(line)
	day := Day{Day: line.Time.Day(), Model: line.Model}
	m.total = m.total.plus(sum)
	m.chats[line.Chat] = m.chats[line.Chat].plus(sum)
	m.tasks[line.Task] = m.tasks[line.Task].plus(sum)
	m.days[day] = m.days[day].plus(sum)
	m.purposes[line.Purpose] = m.purposes[line.Purpose].plus(sum)
}

// Spent returns the sums of this month, and of a task that began at some time.
func (l *Ledger) Spent(task Task, began, now time.Time) (thisMonth, thisTask Sum, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.flush(); err != nil {
		return Sum{}, Sum{}, unreadable(err)
	}
	for _, name := range slices.Compact([]string{MonthOf(began), MonthOf(now)}) {
		m, err := l.read(name)
		if err != nil {
			return Sum{}, Sum{}, err
		}
		thisMonth = m.total
		thisTask = thisTask.plus(m.tasks[task])
	}
	return thisMonth, thisTask, nil
}

// OfModel returns this month's sum of a model.
func (l *Ledger) OfModel(model chat.Model, now time.Time) (Sum, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	m, err := l.read(MonthOf(now))
	if err != nil {
		return Sum{}, err
	}
	var total Sum
	for day, sum := range m.days {
		if day.Model == model {
			total = total.plus(sum)
		}
	}
	return total, nil
}

// OfChat returns the sum of a chat. The time at which it was made says which months to read.
func (l *Ledger) OfChat(id string, made time.Time) (sum Sum, _ error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	names, err := l.monthNames()
	if err != nil {
		return Sum{}, err
	}
	for _, name := range names {
		if name >= MonthOf(made) {
			m, err := l.read(name)
			if err != nil {
				return Sum{}, err
			}
			sum = sum.plus(m.chats[id])
		}
	}
	return sum, nil
}

// Statement returns the statement of the named month, or of the current month if the ledger has no such month.
func (l *Ledger) Statement(name string, now time.Time) (Statement, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	names, err := l.monthNames()
	if err != nil {
		return Statement{}, err
	}
	if !slices.Contains(names, name) {
		name = MonthOf(now)
	}
	m, err := l.read(name)
	if err != nil {
		return Statement{}, err
	}
	names = append(names, MonthOf(now))
	slices.Sort(names)
	statement := Statement{Month: name, Total: m.total, Months: slices.Compact(names)}
	for day, sum := range m.days {
		statement.Days = append(statement.Days, Day{Day: day.Day, Model: day.Model, Sum: sum})
	}
	slices.SortFunc(statement.Days, func(a, b Day) int {
		return cmp.Or(
			a.Day-b.Day,
			cmp.Compare(a.Model.Provider, b.Model.Provider),
			cmp.Compare(a.Model.Name, b.Model.Name),
		)
	})
	for _, purpose := range slices.Sorted(maps.Keys(m.purposes)) {
		statement.Shares = append(statement.Shares, Share{Purpose: purpose, Sum: m.purposes[purpose]})
	}
	return statement, nil
}

// monthNames returns the months that have a file.
func (l *Ledger) monthNames() (names []string, _ error) {
	files, err := os.ReadDir(l.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unreadable(err)
	}
	for _, file := range files {
		name, isMonth := strings.CutSuffix(file.Name(), extension)
		if _, err := time.Parse(monthLayout, name); isMonth && err == nil {
			names = append(names, name)
		}
	}
	return names, nil
}
