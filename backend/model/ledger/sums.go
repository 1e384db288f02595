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

// A Day is one model's on one day.
type Day struct {
	Day   int        `json:"day"` // of the month
	Model chat.Model `json:"model"`
	Sum   Sum        `json:"sum"`
}

// A Share is what went on one purpose.
type Share struct {
	Purpose chat.Purpose `json:"purpose"`
	Sum     Sum          `json:"sum"`
}

// A Statement is one month's.
type Statement struct {
	Month  string  `json:"month"`
	Total  Sum     `json:"total"`
	Days   []Day   `json:"days"`
	Shares []Share `json:"shares"`
	// Months lists all that there is a statement for, the earliest first.
	Months []string `json:"months"`
}

type month struct {
	offset   int64 // up to which its file has been read
	total    Sum
	chats    map[string]Sum
	tasks    map[Task]Sum
	days     map[Day]Sum // the keys have no sum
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

// OfChat returns the sum of a chat that was made at some time.
func (l *Ledger) OfChat(id string, made time.Time) (sum Sum, _ error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	names, err := l.names()
	for _, name := range names {
		if name >= MonthOf(made) {
			m, err := l.read(name)
			if err != nil {
				return Sum{}, err
			}
			sum = sum.plus(m.chats[id])
		}
	}
	return sum, err
}

// Statement returns that of a month, or of this one if it has no such.
func (l *Ledger) Statement(name string, now time.Time) (Statement, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	names, err := l.names()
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
	statement := Statement{
		Month:  name,
		Total:  m.total,
		Months: slices.Compact(slices.Sorted(slices.Values(append(names, MonthOf(now))))),
	}
	for day, sum := range m.days {
		statement.Days = append(statement.Days, Day{day.Day, day.Model, sum})
	}
	slices.SortFunc(statement.Days, func(a, b Day) int {
		return cmp.Or(
			a.Day-b.Day,
			cmp.Compare(a.Model.Provider, b.Model.Provider),
			cmp.Compare(a.Model.Name, b.Model.Name),
		)
	})
	for _, purpose := range slices.Sorted(maps.Keys(m.purposes)) {
		statement.Shares = append(statement.Shares, Share{purpose, m.purposes[purpose]})
	}
	return statement, nil
}

func (l *Ledger) names() (names []string, _ error) {
	files, err := os.ReadDir(l.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unreadable(err)
	}
	for _, file := range files {
		name, isMonth := strings.CutSuffix(file.Name(), ending)
		if _, err := time.Parse(monthLayout, name); isMonth && err == nil {
			names = append(names, name)
		}
	}
	return names, nil
}
