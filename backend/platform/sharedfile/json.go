package sharedfile

import (
	"encoding/json"
	"fmt"

	"gander/backend/chat"
)

// jsonFormat is the newest format that this Gander can read.
const jsonFormat = 1

// A JSON is a shared file of JSON, with a format number. One that cannot be read is never written.
type JSON[T any] struct {
	Path string
	// Changed is called after each update.
	Changed func()
}

type envelope[T any] struct {
	Format   int `json:"format"`
	Contents T   `json:"contents"`
}

// Decode reads the file's bytes, which may be none.
func (j JSON[T]) Decode(data []byte) (T, error) {
	var stored envelope[T]
	var err error
	if len(data) > 0 {
		err = json.Unmarshal(data, &stored)
	}
	if stored.Format > jsonFormat {
		err = fmt.Errorf("format %d is from a newer Gander", stored.Format)
	}
	if err != nil {
		return *new(T), j.unreadable(err)
	}
	return stored.Contents, nil
}

func (j JSON[T]) unreadable(err error) error {
	return chat.NewProblem("problem.bookUnreadable", "path", j.Path).Because(err)
}

// Read returns the contents, which are empty if there is an error.
func (j JSON[T]) Read() (T, error) {
	data, err := Read(j.Path)
	if err != nil {
		return *new(T), j.unreadable(err)
	}
	return j.Decode(data)
}

// Update changes the contents in one step, unless change fails.
func (j JSON[T]) Update(change func(*T) error) error {
	err := Update(j.Path, func(old []byte) ([]byte, error) {
		contents, err := j.Decode(old)
		if err == nil {
			err = change(&contents)
		}
		if err != nil {
			return nil, err
		}
		return json.MarshalIndent(envelope[T]{Format: jsonFormat, Contents: contents}, "", " ")
	})
	if err == nil {
		j.Changed()
	}
	return err
}
