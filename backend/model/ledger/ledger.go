// Package ledger keeps what each request to a model has cost. It holds no text, and outlasts the chats.
package ledger

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"gander/backend/chat"
)

const (
	monthLayout = "2006-01"
	ending      = ".jsonl"
)

// A Line is one request.
type Line struct {
	Time time.Time `json:"time"`
	Task
	Purpose chat.Purpose `json:"purpose"`
	Model   chat.Model   `json:"model"`
	Usage   chat.Usage   `json:"usage"`
	// Dollars is unset only in lines from before prices were estimated.
	Dollars *float64 `json:"dollars,omitzero"`
	// Estimated is set if Dollars rests on a price that stands in for an unknown one.
	Estimated bool `json:"estimated,omitzero"`
	// Guessed is set if the provider counted no tokens, as after Stop.
	Guessed bool `json:"guessed,omitzero"`
}

// A Task is what a request was made for. Seq is that of the entry which opened it, or 0 outside of one.
type Task struct {
	Chat string `json:"chat,omitzero"`
	Seq  int    `json:"task,omitzero"`
}

// A Ledger is a folder with a file for each month, which every process appends to.
type Ledger struct {
	folder string

	mu        sync.Mutex
	months    map[string]*month
	unwritten []Line
}

// New returns the ledger in a folder. It touches nothing until it is used.
func New(folder string) *Ledger { return &Ledger{folder: folder, months: map[string]*month{}} }

// MonthOf names the month of a time, on this computer's clock.
func MonthOf(when time.Time) string { return when.Local().Format(monthLayout) }

// Add enters a line. One that cannot be written waits, and until it is [Ledger.Spent] fails, so that no limit is passed unseen.
func (l *Ledger) Add(line Line) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unwritten = append(l.unwritten, line)
	if err := l.flush(); err != nil {
		slog.Warn("a request is not yet in the ledger", "error", err)
	}
}

func (l *Ledger) flush() error {
	for ; len(l.unwritten) > 0; l.unwritten = l.unwritten[1:] {
		if err := l.write(l.unwritten[0]); err != nil {
			return err
		}
	}
	return nil
}

// write appends in one go, so that the lines of two processes do not mix.
func (l *Ledger) write(line Line) error {
	data, err := json.Marshal(line)
	if err != nil {
		return err
	}
	open := func() (*os.File, error) {
		return os.OpenFile(
			filepath.Join(l.folder, MonthOf(line.Time)+ending),
			os.O_WRONLY|os.O_APPEND|os.O_CREATE,
			0o600,
		)
	}
	file, err := open()
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(l.folder, 0o700) == nil {
		file, err = open()
	}
	if err != nil {
		return err
	}
	// The first newline ends a line that a crash has cut short.
	_, err = file.Write(append(append([]byte("\n"), data...), '\n'))
	return errors.Join(err, file.Close())
}

// read brings a month's sums up to date with what has been appended. The caller holds the lock.
func (l *Ledger) read(name string) (*month, error) {
	file, err := os.Open(filepath.Join(l.folder, name+ending))
	if errors.Is(err, fs.ErrNotExist) {
		delete(l.months, name)
		return newMonth(), nil
	} else if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, unreadable(err)
	}
	m := l.months[name]
	if m == nil || info.Size() < m.offset {
		m = newMonth()
		l.months[name] = m
	}
	for lines := bufio.NewReader(io.NewSectionReader(file, m.offset, info.Size()-m.offset)); ; {
		data, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return m, nil // the rest is still being written
		} else if err != nil {
			return nil, unreadable(err)
		}
		var line Line
		m.offset += int64(len(data))
		if len(data) > 1 && json.Unmarshal(data, &line) == nil {
			m.add(line)
		}
	}
}

func unreadable(err error) error { return chat.NewProblem("problem.ledger").Because(err) }
