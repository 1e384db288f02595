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
	extension   = ".jsonl"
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

	// mu guards months and unwritten.
	mu        sync.Mutex
	months    map[string]*month
	unwritten []Line
}

// New returns the ledger in a folder. It touches nothing until it is used.
func New(folder string) *Ledger { return &Ledger{folder: folder, months: map[string]*month{}} }

// MonthOf names the month of a time, on this computer's clock.
func MonthOf(when time.Time) string { return when.Local().Format(monthLayout) }

// Add appends a line. A line that cannot be written waits in memory, and [Ledger.Spent] fails until it is written, so
// that no limit is passed unseen.
func (l *Ledger) Add(line Line) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unwritten = append(l.unwritten, line)
	if err := l.flush(); err != nil {
		slog.Warn("a request is not yet in the ledger", "error", err)
	}
}

func (l *Ledger) flush() error {
	for len(l.unwritten) > 0 {
		if err := l.write(l.unwritten[0]); err != nil {
			return err
		}
		l.unwritten = l.unwritten[1:]
	}
	return nil
}

// write appends in one go, so that the lines of two processes do not mix.
func (l *Ledger) write(line Line) error {
	data, err := json.Marshal(line)
	if err != nil {
		return err
	}
	path := filepath.Join(l.folder, MonthOf(line.Time)+extension)
	open := func() (*os.File, error) { return os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600) }
	file, err := open()
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(l.folder, 0o700); err != nil {
			return err
		}
		file, err = open()
	}
	if err != nil {
		return err
	}
	// The first newline ends a line that a crash has cut short.
	_, err = file.WriteString("\n" + string(data) + "\n")
	return errors.Join(err, file.Close())
}

// read brings a month's sums up to date with what has been appended. The caller holds the lock.
func (l *Ledger) read(name string) (*month, error) {
	file, err := os.Open(filepath.Join(l.folder, name+extension))
	if errors.Is(err, fs.ErrNotExist) {
		delete(l.months, name)
		return newMonth(), nil
	}
	if err != nil {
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
	lines := bufio.NewReader(io.NewSectionReader(file, m.offset, info.Size()-m.offset))
	for {
		data, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			// A last line without its newline is still being written.
			return m, nil
		}
		if err != nil {
			return nil, unreadable(err)
		}
		var line Line
		m.offset += int64(len(data))
		// A blank line, or one that a crash has cut short, is skipped.
		if len(data) > 1 && json.Unmarshal(data, &line) == nil {
			m.add(line)
		}
	}
}

func unreadable(err error) error { return chat.NewProblem("problem.ledger").Because(err) }
